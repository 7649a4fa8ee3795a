#pragma once

#include <deque>
#include <map>

#include "meter/LinkTally.h"
#include "meter/Tally.h"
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

    RunMeter(const Parameters& meter, Bench& bench, const Bench::Layout& layout);

    void sample();
    void finish();

    /// The share of the flows' work that is done.
    double progress() const;

  private:
    void onFlowChange(const FlowTally& flow);
    void startSharing();
    void endSharing();
    void startSampling();
    void recordUploads();

    Bench& bench;
    std::deque<FlowTally> flows;
    std::deque<Tap> uploads;
    LinkTally link;
    std::optional<ProxyTally> proxy;
    std::map<Address, FlowTally *> flowsByHost;
    std::size_t startedFlows = 0;
    std::size_t endedFlows = 0;
    std::optional<Time> sharingSince;
    Time sharedDuration;
    std::vector<double> sharedBytes;
    TimeSeries series;
    Time sampleInterval;
    Tap queueLength;
};

} // namespace sattcp
