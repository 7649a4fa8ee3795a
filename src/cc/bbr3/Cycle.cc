// ProbeBW: down, cruise, refill and up.

#include <cmath>

#include "cc/Bbr3.h"

namespace sattcp {

// UpdateProbeBWCyclePhase
void Bbr3::advanceCycle(const Flow& flow, const Ack& ack)
{
    if (adaptLongTermModel(flow, ack))
        return;
    if ((mode == Mode::Down || mode == Mode::Cruise) && isTimeToProbe(flow)) {
        startRefill();
    }
    else if (mode == Mode::Down) {
        const double inFlight = settings.likeLinux ? ack.priorInFlight : flow.inFlight;
        if (inFlight <= inflightWithHeadroom(flow) &&
            inFlight <= withBudget(flow, product(flow, maxBandwidth())))
            startCruise();
    }
    else if (mode == Mode::Refill && startsRound) {
        hasProbeSamples = true;
        startRound();
        resetFullBandwidth(ack.delivery->rate);
        mode = Mode::Up;
        raiseSlope(flow);
    }
    else if (mode == Mode::Up && isTimeToGoDown(flow, ack)) {
        lastProbeWasTooHigh = false;
        startDown(flow.now);
    }
}

// Returns whether it has changed the mode.
bool Bbr3::adaptLongTermModel(const Flow& flow, const Ack& ack)
{
    const RateSample& sample = *ack.delivery;
    if (isProbeStopping && startsRound) {
        isProbeStopping = hasProbeSamples = false;
        if (isInCycle() && !sample.isLimited)
            ++cycle;
        if (isInCycle() && lastProbeWasCautious && !lastProbeWasTooHigh) {
            startRefill();
            return true;
        }
    }
    if (!isTooHigh(flow, sample.lostSinceSend, sample.inFlightAtSend)) {
        bounds.longTermInflight = std::max(bounds.longTermInflight, sample.inFlightAtSend);
        if (mode == Mode::Up && isHeldByLongTerm(flow))
            probeLongTermUpward(flow, ack);
    }
    else if (settings.likeLinux && hasProbeSamples) {
        handleTooHigh(flow, sample.inFlightAtSend, sample.isLimited);
    }
    return false;
}

bool Bbr3::isHeldByLongTerm(const Flow& flow) const
{
    return fullWindowRound >= round - 1 && flow.cwnd >= bounds.longTermInflight;
}

void Bbr3::probeLongTermUpward(const Flow& flow, const Ack& ack)
{
    upAcked += ack.deliveredBytes;
    const double segments = std::floor(upAcked / upAckedPerSegment);
    upAcked -= segments * upAckedPerSegment;
    bounds.longTermInflight += segments * flow.smss;
    if (startsRound)
        raiseSlope(flow);
}

// RaiseInflightLongtermSlope
void Bbr3::raiseSlope(const Flow& flow)
{
    upAckedPerSegment = std::max(flow.cwnd / std::exp2(upRounds), flow.smss);
    upRounds = std::min(upRounds + 1, 30);
}

// IsTimeToProbeBW: no later than Reno would have regained its window.
bool Bbr3::isTimeToProbe(const Flow& flow) const
{
    const double renoRounds = std::min(targetInflight(flow) / flow.smss, 63.0);
    return flow.now > probeAt || static_cast<double>(roundsSinceProbe) >= renoRounds;
}

bool Bbr3::isTimeToGoDown(const Flow& flow, const Ack& ack)
{
    // The flight never reaches the bound after an ACK, nor in whole segments before it.
    if (lastProbeWasTooHigh && ack.priorInFlight + flow.smss > bounds.longTermInflight) {
        lastProbeWasCautious = true;
        return true;
    }
    if (isHeldByLongTerm(flow))
        resetFullBandwidth(ack.delivery->rate);
    return roundsWithoutGrowth >= 3;
}

// StartProbeBW_DOWN
void Bbr3::startDown(Seconds now)
{
    resetCongestionSignals();
    roundsSinceProbe = randomUpTo(1);
    probeAt = now + 2 + randomUpTo(1000) / 1000.0;
    isProbeStopping = true;
    startRound();
    mode = Mode::Down;
}

void Bbr3::startCruise()
{
    if (settings.likeLinux && bounds.shortTermInflight < UNBOUNDED)
        bounds.shortTermInflight = std::min(bounds.shortTermInflight, bounds.longTermInflight);
    mode = Mode::Cruise;
}

// StartProbeBW_REFILL
void Bbr3::startRefill()
{
    resetShortTermModel();
    upRounds = 0;
    upAcked = 0;
    lastProbeWasCautious = isProbeStopping = false;
    startRound();
    mode = Mode::Refill;
}

void Bbr3::resetShortTermModel()
{
    bounds.shortTermBandwidth = bounds.shortTermInflight = UNBOUNDED;
}

} // namespace sattcp
