#pragma once

#include "cc/apogee/Shadow.h"
#include "cc/apogee/Share.h"

namespace sattcp::apogee {

/// Follows the shadow window while another flow fills the buffer. Each overflow starts a truce at
/// less than the rate before it: Apogee flows that had mistaken each other for such a rival then
/// drain the queue, and a real one fills it again.
class Rivalry {
  public:
    /// `foreign` is Target::foreign().
    void onSlice(const Flow& flow, const Path& path, const ShareGauge& gauge, Seconds foreign,
                 Shadow& shadow)
    {
        const Seconds queue = path.queue();
        const Seconds rtt = path.rtt();
        calmFor = queue < foreign ? calmFor + path.step : 0;
        calmRates.add(calmFor > 3 * rtt ? path.rate : 0, static_cast<long>(flow.now / 5), 10);
        if (competes && peakQueue > DEEP * foreign && queue < OVERFLOWN * peakQueue) // others lost
            startTruce(flow, shadow, shadow.window() / (path.base + peakQueue),
                       path.base + peakQueue);

        peakQueue = competes ? std::max(peakQueue, queue) : queue;
        const bool isPushed =
            queue > std::max(foreign, STEADY_QUEUE_RATIO * std::exchange(lastQueue, queue)) &&
            gauge.share(path) < MOST_SHARE;
        pushedFor =
            std::clamp(pushedFor + (isPushed ? 1 : -PUSH_DECAY) * path.step, 0.0, 2 * PUSHED * rtt);
        if (!competes && pushedFor > PUSHED * rtt) {
            competes = true;
            if (!hasClaim(flow))
                shadow.restart(flow, path.rate * rtt, 1);
        }
        if (!competes)
            return;
        if (!hasClaim(flow) && pushedFor == 0)
            competes = false;
        else if (shadow.window() < rateDue(flow) * rtt)
            shadow.restart(flow, rateDue(flow) * rtt, 1);
        if (std::min(gauge.share(path), gauge.shareOfQueue()) > MOST_SHARE && !path.isEmpty()) {
            const double held = std::min(shadow.window(), 1.02 * path.rate * rtt);
            shadow.restart(flow, held * (1 - 0.03 * std::min(path.step / rtt, 1.0)), 1);
            competes = competes && !gauge.isAlone(path);
        }
    }

    /// After the shadow's cut. A buffer that our own kind could fill needs no truce.
    void onOverflow(const Flow& flow, const Path& path, Seconds foreign, const Shadow& shadow,
                    double rate)
    {
        startTruce(flow, shadow, rate, path.meanRtt());
        competes = std::max(path.rtt(), path.newest.rtt) - path.base < DEEP * foreign;
    }

    void end() { competes = false; }
    bool isOn() const { return competes; }

    /// Before the first overflow: a part of the rate from which the rival has pushed the flow.
    double rateDue(const Flow& flow) const
    {
        return hasClaim(flow) ? 0 : CALM_RATE_SHARE * calmRates.best();
    }

    /// What the flow keeps in a truce.
    double leastRate(const Flow& flow, const Shadow& shadow) const
    {
        return hasClaim(flow) ? std::min(claim, shadow.window() / overflowRtt) : 0;
    }

  private:
    static constexpr double PUSHED = 2;
    static constexpr double STEADY_QUEUE_RATIO = 0.97;
    static constexpr double PUSH_DECAY = 0.1;
    static constexpr double DEEP = 1.3;
    static constexpr double OVERFLOWN = 0.6;
    static constexpr double CALM_RATE_SHARE = 0.4;
    static constexpr double HOLD = 0.85;
    static constexpr double MOST_SHARE = 0.55;

    bool hasClaim(const Flow& flow) const { return flow.now < claimUntil; }

    void startTruce(const Flow& flow, const Shadow& shadow, double rate, Seconds rtt)
    {
        competes = false;
        pushedFor = 0;
        claim = HOLD * rate;
        overflowRtt = rtt;
        claimUntil = flow.now + 10 + 2 * shadow.epoch();
    }

    bool competes = false;
    Seconds pushedFor = 0;
    Seconds lastQueue = 0;
    Seconds peakQueue = 0;
    Seconds calmFor = 0;
    WindowedMax calmRates;
    double claim = 0;
    Seconds overflowRtt = 1;
    Seconds claimUntil = -NEVER;
};

} // namespace sattcp::apogee
