#include <random>

#include "cc/Bbr.h"
#include "variants/Variant.h"

namespace sattcp {
namespace {

std::unique_ptr<CongestionControl> makeBbr(const Parameters& tcp)
{
    BbrSettings settings;
    settings.cwndGain = tcp.within("bbrCwndGain", 1);
    settings.bandwidthRounds = tcp.intWithin("bbrBandwidthRounds", 1);
    settings.probeRttInterval = tcp.within("bbrProbeRttInterval", ABOVE_ZERO);
    settings.probeRttDuration = tcp.within("bbrProbeRttDuration", 0);
    // One draw from the simulation's stream, so that a run is seen to be random from its start.
    auto dice = [generator = std::mt19937(tcp.drawBits())](int most) mutable {
        return static_cast<int>(generator() % (most + 1));
    };
    return std::make_unique<Bbr>(settings, dice);
}

const Variant TCP_BBR("TcpBbr", makeBbr);

} // namespace
} // namespace sattcp
