#include "meter/SenderWatch.h"

#include <utility>

namespace sattcp {

SenderWatch::SenderWatch(MeterHost& simulator, FlowTally& flow, Totals& totals)
    : simulator(simulator), flow(flow), totals(totals),
      otherRttListener(std::exchange(flow.live.rtt.onValue, nullptr))
{
    flow.live.rtt.onValue = &rttListener;
    flow.live.fastRecoveries.onValue = &recoveryListener;
    flow.cwnd.onValue = ssthresh.onValue = &windowListener;
    simulator.attach({Site::Server, flow.index}, Signal::Ssthresh, ssthresh);
}

void SenderWatch::onWindow()
{
    firstWindowAt = firstWindowAt.value_or(simulator.now());
    if (!isSlowStartOver && ssthresh.count > 0 && flow.cwnd.last >= ssthresh.last) {
        isSlowStartOver = true;
        totals.slowStartTime.add((simulator.now() - *firstWindowAt).seconds());
    }
}

void SenderWatch::onRtt(double seconds)
{
    constexpr double ROUNDING = 1e-9;
    if (otherRttListener != nullptr)
        (*otherRttListener)(seconds);
    if (simulator.now() >= roundEnd) {
        if (round.count > 0)
            rises = round.mean() > std::exchange(lastMean, round.mean()) + ROUNDING ? rises + 1 : 0;
        round.restart();
        roundEnd = simulator.now() + Time::fromSeconds(seconds);
    }
    round.add(seconds);
}

void SenderWatch::Totals::record(MeterHost& simulator) const
{
    if (slowStartTime.count > 0)
        simulator.record(MeterHost::WHOLE_RUN, "slow_start_time", slowStartTime.mean(), "s");
    if (afterRise.count > 0) {
        simulator.record(MeterHost::WHOLE_RUN, "losses_after_rise", afterRise.mean(), "ratio");
        simulator.record(MeterHost::WHOLE_RUN, "losses_after_two_rises", afterTwoRises.mean(),
                         "ratio");
    }
}

} // namespace sattcp
