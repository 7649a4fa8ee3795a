#include "quic/recovery/ControlDriver.h"

#include <cmath>
#include <utility>

#include "cc/NotANumber.h"
#include "cc/Rules.h"
#include "net/Udp.h"

namespace sattcp::quic {
namespace {

std::unique_ptr<StartUp> startUpFor(const Settings& settings, Needs needs)
{
    using End = Settings::SlowStartEnd;
    const End end = settings.slowStartEnd;
    needs.classicHyStart = end == End::HyStart; // the stack decides, and not Linux's control
    return StartUp::of(end == End::Search            ? StartUp::Kind::Search
                       : end == End::HyStartPlusPlus ? StartUp::Kind::HyStartPlusPlus
                                                     : StartUp::Kind::None,
                       needs, settings.bursts.packets > 0);
}

bool changesTcp(const Controller& control)
{
    const Needs needs = control.needs();
    return needs.ownHeader || needs.repair != Repair::AsUsual ||
           needs.fastRecovery == FastRecovery::None ||
           dynamic_cast<const RecoveryRules *>(&control) != nullptr ||
           dynamic_cast<const FlowControlRules *>(&control) != nullptr ||
           dynamic_cast<const DummyRules *>(&control) != nullptr;
}

} // namespace

ControlDriver::ControlDriver(const Settings& settings, std::unique_ptr<Controller> control,
                             const RttEstimator& rtt, SavedPath *saved, const PathNotices& notices,
                             Probe& probe)
    : settings(settings), rtt(rtt), probe(probe), controller(std::move(control)),
      needs(controller->needs()), hears(controller->hearing()), bucket(settings.bursts),
      pacer({true, settings.bursts.slowStartGain, settings.bursts.avoidanceGain}), notices(notices),
      rtts(1.0 / 8, settings.minRttWindow), startUp(startUpFor(settings, needs))
{
    if (changesTcp(*controller))
        throw ModelError("This variant changes TCP's header, repair or window, so it cannot run "
                         "over QUIC");
    state.savedPath = saved;
    if (settings.resume.enabled && !needs.ownStart)
        resume = std::make_unique<CarefulResume>(settings.resume, *saved);
    state.cwnd = state.initialWindow = static_cast<double>(settings.initialWindow);
    state.usesSack = true;
    state.headerBytes = UdpHeader::HEADER_BYTES + PPP_BYTES;
    setPacketSize(settings.sizes.first);
}

void ControlDriver::setPacketSize(int bytes)
{
    state.smss = bytes;
    settleWindow();
}

void ControlDriver::setPeerWindow(Bytes window)
{
    state.advertisedWindow = state.finalAdvertisedWindow =
        std::min(static_cast<double>(window), MAX_WINDOW);
}

void ControlDriver::start(Seconds knownRtt)
{
    if (std::exchange(hasStarted, true))
        return;
    if (knownRtt > 0)
        state.smoothedRtt = state.minRtt = knownRtt;
    controller->onStart(state);
    settleWindow();
}

double ControlDriver::demandedRate() const
{
    const double jumpRate = resume ? resume->pacingRate() : 0;
    return jumpRate > 0 ? jumpRate : state.pacingRate;
}

double ControlDriver::pacingRate() const
{
    if (const double demanded = demandedRate(); demanded > 0)
        return demanded;
    return needs.pacing ? pacer.ownRate(state) : bucket.rate(state, rtt.smoothed);
}

void ControlDriver::beginSending(Bytes waiting)
{
    hasRefused = false;
    releaseAt = NEVER;
    const bool resumesFromPause =
        unsent == 0 && waiting > 0 && sentTotal > 0 && sentTotal == acknowledgedTotal;
    unsent = waiting;
    // QUIC keeps its window over a pause (§7.8), so only a control that asks hears of one.
    if (resumesFromPause && needs.everyPause && needs.rateSamples && sampler.isLimited()) {
        controller->onIdle(state);
        settleWindow();
    }
}

bool ControlDriver::permits()
{
    if (resume)
        resume->update(state, progress());
    hasRefused = true;
    if (state.inFlight + state.smss > state.cwnd)
        return false;
    const Seconds at = needs.pacing || demandedRate() > 0 ? pacer.releaseTime()
                                                          : bucket.releaseTime(state, rtt.smoothed);
    hasRefused = at > state.now + TIME_TOLERANCE;
    if (hasRefused)
        releaseAt = at;
    return !hasRefused;
}

void ControlDriver::onSent(SentPacket& packet, Level level, DeliveryStamp *stamp)
{
    const double bytes = packet.bytesInFlight;
    addInFlight(bytes);
    mostInFlight = std::max(mostInFlight, state.inFlight);
    bucket.onSent(bytes);
    if (!hasStarted || level != APPLICATION)
        return;
    if (stamp != nullptr)
        *stamp = sampler.stampFor(state.now, sentTotal == acknowledgedTotal,
                                  static_cast<Bytes>(state.inFlight));
    packet.sentTotal = sentTotal += packet.bytesInFlight;
    unsent = std::max<Bytes>(unsent - packet.bytesInFlight, 0);
    if (hears.onSent)
        controller->onSent(state, {bytes, false});
    if (const double rate = demandedRate(); rate > 0 || needs.pacing)
        pacer.recordSent(state, packet.bytesInFlight, rate);
}

void ControlDriver::endSending()
{
    if (needs.rateSamples && !hasRefused)
        sampler.markLimited(static_cast<Bytes>(state.inFlight));
}

void ControlDriver::onAcknowledged(const SentPacket& packet, const DeliveryStamp *stamp)
{
    const double bytes = packet.bytesInFlight;
    news.left += bytes;
    addInFlight(-bytes);
    if (packet.sentTotal == 0)
        return;
    news.delivered += bytes;
    acknowledgedTotal = std::max(acknowledgedTotal, packet.sentTotal);
    news.followsLastLoss = news.followsLastLoss || packet.sentAt > lastLossAt;
    if (packet.sentAt > cutAt) {
        news.growable += bytes;
        ++news.growablePackets;
    }
    if (stamp != nullptr)
        sampler.onDelivered(packet.bytesInFlight, packet.sentAt, *stamp, state.now);
}

void ControlDriver::onRtt(Seconds sample)
{
    news.rtt = sample;
    rtts.add(state, sample);
    start();
}

int ControlDriver::onLost(const SentPacket& packet, const DeliveryStamp *stamp,
                          Congestion::Cause cause)
{
    const double bytes = packet.bytesInFlight;
    news.left += bytes;
    addInFlight(-bytes);
    noteCongestion(packet.sentAt, cause);
    ++lossesOfCut;
    if (packet.sentTotal == 0)
        return cuts;
    news.lost += bytes;
    LostSegment lost{packet.sentTotal - packet.bytesInFlight, bytes, packet.sentAt};
    if (stamp != nullptr)
        sampler.onLost(lost, *stamp);
    if (hears.onSegmentLost)
        controller->onSegmentLost(state, lost);
    return cuts;
}

// §7.3.2: only a packet that was sent after the last cut calls for another.
void ControlDriver::noteCongestion(Seconds sentAt, Congestion::Cause cause)
{
    if (sentAt > cutAt && !news.congestion) {
        news.congestion = cause;
        ++cuts;
        lossesOfCut = 0;
        beforeCut = PriorWindows{state.cwnd, state.ssthresh};
    }
    if (cause == Congestion::Cause::Ecn)
        beforeCut.reset();
}

void ControlDriver::onOnlyLate(int cut)
{
    if (cut != cuts || --lossesOfCut > 0 || !beforeCut || !settings.undoes || news.congestion)
        return;
    enter(Phase::Open);
    controller->onUndo(state, *std::exchange(beforeCut, std::nullopt));
    settleWindow();
    reportWindows();
}

void ControlDriver::finishAck()
{
    if (!hasStarted || (news.delivered == 0 && news.lost == 0 && !news.congestion)) {
        news = {};
        return;
    }
    Ack ack{news.delivered, news.delivered,
            news.rtt,       acknowledgedTotal > roundEnd,
            news.lost,      state.inFlight + news.left};
    if (ack.startsRound) {
        roundEnd = sentTotal;
        mostInFlightBefore = std::exchange(mostInFlight, 0);
    }
    if (needs.rateSamples)
        ack.delivery = sampler.take(state.minRtt);
    state.cwndLimited = hasRefused || (settings.growsWhenHalfFull && state.inSlowStart() &&
                                       state.cwnd < 2 * std::max(mostInFlight, mostInFlightBefore));
    observe(ack);
    if (state.phase != Phase::Open && endsRecovery())
        enter(Phase::Open, state.phase == Phase::FastRecovery);
    if (news.lost > 0)
        lastLossAt = state.now;
    if (news.congestion)
        cut(*news.congestion);
    else if (news.growablePackets > 0 && state.cwndLimited && !(resume && resume->holdsWindow()))
        grow(ack);
    if (news.isPersistent)
        collapse();
    if (needs.rateSamples) {
        controller->control(state, ack);
        if (state.holdsBack)
            sampler.markLimited(static_cast<Bytes>(state.inFlight));
    }
    settleWindow();
    news = {};
    reportWindows();
}

// §7.3.2. As in Chromium and quinn, BBR's goes on until a round has no loss. Each new recovery
// would hold its window still for a round, and so under steady loss for ever.
bool ControlDriver::endsRecovery() const
{
    return news.growablePackets > 0 &&
           (!needs.ownWindow || (news.followsLastLoss && news.lost == 0));
}

void ControlDriver::reportWindows()
{
    probe.report(Signal::Cwnd, state.cwnd);
    probe.report(Signal::Ssthresh, state.ssthresh);
    probe.report(Signal::FlightSize, state.inFlight);
}

void ControlDriver::observe(const Ack& ack)
{
    if (hears.observe)
        controller->observe(state, ack);
    if (startUp && startUp->isOver(state))
        startUp.reset();
    if (startUp && !(resume && resume->hasJumped()))
        startUp->observe(state, ack, progress());
    if (resume)
        resume->onAck(state, ack, progress());
}

// Packet by packet, as in §B.5, so that no control grows more slowly for having fewer ACKs.
void ControlDriver::grow(const Ack& ack)
{
    const double before = state.cwnd;
    Ack part = ack;
    part.ackedBytes = part.deliveredBytes = news.growable / news.growablePackets;
    state.ackWeight = state.slowStartLimit = part.ackedBytes / state.smss;
    for (int i = 0; i < news.growablePackets; ++i) {
        controller->increase(state, part);
        part.startsRound = false;
    }
    if (startUp)
        startUp->afterGrowth(state, ack, before);
}

[[gnu::cold, gnu::noinline]] void ControlDriver::cut(Congestion::Cause cause)
{
    cutAt = state.now;
    state.validatedWindow = state.cwnd; // §7.3.2 cuts cwnd, and not the flight
    controller->onCongestionEvent(state, {cause});
    if (resume)
        resume->onCongestion(state, progress());
    state.lossSeen = true;
    if (cause == Congestion::Cause::Ecn) {
        controller->onRecoveryEvent(state, {state.phase, true});
        return;
    }
    enter(Phase::FastRecovery);
    probe.report(Signal::FastRecovery, acknowledgedTotal);
}

// §7.6.2. The losses have cut ssthresh already.
[[gnu::cold, gnu::noinline]] void ControlDriver::collapse()
{
    cutAt = state.now;
    beforeCut.reset();
    controller->onCongestionEvent(state, {Congestion::Cause::Timeout, true});
    if (startUp)
        startUp->onTimeout(state, progress());
    if (resume)
        resume->onTimeout();
    enter(Phase::TimeoutRecovery);
    probe.report(Signal::Timeout, acknowledgedTotal);
}

void ControlDriver::enter(Phase phase, bool isComplete)
{
    if (const Phase before = std::exchange(state.phase, phase); before != phase)
        controller->onRecoveryEvent(state, {before, isComplete});
}

void ControlDriver::settleWindow()
{
    if (std::isnan(state.cwnd) || std::isnan(state.ssthresh) || std::isnan(state.pacingRate)) {
        const Controller& culprit = *controller;
        throw NotANumber(typeid(culprit), std::isnan(state.cwnd) ? "set cwnd to NaN"
                                          : std::isnan(state.ssthresh)
                                              ? "set ssthresh to NaN"
                                              : "set the pacing rate to NaN");
    }
    state.cwnd = std::clamp(state.cwnd, 2 * state.smss, settings.largestWindow); // §7.2
}

} // namespace sattcp::quic
