#include "cc/CongestionControl.h"

#include <algorithm>

namespace sattcp {

Needs CongestionControl::needs() const
{
    const bool all = isModelBased();
    return {all, all, all, all, all, all, false};
}

void CongestionControl::increase(Flow& flow, const Ack& ack)
{
    if (isModelBased())
        return;
    if (flow.inSlowStart())
        slowStart(flow, ack);
    else
        avoidCongestion(flow);
}

void CongestionControl::onLoss(Flow& flow)
{
    if (!isModelBased())
        resumeFrom(flow, thresholdAfterLoss(flow));
}

void CongestionControl::onTimeout(Flow& flow, bool repeated)
{
    if (isModelBased())
        return;
    // RFC 5681 §3.1: ssthresh is held when the same segment times out again.
    if (!repeated)
        flow.ssthresh = std::max(thresholdAfterLoss(flow), 2 * flow.smss);
    flow.cwnd = flow.smss;
}

void CongestionControl::onUndo(Flow& flow, const PriorWindows& prior)
{
    if (isModelBased())
        return;
    flow.cwnd = std::max(flow.cwnd, prior.cwnd);
    flow.ssthresh = std::max(flow.ssthresh, prior.ssthresh);
}

void CongestionControl::onIdle(Flow& flow)
{
    if (!isModelBased())
        flow.cwnd = std::min(flow.cwnd, flow.initialWindow); // RFC 5681 §4.1
}

double RecoveryRules::windowAfterPartialAck(const Flow& flow, double ackedBytes) const
{
    if (flow.usesSack)
        return flow.cwnd; // RFC 6675 never inflates cwnd, so there is nothing to deflate
    const double addedBack = ackedBytes >= flow.smss ? flow.smss : 0; // RFC 6582 §3.2 step 3
    return std::max(flow.cwnd - ackedBytes + addedBack, flow.smss);
}

double CongestionControl::thresholdAfterLoss(const Flow& flow)
{
    return usedWindow(flow) / 2; // RFC 5681 equation 4
}

double CongestionControl::usedWindow(const Flow& flow)
{
    // FlightSize passes cwnd through limited transmit and through data sent during a recovery.
    // RFC 5681 leaves out the first (§3.2 step 2), and a second loss must lower ssthresh (§4.3).
    return std::min(std::max(flow.flightSize, flow.validatedWindow), flow.cwnd);
}

void CongestionControl::resumeFrom(Flow& flow, double window)
{
    flow.cwnd = flow.ssthresh = std::max(window, 2 * flow.smss);
}

void CongestionControl::slowStart(Flow& flow, const Ack& ack)
{
    flow.cwnd += std::min(ack.ackedBytes, flow.slowStartLimit * flow.smss); // RFC 5681 equation 2
}

void CongestionControl::avoidCongestion(Flow& flow, double segmentsPerWindow)
{
    // RFC 5681 equation 3
    flow.cwnd += flow.ackWeight * segmentsPerWindow * flow.smss * flow.smss / flow.cwnd;
}

} // namespace sattcp
