#pragma once

#include "cc/apogee/Path.h"

namespace sattcp::apogee {

/// The queue that a flow aims for. All flows see the same queue, and one with a smaller share
/// aims higher, so it grows until the shares are equal.
class Target {
  public:
    Target(bool hurries, bool drains) : hurries(hurries), drains(drains) {}

    static Seconds at(const Flow& flow, const Path& path, double share)
    {
        return withoutSegments(path, share) + SEGMENTS * flow.smss / path.rate;
    }

    /// A queue that no flow of this kind aims for.
    static Seconds foreign(const Flow& flow, const Path& path)
    {
        return FOREIGN * withoutSegments(path, 0) +
               std::min(FOREIGN_SEGMENTS * flow.smss / path.rate, FOREIGN_OF_BASE * path.base);
    }

    /// `mayGrow`: nothing but the target holds the flow back.
    void onSlice(const Flow& flow, const Path& path, bool mayGrow, bool isAlone)
    {
        const bool isSpare = mayGrow && path.isEmpty() && flow.now > drainUntil;
        emptyFor = isSpare && hurries ? emptyFor + path.step : 0;

        // Flows see the same lowest RTT, so they come to drain together, and all see the base.
        if (path.rtt() < lowestRtt) {
            lowestRtt = path.rtt();
            lowestAt = path.slice.first.sentAt;
        }
        if (flow.now > lowestAt + DRAIN_INTERVAL) {
            lowestRtt = NEVER;
            if (drains && (!isAlone || flow.now > drainUntil + 4 * DRAIN_INTERVAL))
                drainUntil = flow.now + std::max(2 * path.rtt(), 0.3);
        }
    }

    /// While the queue stays empty, it doubles with each round.
    Seconds now(const Flow& flow, const Path& path, double share) const
    {
        if (flow.now < drainUntil)
            return -DRAIN_DEPTH * path.base;
        const Seconds usual = at(flow, path, share);
        const double doublings = std::clamp(emptyFor / path.tempo() - CALM_ROUNDS, 0.0, 10.0);
        const Seconds most = path.rtt() / 2;
        return std::min(std::max(usual, std::min(usual * std::exp2(doublings), most)),
                        path.queue() + most);
    }

    /// Whether the segments that now arrive may have been sent in a drain.
    bool showsDrain(const Flow& flow, const Path& path) const
    {
        return flow.now < drainUntil + path.base;
    }

  private:
    static constexpr double LEAST = 0.001;
    static constexpr double OF_BASE = 0.003;
    static constexpr double SEGMENTS = 0.5;
    static constexpr double OF_JITTER = 0.3;
    static constexpr double OF_WANDER = 3;
    static constexpr double PUSH = 0.012;
    static constexpr double FOREIGN = 1.3;
    static constexpr double FOREIGN_SEGMENTS = 1;
    static constexpr double FOREIGN_OF_BASE = 0.1;
    static constexpr double CALM_ROUNDS = 2;
    static constexpr double DRAIN_INTERVAL = 8;
    static constexpr double DRAIN_DEPTH = 0.04;

    // In proportion to the RTT, long paths would win; without it they would converge too slowly.
    static Seconds withoutSegments(const Path& path, double share)
    {
        const Seconds push = PUSH * std::sqrt(path.base / 0.05);
        return LEAST + OF_BASE * path.base + OF_JITTER * path.noise.jitter() +
               OF_WANDER * path.noise.wander() + push * (1 - share) / (share + 1.0 / 3);
    }

    bool hurries;
    bool drains;
    Seconds emptyFor = 0;
    Seconds lowestRtt = NEVER;
    Seconds lowestAt = 0;
    Seconds drainUntil = -NEVER;
};

} // namespace sattcp::apogee
