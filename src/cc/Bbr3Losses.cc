// What losses, marks and timeouts do to the model.

#include <cmath>

#include "cc/Bbr3.h"

namespace sattcp {

// HandleLostPacket
void Bbr3::onSegmentLost(Flow& flow, const LostSegment& segment)
{
    noteLoss(flow);
    const Bytes end = segment.offset + static_cast<Bytes>(segment.bytes);
    lostRanges += std::exchange(lastLostEnd, end) == segment.offset ? 0 : 1;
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
// too much.
void Bbr3::onCongestion(Flow& flow, const Congestion& congestion)
{
    saveWindow(flow);
    if (congestion.cause == Congestion::Cause::TailProbe)
        noteLoss(flow);
    if (congestion.cause != Congestion::Cause::Ecn)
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
        lostRanges = 0;
    }
    // SaveStateUponLoss, but once for a recovery: the draft's further calls would save what its
    // first loss has already changed.
    if (flow.phase == Phase::Open && !std::exchange(hasSavedState, true)) {
        saveWindow(flow);
        interrupted.reset();
        savedBounds = bounds;
    }
}

// UpdateLatestDeliverySignals and UpdateCongestionSignals
void Bbr3::followLossRound(const Flow& flow, const RateSample& sample)
{
    latestBandwidth = std::max(latestBandwidth, sample.rate);
    latestInflight = std::max(latestInflight, sample.delivered - sample.deliveredAtSend);
    if (!flow.usesSack && mode == Mode::Startup && hasLossInRound)
        stopStartupAtLoss(flow);
    startsLossRound = sample.deliveredAtSend >= lossRoundAt;
    if (!startsLossRound)
        return;
    lossRoundAt = delivered;
    if (!std::exchange(hasLossInRound, false))
        return;
    if (mode == Mode::Startup) {
        checkStartupLosses(flow, sample);
    }
    else if (mode != Mode::Refill && mode != Mode::Up) {
        const auto lower = [this](double& bound, double first, double latest) {
            bound = std::max(latest, settings.beta * (bound < UNBOUNDED ? bound : first));
        };
        lower(bounds.shortTermBandwidth, maxBandwidth(), latestBandwidth);
        lower(bounds.shortTermInflight, flow.cwnd, latestInflight);
    }
}

// CheckStartupHighLoss, a round after the first loss of it. This ACK may have ended the recovery.
void Bbr3::checkStartupLosses(const Flow& flow, const RateSample& sample)
{
    if (lostRanges >= 6 && isTooHigh(flow, sample.lostSinceSend, sample.inFlightAtSend))
        stopStartupAtLoss(flow);
}

void Bbr3::stopStartupAtLoss(const Flow& flow)
{
    interrupted = Mode::Startup;
    filledPipe = true;
    bounds.longTermInflight = std::max(product(flow, bandwidth()), latestInflight);
}

bool Bbr3::isTooHigh(const Flow& flow, double lost, double inFlight) const
{
    return lost > (flow.usesSack ? inFlight * settings.lossThreshold : 0);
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
