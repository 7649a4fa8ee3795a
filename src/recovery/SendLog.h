#pragma once

#include <optional>

#include "recovery/Range.h"
#include "wire/Ring.h"

namespace sattcp {

/// How far delivery had come when a segment was sent. See RateSampler.
struct DeliveryStamp {
    Bytes delivered = 0;
    Seconds deliveredAt = 0;
    Seconds flightStartedAt = 0; ///< when the segment that was delivered last had been sent
    bool isLimited = false;
};

struct SentSegment {
    Range range;
    Seconds sentAt = 0; ///< the last time
    DeliveryStamp stamp;
    bool retransmitted = false;
    bool delivered = false;
};

/// When each outstanding segment was sent. For RTT samples it withholds the time of anything that
/// was retransmitted: Karn's rule (RFC 6298 §3).
class SendLog {
  public:
    void recordSent(Range range, Seconds now, const DeliveryStamp& stamp = {})
    {
        SentSegment& entry = entries.extend();
        entry.range.begin = range.begin;
        entry.range.end = range.end;
        entry.sentAt = now;
        entry.stamp.delivered = stamp.delivered;
        entry.stamp.deliveredAt = stamp.deliveredAt;
        entry.stamp.flightStartedAt = stamp.flightStartedAt;
        entry.stamp.isLimited = stamp.isLimited;
        entry.retransmitted = entry.delivered = false;
    }
    void recordRetransmitted(Range range, Seconds now = 0, const DeliveryStamp& stamp = {});

    std::optional<Seconds> sendTimeOf(Offset position) const;

    /// Calls `onDelivered`, once in its life, for each segment that ends in `range`.
    template <typename Callback> void deliver(Range range, Callback onDelivered)
    {
        for (auto i = indexOf(range.begin); i < entries.size(); ++i) {
            SentSegment& entry = entries[i];
            if (entry.range.end > range.end)
                return;
            if (!entry.delivered)
                onDelivered(entry);
            entry.delivered = true;
        }
    }

    /// Forgets the bytes below `cumulative`, and returns when the last of them was sent.
    std::optional<Seconds> acknowledge(Offset cumulative);

  private:
    std::size_t indexOf(Offset position) const;

    Ring<SentSegment> entries;
};

} // namespace sattcp
