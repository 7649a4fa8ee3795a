#pragma once

#include <string>
#include <vector>

#include "link/path/LinkStep.h"

namespace sattcp {

struct Trace {
    std::vector<LinkStep> steps;
    std::optional<Time> period; ///< after which it starts again
};

/// Reads a trace in the plain form that `sattcp trace` prints. The first step starts at time 0.
Trace readTrace(const std::string& file);

} // namespace sattcp
