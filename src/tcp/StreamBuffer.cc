#include "tcp/StreamBuffer.h"

namespace sattcp {

using inet::B;

void StreamBuffer::store(Offset begin, const inet::Ptr<const inet::Chunk>& chunk)
{
    const Offset end = begin + B(chunk->getChunkLength()).get();
    const auto [place, isNew] = piecesByEnd.try_emplace(end, Piece{begin, chunk});
    if (!isNew && begin < place->second.begin)
        place->second = {begin, chunk};
}

void StreamBuffer::appendTo(inet::Packet& packet, Range range) const
{
    for (auto place = piecesByEnd.upper_bound(range.begin); !range.empty(); ++place) {
        if (place == piecesByEnd.end())
            throw omnetpp::cRuntimeError("Byte %" PRId64 " is not in the buffer", range.begin);
        const auto& [end, piece] = *place;
        if (piece.begin > range.begin)
            continue; // it lies inside a longer piece, which comes later
        const Range part{range.begin, std::min(end, range.end)};
        if (part == Range{piece.begin, end})
            packet.insertAtBack(piece.chunk);
        else
            packet.insertAtBack(piece.chunk->peek(
                inet::Chunk::ForwardIterator(B(part.begin - piece.begin), -1), B(part.size())));
        range.begin = part.end;
    }
}

void StreamBuffer::discardBelow(Offset limit)
{
    while (!piecesByEnd.empty() && piecesByEnd.begin()->first <= limit)
        piecesByEnd.erase(piecesByEnd.begin());
}

} // namespace sattcp
