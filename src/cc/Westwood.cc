#include "cc/Westwood.h"

#include <algorithm>

namespace sattcp {

// One sample per round trip, where the first Westwood took one per ACK and was misled when ACKs
// came bunched.
void Westwood::observe(Flow& flow, const Ack& ack)
{
    if (ack.deliveredBytes == 0)
        return;
    const Seconds elapsed = flow.now - intervalStart.value_or(flow.now);
    if (elapsed > 0 && elapsed >= std::max(flow.smoothedRtt, settings.minInterval)) {
        const double sample = intervalBytes / elapsed;
        const double old = bandwidth.value_or(sample);
        bandwidth = old + settings.filterGain * (sample - old);
        intervalStart.reset();
    }
    if (!intervalStart) {
        intervalStart = flow.now;
        intervalBytes = 0;
    }
    intervalBytes += ack.deliveredBytes;
}

void Westwood::onIdle(Flow& flow)
{
    CongestionControl::onIdle(flow);
    intervalStart.reset();
}

double Westwood::thresholdAfterLoss(const Flow& flow)
{
    return bandwidth ? *bandwidth * flow.minRtt : CongestionControl::thresholdAfterLoss(flow);
}

} // namespace sattcp
