#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "recovery/StartUp.h"

namespace sattcp {

/// SEARCH 3.0 (draft-chung-ccwg-search §3, whose line numbers these are). Slow start ends when the
/// bytes delivered in a window of 3.5 round trips are well short of twice those of one RTT earlier.
class Search : public StartUp {
  public:
    void observe(Ledger& ledger, const Ack& ack) override
    {
        Flow& flow = ledger.flow;
        if (ack.ackedBytes == 0 || flow.minRtt == 0)
            return;
        if (binDuration == 0) {
            binDuration = WINDOW_IN_RTTS * flow.minRtt / WINDOW;
            binEnd = flow.now + binDuration;
        }
        if (flow.now > binEnd) {
            closeBins(flow.now);
            if (ack.rtt && flow.cwndLimited && hasStoppedDoubling(*ack.rtt / binDuration))
                leave(flow);
        }
        acked += ack.ackedBytes;
    }

  private:
    static constexpr double WINDOW_IN_RTTS = 3.5;
    static constexpr int WINDOW = 10; ///< in bins
    static constexpr int EXTRA_BINS = 15;
    static constexpr double THRESHOLD = 0.35;

    // Lines 24 to 31, with running totals in the bins.
    void closeBins(Seconds now)
    {
        const double passed = std::floor((now - binEnd) / binDuration) + 1;
        binEnd += passed * binDuration;
        const std::size_t kept = WINDOW + EXTRA_BINS + 2;
        totals.insert(totals.end(), std::min(static_cast<std::size_t>(passed), kept), acked);
        if (totals.size() > kept)
            totals.erase(totals.begin(), totals.end() - kept);
    }

    /// What had been acknowledged this many bins ago, between their ends too (lines 32 to 38).
    double totalBefore(double bins) const
    {
        const auto whole = static_cast<std::size_t>(bins);
        const double later = totals[totals.size() - 1 - whole];
        return later - (bins - std::floor(bins)) * (later - totals[totals.size() - 2 - whole]);
    }

    // Lines 12 to 19
    bool hasStoppedDoubling(double shift) const
    {
        if (shift > EXTRA_BINS || static_cast<std::size_t>(shift) + WINDOW + 2 > totals.size())
            return false;
        const double expected = 2 * (totalBefore(shift) - totalBefore(shift + WINDOW));
        return expected > 0 && 1 - (totalBefore(0) - totalBefore(WINDOW)) / expected >= THRESHOLD;
    }

    // Lines 39 to 42: the last two round trips have overshot.
    void leave(Flow& flow) const
    {
        const double overshoot = totalBefore(0) - totalBefore(2 * WINDOW / WINDOW_IN_RTTS);
        flow.ssthresh = flow.cwnd = std::max(flow.cwnd - overshoot, flow.initialWindow);
    }

    Seconds binDuration = 0;
    Seconds binEnd = 0;
    double acked = 0;
    std::vector<double> totals{0}; ///< at the end of each bin
};

} // namespace sattcp
