#pragma once

#include <deque>
#include <optional>

#include "recovery/Range.h"

namespace sattcp {

/// When each outstanding segment was sent. It withholds the time of anything that was
/// retransmitted: Karn's rule (RFC 6298 §3).
class SendLog {
  public:
    void recordSent(Range range, Seconds now) { entries.push_back({range, now, false}); }
    void recordRetransmitted(Range range);

    std::optional<Seconds> sendTimeOf(Offset position) const;

    /// Forgets the bytes below `cumulative`, and returns when the last of them was sent.
    std::optional<Seconds> acknowledge(Offset cumulative);

  private:
    struct Entry {
        Range range;
        Seconds sentAt;
        bool retransmitted;
    };

    std::size_t indexOf(Offset position) const;

    std::deque<Entry> entries;
};

} // namespace sattcp
