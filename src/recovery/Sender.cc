#include "recovery/Sender.h"

#include <algorithm>

namespace sattcp {

Sender::Sender(const SenderSettings& settings, std::unique_ptr<CongestionControl> law,
               const Handshake& handshake)
    : settings(settings), law(std::move(law)), estimator(settings.rto), pacer(settings.pacing),
      lastSendAt(handshake.completedAt)
{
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
    if (incoming.cumulative < board.highAck())
        return {};
    flow.now = now;
    unansweredProbes = 0;
    if (incoming.window == 0)
        consecutiveTimeouts = 0; // RFC 9293 §3.8.6.1: a peer that answers is not given up

    bool isDuplicate = false;
    const Ack ack = absorb(incoming, isDuplicate);
    if (ack.rtt)
        addRttSample(*ack.rtt);
    law->observe(flow, ack);
    if (ack.ackedBytes > 0)
        onNewAck(ack);
    const bool startedRecovery = isDuplicate && onDuplicateAck();

    if (!hasOutstanding())
        retransmitAt.reset(); // RFC 6298 §5.2
    finishEvent();
    return {ack.rtt, startedRecovery};
}

Ack Sender::absorb(const IncomingAck& incoming, bool& isDuplicate)
{
    if (incoming.cumulative == probeEnd && probeEnd > board.highData())
        board.recordSent(1); // the receiver has kept the byte of a window probe
    finAcknowledged = finAcknowledged || incoming.cumulative > streamEnd;

    const Offset cumulative = std::min(incoming.cumulative, streamEnd);
    const Bytes acked = cumulative - board.highAck();
    const Bytes firstReported = board.acknowledge(cumulative);
    std::optional<Seconds> sentAt = acked > 0 ? log.acknowledge(cumulative) : std::nullopt;
    if (firstReported < acked)
        sentAt.reset(); // the last of these bytes arrived earlier, behind a hole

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

    Ack ack;
    ack.ackedBytes = static_cast<double>(acked);
    ack.deliveredBytes = static_cast<double>(delivered);
    if (sentAt)
        ack.rtt = flow.now - *sentAt;
    else if (acked > 0)
        ack.rtt = incoming.echoedRtt; // RFC 6298 §3: a timestamp removes the ambiguity
    ack.startsRound = cumulative > roundEnd;
    if (ack.startsRound)
        roundEnd = board.highData();
    return ack;
}

std::optional<Seconds> Sender::absorbSacks(const SackBlocks& sacks, Bytes& newlySacked)
{
    std::optional<Seconds> sentAt;
    for (const Range& block : sacks) {
        const Scoreboard::News news = board.sack(block);
        newlySacked += news.bytes;
        if (news.bytes > 0)
            sentAt = std::max(sentAt, log.sendTimeOf(news.highest - 1));
    }
    if (newlySacked > 0 && flow.phase != Phase::TimeoutRecovery)
        board.detectLosses(settings.dupThresh, settings.smss);
    return sentAt;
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
    flow.smoothedRtt = estimator.smoothedRtt();
    flow.minRtt = flow.minRtt > 0 ? std::min(flow.minRtt, rtt) : rtt;
}

void Sender::onNewAck(const Ack& ack)
{
    dupAcks = 0;
    consecutiveTimeouts = 0;
    const bool recovered = board.highAck() >= recoveryPoint;
    if (flow.phase != Phase::FastRecovery) {
        if (recovered)
            flow.phase = Phase::Open;
        law->increase(flow, ack);
    }
    else if (recovered || isClassicReno()) {
        leaveFastRecovery();
    }
    else {
        onPartialAck(ack);
        return;
    }
    restartRetransmissionTimer(); // RFC 6298 §5.3
}

void Sender::onPartialAck(const Ack& ack)
{
    flow.cwnd = law->windowAfterPartialAck(flow, ack.ackedBytes);
    // RFC 6582 §3.2 step 3: NewReno restarts the timer for its first partial ACK only.
    if (settings.sack || !partialAckSeen)
        restartRetransmissionTimer();
    partialAckSeen = true;
    headIsDue = !settings.sack;
}

bool Sender::onDuplicateAck()
{
    if (flow.phase == Phase::FastRecovery && !settings.sack)
        flow.cwnd += flow.smss; // RFC 5681 §3.2 step 4
    if (flow.phase != Phase::Open)
        return false;

    ++dupAcks;
    board.forgetRetransmissions(); // RFC 6675 §5 steps 3.1 and 4.3
    const bool lossDetected =
        settings.sack ? dupAcks >= settings.dupThresh || board.isHeadLost() // RFC 6675 §5
                      : dupAcks == settings.dupThresh && (board.highAck() > recoveryPoint ||
                                                          isClassicReno()); // RFC 6582 §3.2 step 2
    if (lossDetected)
        enterFastRecovery();
    return lossDetected;
}

void Sender::enterFastRecovery()
{
    law->onLoss(flow);
    recoveryWindow = flow.cwnd;
    if (!settings.sack)
        flow.cwnd += settings.dupThresh * flow.smss; // RFC 5681 §3.2 step 3
    flow.phase = Phase::FastRecovery;
    flow.lossSeen = true;
    recoveryPoint = board.highData();
    rescuePoint = board.head(settings.smss).end; // RFC 6675 §5 step 4.3
    partialAckSeen = false;
    headIsDue = true;
    restartRetransmissionTimer(); // RFC 6298 §5: a segment is not sent twice within one RTO
}

void Sender::leaveFastRecovery()
{
    flow.phase = Phase::Open;
    flow.cwnd = recoveryWindow;
    if (!settings.sack &&
        !isClassicReno()) // RFC 6582 §3.2 step 3, option 1, which prevents a burst
        flow.cwnd = std::min(flow.cwnd, std::max(flow.flightSize, flow.smss) + flow.smss);
    law->onRecoveryEnd(flow);
}

std::optional<Seconds> Sender::deadline() const
{
    const auto timer = retransmitAt ? retransmitAt : probeAt;
    if (!waitsForPacer)
        return timer;
    return std::min(pacer.releaseTime(), timer.value_or(pacer.releaseTime()));
}

Sender::TimerResult Sender::onTimer(Seconds now)
{
    flow.now = now;
    if (retransmitAt && now >= *retransmitAt)
        return onRetransmissionTimeout();
    if (probeAt && now >= *probeAt)
        return onPersistTimeout();
    return TimerResult::Continued;
}

Sender::TimerResult Sender::onRetransmissionTimeout()
{
    if (consecutiveTimeouts >= settings.maxRetransmissions)
        return TimerResult::GaveUp;
    if (flow.phase == Phase::FastRecovery)
        flow.cwnd = recoveryWindow;
    law->onTimeout(flow, consecutiveTimeouts > 0);
    ++consecutiveTimeouts;
    flow.phase = Phase::TimeoutRecovery;
    flow.lossSeen = true;
    recoveryPoint = board.highData(); // RFC 6582 §3.2 step 4, RFC 6675 §5.1
    dupAcks = 0;
    board.markAllLost();
    headIsDue = true;
    estimator.backOff();
    retransmitAt = flow.now + estimator.timeout() + law->timeoutExtension();
    finishEvent();
    return TimerResult::TimedOut;
}

// RFC 9293 §3.8.6.1.
Sender::TimerResult Sender::onPersistTimeout()
{
    if (unansweredProbes > settings.maxRetransmissions)
        return TimerResult::GaveUp;
    ++unansweredProbes;
    probeIsDue = true;
    probeInterval = std::min(2 * probeInterval, settings.rto.maximum);
    probeAt = flow.now + probeInterval;
    return TimerResult::Continued;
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
