#pragma once

#include "cc/CongestionControl.h"

namespace sattcp {

/// Windows are in segments, and increments in segments per round trip.
struct BicSettings {
    double lowWindow = 14;
    double maxIncrement = 32;   ///< Smax
    double minIncrement = 0.01; ///< Smin
    double decrease = 0.125;    ///< beta
    double searchDivisor = 2;   ///< a round trip covers the distance to the last maximum over this
    bool fastConvergence = true;
};

/// BIC (L. Xu, K. Harfoush and I. Rhee, 2004).
class Bic : public CongestionControl {
  public:
    explicit Bic(const BicSettings& settings = {}) : settings(settings) {}

    void increase(Flow& flow, const Ack& ack) override;

  protected:
    double thresholdAfterLoss(const Flow& flow) override;

  private:
    BicSettings settings;
    double lastMax = 0;
};

} // namespace sattcp
