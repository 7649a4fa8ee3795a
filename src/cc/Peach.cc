#include "cc/Peach.h"

#include <algorithm>
#include <utility>

namespace sattcp {

// One data segment, and dummies for the rest of the receive window, spread over one round trip.
void Peach::startSuddenly(Flow& flow)
{
    if (!peerCooperates)
        return;
    flow.cwnd = flow.smss;
    owed = allowedInRecovery = answersToIgnore = 0;
    probed = 1;
    gap = flow.smoothedRtt;
    probeReceiveWindow(flow);
}

void Peach::probeReceiveWindow(const Flow& flow)
{
    const auto window =
        static_cast<long>(std::min(flow.advertisedWindow / flow.smss, settings.maxStartWindow));
    if (window <= probed)
        return;
    owed += window - std::exchange(probed, window);
    gap = flow.smoothedRtt / static_cast<double>(window);
}

void Peach::observe(Flow& flow, const Ack& /*ack*/)
{
    if (!flow.lossSeen) // Linux's receive window starts small, and opens as data arrives
        probeReceiveWindow(flow);
    if (flow.phase != Phase::FastRecovery)
        return;
    const long granted = std::min(allowedInRecovery, 2L);
    allowedInRecovery -= granted;
    owed += granted;
}

void Peach::increase(Flow& flow, const Ack& ack)
{
    if (peerCooperates)
        avoidCongestion(flow);
    else
        CongestionControl::increase(flow, ack);
}

// A dummy for each segment of the old window. The halved flow leaves room for half of them even on
// a congested path, so only the answers beyond that show that the loss was an error.
void Peach::onLoss(Flow& flow)
{
    CongestionControl::onLoss(flow);
    answersToIgnore = static_cast<long>(flow.cwndInSegments());
    allowedInRecovery = 2 * answersToIgnore;
    owed = 0;
    gap = 0;
}

void Peach::onTimeout(Flow& flow, bool repeated)
{
    CongestionControl::onTimeout(flow, repeated);
    startSuddenly(flow);
    answersCountFrom = flow.now + flow.minRtt;
}

void Peach::onIdle(Flow& flow)
{
    CongestionControl::onIdle(flow);
    startSuddenly(flow);
}

std::optional<Seconds> Peach::dummyGap() const
{
    return peerCooperates && owed > 0 ? std::optional(gap) : std::nullopt;
}

void Peach::onDummyAck(Flow& flow)
{
    if (flow.now < answersCountFrom) // to a dummy from before a timeout
        return;
    if (answersToIgnore > 0)
        --answersToIgnore;
    else
        flow.cwnd += flow.smss;
}

} // namespace sattcp
