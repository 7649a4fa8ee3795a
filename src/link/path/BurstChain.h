#pragma once

#include <cmath>
#include <cstdint>
#include <random>

namespace sattcp {

/// The two-state Markov chain of the Gilbert-Elliott model. It has a generator of its own, so that
/// the bursts of a seed do not depend on the traffic.
class BurstChain {
  public:
    /// The chances per step of entering the bad state, and of leaving it.
    BurstChain(double enter, double leave, std::uint32_t seed)
        : enter(enter), leave(leave), generator(seed)
    {
        isBad = uniform() <= enter / (enter + leave); // the stationary distribution
        nextSwitch = stay();
    }

    /// `step` must not fall from one call to the next.
    bool isBadAt(double step)
    {
        while (step >= nextSwitch) {
            isBad = !isBad;
            nextSwitch += stay();
        }
        return isBad;
    }

  private:
    // In (0, 1]. The standard's distributions differ from one library to another.
    double uniform() { return (static_cast<double>(generator()) + 1) / 0x1p32; }

    // Geometric, from 1.
    double stay()
    {
        return 1 + std::floor(std::log(uniform()) / std::log1p(-(isBad ? leave : enter)));
    }

    double enter;
    double leave;
    std::mt19937 generator;
    bool isBad = false;
    double nextSwitch = 0;
};

} // namespace sattcp
