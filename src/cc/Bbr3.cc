#include "cc/Bbr3.h"

#include <array>
#include <cmath>

namespace sattcp {
namespace {

constexpr double STARTUP_GAIN = 4 * M_LN2;
constexpr double PACING_MARGIN = 0.99;
constexpr double LEAST_SEGMENTS = 4;
constexpr int ROUNDS_TO_PLATEAU = 3;
constexpr Seconds MIN_RTT_WINDOW = 10;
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
    flow.pacingRate =
        STARTUP_GAIN * flow.initialWindow / (hasPacedByRtt ? flow.smoothedRtt : 0.001);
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
        followLossRound(flow, sample);
        aggregation.onAck(flow, ack.deliveredBytes, bandwidth(), round, filledPipe ? 10 : 1);
        checkFullBandwidth(sample);
        if (mode == Mode::Startup && filledPipe) {
            mode = Mode::Drain;
            drainRound = round;
        }
        if (mode == Mode::Drain && (flow.inFlight <= withBudget(flow, product(flow, bandwidth())) ||
                                    round > drainRound + 3))
            startDown(flow.now);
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
    if (sample.rate > 0 && (sample.rate >= peaks.best() || !sample.isLimited))
        peaks.add(sample.rate, cycle, 2);
}

// CheckFullBWReached
void Bbr3::checkFullBandwidth(const RateSample& sample)
{
    if (roundsWithoutGrowth >= ROUNDS_TO_PLATEAU || !startsRound || sample.isLimited)
        return;
    if (sample.rate >= 1.25 * fullBandwidth)
        resetFullBandwidth(sample.rate);
    else if (++roundsWithoutGrowth >= ROUNDS_TO_PLATEAU)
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
    constexpr std::array<double, 7> BY_MODE{STARTUP_GAIN, 0.5, 0.9, 1, 1, 1.25, 1};
    return BY_MODE.at(static_cast<std::size_t>(mode));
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
    const double most = withBudget(flow, gain * product(flow, bandwidth()) + aggregation.extra());
    if (filledPipe)
        flow.cwnd = std::min(flow.cwnd + ack.deliveredBytes, most);
    else if (flow.cwnd < most || delivered < flow.initialWindow)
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

// QuantizationBudget
double Bbr3::withBudget(const Flow& flow, double bytes) const
{
    const double quantum = std::max(std::min(flow.pacingRate * 0.001, 65536.0), 2 * flow.smss);
    return std::max(bytes, 3 * quantum) + (mode == Mode::Up ? 2 * flow.smss : 0);
}

double Bbr3::probeRttWindow(const Flow& flow) const
{
    return std::max(product(flow, bandwidth()) / 2, LEAST_SEGMENTS * flow.smss);
}

double Bbr3::inflightWithHeadroom(const Flow& flow) const
{
    const double most = bounds.longTermInflight;
    return std::max(std::min(most - flow.smss, (1 - settings.headroom) * most),
                    LEAST_SEGMENTS * flow.smss);
}

double Bbr3::targetInflight(const Flow& flow) const
{
    return std::min(product(flow, bandwidth()), flow.cwnd);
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
