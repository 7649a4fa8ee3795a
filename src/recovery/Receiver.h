#pragma once

#include <optional>

#include "recovery/RangeSet.h"

namespace sattcp {

struct ReceiverSettings {
    Bytes buffer = 65535;
    Bytes mss = 1460;
    Seconds maxAckDelay = 0.2;
    int maxAckSegments = 2; ///< 1 turns delayed ACKs off
};

/// The receiving half of a connection: its window (RFC 9293), when it acknowledges
/// (RFC 5681 §4.2), and its SACK blocks (RFC 2018).
class Receiver {
  public:
    explicit Receiver(const ReceiverSettings& settings)
        : settings(settings), windowEnd(settings.buffer)
    {
    }

    /// Returns the part of `segment` that lies in the window. The rest is discarded.
    Range receive(Range segment, bool fin, Seconds now);

    /// The application has read `count` more bytes.
    void consume(Bytes count);

    void demandAck() { ackIsDue = true; }
    void onAckSent();
    bool isAckDue() const { return ackIsDue; }
    std::optional<Seconds> ackDeadline() const { return delayedAckAt; }

    Offset contiguousEnd() const { return inOrderEnd; }
    Offset cumulativeAck() const { return inOrderEnd + (isComplete() ? 1 : 0); }
    bool isComplete() const { return finAt == inOrderEnd; }
    bool hasHoles() const { return !outOfOrder.empty(); }
    Bytes unread() const { return inOrderEnd - consumed; }
    Bytes window() const { return windowEnd - inOrderEnd; }
    SackBlocks sackBlocks(std::size_t limit) const;

  private:
    void store(Range accepted);

    ReceiverSettings settings;
    Offset consumed = 0;
    Offset inOrderEnd = 0;
    Offset windowEnd;
    std::optional<Offset> finAt;
    RangeSet outOfOrder;
    SackBlocks recentBlocks; ///< newest first

    bool ackIsDue = false;
    std::optional<Seconds> delayedAckAt;
    int unacknowledgedSegments = 0;
    Offset advertisedEnd = windowEnd;
};

} // namespace sattcp
