#pragma once

#include "cc/CongestionControl.h"

namespace sattcp {

/// A law that sets cwnd and the pacing rate from its own model of the path. Nothing of RFC 5681
/// lies underneath it, so it must back off by itself, also at a timeout.
class ModelBasedControl : public CongestionControl {
  public:
    bool isModelBased() const final { return true; }
    void control(Flow& flow, const Ack& ack) override = 0;
};

} // namespace sattcp
