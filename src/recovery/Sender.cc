#include "recovery/Sender.h"

#include <algorithm>
#include <typeinfo>

namespace sattcp {
namespace {

constexpr Seconds UNKNOWN = -1; // a time of sending, before any that is known

} // namespace
namespace {

bool isStandard(const CongestionControl& law)
{
    return typeid(law) == typeid(CongestionControl);
}

} // namespace

Sender::Sender(const SenderSettings& settings, std::unique_ptr<CongestionControl> law,
               const Handshake& handshake)
    : settings(settings), law(std::move(law)), estimator(settings.rto), pacer(settings.pacing),
      modelBased(this->law->isModelBased()), hasStatelessLaw(isStandard(*this->law)),
      lastSendAt(handshake.completedAt)
{
    if (modelBased)
        sampler.emplace();
    if (settings.hyStart && !modelBased)
        hyStart.emplace();
    if (settings.prr && !modelBased)
        prr.emplace();
    if (settings.lossDetection == LossDetection::RackTlp && settings.sack)
        rack.emplace(settings.dupThresh);
    flow.now = handshake.completedAt;
    flow.smss = static_cast<double>(settings.smss);
    flow.initialWindow = static_cast<double>(settings.initialWindow);
    flow.ssthresh = settings.initialSsthresh;
    flow.advertisedWindow = static_cast<double>(handshake.advertisedWindow);
    flow.usesSack = settings.sack;
    if (handshake.rtt) {
        flow.cwnd = flow.initialWindow;
        addRttSample(*handshake.rtt);
    }
    else {
        flow.cwnd = flow.smss; // RFC 5681 §3.1
        estimator.noteHandshakeTimeout();
    }
    this->law->onStart(flow);
    finishEvent();
}

Sender::AckResult Sender::onAck(const IncomingAck& incoming, Seconds now)
{
    flow.now = now;
    if (absorbDummyAck(incoming) || incoming.cumulative < board.highAck())
        return {};
    unansweredProbes = 0;
    if (incoming.window == 0)
        consecutiveTimeouts = 0; // RFC 9293 §3.8.6.1: a peer that answers is not given up

    bool isDuplicate = false;
    Ack ack = absorb(incoming, isDuplicate);
    if (ack.rtt)
        addRttSample(*ack.rtt);
    ack.lostBytes = static_cast<double>(detectLosses(isDuplicate));
    if (sampler)
        ack.delivery = sampler->take(flow.minRtt);
    law->observe(flow, ack);
    if (ack.ackedBytes > 0)
        onNewAck(ack);
    const bool isBare = ack.ackedBytes == 0 && incoming.isPure && incoming.sacks.size() == 0;
    if (tailProbe.onAck(board.highAck(), isBare)) {
        law->onLoss(flow);
        flow.lossSeen = true;
        law->onRecoveryEnd(flow);
    }
    const bool startedRecovery = (isDuplicate && onDuplicateAck()) || recoverFromKnownLoss();

    if (!hasOutstanding())
        retransmitAt.reset(); // RFC 6298 §5.2
    if (rack && ack.deliveredBytes > 0)
        scheduleTailProbe();
    finishAck(ack);
    return {ack.rtt, startedRecovery};
}

Ack Sender::absorb(const IncomingAck& incoming, bool& isDuplicate)
{
    if (incoming.cumulative == probeEnd && probeEnd > board.highData())
        board.recordSent(1); // the receiver has kept the byte of a window probe
    finAcknowledged = finAcknowledged || incoming.cumulative > streamEnd;

    Ack ack;
    ack.priorInFlight = static_cast<double>(inFlight());
    const Offset cumulative = std::min(incoming.cumulative, streamEnd);
    const Bytes acked = cumulative - board.highAck();
    noteDelivered({board.highAck(), cumulative});
    const Bytes firstReported = board.acknowledge(cumulative);
    Seconds sentAt = acked > 0 ? log.acknowledge(cumulative).value_or(UNKNOWN) : UNKNOWN;
    if (firstReported < acked)
        sentAt = UNKNOWN; // the last of these bytes arrived earlier, behind a hole

    Bytes delivered = 0;
    const auto window = static_cast<double>(incoming.window);
    if (settings.sack) {
        sentAt = std::max(sentAt, absorbSacks(incoming.sacks, delivered));
        isDuplicate = delivered > 0; // RFC 6675 §2
        delivered += firstReported;
    }
    else {
        isDuplicate = acked == 0 && incoming.isPure && board.flightSize() > 0 && window > 0 &&
                      window == flow.advertisedWindow; // RFC 5681 §2
        delivered = estimateDelivery(acked, isDuplicate);
    }
    flow.advertisedWindow = window;
    flow.flightSize = static_cast<double>(board.flightSize());

    ack.ackedBytes = static_cast<double>(acked);
    ack.deliveredBytes = static_cast<double>(delivered);
    if (sentAt != UNKNOWN)
        ack.rtt = flow.now - sentAt;
    else if (acked > 0)
        ack.rtt = incoming.echoedRtt; // RFC 6298 §3: a timestamp removes the ambiguity
    ack.startsRound = cumulative > roundEnd;
    if (ack.startsRound)
        roundEnd = board.highData();
    return ack;
}

Seconds Sender::absorbSacks(const SackBlocks& sacks, Bytes& newlySacked)
{
    Seconds sentAt = UNKNOWN;
    for (const Range& block : sacks) {
        const Scoreboard::News news = board.sack(block);
        newlySacked += news.bytes;
        if (news.bytes > 0)
            sentAt = std::max(sentAt, log.sendTimeOf(news.highest - 1).value_or(UNKNOWN));
        noteDelivered({news.lowest, news.highest});
    }
    return sentAt;
}

void Sender::noteDelivered(Range range)
{
    if (range.empty() || !(rack || sampler))
        return;
    log.deliver(range, [this](const SentSegment& segment) {
        if (rack)
            rack->onDelivered(segment, flow);
        if (sampler)
            sampler->onDelivered(segment, flow.now);
    });
}

// RFC 6937 §3: without SACK a duplicate ACK stands for one segment, which is not counted again.
Bytes Sender::estimateDelivery(Bytes acked, bool isDuplicate)
{
    if (isDuplicate) {
        deliveredOnCredit += settings.smss;
        return settings.smss;
    }
    const Bytes repaid = std::clamp<Bytes>(acked - settings.smss, 0, deliveredOnCredit);
    deliveredOnCredit = std::min(deliveredOnCredit - repaid, board.flightSize());
    return acked - repaid;
}

void Sender::addRttSample(Seconds rtt)
{
    estimator.addSample(rtt);
    tailProbe.onRttSample();
    flow.smoothedRtt = estimator.smoothedRtt();
    flow.minRtt = flow.minRtt > 0 ? std::min(flow.minRtt, rtt) : rtt;
}

// Returns true for the answer to a dummy, which says nothing about the data. A receiver that does
// not know dummies answers with a duplicate ACK, which must not count as one.
bool Sender::absorbDummyAck(const IncomingAck& incoming)
{
    if (incoming.answersDummy) {
        peerKnowsDummies = true;
        const double before = flow.cwnd;
        law->onDummyAck(flow);
        recoveryWindow += flow.cwnd - before;
        return true;
    }
    if (peerKnowsDummies || unansweredDummies == 0 || !incoming.isPure ||
        incoming.cumulative != board.highAck() ||
        static_cast<double>(incoming.window) != flow.advertisedWindow)
        return false;
    const auto isKnown = [this](Range block) { return board.isDelivered(block); };
    if (!std::all_of(incoming.sacks.begin(), incoming.sacks.end(), isKnown))
        return false;
    --unansweredDummies;
    law->onDummyMisread(flow);
    return true;
}

void Sender::grow(const Ack& ack)
{
    if (hyStart && (flow.lossSeen || !flow.inSlowStart()))
        hyStart.reset();
    flow.slowStartLimit = 1; // also after a timeout, whose ACKs may jump (RFC 3465 §2.3)
    if (settings.byteCountingLimit > 0) {
        flow.ackWeight = std::min(ack.ackedBytes, flow.cwnd) / flow.smss; // RFC 3465 §2.1
        if (board.highAck() - static_cast<Bytes>(ack.ackedBytes) >= recoveryPoint)
            flow.slowStartLimit = settings.byteCountingLimit;
    }
    else if (hyStart) {
        flow.slowStartLimit = HyStart::segmentsPerAck(settings.pacing.enabled);
    }
    const double before = flow.cwnd;
    law->increase(flow, ack);
    if (hyStart)
        hyStart->onAck(flow, ack, before);
}

// What follows every change in what is known to be delivered or lost.
void Sender::finishAck(const Ack& ack)
{
    flow.inFlight = static_cast<double>(inFlight());
    if (prr && flow.phase == Phase::FastRecovery)
        prr->onAck(flow, ack.deliveredBytes, recoveryWindow);
    if (sampler) {
        law->control(flow, ack);
        recoveryWindow = flow.cwnd;
        if (flow.holdsBack)
            sampler->markLimited(inFlight());
    }
    finishEvent();
}

Bytes Sender::inFlight() const
{
    if (settings.sack || flow.phase == Phase::TimeoutRecovery)
        return board.pipe();
    return std::max<Bytes>(board.flightSize() - deliveredOnCredit, 0);
}

void Sender::finishEvent()
{
    flow.cwnd = std::clamp(flow.cwnd, flow.smss, MAX_WINDOW);
    const double window = std::min(law->flowControlWindow(flow), MAX_WINDOW);
    // No law may write into a closed window: the receiver is not reading.
    sendWindow = flow.advertisedWindow > 0 ? static_cast<Bytes>(window) : 0;
    retransmissionsThisEvent = 0;
}

} // namespace sattcp
