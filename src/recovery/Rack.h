#pragma once

#include "recovery/Scoreboard.h"
#include "recovery/SendLog.h"

namespace sattcp {

/// RACK (RFC 8985 §6): a segment is lost if one that was sent after it has arrived, and its own ACK
/// is overdue. Without D-SACK the reordering window does not grow.
class Rack {
  public:
    struct Losses {
        Bytes bytes = 0;
        std::optional<Seconds> lastRepairSentAt; ///< of the retransmissions among them
    };

    explicit Rack(int dupThresh) : dupThresh(dupThresh) {}

    void recordSent(Range range, Seconds now, bool isRepair)
    {
        inFlight.pushBack({range, now, isRepair});
    }

    /// Before a segment that is not known to be lost is sent again.
    void forget(Range range);

    void onDelivered(const SentSegment& segment, const Flow& flow);

    /// §6.2 step 5: after each ACK, and at deadline().
    Losses detect(Scoreboard& board, const Flow& flow);

    /// §6.3: after a timeout, whatever is overdue is lost.
    void detectAfterTimeout(Scoreboard& board, const Flow& flow);

    std::optional<Seconds> deadline() const { return recheckAt; }

  private:
    struct Sent {
        Range range;
        Seconds at = 0;
        bool isRepair = false;

        bool isAfter(const Sent& other) const
        {
            return at > other.at || (at == other.at && range.end > other.range.end);
        }
    };

    Losses expire(Scoreboard& board, const Flow& flow, const Sent& upTo);
    Seconds reorderingWindow(const Scoreboard& board, const Flow& flow) const;

    int dupThresh;
    Ring<Sent> inFlight; ///< in the order of sending
    Sent lastDelivered{{}, -1};
    Seconds rtt = 0;
    Offset highestDelivered = 0;
    Offset highestBeforeThisAck = 0;
    bool reorderingSeen = false;
    std::optional<Seconds> recheckAt;
};

} // namespace sattcp
