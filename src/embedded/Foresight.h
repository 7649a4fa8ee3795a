#pragma once

#include <vector>

#include "embedded/EventQueue.h"

namespace sattcp::embedded {

struct Node;

/// A thousand hosts do not fit the processor's cache. But frames come down from the satellite in
/// trains to one host, so each train has it load what the next few will need.
class Foresight {
  public:
    /// The frames of `lane` arrive at `router`.
    Foresight(const Lane& lane, const Node& router, const std::vector<Node *>& byAddress)
        : frames(lane.upcoming()), router(router), byAddress(byAddress)
    {
    }

    /// After its frame has joined the lane.
    void onDeparture(const Segment& segment)
    {
        if (trains.empty() || trains.back().host != segment.destination)
            trains.pushBack({frames.backNumber(), segment.destination, segment.source,
                             segment.payloadBytes > 0});
    }

    void onArrival()
    {
        if (due == Step::Host)
            loadHost();
        else if (due == Step::Connection)
            loadConnection();
        if (!trains.empty() && trains.front().firstFrame < frames.frontNumber())
            startTrain();
    }

  private:
    struct Train {
        std::size_t firstFrame;
        Address host;
        Address source; ///< to which the host will answer
        bool hasData;
    };

    enum class Step : std::uint8_t { None, Host, Connection };

    static constexpr std::size_t FARTHEST = 4; ///< of the trains that it looks at

    void startTrain();
    void loadHost();
    void loadConnection();

    const Ring<Lane::Entry>& frames;
    const Node& router;
    const std::vector<Node *>& byAddress;
    Ring<Train> trains; ///< that have not begun to arrive
    Step due = Step::None;
};

} // namespace sattcp::embedded
