#pragma once

#include "cc/CongestionControl.h"

namespace sattcp {

/// Windows are in segments.
struct HighSpeedSettings {
    double lowWindow = 38;
    double lowLossRate = 1e-3;
    double highWindow = 83000;
    double highLossRate = 1e-7;
    double highDecrease = 0.1;
};

/// HighSpeed TCP (RFC 3649), from the formulas of §7 and not from the rounded table.
class HighSpeed : public CongestionControl {
  public:
    explicit HighSpeed(const HighSpeedSettings& settings = {}) : settings(settings) {}

    void increase(Flow& flow, const Ack& ack) override;

    double increasePerWindow(double window) const; ///< a(w)
    double decrease(double window) const;          ///< b(w)

  protected:
    double thresholdAfterLoss(const Flow& flow) override;

  private:
    double progress(double window) const;

    HighSpeedSettings settings;
};

} // namespace sattcp
