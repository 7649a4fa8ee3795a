#include "tcp/send/SendHalf.h"

#include "tcp/Sacks.h"
#include "tcp/Timestamps.h"

namespace sattcp {
namespace {

SenderSettings agreedSettings(const TcpSettings& settings, const Agreement& agreed, bool reports)
{
    SenderSettings sending = settings.sender;
    sending.smss = agreed.smss();
    sending.initialWindow = settings.initialWindow(sending.smss);
    sending.sack = agreed.sack;
    sending.ecn = agreed.ecn;
    sending.reports = reports;
    sending.headerBytes = Segment::HEADER_BYTES + PPP_BYTES + agreed.mss - sending.smss +
                          (reports ? bytesOf(Extension::Polled) : 0);
    return sending;
}

Handshake withMemory(Handshake handshake, Endpoint& end, bool remembersPath)
{
    if (remembersPath)
        handshake.savedPath = &end.memory->savedPaths[end.peer];
    handshake.pathChanges = end.memory->pathChanges;
    return handshake;
}

} // namespace

SendHalf::SendHalf(Endpoint& end, const Agreement& agreement, SendQueue& queue,
                   std::unique_ptr<Controller> control, const Segment& last, Handshake handshake)
    : end(end), agreement(agreement), queue(queue),
      reports(control->needs().repair == Repair::ByReports && agreement.sack &&
              end.audit.peerEchoes),
      remembersPath(end.settings.sender.resume.enabled || control->needs().savedPath),
      engine(agreedSettings(end.settings, agreement, reports), std::move(control),
             withMemory(handshake, end, remembersPath))
{
    end.memory->newest = &engine;
    auditTimeouts(last);
    queue.feed(engine);
}

SendHalf::~SendHalf()
{
    if (end.memory->newest == &engine)
        end.memory->newest = nullptr;
}

bool SendHalf::onAck(const Segment& segment, Time now)
{
    const bool isPure = segment.length() == 0;
    const Offset before = engine.acknowledgedData();
    const Bytes window = agreement.windowOf(segment);
    if (!isPure && engine.isDormant() &&
        segment.acknowledgment == wrap(before, agreement.sendOrigin) &&
        static_cast<double>(window) == engine.flow().advertisedWindow) {
        reportWindows(); // so that the series of cwnd does not depend on this short cut
        return true;
    }
    const bool finWasAcknowledged = engine.isFinAcknowledged();
    IncomingAck ack{unwrap(segment.acknowledgment, agreement.sendOrigin, before),
                    window,
                    isPure,
                    readSacks(segment, agreement.sendOrigin, before),
                    std::nullopt,
                    segment.isDummy,
                    segment.ece};
    if (ack.cumulative > engine.highestAcceptableAck())
        return false;
    if (agreement.timestamps && hasEcho(segment)) {
        const std::uint32_t ticks = std::max(ageOfEcho(segment, now), 1U);
        ack.echoedRtt = Time::fromPicoseconds(std::int64_t{1'000'000'000} * ticks).seconds();
    }

    hasNews = true;
    const Sender::AckResult result = engine.onAck(ack, now.seconds());
    if (result.rtt) {
        end.probe.report(Signal::Rtt, *result.rtt);
        end.probe.report(Signal::Rto, engine.rto());
    }
    if (result.startedRecovery)
        end.probe.report(Signal::FastRecovery, engine.acknowledgedData());
    if (engine.acknowledgedData() > before || engine.isFinAcknowledged() != finWasAcknowledged)
        auditTimeouts(segment);
    reportWindows();
    return true;
}

void SendHalf::rest(Time now)
{
    hasNews = false;
    end.probe.report(Signal::FlightSize, engine.flow().flightSize);
    const LimitWatch::Supply supply{queue.bufferedEnd(), queue.writtenEnd(), queue.isClosed()};
    limits.change(limits.judge(engine, supply), end.peer, end.probe);

    const Seconds deadline = engine.nextDeadline();
    const Time due = deadline < NEVER ? std::max(Time::fromSeconds(deadline), now) : UNSET;
    restsUntil = engine.restsUntilDeadline() ? due : Time();
    setTimer(due);
}

// Nearly every ACK moves the deadline back. The timer stays, and is set again when it fires.
void SendHalf::setTimer(Time due)
{
    if (due < timerAt) {
        timerAt = due;
        end.host.setTimer(ConnectionHost::Timer::Sender, due);
    }
}

bool SendHalf::postponeTimer(Time now)
{
    if (now + Time::fromSeconds(2 * TIME_TOLERANCE) >= restsUntil)
        return false;
    timerAt = UNSET;
    setTimer(restsUntil);
    return true;
}

bool SendHalf::onTimer(Time now)
{
    timerAt = UNSET;
    const auto deadline = engine.deadline();
    if (!deadline || Time::fromSeconds(*deadline) > now)
        return true;
    // Rounding to simulation time must not put the event ahead of its own deadline.
    const Sender::TimerResult result = engine.onTimer(std::max(now.seconds(), *deadline));
    if (result == Sender::TimerResult::StartedRecovery) {
        end.probe.report(Signal::FastRecovery, engine.acknowledgedData());
        reportWindows();
    }
    if (result == Sender::TimerResult::TimedOut) {
        end.audit.onTimeout();
        end.probe.report(Signal::Timeout, engine.acknowledgedData());
        end.probe.report(Signal::Rto, engine.rto());
        reportWindows();
    }
    return result != Sender::TimerResult::GaveUp;
}

void SendHalf::auditTimeouts(const Segment& ack)
{
    if (const int spurious = end.audit.onProgress(ack); spurious > 0)
        end.probe.report(Signal::SpuriousTimeouts, spurious);
}

void SendHalf::reportWindows()
{
    end.probe.report(Signal::Cwnd, engine.flow().cwnd);
    end.probe.report(Signal::Ssthresh, engine.flow().ssthresh);
}

} // namespace sattcp
