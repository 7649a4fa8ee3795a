// What losses, marks and timeouts do to the model.

#include <cmath>

#include "cc/Bbr3.h"

namespace sattcp {

// HandleLostPacket
void Bbr3::onSegmentLost(Flow& flow, const LostSegment& segment)
{
    noteLoss(flow);
    const Bytes end = segment.offset + static_cast<Bytes>(segment.bytes);
    if (std::exchange(lastLostEnd, end) != segment.offset && !settings.likeLinux)
        ++lossEvents;
    if (!hasProbeSamples || !isTooHigh(flow, segment.lostSinceSend, segment.inFlightAtSend))
        return;
    // InflightAtLoss
    const double before = segment.inFlightAtSend - segment.bytes;
    const double lostBefore = segment.lostSinceSend - segment.bytes;
    const double prefix =
        (settings.lossThreshold * before - lostBefore) / (1 - settings.lossThreshold);
    handleTooHigh(flow, before + prefix, segment.isLimited);
}

// The draft has no rule for a mark, but it must count as congestion: here as a round that has lost
// too much. Linux heeds marks only on a route that is flagged for them, with an RTT of up to 5 ms.
void Bbr3::onCongestion(Flow& flow, const Congestion& congestion)
{
    saveWindow(flow);
    if (settings.likeLinux)
        saveState(flow);
    if (congestion.cause == Congestion::Cause::TailProbe) {
        noteLoss(flow);
        const double inFlight = latestInflight + flow.smss;
        if (settings.likeLinux && hasProbeSamples && isTooHigh(flow, flow.smss, inFlight))
            handleTooHigh(flow, inFlight, isLatestLimited);
    }
    if (congestion.cause != Congestion::Cause::Ecn || settings.likeLinux)
        return;
    noteLoss(flow);
    if (mode == Mode::Startup)
        stopStartupAtLoss(flow);
    else if (hasProbeSamples)
        handleTooHigh(flow, flow.inFlight, false);
}

void Bbr3::noteLoss(const Flow& flow)
{
    if (!std::exchange(hasLossInRound, true)) {
        lossRoundAt = delivered;
        lossEvents = 0;
    }
    // SaveStateUponLoss, but once for a recovery: the draft's further calls would save what its
    // first loss has already changed. Linux saves it later, as the recovery starts.
    if (!settings.likeLinux && flow.phase == Phase::Open && !std::exchange(hasSavedState, true))
        saveState(flow);
}

void Bbr3::saveState(const Flow& flow)
{
    saveWindow(flow);
    interrupted.reset();
    savedBounds = bounds;
}

void Bbr3::resetCongestionSignals()
{
    hasLossInRound = false;
    latestBandwidth = latestInflight = 0;
}

// UpdateLatestDeliverySignals and UpdateCongestionSignals
void Bbr3::followLossRound(const Flow& flow, const Ack& ack)
{
    const RateSample& sample = *ack.delivery;
    isLatestLimited = sample.isLimited;
    if (settings.likeLinux && ack.lostBytes > 0)
        ++lossEvents;
    latestBandwidth = std::max(latestBandwidth, sample.rate);
    latestInflight = std::max(latestInflight, sample.delivered - sample.deliveredAtSend);
    if (!flow.usesSack && !settings.likeLinux && mode == Mode::Startup && hasLossInRound)
        stopStartupAtLoss(flow);
    // A sample without a rate took less than a round trip: it is the ACK of a repair's original.
    startsLossRound = sample.rate > 0 && sample.deliveredAtSend >= lossRoundAt;
    if (!startsLossRound)
        return;
    lossRoundAt = delivered;
    if (!std::exchange(hasLossInRound, false))
        return;
    if (mode == Mode::Startup) {
        checkStartupLosses(flow, sample);
    }
    else if (!isProbing()) {
        const auto lower = [this](double& bound, double first, double latest) {
            bound = std::max(latest, settings.beta * (bound < UNBOUNDED ? bound : first));
        };
        lower(bounds.shortTermBandwidth, maxBandwidth(), latestBandwidth);
        lower(bounds.shortTermInflight, flow.cwnd, latestInflight);
    }
}

// CheckStartupHighLoss, a round after the first loss of it. This ACK may have ended the recovery,
// and then Linux carries on.
void Bbr3::checkStartupLosses(const Flow& flow, const RateSample& sample)
{
    if (settings.likeLinux && flow.phase != Phase::FastRecovery)
        return;
    if (lossEvents >= 6 && isTooHigh(flow, sample.lostSinceSend, sample.inFlightAtSend))
        stopStartupAtLoss(flow);
}

void Bbr3::stopStartupAtLoss(const Flow& flow)
{
    interrupted = Mode::Startup;
    filledPipe = true;
    const double pipe = product(flow, bandwidth());
    bounds.longTermInflight =
        std::max(settings.likeLinux ? withBudget(flow, pipe) : pipe, latestInflight);
}

bool Bbr3::isTooHigh(const Flow& flow, double lost, double inFlight) const
{
    return lost > (flow.usesSack || settings.likeLinux ? inFlight * settings.lossThreshold : 0);
}

// HandleInflightTooHigh
void Bbr3::handleTooHigh(const Flow& flow, double inFlight, bool isLimited)
{
    lastProbeWasTooHigh = true;
    hasProbeSamples = false;
    if (!isLimited)
        bounds.longTermInflight = std::max(inFlight, settings.beta * targetInflight(flow));
    if (mode == Mode::Up) {
        interrupted = Mode::Up;
        startDown(flow.now);
    }
}

void Bbr3::onPhase(Flow& flow, Phase /*before*/)
{
    hasSavedState = false;
    if (flow.phase == Phase::Open)
        flow.cwnd = std::max(flow.cwnd, savedWindow);
}

void Bbr3::onTimeout(Flow& flow, bool /*repeated*/)
{
    saveWindow(flow);
    flow.cwnd = flow.inFlight + flow.smss;
    staleRate.dismiss(); // an outage says nothing of the rate
    if (!settings.likeLinux)
        return;
    if (flow.phase == Phase::Open)
        savedBounds = bounds;
    resetFullBandwidth();
    if (!isProbing() && bounds.shortTermInflight == UNBOUNDED)
        bounds.shortTermInflight = std::max(flow.cwnd, savedWindow);
}

// HandleSpuriousLossDetection
void Bbr3::onUndo(Flow& flow, const PriorWindows& /*prior*/)
{
    flow.cwnd = std::max(flow.cwnd, savedWindow);
    hasLossInRound = false;
    resetFullBandwidth();
    bounds = {std::max(bounds.shortTermBandwidth, savedBounds.shortTermBandwidth),
              std::max(bounds.shortTermInflight, savedBounds.shortTermInflight),
              std::max(bounds.longTermInflight, savedBounds.longTermInflight)};
    if (settings.likeLinux)
        return; // it does not go back to what the loss has ended
    if (interrupted == Mode::Startup && mode != Mode::Startup) {
        filledPipe = false;
        mode = mode == Mode::ProbeRtt ? mode : Mode::Startup;
    }
    else if (interrupted == Mode::Up && mode != Mode::Up && mode != Mode::ProbeRtt) {
        startRefill();
    }
    interrupted.reset();
}

// SaveCwnd
void Bbr3::saveWindow(const Flow& flow)
{
    const bool isReduced = flow.phase != Phase::Open || mode == Mode::ProbeRtt;
    savedWindow = isReduced ? std::max(savedWindow, flow.cwnd) : flow.cwnd;
}

} // namespace sattcp
