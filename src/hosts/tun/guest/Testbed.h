#pragma once

#include <set>

#include "hosts/embedded/World.h"
#include "hosts/tun/RealPacket.h"
#include "hosts/tun/guest/Guest.h"

namespace sattcp::tun {

/// What the hosts in a guest share.
struct Testbed {
    static constexpr std::int64_t ZEROS_BYTES = 1 << 18;
    using Listener = std::function<void(std::uint32_t events)>;

    /// Prepares the guest, and seeds its random numbers.
    Testbed(Guest& guest, std::uint32_t seed);

    /// Loads a module of the kernel from one of our files, unless it has done so already.
    void load(const std::string& module);
    /// Has the listener told of these events of epoll(7), until the descriptor is closed.
    void watch(int descriptor, std::uint32_t events, Listener listener);
    /// Queues a wait of at most this long for them.
    void poll(Time longest);

    Guest& guest;
    int zeros; ///< a file, which is sent without a copy
    RealPackets packets;
    std::map<unsigned, TrafficLog> logs; ///< by pair of hosts, if events are recorded
    long delivered = 0;
    long deliveredLate = 0;

  private:
    int epoll;
    std::set<std::string> modules;
    std::deque<Listener> listeners;
};

} // namespace sattcp::tun
