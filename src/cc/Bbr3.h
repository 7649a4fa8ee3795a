#pragma once

#include <utility>

#include "cc/AckAggregation.h"
#include "cc/ModelBasedControl.h"
#include "cc/RandomSource.h"
#include "cc/bbr3/StaleRate.h"

namespace sattcp {

struct Bbr3Settings {
    double lossThreshold = 0.02;
    double beta = 0.7;
    double headroom = 0.15;
    Seconds probeRttInterval = 5;
    bool forgetsStaleRate = true;
    bool likeLinux = false;
};

/// BBR version 3, from draft-ietf-ccwg-bbr as of August 2026. Comments name its procedures.
/// With likeLinux it follows the v3 branch of Google's Linux wherever that differs.
class Bbr3 : public ModelBasedControl {
  public:
    enum class Mode : std::uint8_t { Startup, Drain, Down, Cruise, Refill, Up, ProbeRtt };

    static constexpr double UNBOUNDED = std::numeric_limits<double>::infinity();

    /// What losses have taught it, in bytes per second and bytes.
    struct Bounds {
        double shortTermBandwidth = UNBOUNDED;
        double shortTermInflight = UNBOUNDED;
        double longTermInflight = UNBOUNDED;
    };

    Bbr3(const Bbr3Settings& settings, RandomSource randomUpTo)
        : settings(settings), randomUpTo(std::move(randomUpTo))
    {
    }

    void onStart(Flow& flow) override;
    void onSent(Flow& flow, const Sending& segment) override;
    void control(Flow& flow, const Ack& ack) override;
    void onIdle(Flow& flow) override;
    bool isStarting(const Flow& /*flow*/) const override { return mode == Mode::Startup; }
    void report(StateSink& sink) const override;

    // bbr3/Losses.cc
    void onSegmentLost(Flow& flow, const LostSegment& segment) override;
    void onCongestion(Flow& flow, const Congestion& congestion) override;
    void onPhase(Flow& flow, Phase before) override;
    void onRecoveryEnd(Flow& /*flow*/) override { hasSavedState = false; }
    void onTimeout(Flow& flow, bool repeated) override;
    void onUndo(Flow& flow, const PriorWindows& prior) override;

    Mode currentMode() const { return mode; }
    long roundCount() const { return round; }
    bool hasFilledPipe() const { return filledPipe; }
    double maxBandwidth() const { return peaks.best(); }
    double bandwidth() const { return std::min(peaks.best(), bounds.shortTermBandwidth); }
    double extraAcked() const { return aggregation.extra(); }
    const Bounds& currentBounds() const { return bounds; }

  private:
    // Bbr3.cc: the model, and the control parameters.
    void startPacing(Flow& flow);
    void updateRound(const RateSample& sample);
    void startRound() { nextRoundAt = delivered; }
    void updateAggregation(const Flow& flow, const Ack& ack);
    void checkDrain(const Flow& flow);
    void forgetStaleRate(const Flow& flow, const RateSample& sample);
    void checkFullBandwidth(const RateSample& sample);
    void resetFullBandwidth(double baseline = 0);
    void updateMinRtt(Flow& flow, const Ack& ack);
    void probeRtt(Flow& flow);
    void leaveProbeRttIfDone(Flow& flow);
    void setPacingRate(Flow& flow, double gain) const;
    void setWindow(Flow& flow, const Ack& ack) const;
    double pacingGain() const;
    double product(const Flow& flow, double rate) const;
    double roundedUp(const Flow& flow, double bytes) const;
    double withBudget(const Flow& flow, double bytes) const;
    double probeRttWindow(const Flow& flow) const;
    double inflightWithHeadroom(const Flow& flow) const;
    double targetInflight(const Flow& flow) const;

    // bbr3/Cycle.cc: ProbeBW.
    bool isInCycle() const { return mode >= Mode::Down && mode <= Mode::Up; }
    bool isProbing() const
    {
        return mode == Mode::Startup || mode == Mode::Refill || mode == Mode::Up;
    }
    void advanceCycle(const Flow& flow, const Ack& ack);
    bool adaptLongTermModel(const Flow& flow, const Ack& ack);
    void probeLongTermUpward(const Flow& flow, const Ack& ack);
    void raiseSlope(const Flow& flow);
    bool isTimeToProbe(const Flow& flow) const;
    bool isTimeToGoDown(const Flow& flow, const Ack& ack);
    bool isHeldByLongTerm(const Flow& flow) const;
    void startDown(Seconds now);
    void startCruise();
    void startRefill();
    void resetShortTermModel();

    // bbr3/Losses.cc
    void noteLoss(const Flow& flow);
    void followLossRound(const Flow& flow, const Ack& ack);
    void resetCongestionSignals();
    void checkStartupLosses(const Flow& flow, const RateSample& sample);
    void stopStartupAtLoss(const Flow& flow);
    bool isTooHigh(const Flow& flow, double lost, double inFlight) const;
    void handleTooHigh(const Flow& flow, double inFlight, bool isLimited);
    void saveState(const Flow& flow);
    void saveWindow(const Flow& flow);

    Bbr3Settings settings;
    RandomSource randomUpTo;
    Mode mode = Mode::Startup;

    double delivered = 0;
    double nextRoundAt = 0;
    long round = 0;
    bool startsRound = false;
    long fullWindowRound = -2; ///< the last in which cwnd was used up
    WindowedMax peaks;
    long cycle = 0;
    StaleRate staleRate;
    AckAggregation aggregation;
    long aggregationSpan = 0;
    int roundsInSpan = 0;
    Bounds bounds;
    bool hasPacedByRtt = false;

    bool filledPipe = false;
    double fullBandwidth = 0;
    int roundsWithoutGrowth = 0;
    long drainRound = 0;

    Seconds minRtt = NEVER;
    Seconds minRttStamp = 0;
    Seconds recentMinRtt = NEVER; ///< probe_rtt_min_delay
    Seconds recentMinRttStamp = 0;
    Seconds probeRttEnd = NEVER;
    bool probeRttRoundDone = false;
    bool restartsFromIdle = false;

    Seconds probeAt = 0;
    long roundsSinceProbe = 0;
    bool isProbeStopping = false; ///< ACKS_PROBE_STOPPING, the one ack_phase that has an effect
    bool hasProbeSamples = false;
    bool lastProbeWasTooHigh = false;
    bool lastProbeWasCautious = false;
    int upRounds = 0;
    double upAcked = 0;
    double upAckedPerSegment = UNBOUNDED;

    bool hasLossInRound = false;
    double lossRoundAt = 0; ///< in delivered bytes
    bool startsLossRound = false;
    int lossEvents = 0; ///< ranges of lost data, or in Linux the ACKs that have shown any
    Bytes lastLostEnd = -1;
    double latestBandwidth = 0;
    double latestInflight = 0;
    bool isLatestLimited = false;

    bool hasSavedState = false;
    double savedWindow = 0;
    Bounds savedBounds;
    std::optional<Mode> interrupted; ///< undo_state
};

} // namespace sattcp
