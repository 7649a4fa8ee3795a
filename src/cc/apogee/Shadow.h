#pragma once

#include <algorithm>
#include <cmath>

#include "cc/Flow.h"

namespace sattcp::apogee {

/// The window that CUBIC would have after the same congestion (RFC 9438 §4.2 and §4.3), in bytes.
/// It has no limit before the first.
class Shadow {
  public:
    /// With a `beta` of 1 nothing is cut, and the curve starts from its plateau.
    void restart(const Flow& flow, double from, double beta)
    {
        peak = from;
        current = reno = std::max(beta * from, 2 * flow.smss);
        const double backOff = beta < 1 ? beta : 0.7;
        renoGain = 3 * (1 - backOff) / (1 + backOff);
        timeToPeak = std::cbrt(std::max(peak - current, 0.0) / flow.smss / SCALE);
        age = 0;
    }

    void advance(const Flow& flow, Seconds time, Seconds rtt)
    {
        if (current >= MAX_WINDOW)
            return;
        age += time;
        reno += renoGain * flow.smss * time / rtt;
        const Seconds past = age - timeToPeak;
        const double curve = peak + SCALE * past * past * past * flow.smss;
        current = std::min(std::max(reno, curve), current * (1 + time / rtt / 2));
    }

    double window() const { return current; }
    bool isJustPastPeak() const { return current > peak && current < 1.2 * peak; }
    Seconds epoch() const { return timeToPeak; }
    double lastPeak() const { return peak; }

  private:
    static constexpr double SCALE = 0.4;

    double current = MAX_WINDOW;
    double peak = 0;
    double reno = 0;
    double renoGain = 1;
    Seconds timeToPeak = 0;
    Seconds age = 0;
};

} // namespace sattcp::apogee
