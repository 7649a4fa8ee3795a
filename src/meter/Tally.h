#pragma once

#include <list>
#include <memory>
#include <optional>
#include <utility>

#include "apps/Load.h"
#include "meter/LimitTally.h"
#include "meter/MeterHost.h"

namespace sattcp {

/// What the applications and TCP did: for one flow, or summed over several.
struct Traffic {
    struct Metric {
        std::string name;
        double value;
        const char *unit;
    };

    /// Listens to the connections that send the data.
    void followSender(MeterHost& simulator, Site site);

    void add(const Traffic& other);

    /// Forgets all but the number of videos.
    void restart();

    /// What its users feel, of each class of load that it has.
    std::vector<Metric> experience(bool finished) const;

    /// Rates are averages over `duration`.
    void record(MeterHost& simulator, int flow, double duration, bool finished) const;

    Tap delivered;
    Tap received; ///< at TCP: duplicates and discarded segments count
    Tap rtt;
    Tap retransmissions;
    Tap fastRecoveries;
    Tap timeouts;
    Tap spuriousTimeouts;
    Tap discardedSegments;
    Tap pageTime;
    Tap completionTime;
    Tap pingTime;
    Tap stall;
    Tap handshakeTime;
    Tap downloadTime;
    Tap lastByteTime;
    Tap startupDelay;
    double earlierVideos = 0; ///< that started to play before the restart
};

/// Follows the host that sends a flow's data and the one that asks for it.
class FlowTally {
  public:
    /// Calls `onChange` when the flow starts, and again when it ends.
    FlowTally(MeterHost& simulator, int pair, bool isRival, bool isSplit,
              std::function<void(FlowTally&)> onChange);
    FlowTally(const FlowTally&) = delete;
    FlowTally& operator=(const FlowTally&) = delete;

    void end(bool success);
    void restart();

    /// Takes the pings that have waited for longer than `patience` seconds as answered now, and
    /// returns their times.
    std::vector<double> closeOverduePings(double patience);

    /// Counts stop when the flow ends.
    const Traffic& traffic() const { return atEnd ? *atEnd : live; }

    /// A client tells this as it is set up.
    Load load() const { return isRival ? Load::Rival : static_cast<Load>(announcedLoad.last); }

    /// It has no work to finish, and lasts as long as the others do.
    bool isBackground() const { return isRival || load() == Load::Ping; }
    bool isFinished() const { return endedAt ? succeeded : isBackground(); }

    /// The share of its work that is done.
    double progress() const;

    const int index;
    std::optional<Time> startedAt;
    std::optional<Time> endedAt;
    Traffic live;
    Tap cwnd;
    LimitTally limits;

  private:
    MeterHost& simulator;
    bool isRival;
    bool succeeded = false;
    std::function<void(FlowTally&)> onChange;
    std::unique_ptr<Traffic> atEnd;
    Tap announcedLoad;
    Tap plannedBytes;
    Tap plannedTime;
    Trigger started;
    Trigger ended;
    Trigger gaveUp;
    Trigger limitChanged;
    std::list<Time> openPings; ///< when each was sent
    bool hasPinged = false;
    Trigger pingSent;
    Trigger pingAnswered;
};

/// Follows the connections of a gateway that splits them, and those of any terminals that do.
struct ProxyTally {
    ProxyTally(MeterHost& simulator, int terminals, std::function<void(double peer)> onGivingUp,
               std::function<void(double change)> onLimitChange);

    Traffic traffic;
    Tap buffered;
    Trigger gaveUp;
    Trigger limitChanged; ///< of the gateway's satellite leg
};

} // namespace sattcp
