#pragma once

#include "cc/CongestionControl.h"

namespace sattcp {

struct ScalableSettings {
    double increase = 0.01;   ///< a, in segments per ACK
    double decrease = 0.125;  ///< b
    double legacyWindow = 16; ///< in segments; standard TCP up to here
};

/// Scalable TCP (T. Kelly, 2003).
class Scalable : public CongestionControl {
  public:
    explicit Scalable(const ScalableSettings& settings = {}) : settings(settings) {}

    void increase(Flow& flow, const Ack& ack) override
    {
        if (flow.inSlowStart() || flow.cwndInSegments() <= settings.legacyWindow)
            CongestionControl::increase(flow, ack);
        else if (flow.cwndLimited)
            flow.cwnd += settings.increase * flow.smss;
    }

  protected:
    double thresholdAfterLoss(const Flow& flow) override
    {
        const double used = usedWindow(flow);
        return used * (used > settings.legacyWindow * flow.smss ? 1 - settings.decrease : 0.5);
    }

  private:
    ScalableSettings settings;
};

} // namespace sattcp
