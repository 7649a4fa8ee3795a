#pragma once

#include "cc/Hybla.h"
#include "cc/linux/Reno.h"

namespace sattcp {

/// Hybla as in Linux 6.12. It counts ACKs, and has neither pacing nor an estimate of ssthresh, so
/// on a long path only the receiver's window bounds its slow start.
class LinuxHybla : public LinuxReno {
  public:
    explicit LinuxHybla(const HyblaSettings& settings) : settings(settings) {}

    void onStart(Flow& flow) override
    {
        leastRtt = flow.smoothedRtt;
        flow.cwnd = std::floor(rho()) * flow.smss;
    }

    void increase(Flow& flow, const Ack& ack) override
    {
        leastRtt = std::min(leastRtt, flow.smoothedRtt);
        if (flow.phase != Phase::Open) {
            LinuxReno::increase(flow, ack);
            return;
        }
        const bool isStarting = flow.inSlowStart();
        const double step = isStarting ? std::exp2(std::min(rho(), 16.0)) - 1
                                       : std::floor(128 * rho() * rho() / window(flow)) / 128;
        if (step == 0)
            growEvery(flow, window(flow), 1);
        fraction += step;
        flow.cwnd += std::floor(fraction) * flow.smss;
        fraction -= std::floor(fraction);
        flow.cwnd =
            std::min({flow.cwnd, isStarting ? flow.ssthresh : MAX_WINDOW, 65535 * flow.smss});
    }

  private:
    double rho() const
    {
        return std::max(std::floor(8 * leastRtt / settings.referenceRtt) / 8, 1.0);
    }

    HyblaSettings settings;
    Seconds leastRtt = 0;
    double fraction = 0;
};

} // namespace sattcp
