#pragma once

#include "cc/Events.h"
#include "cc/Rules.h"

namespace sattcp {

/// How losses are found. Reports need SACK and a receiver of ours, and bursts that SACK is off;
/// otherwise it is done as usual.
enum class Repair : std::uint8_t { AsUsual, ByReports, ByBursts };

/// What a law asks of the engine. It is read once, before onStart().
struct Needs {
    bool rateSamples = false; ///< Ack::delivery, and calls of control()
    bool pacing = false;
    /// cwnd limits what is in flight, in every phase, and no recovery changes it.
    bool ownWindow = false;
    bool ownStart = false;       ///< no HyStart, SEARCH or Careful Resume
    bool everyPause = false;     ///< onIdle() after a pause of any length; needs rateSamples
    bool rack = false;           ///< RACK-TLP, wherever SACK is in use
    bool classicHyStart = false; ///< unless an option names another way to end slow start
    bool ownHeader = false;      ///< calls of writeHeader()
    Repair repair = Repair::AsUsual;
    bool growsInRecovery = false; ///< no PRR, which sends by deliveries and not by cwnd
};

/// A congestion control law. This class is RFC 5681; a variant overrides what its paper changes.
/// docs/extending.md gives the order of the calls.
class CongestionControl : public RecoveryRules, public DummyRules, public HeaderRules {
  public:
    virtual ~CongestionControl() = default;

    /// True for a law that sets cwnd and the pacing rate in control(), in every phase. It needs all
    /// but classicHyStart, and no method of this class changes its windows.
    virtual bool isModelBased() const { return false; }
    virtual Needs needs() const;

    /// The handshake is complete, and cwnd holds the initial window.
    virtual void onStart(Flow& /*flow*/) {}

    /// Each segment of data, once it counts as in flight.
    virtual void onSent(Flow& /*flow*/, const Sending& /*segment*/) {}

    /// Each segment that is taken for lost, also at a timeout; again if its repair is lost.
    virtual void onSegmentLost(Flow& /*flow*/, const LostSegment& /*segment*/) {}

    /// Every ACK, in every phase, before the engine acts on it. The place for measurements.
    virtual void observe(Flow& /*flow*/, const Ack& /*ack*/) {}

    /// An ACK of new data outside fast recovery.
    virtual void increase(Flow& flow, const Ack& ack);

    /// At most once for a window of data, and not for a timeout.
    virtual void onCongestion(Flow& flow, const Congestion& /*congestion*/) { onLoss(flow); }

    /// Sets ssthresh, and the cwnd to recover at and resume from.
    virtual void onLoss(Flow& flow);

    /// Flow::phase has changed.
    virtual void onPhase(Flow& /*flow*/, Phase /*before*/) {}

    /// After a fast recovery, or after a congestion that needed none.
    virtual void onRecoveryEnd(Flow& /*flow*/) {}

    /// `repeated`: the timer has expired before for the same segment.
    virtual void onTimeout(Flow& flow, bool repeated);

    /// The last congestion or timeout was none: nothing had been lost.
    virtual void onUndo(Flow& flow, const PriorWindows& prior);

    /// Nothing has been sent for longer than the RTO.
    virtual void onIdle(Flow& flow);

    /// With rate samples: every ACK, and every loss that a timer finds, after the engine has acted
    /// on it.
    virtual void control(Flow& /*flow*/, const Ack& /*ack*/) {}

    /// True to have segments spaced out even where the engine's own setting is off.
    virtual bool wantsPacing(const Flow& /*flow*/) const { return false; }

    /// Whether it is still looking for the path's capacity, when prompt ACKs help most.
    virtual bool isStarting(const Flow& flow) const
    {
        return !isModelBased() && flow.inSlowStart();
    }

    /// At each sample of the time series.
    virtual void report(StateSink& /*sink*/) const {}

  protected:
    /// The ssthresh that follows a loss or a first timeout. The callers floor it at two segments.
    virtual double thresholdAfterLoss(const Flow& flow);

    /// The part of cwnd that was in use, which is what a loss is evidence about.
    static double usedWindow(const Flow& flow);

    /// Sets ssthresh and cwnd to `window`, or to two segments if that is more.
    static void resumeFrom(Flow& flow, double window);

    static void slowStart(Flow& flow, const Ack& ack);
    static void avoidCongestion(Flow& flow, double segmentsPerWindow = 1);
};

} // namespace sattcp
