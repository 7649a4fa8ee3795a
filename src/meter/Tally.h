#pragma once

#include <optional>

#include "meter/Bench.h"

namespace sattcp {

/// What the applications and TCP did: for one flow, or summed over the flows of a run.
struct Traffic {
    /// Listens to the connections that send the data.
    void followSender(Bench& bench, Site site);

    void add(const Traffic& other);

    /// Rates are averages over `duration`.
    void record(Bench& bench, int flow, double duration, bool finished) const;

    Tap delivered;
    Tap received; ///< at TCP: duplicates and discarded segments count
    Tap rtt;
    Tap retransmissions;
    Tap fastRecoveries;
    Tap timeouts;
    Tap spuriousTimeouts;
    Tap discardedSegments;
    Tap downloadTime;
    Tap pageTime;
    Tap handshakeTime;
};

/// Follows the host that sends a flow's data and the one that asks for it.
class FlowTally {
  public:
    /// Calls `onChange` when the flow starts, and again when it ends.
    FlowTally(Bench& bench, Site sender, Site client, std::function<void(FlowTally&)> onChange);
    FlowTally(const FlowTally&) = delete;
    FlowTally& operator=(const FlowTally&) = delete;

    void end(bool success);

    /// Counts stop when the flow ends.
    const Traffic& traffic() const { return atEnd ? *atEnd : live; }

    /// The share of its work that is done.
    double progress() const;

    std::optional<Time> startedAt;
    std::optional<Time> endedAt;
    bool finished = false;
    Traffic live;
    Tap cwnd;

  private:
    Bench& bench;
    std::function<void(FlowTally&)> onChange;
    std::optional<Traffic> atEnd;
    Tap plannedBytes;
    Tap plannedTime;
    Trigger started;
    Trigger ended;
    Trigger gaveUp;
};

/// Follows the connections of a gateway that splits them.
struct ProxyTally {
    ProxyTally(Bench& bench, std::function<void(double peer)> onGivingUp);

    Traffic traffic;
    Tap buffered;
    Trigger gaveUp;
};

} // namespace sattcp
