#pragma once

#include <cstdint>

namespace sattcp {

/// The classes of traffic. Results store these numbers.
enum class Load : std::uint8_t { Download, Web, Video, ShortFlows, Ping, Rival };

} // namespace sattcp
