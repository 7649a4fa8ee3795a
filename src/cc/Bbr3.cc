#include "cc/Bbr3.h"

#include <array>
#include <cmath>

namespace sattcp {
namespace {

using GainByMode = std::array<double, 7>;
constexpr GainByMode DRAFT_GAINS{4 * M_LN2, 0.5, 0.9, 1, 1, 1.25, 1};
constexpr GainByMode LINUX_GAINS{710.0 / 256, 88.0 / 256, 232.0 / 256, 1, 1, 1.25, 1};
constexpr Seconds LINUX_MOST_AGGREGATION = 0.1;
constexpr double PACING_MARGIN = 0.99;
constexpr double LEAST_SEGMENTS = 4;
constexpr int ROUNDS_TO_PLATEAU = 3;
constexpr Seconds MIN_RTT_WINDOW = 10;
constexpr Seconds STALE_RATE_PATIENCE = MIN_RTT_WINDOW / 2; // before min_rtt takes in the queue
constexpr Seconds PROBE_RTT_DURATION = 0.2;

} // namespace

void Bbr3::onStart(Flow& flow)
{
    if (flow.smoothedRtt > 0)
        minRtt = recentMinRtt = flow.smoothedRtt;
    minRttStamp = recentMinRttStamp = flow.now;
    aggregation.restart(flow.now);
    startPacing(flow);
}

// InitPacingRate. Its guess of 1 ms must not outlast the first sample.
void Bbr3::startPacing(Flow& flow)
{
    hasPacedByRtt = flow.smoothedRtt > 0;
    const double gain = settings.likeLinux ? PACING_MARGIN * LINUX_GAINS[0] : DRAFT_GAINS[0];
    flow.pacingRate = gain * flow.initialWindow / (hasPacedByRtt ? flow.smoothedRtt : 0.001);
}

void Bbr3::onSent(Flow& flow, const Sending& /*segment*/)
{
    if (flow.inFlight + flow.smss > flow.cwnd)
        fullWindowRound = round;
}

// UpdateOnACK
void Bbr3::control(Flow& flow, const Ack& ack)
{
    if (!hasPacedByRtt)
        startPacing(flow);
    if (ack.delivery) {
        const RateSample& sample = *ack.delivery;
        updateRound(sample);
        if (settings.forgetsStaleRate)
            forgetStaleRate(flow, sample);
        followLossRound(flow, ack);
        updateAggregation(flow, ack);
        checkFullBandwidth(sample);
        checkDrain(flow);
        if (filledPipe)
            advanceCycle(flow, ack);
        updateMinRtt(flow, ack);
        if (startsLossRound) { // AdvanceLatestDeliverySignals
            latestBandwidth = sample.rate;
            latestInflight = sample.delivered - sample.deliveredAtSend;
        }
    }
    setPacingRate(flow, pacingGain());
    setWindow(flow, ack);
}

// UpdateMaxBw
void Bbr3::updateRound(const RateSample& sample)
{
    delivered = sample.delivered;
    startsRound = sample.deliveredAtSend >= nextRoundAt;
    if (startsRound) {
        startRound();
        ++round;
        ++roundsSinceProbe;
    }
    if (sample.rate > 0 && (sample.rate >= peaks.best() || !sample.isLimited) &&
        !staleRate.spansFall(sample))
        peaks.add(sample.rate, cycle, 2);
}

// UpdateACKAggregation. Linux keeps the larger of two spans, of five rounds or in Startup of one.
void Bbr3::updateAggregation(const Flow& flow, const Ack& ack)
{
    if (!settings.likeLinux) {
        aggregation.onAck(flow, ack.deliveredBytes, bandwidth(), round, filledPipe ? 10 : 1);
        return;
    }
    if (startsRound && ++roundsInSpan >= (filledPipe ? 5 : 1)) {
        roundsInSpan = 0;
        ++aggregationSpan;
    }
    aggregation.onAck(flow, ack.deliveredBytes, bandwidth(), aggregationSpan, 2);
}

// CheckStartupDone and CheckDrainDone. Linux drains for as long as it takes.
void Bbr3::checkDrain(const Flow& flow)
{
    if (mode == Mode::Startup && filledPipe) {
        mode = Mode::Drain;
        drainRound = round;
        if (settings.likeLinux)
            resetCongestionSignals();
    }
    if (mode != Mode::Drain)
        return;
    const double rate = settings.likeLinux ? maxBandwidth() : bandwidth();
    if (flow.inFlight <= withBudget(flow, product(flow, rate)) ||
        (!settings.likeLinux && round > drainRound + 3))
        startDown(flow.now);
}

// In neither the draft nor Linux.
void Bbr3::forgetStaleRate(const Flow& flow, const RateSample& sample)
{
    if (const auto rate = staleRate.onSample(flow, sample, maxBandwidth(), STALE_RATE_PATIENCE)) {
        filledPipe = true; // ProbeRTT can cut Startup's search for a plateau short as well
        peaks = {};
        peaks.add(*rate, cycle, 2);
    }
}

// CheckFullBWReached. Linux looks for growth in every sample.
void Bbr3::checkFullBandwidth(const RateSample& sample)
{
    if (roundsWithoutGrowth >= ROUNDS_TO_PLATEAU || sample.isLimited ||
        !(startsRound || settings.likeLinux))
        return;
    if (sample.rate >= 1.25 * fullBandwidth)
        resetFullBandwidth(sample.rate);
    else if (startsRound && ++roundsWithoutGrowth >= ROUNDS_TO_PLATEAU)
        filledPipe = true;
}

void Bbr3::resetFullBandwidth(double baseline)
{
    fullBandwidth = baseline;
    roundsWithoutGrowth = 0;
}

// UpdateMinRTT and CheckProbeRTT
void Bbr3::updateMinRtt(Flow& flow, const Ack& ack)
{
    const bool expired = flow.now > recentMinRttStamp + settings.probeRttInterval;
    if (ack.rtt && (*ack.rtt < recentMinRtt - TIME_TOLERANCE || expired)) {
        recentMinRtt = *ack.rtt;
        recentMinRttStamp = flow.now;
    }
    if (recentMinRtt < minRtt || flow.now > minRttStamp + MIN_RTT_WINDOW) {
        minRtt = recentMinRtt;
        minRttStamp = recentMinRttStamp;
    }
    if (mode != Mode::ProbeRtt && expired && !restartsFromIdle) {
        mode = Mode::ProbeRtt;
        saveWindow(flow);
        probeRttEnd = NEVER;
        isProbeStopping = true;
        startRound();
    }
    flow.holdsBack = mode == Mode::ProbeRtt;
    if (mode == Mode::ProbeRtt)
        probeRtt(flow);
    restartsFromIdle = false;
}

// HandleProbeRTT
void Bbr3::probeRtt(Flow& flow)
{
    if (probeRttEnd < NEVER) {
        probeRttRoundDone = probeRttRoundDone || startsRound;
        if (probeRttRoundDone)
            leaveProbeRttIfDone(flow);
    }
    else if (flow.inFlight <= probeRttWindow(flow)) {
        probeRttEnd = flow.now + PROBE_RTT_DURATION;
        probeRttRoundDone = false;
        startRound();
    }
}

// CheckProbeRTTDone and ExitProbeRTT
void Bbr3::leaveProbeRttIfDone(Flow& flow)
{
    if (flow.now <= probeRttEnd)
        return;
    recentMinRttStamp = flow.now;
    flow.cwnd = std::max(flow.cwnd, savedWindow);
    resetShortTermModel();
    if (filledPipe)
        startDown(flow.now);
    mode = filledPipe ? Mode::Cruise : Mode::Startup;
}

// HandleRestartFromIdle
void Bbr3::onIdle(Flow& flow)
{
    restartsFromIdle = true;
    aggregation.restart(flow.now);
    if (isInCycle())
        setPacingRate(flow, 1);
    else if (mode == Mode::ProbeRtt)
        leaveProbeRttIfDone(flow);
}

double Bbr3::pacingGain() const
{
    return (settings.likeLinux ? LINUX_GAINS : DRAFT_GAINS).at(static_cast<std::size_t>(mode));
}

void Bbr3::setPacingRate(Flow& flow, double gain) const
{
    const double rate = gain * bandwidth() * PACING_MARGIN;
    if (rate > (filledPipe ? 0 : flow.pacingRate))
        flow.pacingRate = rate;
}

// SetCwnd
void Bbr3::setWindow(Flow& flow, const Ack& ack) const
{
    const double gain = mode == Mode::Up ? 2.25 : mode == Mode::ProbeRtt ? 0.5 : 2;
    const double extra = settings.likeLinux
                             ? std::min(aggregation.extra(), LINUX_MOST_AGGREGATION * bandwidth())
                             : aggregation.extra();
    const double most = withBudget(flow, gain * product(flow, bandwidth()) + extra);
    const bool isYoung =
        settings.likeLinux ? flow.cwnd < 2 * flow.initialWindow : delivered < flow.initialWindow;
    if (filledPipe)
        flow.cwnd = std::min(flow.cwnd + ack.deliveredBytes, most);
    else if (flow.cwnd < most || isYoung)
        flow.cwnd += ack.deliveredBytes;

    double cap = bounds.shortTermInflight; // BoundCwndForModel
    if (mode == Mode::ProbeRtt)
        cap = std::min(cap, probeRttWindow(flow));
    if (mode == Mode::ProbeRtt || mode == Mode::Cruise)
        cap = std::min(cap, inflightWithHeadroom(flow));
    else if (isInCycle())
        cap = std::min(cap, bounds.longTermInflight);
    flow.cwnd = std::max(std::min(flow.cwnd, cap), LEAST_SEGMENTS * flow.smss);
}

double Bbr3::product(const Flow& flow, double rate) const
{
    return minRtt < NEVER ? rate * minRtt : flow.initialWindow;
}

// Linux counts whole segments.
double Bbr3::roundedUp(const Flow& flow, double bytes) const
{
    return settings.likeLinux ? std::ceil(bytes / flow.smss) * flow.smss : bytes;
}

// QuantizationBudget
double Bbr3::withBudget(const Flow& flow, double bytes) const
{
    const double quantum = std::max(std::min(flow.pacingRate * 0.001, 65536.0), 2 * flow.smss);
    return std::max(roundedUp(flow, bytes), 3 * quantum) + (mode == Mode::Up ? 2 * flow.smss : 0);
}

double Bbr3::probeRttWindow(const Flow& flow) const
{
    return std::max(roundedUp(flow, product(flow, bandwidth()) / 2), LEAST_SEGMENTS * flow.smss);
}

double Bbr3::inflightWithHeadroom(const Flow& flow) const
{
    const double most = bounds.longTermInflight;
    return std::max(std::min(most - flow.smss, (1 - settings.headroom) * most),
                    LEAST_SEGMENTS * flow.smss);
}

double Bbr3::targetInflight(const Flow& flow) const
{
    const double target = product(flow, bandwidth());
    return std::min(settings.likeLinux ? withBudget(flow, target) : target, flow.cwnd);
}

void Bbr3::report(StateSink& sink) const
{
    sink.add("mode", static_cast<int>(mode));
    sink.add("bandwidth", 8 * bandwidth(), "bit/s");
    sink.add("min_rtt", minRtt < NEVER ? minRtt : 0, "s");
    if (bounds.longTermInflight < UNBOUNDED)
        sink.add("inflight_longterm", bounds.longTermInflight, "B");
}

} // namespace sattcp
