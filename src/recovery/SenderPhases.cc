#include <algorithm>

#include "recovery/Sender.h"
#include "recovery/TimerWheel.h"

namespace sattcp {

void Sender::enter(Phase phase)
{
    if (const Phase before = std::exchange(ledger.flow.phase, phase); before != phase) {
        ledger.updateInFlight();
        law->onPhase(ledger.flow, before);
    }
}

void Sender::cut(Congestion::Cause cause)
{
    Flow& flow = ledger.flow;
    if (windowUse)
        flow.validatedWindow = flow.cwnd;
    law->onCongestion(flow, {cause});
    if (resume)
        resume->onCongestion(ledger);
    flow.lossSeen = true;
    ecn.onCut(ledger.board.highData(), cause == Congestion::Cause::Ecn);
}

[[gnu::noinline]] void Sender::cutWithoutRecovery(Congestion::Cause cause)
{
    if (undo)
        undo->cancel();
    Flow& flow = ledger.flow;
    const double segments = flow.cwndInSegments();
    cut(cause);
    law->onRecoveryEnd(flow);
    // RFC 3168 §6.1.2: marks take cwnd down to one segment, and then hold it back for an RTO.
    if (cause == Congestion::Cause::Ecn && segments < 3 && !needs.ownWindow && !windowUse) {
        flow.cwnd = flow.smss;
        if (segments < 2)
            pacer.holdUntil(flow.now + rto());
    }
}

[[gnu::noinline]] bool Sender::recoverIfCalledFor(const AckNews& news)
{
    if (!detector->callsForRecovery(ledger, news))
        return false;
    const bool hasRepair = detector->onRecoveryStart(ledger);
    headIsDue = false;
    if (hasRepair)
        repairHead();
    if (undo)
        undo->beforeCut(ledger.flow);
    if (ledger.flow.phase != Phase::Open || !ecn.hasAnswered(ledger.board.highAck()))
        cut(detector->cause);
    recovery->start(ledger, news);
    ledger.recoveryPoint = ledger.board.highData();
    ledger.recoveryStartedAt = ledger.flow.now;
    partialAckSeen = false;
    tailProbe.reset();
    enter(Phase::FastRecovery);
    restartRetransmissionTimer(); // RFC 6298 §5: a segment is not sent twice within one RTO
    if (settings.likeLinux && needs.ownWindow && detectsByTime) {
        // There even the first repair waits for cwnd, and until then the timer runs from the
        // original. So BBR times out if a loss comes while it probes the RTT.
        headIsDue = false;
        retransmitAt =
            std::max(ledger.log.oldestSentAt() + rto(), ledger.flow.now + ledger.flow.minRtt / 4);
    }
    return true;
}

// Duplicates and partial ACKs show that the head is lost without marking it so.
void Sender::repairHead()
{
    headIsDue = true;
    if (!detectsByTime) {
        ledger.newlyLost.push_back(ledger.board.head(ledger.smss));
        reportLosses();
    }
}

[[gnu::noinline]] void Sender::leaveRecovery()
{
    const bool wasFast = ledger.flow.phase == Phase::FastRecovery;
    if (wasFast)
        recovery->finish(ledger.flow);
    detector->onRecoveryEnd();
    enter(Phase::Open);
    if (wasFast)
        law->onRecoveryEnd(ledger.flow);
}

// What is still missing is judged anew.
[[gnu::noinline]] void Sender::undoCut(const PriorWindows& prior, AckNews& news)
{
    Flow& flow = ledger.flow;
    if (flow.phase == Phase::FastRecovery)
        recovery->abandon(flow);
    if (flow.phase != Phase::Open) {
        detector->onUndo(ledger);
        ledger.log.forEach({ledger.board.highAck(), ledger.board.highData()},
                           [](SentSegment& segment) { segment.lost = false; });
        ledger.duplicateAcks = consecutiveTimeouts = 0;
        headIsDue = false;
        enter(Phase::Open);
        news.lostBytes = 0;
    }
    law->onUndo(flow, prior);
}

Seconds Sender::nextDeadline() const
{
    Seconds first = retransmitAt < NEVER ? retransmitAt : persist.deadline();
    first = std::min(first, std::min(prober.deadline(), tailProbe.deadline()));
    if (detectsByTime)
        first = std::min(first, detector->recheckAt());
    return waitsForPacer ? std::min(first, pacer.releaseTime()) : first;
}

Sender::TimerResult Sender::onTimer(Seconds now)
{
    ledger.flow.now = now;
    if (now >= detector->recheckAt()) {
        AckNews none;
        none.priorInFlight = static_cast<double>(ledger.inFlight());
        detectLosses(none);
        const bool startedRecovery = recoverIfCalledFor(none);
        finishAck(none);
        return startedRecovery ? TimerResult::StartedRecovery : TimerResult::Continued;
    }
    if (now >= tailProbe.deadline()) { // RFC 8985 §7.3
        tailProbe.expire();
        restartRetransmissionTimer();
    }
    if (now >= retransmitAt)
        return onRetransmissionTimeout();
    if (now >= persist.deadline() && !persist.expire(now))
        return TimerResult::GaveUp;
    return TimerResult::Continued;
}

Sender::TimerResult Sender::onRetransmissionTimeout()
{
    if (consecutiveTimeouts >= settings.maxRetransmissions)
        return TimerResult::GaveUp;
    Flow& flow = ledger.flow;
    const bool repeated = consecutiveTimeouts++ > 0;
    const bool wasFast = flow.phase == Phase::FastRecovery;
    if (wasFast)
        recovery->abandon(flow);
    if (undo)
        undo->onTimeout(flow, repeated);
    ledger.recoveryPoint = ledger.board.highData(); // RFC 6582 §3.2 step 4, RFC 6675 §5.1
    ledger.recoveryStartedAt = flow.now;
    ledger.duplicateAcks = 0;
    detector->onTimeout(ledger);
    flow.inFlight = static_cast<double>(ledger.board.pipe());
    reportLosses();

    if (windowUse)
        flow.validatedWindow = flow.cwnd;
    // Linux cuts ssthresh once for a recovery, and always has room for the repair.
    law->onTimeout(flow, repeated || (windowUse && wasFast));
    if (windowUse)
        flow.cwnd = flow.inFlight + flow.smss;
    flow.lossSeen = true;
    enter(Phase::TimeoutRecovery);

    if (startUp)
        startUp->onTimeout(ledger);
    if (resume)
        resume->onTimeout();
    ecn.onCut(ledger.board.highData(), false);
    tailProbe.reset();
    headIsDue = true;
    estimator.backOff();
    retransmitAt = flow.now + estimator.timeout() + law->timeoutExtension();
    if (settings.rto.likeLinux)
        retransmitAt = dueOnTimerWheel(flow.now, retransmitAt - flow.now);
    finishEvent();
    return TimerResult::TimedOut;
}

} // namespace sattcp
