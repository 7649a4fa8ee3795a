#pragma once

#include <deque>
#include <map>

#include "meter/LawSeries.h"
#include "meter/LinkTally.h"
#include "meter/SenderWatch.h"
#include "meter/Sharing.h"
#include "meter/TimeSeries.h"

namespace sattcp {

/// Takes the metrics of a run, and ends it. See Meter.ned.
class RunMeter {
  public:
    /// Raised when a scalar or vector changes its name, unit or meaning.
    static constexpr int RESULT_FORMAT = 1;

    /// Throws if the network has found its settings to be in conflict. Call it before anything
    /// else can stumble over them.
    static void refuseConflict(const Parameters& meter);

    RunMeter(const Parameters& meter, MeterHost& simulator, const MeterHost::Layout& layout);

    /// At the time that it gave to MeterHost::wakeAt().
    void onTimer();
    void finish();

    /// The share of the flows' work that is done.
    double progress() const;

  private:
    // RunMeter.cc
    void sortFlows();
    FlowTally *flowOf(Address host) const;
    bool competes(const FlowTally& flow) const;
    void onFlowChange(const FlowTally& flow);
    void setTimer();
    void endWarmUp();
    void startSampling();

    // RunMeterResults.cc
    double secondsMeasured(Time start, Time end) const;
    void closePings();
    void recordFlows();
    void recordWorstHousehold(double duration, bool finished);
    void recordOthers(double duration);

    MeterHost& simulator;
    int households;
    std::deque<FlowTally> flows;
    std::deque<Tap> uploads;
    LinkTally link;
    std::optional<ProxyTally> proxy;
    std::map<Address, FlowTally *> flowsByHost;
    Sharing sharing;
    bool areFlowsSorted = false;
    bool isMixed = false; ///< the flows are of several classes of load
    int busyFlows = 0;
    Distribution rtts;
    Distribution pageTimes;
    Distribution completionTimes;
    Distribution pingTimes;
    Time warmUp;
    bool isWarmingUp;
    TimeSeries series;
    std::deque<LawSeries> laws;
    Time sampleInterval;
    std::optional<Time> nextSample;
    bool watchesSenders;
    SenderWatch::Totals watched;
    std::deque<SenderWatch> watches;
};

} // namespace sattcp
