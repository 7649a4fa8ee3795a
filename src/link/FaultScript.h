#pragma once

#include <map>
#include <optional>
#include <set>

#include <inet/common/packet/Packet.h>

namespace sattcp {

/// The scripted faults of one Transponder, whose NED file describes them.
class FaultScript {
  public:
    struct Verdict {
        bool lost = false;
        omnetpp::simtime_t delay;
    };

    explicit FaultScript(const omnetpp::cComponent *transponder);

    /// Call once for each PPP frame, in order.
    Verdict judge(const inet::Packet& frame);

  private:
    bool losesSegment(const inet::Packet& frame);

    std::multiset<long> lostPackets;
    std::multiset<long> delayedPackets;
    std::multiset<long> lostSegments;
    int finsToLose;
    omnetpp::simtime_t extraDelay;
    omnetpp::simtime_t outageStart;
    omnetpp::simtime_t outageEnd;

    long packetsSeen = 0;
    long segmentsSeen = 0;
    std::optional<std::uint32_t> nextNewSequence;
    std::map<std::uint32_t, std::size_t> lossesLeft; ///< by sequence number
};

} // namespace sattcp
