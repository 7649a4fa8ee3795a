#pragma once

#include <optional>

#include "recovery/RangeSet.h"

namespace sattcp {

/// The sender's knowledge of its outstanding bytes (RFC 6675 §4). SetPipe's sums are kept as
/// running totals, so that no ACK walks the window.
class Scoreboard {
  public:
    struct News {
        Bytes bytes = 0;
        Offset highest = 0; ///< the end of the highest of them
    };

    Offset highAck() const { return whole.begin; }
    Offset highData() const { return whole.end; }
    Bytes flightSize() const { return whole.size(); }
    Bytes pipe() const { return unsacked - lost.unsackedBelow + retransmitted.unsackedBelow; }
    bool isHeadLost() const { return lost.position > highAck(); }

    void recordSent(Bytes count);

    /// Moves HighRxt to the end of `range`.
    void recordRetransmitted(Range range);

    /// Moves HighRxt back to HighACK.
    void forgetRetransmissions() { retransmitted = {highAck(), 0}; }

    /// Returns how many of the acknowledged bytes had not been SACKed.
    Bytes acknowledge(Offset cumulative);

    /// Returns the outstanding bytes of `block` that had not been SACKed.
    News sack(Range block);

    /// IsLost, applied to the whole window.
    void detectLosses(int dupThresh, Bytes smss);

    /// For a timeout (§5.1).
    void markAllLost();

    // Each of these gives at most `smss` bytes, none of them SACKed.
    Range head(Bytes smss) const;
    std::optional<Range> nextLost(Bytes smss) const;      ///< NextSeg rule 1
    std::optional<Range> nextHole(Bytes smss) const;      ///< NextSeg rule 3
    std::optional<Range> rescueSegment(Bytes smss) const; ///< NextSeg rule 4

  private:
    struct Mark {
        Offset position = 0;
        Bytes unsackedBelow = 0;
    };

    void advance(Mark& mark, Offset position) const;
    std::optional<Range> firstUnsacked(Range within, Bytes smss) const;

    Range whole;
    RangeSet sacked;
    Bytes unsacked = 0;
    Mark lost;          ///< every unSACKed byte below it is lost
    Mark retransmitted; ///< HighRxt
};

} // namespace sattcp
