#pragma once

#include "cc/Bic.h"
#include "cc/linux/Reno.h"

namespace sattcp {

/// BIC as in Linux 6.12. It counts segments, and yet also scales its growth by the segments per
/// ACK.
class LinuxBic : public LinuxReno {
  public:
    explicit LinuxBic(const BicSettings& settings) : settings(settings) {}

    // A mean in sixteenths, whose rounding keeps it near its first value of 2.
    void observe(Flow& flow, const Ack& ack) override
    {
        if (flow.phase == Phase::Open && !followsDuplicate)
            sixteenthsPerAck +=
                std::ceil(ack.ackedBytes / flow.smss) - std::floor(sixteenthsPerAck / 16);
        followsDuplicate = ack.ackedBytes == 0 && ack.deliveredBytes > 0;
    }

    void onTimeout(Flow& flow, bool repeated) override
    {
        LinuxReno::onTimeout(flow, repeated);
        lastMax = 0;
        sixteenthsPerAck = 32;
    }

  protected:
    void avoid(Flow& flow, double segments) override
    {
        const double cwnd = window(flow);
        if (cwnd <= settings.lowWindow) {
            LinuxReno::avoid(flow, segments);
            return;
        }
        const double step = std::max(stepAt(cwnd), lastMax == 0 ? cwnd / 20 : 0);
        growEvery(flow, std::floor(cwnd / step) * 16 / sixteenthsPerAck, segments);
    }

    double windowAfterLoss(const Flow& flow) override
    {
        const double cwnd = window(flow);
        const bool givesWay = settings.fastConvergence && cwnd < lastMax;
        lastMax = givesWay ? std::floor(cwnd * (1 - settings.decrease / 2)) : cwnd;
        return cwnd * (cwnd <= settings.lowWindow ? 0.5 : 1 - settings.decrease);
    }

  private:
    double stepAt(double cwnd) const
    {
        const double divisor = settings.searchDivisor;
        const double step = cwnd < lastMax ? std::floor((lastMax - cwnd) / divisor)
                                           : (cwnd - lastMax) / (divisor - 1);
        return step <= 1 ? settings.minIncrement : std::min(step, settings.maxIncrement);
    }

    BicSettings settings;
    double lastMax = 0;
    double sixteenthsPerAck = 32;
    bool followsDuplicate = false;
};

} // namespace sattcp
