#include "recovery/Rack.h"

#include <algorithm>

namespace sattcp {

void Rack::forget(Range range)
{
    for (Ring<Sent> *list : {&overtaken, &inFlight}) {
        for (std::size_t i = 0; i < list->size(); ++i) {
            Sent& sent = (*list)[i];
            if (range.begin <= sent.range.begin && sent.range.end <= range.end)
                sent.range.begin = sent.range.end;
        }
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
    if (sent.isAfter(lastOfThisAck)) {
        lastOfThisAck = sent;
        rtt = sample;
    }
    if (sent.isAfter(lastDelivered))
        lastDelivered = sent;
}

Bytes Rack::detect(Ledger& ledger, const AckNews& news)
{
    highestBeforeThisAck = highestDelivered;
    lastOfThisAck.at = -1;
    widenWindow(ledger, news);
    return expire(ledger, lastDelivered, ledger.flow.phase != Phase::Open);
}

// §6.2 step 4. A repair that arrives twice shows reordering where step 3 cannot.
void Rack::widenWindow(const Ledger& ledger, const AckNews& news)
{
    if (news.arrivedTwice.empty())
        return;
    reorderingSeen = reorderingSeen || news.arrivedTwice.end <= ledger.recoveryPoint;
    if (ledger.board.highAck() >= dsackRoundEnd) {
        dsackRoundEnd = ledger.board.highData();
        ++windowMultiplier;
        recoveriesUntilReset = 16;
    }
}

void Rack::onRecoveryEnd()
{
    if (recoveriesUntilReset > 0 && --recoveriesUntilReset == 0)
        windowMultiplier = 1;
}

bool Rack::callsForRecovery(Ledger& ledger, const AckNews& /*news*/)
{
    if (ledger.flow.phase == Phase::Open)
        return ledger.board.isHeadLost();
    return repairWasLost &&
           (ledger.flow.phase == Phase::FastRecovery ? restartsFastRecovery : restartsAfterTimeout);
}

bool Rack::onRecoveryStart(Ledger& ledger)
{
    return ledger.board.nextLost(ledger.smss).has_value();
}

// §6.3: whatever is overdue is lost.
void Rack::onTimeout(Ledger& ledger)
{
    Scoreboard& board = ledger.board;
    const Range first = board.forgetRenegedSacks() ? Range{board.highAck(), board.highData()}
                                                   : board.head(ledger.smss);
    forget(first);
    board.declareLost(first);
    ledger.newlyLost.push_back(first);
    expire(ledger, {{board.highData(), board.highData()}, ledger.flow.now}, true);
    for (; !overtaken.empty() && overtaken.back().isAfter(lastDelivered); overtaken.popBack())
        inFlight.pushFront(overtaken.back());
    recheck = NEVER;
}

void Rack::onUndo(Ledger& ledger)
{
    LossDetector::onUndo(ledger);
    std::vector<Sent> outstanding;
    ledger.log.forEach({ledger.board.highAck(), ledger.board.highData()}, [&](SentSegment& each) {
        outstanding.push_back({each.range, each.sentAt, each.retransmitted});
    });
    std::sort(outstanding.begin(), outstanding.end(),
              [](const Sent& a, const Sent& b) { return b.isAfter(a); });
    overtaken = inFlight = {};
    for (const Sent& sent : outstanding)
        inFlight.pushBack(sent);
    repairWasLost = false;
}

// §6.2 step 5
Bytes Rack::expire(Ledger& ledger, const Sent& upTo, bool isRecovering)
{
    Scoreboard& board = ledger.board;
    for (; !inFlight.empty() && !inFlight.front().isAfter(upTo); inFlight.popFront()) {
        if (!board.isDelivered(inFlight.front().range))
            overtaken.pushBack(inFlight.front());
    }
    repairWasLost = false;
    recheck = NEVER;
    Bytes lost = 0;
    for (; !overtaken.empty(); overtaken.popFront()) {
        const Sent& sent = overtaken.front();
        if (board.isDelivered(sent.range))
            continue;
        const Seconds window = reorderingWindow(ledger, isRecovering);
        if (sent.at + rtt + window > ledger.flow.now + TIME_TOLERANCE) {
            while (board.isDelivered(overtaken.back().range))
                overtaken.popBack();
            recheck = overtaken.back().at + rtt + window;
            break;
        }
        lost += board.declareLost(sent.range);
        ledger.newlyLost.push_back(sent.range);
        repairWasLost = repairWasLost || (sent.isRepair && sent.at >= ledger.recoveryStartedAt);
    }
    return lost;
}

// §6.2 step 4
Seconds Rack::reorderingWindow(const Ledger& ledger, bool isRecovering) const
{
    const bool isSure = isRecovering || ledger.board.sackedBytes() > (dupThresh - 1) * ledger.smss;
    if (isSure && !reorderingSeen)
        return 0;
    return std::min(windowMultiplier * ledger.flow.minRtt / 4, ledger.timerRtt);
}

} // namespace sattcp
