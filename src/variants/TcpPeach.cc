#include "cc/Peach.h"
#include "variants/Variant.h"

namespace sattcp {
namespace {

std::unique_ptr<CongestionControl> makePeach(const Parameters& tcp)
{
    PeachSettings settings;
    settings.maxStartWindow = tcp.within("peachMaxStartWindow", 1, 1e6);
    return std::make_unique<Peach>(settings);
}

const Variant TCP_PEACH("TcpPeach", makePeach);

} // namespace
} // namespace sattcp
