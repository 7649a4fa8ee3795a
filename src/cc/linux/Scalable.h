#pragma once

#include "cc/Scalable.h"
#include "cc/linux/Reno.h"

namespace sattcp {

/// Scalable TCP as in Linux 6.12: never slower than Reno, and with one back-off for all windows.
class LinuxScalable : public LinuxReno {
  public:
    explicit LinuxScalable(const ScalableSettings& settings) : settings(settings) {}

  protected:
    void avoid(Flow& flow, double segments) override
    {
        growEvery(flow, std::min(window(flow), std::round(1 / settings.increase)), segments);
    }

    double windowAfterLoss(const Flow& flow) override
    {
        return window(flow) - std::floor(settings.decrease * window(flow));
    }

  private:
    ScalableSettings settings;
};

} // namespace sattcp
