#pragma once

#include <map>

#include "recovery/Sender.h"
#include "wire/Segment.h"

namespace sattcp {

/// What the connections of one TCP share.
struct TcpMemory {
    std::map<Address, SavedPath> savedPaths;
    const Sender *newest = nullptr; ///< while its connection lasts
};

} // namespace sattcp
