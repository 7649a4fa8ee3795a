#pragma once

#include "cc/CongestionControl.h"

namespace sattcp {

struct VenoSettings {
    double backlog = 3; ///< beta: with this many segments queued, the path is congested
    double randomLossDecrease = 0.2; ///< for a loss on a path that is not
};

/// TCP Veno (C. P. Fu and S. C. Liew, 2003).
class Veno : public CongestionControl {
  public:
    explicit Veno(const VenoSettings& settings = {}) : settings(settings) {}

    void increase(Flow& flow, const Ack& ack) override
    {
        if (flow.inSlowStart())
            slowStart(flow, ack);
        else
            avoidCongestion(flow, isCongested(flow) ? 0.5 : 1);
    }

    // A timeout is handled as in Reno.
    void onLoss(Flow& flow) override
    {
        const double decrease = isCongested(flow) ? 0.5 : settings.randomLossDecrease;
        resumeFrom(flow, (1 - decrease) * usedWindow(flow));
    }

  private:
    bool isCongested(const Flow& flow) const
    {
        return flow.smoothedRtt > 0 &&
               usedWindow(flow) / flow.smss * (1 - flow.minRtt / flow.smoothedRtt) >=
                   settings.backlog;
    }

    VenoSettings settings;
};

} // namespace sattcp
