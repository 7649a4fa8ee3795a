#pragma once

#include "tcp/Agreement.h"
#include "tcp/Endpoint.h"
#include "tcp/send/LimitWatch.h"
#include "tcp/send/SendQueue.h"

namespace sattcp {

/// Drives the Sender of a connection: it gives it the ACKs of segments as offsets, keeps its timer
/// and reports what it does.
class SendHalf {
  public:
    /// `last` has completed the handshake.
    SendHalf(Endpoint& end, const Agreement& agreement, SendQueue& queue,
             std::unique_ptr<Controller> control, const Segment& last, Handshake handshake);
    SendHalf(const SendHalf&) = delete;
    SendHalf& operator=(const SendHalf&) = delete;
    ~SendHalf();

    /// Returns false if the segment acknowledges what was never sent.
    bool onAck(const Segment& segment, Time now);

    /// False while send() is sure to do nothing.
    bool mayHaveWork() const { return hasNews || !engine.isDormant(); }
    /// Calls `transmit` with each Transmission that the windows allow.
    template <typename Transmit> void send(Time now, const Transmit& transmit)
    {
        if (queue.isWriterWaiting()) {
            engine.noteWaitingWriter(now.seconds());
            queue.feed(engine);
        }
        while (const auto transmission = engine.next(now.seconds()))
            transmit(*transmission);
        rest(now);
    }

    /// For a timer that has fired. If the deadline has moved back since the timer was set, sets it
    /// again and returns true. It knows only of the moves that a send() has followed.
    bool postponeTimer(Time now);
    /// Returns false if the connection is to give up. Otherwise send() must follow.
    bool onTimer(Time now);

    void reportWindows();
    void reportIdle() { limits.change(SendLimit::Idle, end.peer, end.probe); }

    Sender& sender() { return engine; }
    const Sender& sender() const { return engine; }
    /// Whether reports of the receiver take the place of its ACKs.
    bool usesReports() const { return reports; }

  private:
    static constexpr Time UNSET = Time::fromPicoseconds(INT64_MAX);

    void rest(Time now);
    void setTimer(Time due);
    void auditTimeouts(const Segment& ack);

    Endpoint& end;
    const Agreement& agreement;
    SendQueue& queue;
    bool reports;
    bool remembersPath;
    bool hasNews = true; ///< an ACK has come since the last send()
    Time timerAt = UNSET;
    Time restsUntil; ///< the deadline, if the sender has nothing to do before it
    LimitWatch limits;
    Sender engine;
};

} // namespace sattcp
