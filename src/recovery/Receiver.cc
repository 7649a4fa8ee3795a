#include "recovery/Receiver.h"

#include <algorithm>

namespace sattcp {
namespace {

void addIfNew(SackBlocks& blocks, Range block, std::size_t limit)
{
    if (blocks.size() < limit && std::find(blocks.begin(), blocks.end(), block) == blocks.end())
        blocks.add(block);
}

} // namespace

Range Receiver::receive(Range segment, bool fin, Seconds now)
{
    const Range accepted{std::max(segment.begin, inOrderEnd), std::min(segment.end, windowEnd)};
    const bool routine =
        accepted == segment && segment.begin == inOrderEnd && outOfOrder.empty() && !fin;
    if (fin && segment.end >= inOrderEnd && segment.end <= windowEnd)
        finAt = segment.end;
    if (!accepted.empty())
        store(accepted);

    if (!routine || isComplete() || ++unacknowledgedSegments >= settings.maxAckSegments)
        ackIsDue = true;
    else if (!delayedAckAt)
        delayedAckAt = now + settings.maxAckDelay;
    return accepted;
}

void Receiver::store(Range accepted)
{
    if (accepted.begin == inOrderEnd && outOfOrder.empty()) {
        inOrderEnd = accepted.end;
        return;
    }
    outOfOrder.insert(accepted);
    if (accepted.begin == inOrderEnd) {
        inOrderEnd = outOfOrder.atOrAbove(inOrderEnd)->end;
        outOfOrder.eraseBelow(inOrderEnd);
    }

    // RFC 2018 §4: first the block of this segment, then those reported last, as they are now.
    SackBlocks blocks;
    const auto report = [&](Range piece) {
        if (piece.begin > inOrderEnd)
            addIfNew(blocks, *outOfOrder.atOrAbove(piece.begin), SackBlocks::CAPACITY);
    };
    report(accepted);
    for (const Range& earlier : recentBlocks)
        report(earlier);
    for (std::size_t rank = 0; blocks.size() < SackBlocks::CAPACITY; ++rank) {
        const auto block = outOfOrder.fromTop(rank);
        if (!block)
            break;
        addIfNew(blocks, *block, SackBlocks::CAPACITY);
    }
    recentBlocks = blocks;
}

void Receiver::consume(Bytes count)
{
    consumed += count;
    // RFC 9293 §3.8.6.2.2: behind a slow reader the window opens in useful steps only.
    const Bytes usefulStep = std::min(settings.buffer / 2, settings.mss);
    if (unread() == 0 || consumed + settings.buffer - windowEnd >= usefulStep)
        windowEnd = consumed + settings.buffer;

    // Without an update now, the sender would wait for its persist timer or a delayed ACK.
    const Bytes knownToSender = advertisedEnd - inOrderEnd;
    if (!isComplete() && 2 * knownToSender <= window() && window() - knownToSender >= usefulStep)
        ackIsDue = true;
}

void Receiver::onAckSent()
{
    ackIsDue = false;
    delayedAckAt.reset();
    unacknowledgedSegments = 0;
    advertisedEnd = windowEnd;
}

SackBlocks Receiver::sackBlocks(std::size_t limit) const
{
    SackBlocks blocks;
    for (const Range& block : recentBlocks)
        addIfNew(blocks, block, limit);
    return blocks;
}

} // namespace sattcp
