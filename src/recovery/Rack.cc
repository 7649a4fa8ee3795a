#include "recovery/Rack.h"

#include <algorithm>

namespace sattcp {

void Rack::forget(Range range)
{
    for (std::size_t i = 0; i < inFlight.size(); ++i) {
        Sent& sent = inFlight[i];
        if (range.begin <= sent.range.begin && sent.range.end <= range.end)
            sent.range.begin = sent.range.end;
    }
}

void Rack::onDelivered(const SentSegment& segment, const Flow& flow)
{
    // §6.2 step 3
    if (segment.range.end < highestBeforeThisAck && !segment.retransmitted)
        reorderingSeen = true;
    highestDelivered = std::max(highestDelivered, segment.range.end);

    // §6.2 step 2. An ACK that comes too soon after a retransmission is the original's.
    const Seconds sample = flow.now - segment.sentAt;
    const Sent sent{segment.range, segment.sentAt};
    if (segment.retransmitted && sample < flow.minRtt - TIME_TOLERANCE)
        return;
    if (sent.isAfter(lastDelivered)) {
        lastDelivered = sent;
        rtt = sample;
    }
}

Rack::Losses Rack::detect(Scoreboard& board, const Flow& flow)
{
    highestBeforeThisAck = highestDelivered;
    return expire(board, flow, lastDelivered);
}

void Rack::detectAfterTimeout(Scoreboard& board, const Flow& flow)
{
    const Range first = board.forgetRenegedSacks() ? Range{board.highAck(), board.highData()}
                                                   : board.head(static_cast<Bytes>(flow.smss));
    forget(first);
    board.declareLost(first);
    expire(board, flow, {{board.highData(), board.highData()}, flow.now});
    recheckAt.reset();
}

Rack::Losses Rack::expire(Scoreboard& board, const Flow& flow, const Sent& upTo)
{
    Losses losses;
    recheckAt.reset();
    for (; !inFlight.empty() && !inFlight.front().isAfter(upTo); inFlight.popFront()) {
        const Sent& sent = inFlight.front();
        if (board.isDelivered(sent.range))
            continue;
        const Seconds dueAt = sent.at + rtt + reorderingWindow(board, flow);
        if (dueAt > flow.now + TIME_TOLERANCE) {
            recheckAt = dueAt;
            break;
        }
        losses.bytes += board.declareLost(sent.range);
        if (sent.isRepair)
            losses.lastRepairSentAt = sent.at;
    }
    return losses;
}

// §6.2 step 4
Seconds Rack::reorderingWindow(const Scoreboard& board, const Flow& flow) const
{
    const bool isSure = flow.phase != Phase::Open ||
                        static_cast<double>(board.sackedBytes()) > (dupThresh - 1) * flow.smss;
    return isSure && !reorderingSeen ? 0 : std::min(flow.minRtt / 4, flow.smoothedRtt);
}

} // namespace sattcp
