#include "cc/Adalr.h"

#include <algorithm>
#include <cmath>

namespace sattcp {
namespace {

// Algorithm 5.1. The sub-phases share one increment, so only their union matters.
bool inSlowStartSubPhase(const Flow& flow)
{
    const double rwnd = flow.advertisedWindow;
    if (flow.flightSize < rwnd / 4)
        return flow.cwnd <= flow.ssthresh / 2;                          // 1 and 2
    return flow.flightSize < rwnd / 2 && flow.cwnd > flow.ssthresh / 4; // 3, which contains 4
}

} // namespace

void Adalr::observe(Flow& /*flow*/, const Ack& ack)
{
    if (!ack.rtt)
        return;
    const Seconds tick = settings.rttRounding;
    const Seconds sample = tick > 0 ? std::ceil(*ack.rtt / tick) * tick : *ack.rtt;
    rho = std::clamp(sample * settings.rhoPerSecond, 1.0, settings.maxRho); // equation 5.1
}

// Algorithm 5.2.
void Adalr::increase(Flow& flow, const Ack& ack)
{
    if (!settings.cwndIncrease) {
        CongestionControl::increase(flow, ack);
    }
    else if (!flow.inSlowStart()) {
        const bool recovering = flow.phase != Phase::Open && isLongPath();
        const bool adaptive = !recovering && flow.flightSize < flow.advertisedWindow / 2;
        avoidCongestion(flow, adaptive ? std::max(std::sqrt(rho) / 2, 1.0) : 1.0);
    }
    else if (inSlowStartSubPhase(flow) && !flow.lossSeen && isLongPath()) {
        flow.cwnd += std::max(std::sqrt(rho) / 4, 1.0) * flow.smss;
    }
    else {
        slowStart(flow, ack);
    }
}

// Algorithm 5.4.
double Adalr::windowAfterPartialAck(const Flow& flow, double ackedBytes) const
{
    if (!settings.lossRecovery)
        return CongestionControl::windowAfterPartialAck(flow, ackedBytes);
    // Under RFC 6675 pipe does the deflating. What remains of the rule is that it adds back one
    // segment more than NewReno does.
    if (flow.usesSack && !settings.deflatesUnderSack)
        return flow.cwnd + flow.smss;
    return std::max(flow.cwnd - ackedBytes, 0.0) + 2 * flow.smss;
}

// Algorithm 5.3.
double Adalr::flowControlWindow(const Flow& flow)
{
    const double advertised = flow.advertisedWindow;
    if (!settings.rwndIncrease)
        return advertised;
    const double increment = rwndIncrement(flow);
    const double guard = advertised + (settings.guardUsesAdvertisedWindow ? 0 : rwndExcess);
    const bool applies = flow.flightSize <= guard;
    if (settings.rwndAccumulates)
        rwndExcess = std::min(rwndExcess + (applies ? increment : 0), MAX_WINDOW);
    else
        rwndExcess = applies ? increment : 0;
    return advertised + rwndExcess;
}

double Adalr::rwndIncrement(const Flow& flow) const
{
    if (!isLongPath())
        return 0;
    if (!flow.lossSeen)
        return settings.rwndGain * rho * flow.smss;
    return flow.phase == Phase::Open ? 0 : flow.smss;
}

Seconds Adalr::timeoutExtension() const
{
    return settings.lossRecovery ? settings.timeoutExtension : 0; // §5.2.3
}

int Adalr::retransmissionBurstLimit() const
{
    return settings.lossRecovery ? settings.retransmissionBurst // §5.2.3
                                 : CongestionControl::retransmissionBurstLimit();
}

} // namespace sattcp
