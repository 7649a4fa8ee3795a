#pragma once

#include <algorithm>

#include "cc/CongestionControl.h"

namespace sattcp {

/// The rate is a gain times cwnd over the smoothed RTT. A gain above 1 lets the window grow.
struct PacingSettings {
    bool enabled = false;
    double slowStartGain = 2;
    double avoidanceGain = 1.2;
};

/// Spreads a window's segments over the round trip.
class Pacer {
  public:
    explicit Pacer(const PacingSettings& settings) : settings(settings) {}

    /// The tolerance covers a timer that rounding has made early.
    bool allows(Seconds now) const { return now >= nextSendAt - 1e-9; }
    Seconds releaseTime() const { return nextSendAt; }

    void recordSent(const Flow& flow, Bytes size)
    {
        const double gain = flow.inSlowStart() ? settings.slowStartGain : settings.avoidanceGain;
        const Seconds gap = static_cast<double>(size) * flow.smoothedRtt / (gain * flow.cwnd);
        nextSendAt = std::max(nextSendAt, flow.now) + gap;
    }

  private:
    PacingSettings settings;
    Seconds nextSendAt = 0;
};

} // namespace sattcp
