#include <algorithm>

#include "recovery/Sender.h"

namespace sattcp {

Seconds Sender::nextDeadline() const
{
    Seconds first = retransmitAt ? *retransmitAt : probeAt.value_or(NEVER);
    if (waitsForPacer)
        first = std::min(first, pacer.releaseTime());
    if (dummyAt)
        first = std::min(first, *dummyAt);
    if (rack)
        first = std::min(
            {first, rack->deadline().value_or(NEVER), tailProbe.deadline().value_or(NEVER)});
    return first;
}

Sender::TimerResult Sender::onTimer(Seconds now)
{
    flow.now = now;
    const auto isDue = [now](std::optional<Seconds> time) { return time && now >= *time; };
    if (rack && isDue(rack->deadline()))
        return onReorderingTimeout();
    if (isDue(tailProbe.deadline()))
        onTailProbeTimeout();
    if (isDue(retransmitAt))
        return onRetransmissionTimeout();
    if (isDue(probeAt))
        return onPersistTimeout();
    return TimerResult::Continued;
}

Sender::TimerResult Sender::onReorderingTimeout()
{
    Ack none;
    none.priorInFlight = static_cast<double>(inFlight());
    none.lostBytes = static_cast<double>(detectLosses(false));
    const bool startedRecovery = recoverFromKnownLoss();
    finishAck(none);
    return startedRecovery ? TimerResult::StartedRecovery : TimerResult::Continued;
}

// RFC 8985 §7.2
void Sender::scheduleTailProbe()
{
    if (retransmitAt && flow.phase == Phase::Open && board.flightSize() > 0 &&
        board.sackedBytes() == 0)
        tailProbe.schedule(flow, *retransmitAt);
    else
        tailProbe.cancel();
}

// RFC 8985 §7.3
void Sender::onTailProbeTimeout()
{
    tailProbe.cancel();
    tailProbeIsDue = tailProbe.mayProbe();
    restartRetransmissionTimer();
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
    recoveryStartedAt = flow.now;
    tailProbe.reset();
    if (rack)
        rack->detectAfterTimeout(board, flow);
    else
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

void Sender::updatePersistTimer()
{
    const bool stalled = sendWindow == 0 && !hasOutstanding() && board.highData() < streamEnd;
    if (!stalled) {
        probeAt.reset();
    }
    else if (!probeAt) {
        probeInterval = settings.persistTimeout;
        probeAt = flow.now + probeInterval;
    }
}

} // namespace sattcp
