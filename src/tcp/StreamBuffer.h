#pragma once

#include <map>

#include <inet/common/packet/Packet.h>

#include "recovery/Range.h"

namespace sattcp {

/// The contents of a byte stream by 64-bit offset. Pieces may come in any order, and may overlap.
class StreamBuffer {
  public:
    void store(Offset begin, const inet::Ptr<const inet::Chunk>& chunk);

    /// Every byte of `range` must be stored.
    void appendTo(inet::Packet& packet, Range range) const;

    void discardBelow(Offset limit);

  private:
    struct Piece {
        Offset begin;
        inet::Ptr<const inet::Chunk> chunk;
    };

    std::map<Offset, Piece> piecesByEnd;
};

} // namespace sattcp
