#pragma once

#include <memory>
#include <optional>

#include "base/Probe.h"
#include "cc/Controller.h"
#include "cc/Pacer.h"
#include "cc/startup/StartUp.h"
#include "quic/recovery/BurstPacer.h"
#include "quic/recovery/RttEstimator.h"
#include "quic/recovery/SentPackets.h"
#include "tcp/send/flight/RttHistory.h"

namespace sattcp::quic {

/// Gives a congestion control the events of RFC 9002 §7, and tells when a packet may leave.
///
/// The control counts whole packets. None is ever sent again, so it sees one stream of new bytes,
/// and each ACK advances that stream by what it delivers.
class ControlDriver {
  public:
    /// `saved` is for Careful Resume. It outlives the driver, as do the references.
    ControlDriver(const Settings& settings, std::unique_ptr<Controller> control,
                  const RttEstimator& rtt, SavedPath *saved, const PathNotices& notices,
                  Probe& probe);

    const Flow& flow() const { return state; }
    const Controller *startedControl() const { return hasStarted ? controller.get() : nullptr; }
    bool samplesRate() const { return needs.rateSamples; }
    /// In bytes per second, or 0.
    double pacingRate() const;

    /// First in each event.
    void setTime(Seconds now)
    {
        state.now = now;
        if (hasStarted && notices.pass(*controller, state))
            settleWindow();
    }
    void setPacketSize(int bytes);
    void setPeerWindow(Bytes window);
    /// At the first RTT sample or the first data. `knownRtt` is of an earlier connection, or 0.
    void start(Seconds knownRtt = 0);

    /// Before each round of sending, with the bytes that the streams have yet to send.
    void beginSending(Bytes waiting);
    /// Whether cwnd and the pace let a packet leave.
    bool permits();
    void onSent(SentPacket& packet, Level level, DeliveryStamp *stamp);
    void endSending();
    /// Whether permits() has refused in the last round.
    bool isLimit() const { return hasRefused; }
    Seconds deadline() const { return releaseAt; }

    // An ACK or a loss timer gives any of these, and then finishAck().
    void onAcknowledged(const SentPacket& packet, const DeliveryStamp *stamp);
    void onRtt(Seconds sample);
    /// Returns the number of the cut that the loss belongs to.
    int onLost(const SentPacket& packet, const DeliveryStamp *stamp, Congestion::Cause cause);
    void onOnlyLate(int cut);
    void onMarked(Seconds sentAt) { noteCongestion(sentAt, Congestion::Cause::Ecn); }
    void onPersistentCongestion() { news.isPersistent = true; }
    void finishAck();

    /// For packets that will be neither acknowledged nor taken for a sign of congestion.
    void forget(Bytes bytes) { addInFlight(-static_cast<double>(bytes)); }

  private:
    /// What the current ACK has shown.
    struct News {
        double delivered = 0;
        double lost = 0;
        double left = 0;     ///< the flight, with the packets that the control has not heard of
        double growable = 0; ///< of packets sent since the last cut
        int growablePackets = 0;
        bool followsLastLoss = false; ///< a packet that it acknowledges
        bool isPersistent = false;
        std::optional<Congestion::Cause> congestion;
        std::optional<Seconds> rtt;
    };

    void addInFlight(double bytes) { state.flightSize = state.inFlight += bytes; }
    Progress progress() const { return {acknowledgedTotal, sentTotal, sentTotal + unsent}; }
    double demandedRate() const;
    void noteCongestion(Seconds sentAt, Congestion::Cause cause);
    void observe(const Ack& ack);
    void grow(const Ack& ack);
    void cut(Congestion::Cause cause);
    void collapse();
    void enter(Phase phase, bool isComplete = false);
    void settleWindow();
    bool endsRecovery() const;
    void reportWindows();

    const Settings& settings;
    const RttEstimator& rtt;
    Probe& probe;
    std::unique_ptr<Controller> controller;
    const Needs needs;
    const Controller::Hearing hears;
    Flow state;
    News news;
    bool hasStarted = false;
    bool hasRefused = false;
    Seconds releaseAt = NEVER;
    Bytes sentTotal = 0;
    Bytes acknowledgedTotal = 0;
    Bytes unsent = 0;
    Bytes roundEnd = 0;
    double mostInFlight = 0; ///< in this round trip
    double mostInFlightBefore = 0;
    Seconds cutAt = -NEVER;
    Seconds lastLossAt = -NEVER;

    BurstPacer bucket;
    Pacer pacer;
    PathNotices notices;
    RttHistory rtts;
    RateSampler sampler;
    std::unique_ptr<StartUp> startUp;
    std::unique_ptr<CarefulResume> resume;

    int cuts = 0;
    int lossesOfCut = 0; ///< that have not proved late
    std::optional<PriorWindows> beforeCut;
};

} // namespace sattcp::quic
