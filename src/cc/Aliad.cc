#include "cc/Aliad.h"

#include <algorithm>
#include <cmath>

namespace sattcp {

bool Aliad::isQueueShort(const Flow& flow, const Ack& ack) const
{
    return ack.rtt.value_or(flow.smoothedRtt) < settings.delayThreshold * flow.minRtt;
}

void Aliad::observe(Flow& flow, const Ack& ack)
{
    Liad::observe(flow, ack);
    hasSeenDelay = hasSeenDelay || (ack.rtt && !isQueueShort(flow, ack));
}

// §3.2: it is the delay that determines Wmax, so an earlier loss has not found it.
double Aliad::thresholdAfterLoss(const Flow& flow)
{
    hasFoundMax = hasSeenDelay || !settings.finishesProbing;
    return Liad::thresholdAfterLoss(flow);
}

void Aliad::increase(Flow& flow, const Ack& ack)
{
    const bool probes = !hasFoundMax || (settings.probesInEveryEpoch && flow.cwnd >= lastMax());
    if (flow.inSlowStart() && flow.cwnd >= flow.ssthresh / 2) {
        approach(flow, flow.ssthresh, 2); // equation 2: gamma / W - 1/2, with gamma = ssthresh / 2
    }
    else if (!flow.inSlowStart() && probes) { // equation 3: ssthresh / W - 1/2, or linear
        approach(flow, isQueueShort(flow, ack) ? 2 * flow.ssthresh : 0, 2);
    }
    else {
        Liad::increase(flow, ack);
    }
}

double Aliad::alpha(const Flow& flow) const
{
    if (settings.epochDuration > 0) { // equation 11
        const double distance = std::max(decrease(flow) * lastMax() / flow.smss, 1.0);
        return std::pow(distance, flow.smoothedRtt / settings.epochDuration);
    }
    return std::exp2(flow.smoothedRtt / settings.referenceRtt); // equation 10, with Wmax constant
}

} // namespace sattcp
