#pragma once

#include <memory>

#include "host/Parameters.h"
#include "host/Probe.h"
#include "link/FrameQueue.h"

namespace sattcp {

class Interface;

/// Repairs losses on the link of an Interface. This class repairs none.
class LinkStage {
  public:
    virtual ~LinkStage() = default;

    virtual void onTransmit(Interface& /*link*/, Datagram& /*frame*/, bool /*isRepair*/,
                            Time /*now*/)
    {
    }
    virtual void onCorrupted(Interface& /*link*/, DatagramPtr /*frame*/, Time /*now*/) {}
    virtual void onReceived(Interface& link, DatagramPtr frame, Time now) = 0;
    virtual void onTimer(Interface& /*link*/, Time /*now*/) {}

    /// The frames that have arrived, and that it has not passed on yet.
    virtual std::size_t heldFrames() const { return 0; }
};

/// A PPP interface and its queue. See LeanPpp.ned.
class Interface {
  public:
    enum class Drop : std::uint8_t { Overflow, Corrupted, Filtered };

    class Host {
      public:
        /// Starts to send. Returns when the line is free again.
        virtual Time transmit(DatagramPtr frame) = 0;
        /// To the node.
        virtual void deliver(DatagramPtr frame) = 0;
        virtual void wakeQueueAt(Time time) = 0;
        virtual void wakeStageAt(Time time) = 0;
        /// Has the interface at the other end resend() the frame, after `delay`.
        virtual void sendBack(DatagramPtr frame, Time delay) = 0;
        /// Has the interface that `synPeer` names deliver the frame to its node, at once.
        virtual void handOver(DatagramPtr frame) = 0;

        // For those who watch.
        virtual void noteDrop(Datagram& /*frame*/, Drop /*reason*/) {}
        virtual void noteResending(Datagram& /*frame*/) {}

      protected:
        ~Host() = default;
    };

    struct Counts {
        long overflows = 0;
        long corrupted = 0;
        long filtered = 0;
        long resent = 0;
    };

    /// `stage` may be null.
    Interface(const Parameters& parameters, Host& host, Probe& probe,
              std::unique_ptr<LinkStage> stage);

    void enqueue(DatagramPtr frame, Time now);
    void receive(DatagramPtr frame, Time now);
    void onQueueTimer(Time now);
    void onStageTimer(Time now) { stage->onTimer(*this, now); }

    /// Sends a frame again, ahead of the queue.
    void resend(DatagramPtr frame, Time now);
    void drop(Datagram& frame, Drop reason);

    std::size_t queueLength() const { return queue.size(); }
    std::size_t heldFrames() const { return stage ? stage->heldFrames() : 0; }
    bool repairs() const { return stage != nullptr; }
    bool hasBoundedQueue() const { return queue.isBounded(); }
    const Counts& counts() const { return counted; }

    Host& host;

  private:
    void admit(DatagramPtr frame, FrameQueue::Class priority, Time now);
    void serve(Time now);
    void transmit(DatagramPtr frame, FrameQueue::Class priority, Time waited, Time now);

    Probe& probe;
    std::unique_ptr<LinkStage> stage;
    double forwardingRate;
    Time lineFreeAt;
    bool isWaiting = false; ///< for the queue's timer
    bool handsOverSyns;
    FrameQueue queue;
    Time lastReady; ///< when the forwarding rate let the last frame leave
    Counts counted;
};

} // namespace sattcp
