#pragma once

#include <memory>
#include <optional>

#include "cc/CongestionControl.h"
#include "recovery/HyStart.h"
#include "recovery/Pacer.h"
#include "recovery/Prr.h"
#include "recovery/Rack.h"
#include "recovery/RateSampler.h"
#include "recovery/RtoEstimator.h"
#include "recovery/Scoreboard.h"
#include "recovery/SendLog.h"
#include "recovery/TailLossProbe.h"

namespace sattcp {

/// Without SACK, only the first is possible.
enum class LossDetection : std::uint8_t { DupThresh, Fack, RackTlp };

struct SenderSettings {
    Bytes smss = 1460;
    Bytes initialWindow = 4380;
    double initialSsthresh = MAX_WINDOW;
    bool sack = true;
    bool limitedTransmit = true;
    bool nagle = false;
    int dupThresh = 3;
    int maxRetransmissions = 15;
    Seconds persistTimeout = 1;
    RtoSettings rto;
    PacingSettings pacing;
    LossDetection lossDetection = LossDetection::DupThresh;
    bool prr = false;
    bool hyStart = false;
    int byteCountingLimit = 0; ///< L of RFC 3465; 0 counts ACKs
};

struct Handshake {
    Seconds completedAt = 0;
    std::optional<Seconds> rtt; ///< absent if our SYN was retransmitted
    Bytes advertisedWindow = 0;
};

struct IncomingAck {
    Offset cumulative = 0; ///< the FIN counts as one byte after the data
    Bytes window = 0;
    bool isPure = true; ///< the segment has neither data nor a FIN
    SackBlocks sacks;
    std::optional<Seconds> echoedRtt; ///< from the timestamp option
    bool answersDummy = false;
};

struct Transmission {
    enum class Kind : std::uint8_t { New, Retransmission, WindowProbe, Dummy };

    Range range;
    Kind kind = Kind::New;
    bool fin = false;
};

/// The sending half of a connection, and the one loss recovery under every variant: RFC 5681 with
/// RFC 6582 or RFC 6675, RFC 6298, limited transmit, the persist timer, and the options in its
/// settings. After each event its owner sends what next() gives until it gives nothing, then sets
/// one timer to deadline().
class Sender {
  public:
    struct AckResult {
        std::optional<Seconds> rtt;
        bool startedRecovery = false;
    };
    enum class TimerResult : std::uint8_t { Continued, TimedOut, GaveUp, StartedRecovery };

    Sender(const SenderSettings& settings, std::unique_ptr<CongestionControl> law,
           const Handshake& handshake);

    void write(Bytes count) { streamEnd += count; }
    void close() { closed = true; }

    /// `incoming.cumulative` must not pass highestAcceptableAck().
    AckResult onAck(const IncomingAck& incoming, Seconds now);
    TimerResult onTimer(Seconds now);
    std::optional<Transmission> next(Seconds now);
    std::optional<Seconds> deadline() const
    {
        const Seconds first = nextDeadline();
        return first < NEVER ? std::optional(first) : std::nullopt;
    }

    /// The same as a plain number, which is cheaper to pass on.
    Seconds nextDeadline() const;
    static constexpr Seconds NEVER = std::numeric_limits<Seconds>::infinity();

    Offset acknowledgedData() const { return board.highAck(); }
    Offset nextOffset() const { return board.highData() + (finSent ? 1 : 0); }
    Offset highestAcceptableAck() const { return std::max(nextOffset(), probeEnd); }
    bool isFinAcknowledged() const { return finAcknowledged; }
    const Flow& state() const { return flow; }
    Seconds rto() const { return estimator.timeout(); }

    /// Whether a data segment that repeats the last ACK and window can be kept from it. That is so
    /// at the receiving end of a download, and spares that end half its work.
    bool isDormant() const
    {
        return hasStatelessLaw && board.highAck() == streamEnd && !closed && !waitsForPacer;
    }

  private:
    // Sender.cc: what an ACK tells.
    Ack absorb(const IncomingAck& incoming, bool& isDuplicate);
    Seconds absorbSacks(const SackBlocks& sacks, Bytes& newlySacked);
    void noteDelivered(Range range);
    Bytes estimateDelivery(Bytes acked, bool isDuplicate);
    void addRttSample(Seconds rtt);
    bool absorbDummyAck(const IncomingAck& incoming);
    void grow(const Ack& ack);
    void finishAck(const Ack& ack);
    void finishEvent();
    Bytes inFlight() const;
    bool hasOutstanding() const { return board.flightSize() > 0 || (finSent && !finAcknowledged); }

    // SenderRecovery.cc: finding losses, and the phases.
    Bytes detectLosses(bool sacksAreNew);
    void onNewAck(const Ack& ack);
    void onPartialAck(const Ack& ack);
    bool onDuplicateAck();
    bool recoverFromKnownLoss();
    void enterFastRecovery();
    void leaveFastRecovery();
    bool isClassicReno() const { return !settings.sack && !law->hasRecoveryPoint(); }
    bool inflatesWindow() const { return !settings.sack && !prr && !modelBased; }

    // SenderTimers.cc
    TimerResult onReorderingTimeout();
    void onTailProbeTimeout();
    TimerResult onRetransmissionTimeout();
    TimerResult onPersistTimeout();
    void scheduleTailProbe();
    void updatePersistTimer();
    void restartRetransmissionTimer() { retransmitAt = flow.now + estimator.timeout(); }

    // SenderOutput.cc: what to send next.
    std::optional<Transmission> choose();
    std::optional<Transmission> chooseLastResort();
    Transmission chooseTailProbe();
    std::optional<Transmission> chooseDummy();
    void recordSent(Transmission& transmission);
    DeliveryStamp stamp();
    Range newSegment() const;
    double congestionRoom() const;
    bool fitsFlowControl(Range range) const { return range.end <= board.highAck() + sendWindow; }
    Transmission sendNew(Range range);
    Transmission retransmit(Range range);
    Transmission repair(Range range);
    void restartAfterIdle();

    SenderSettings settings;
    std::unique_ptr<CongestionControl> law;
    Flow flow;
    Scoreboard board;
    SendLog log;
    RtoEstimator estimator;
    Pacer pacer;
    bool waitsForPacer = false;

    bool modelBased;
    bool hasStatelessLaw; ///< RFC 5681's own, which measures nothing
    std::optional<RateSampler> sampler;
    std::optional<HyStart> hyStart; ///< until the first slow start ends
    std::optional<Prr> prr;
    std::optional<Rack> rack;
    TailLossProbe tailProbe;
    bool tailProbeIsDue = false;

    Range lastSegment;
    std::optional<Seconds> dummyAt;
    long unansweredDummies = 0;
    bool peerKnowsDummies = false;

    Offset streamEnd = 0;
    bool closed = false;
    bool finSent = false;
    bool finAcknowledged = false;
    Bytes sendWindow = 0; ///< the advertised window, as the law's hook leaves it
    Offset roundEnd = 0;
    Seconds lastSendAt = 0;

    int dupAcks = 0;
    Bytes deliveredOnCredit = 0; ///< without SACK: what duplicate ACKs have already reported
    Offset recoveryPoint = -1;
    Seconds recoveryStartedAt = 0;
    bool repairWasLost = false; ///< one of the current recovery
    Offset rescuePoint = 0;
    double recoveryWindow = 0; ///< cwnd as the law set it, before inflation
    bool partialAckSeen = false;
    bool headIsDue = false;
    int retransmissionsThisEvent = 0;

    std::optional<Seconds> retransmitAt;
    int consecutiveTimeouts = 0;

    std::optional<Seconds> probeAt;
    Seconds probeInterval = 0;
    int unansweredProbes = 0;
    bool probeIsDue = false;
    Offset probeEnd = 0;
};

} // namespace sattcp
