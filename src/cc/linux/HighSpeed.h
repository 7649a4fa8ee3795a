#pragma once

#include "cc/HighSpeed.h"
#include "cc/linux/Reno.h"

namespace sattcp {

/// HighSpeed TCP as in Linux 6.12. It counts ACKs, and takes the row of RFC 3649's table at or
/// above its window. Slow start does not look the row up, so its first loss halves the window.
class LinuxHighSpeed : public LinuxReno {
  public:
    explicit LinuxHighSpeed(const HighSpeedSettings& settings) : settings(settings) {}

    void increase(Flow& flow, const Ack& /*ack*/) override
    {
        if (flow.inSlowStart()) {
            slowStartBy(flow, flow.ackWeight);
            return;
        }
        findRow(window(flow));
        growEvery(flow, window(flow), row);
    }

  protected:
    double windowAfterLoss(const Flow& flow) override
    {
        return window(flow) - std::floor(formulas.decrease(rowEnd) * window(flow));
    }

  private:
    // A row ends where a(w) reaches its number.
    void findRow(double cwnd)
    {
        if (rowBegin <= cwnd && cwnd <= rowEnd)
            return;
        row = std::ceil(formulas.increasePerWindow(cwnd));
        rowBegin = rowEnd = std::max(cwnd, settings.lowWindow);
        if (cwnd <= settings.lowWindow)
            rowBegin = 0;
        else
            row = std::max(row, 2.0);
        while (formulas.increasePerWindow(rowEnd) < row && rowEnd < 4 * cwnd)
            ++rowEnd;
    }

    HighSpeedSettings settings;
    HighSpeed formulas{settings};
    double row = 1;
    double rowBegin = 0;
    double rowEnd = settings.lowWindow;
};

} // namespace sattcp
