#include "cc/LinuxWestwood.h"
#include "variants/Variant.h"

namespace sattcp {
namespace {

std::unique_ptr<CongestionControl> makeWestwood(const Parameters& tcp)
{
    WestwoodSettings settings;
    settings.filterGain = tcp.within("westwoodFilterGain", ABOVE_ZERO, 1);
    settings.minInterval = tcp.within("westwoodMinInterval", 0);
    if (tcp.flag("likeLinux"))
        return std::make_unique<LinuxWestwood>(settings, tcp.drawUniform());
    return std::make_unique<Westwood>(settings);
}

const Variant TCP_WESTWOOD("TcpWestwood", makeWestwood);

} // namespace
} // namespace sattcp
