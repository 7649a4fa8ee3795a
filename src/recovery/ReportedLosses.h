#pragma once

#include "recovery/LossDetector.h"
#include "wire/Ring.h"

namespace sattcp {

/// What a receiver's report names as missing is lost, unless it was sent too late to have arrived.
/// That is the rule of SSCOP, from which STP comes; it takes the link to keep segments in order.
class ReportedLosses final : public LossDetector {
  public:
    ReportedLosses() : LossDetector(Congestion::Cause::Rack) {}

    // A thin uplink drops the end of a long report, each time. What that end is about has left the
    // network all the same. Left in the pipe, it would hold up the repairs that shorten the report.
    Bytes detect(Ledger& ledger, const AckNews& /*news*/) override
    {
        const Bytes lost = ledger.report ? readReport(ledger, *ledger.report) : 0;
        const Seconds answeredTo = ledger.report ? ledger.report->asOf + STAMP_GRAIN : -NEVER;
        const Bytes pipe = ledger.board.pipe();
        while (!unanswered.empty() && (unanswered.front().at <= answeredTo ||
                                       unansweredBytes - unanswered.front().bytes >= pipe)) {
            unansweredBytes -= unanswered.front().bytes;
            unanswered.popFront();
        }
        const bool hasHoles = ledger.flow.phase != Phase::Open || ledger.board.isHeadLost();
        ledger.unreported = hasHoles ? std::max<Bytes>(pipe - unansweredBytes, 0) : 0;
        return lost;
    }

    void onSent(Range range, Seconds now, bool /*isRetransmission*/) override
    {
        unanswered.pushBack({now, range.size()});
        unansweredBytes += range.size();
    }

    bool callsForRecovery(Ledger& ledger, const AckNews& /*news*/) override
    {
        return ledger.flow.phase == Phase::Open && ledger.board.isHeadLost();
    }
    bool onRecoveryStart(Ledger& ledger) override
    {
        return ledger.board.nextLost(ledger.smss).has_value();
    }

    /// The answer to this one segment tells what else is lost.
    void onTimeout(Ledger& ledger) override
    {
        ledger.unreported = 0;
        declare(ledger, ledger.board.head(ledger.smss));
    }
    void recordRepair(Scoreboard& board, Range range) override { board.recordRepaired(range); }

  private:
    static constexpr Seconds STAMP_GRAIN = 1e-6;

    struct Sent {
        Seconds at;
        Bytes bytes;
    };

    static Bytes readReport(Ledger& ledger, const StatusReport& report)
    {
        Scoreboard& board = ledger.board;
        Range rest{std::max(report.span.begin, board.highAck()),
                   std::min(report.span.end, board.highData())};
        Bytes lost = 0;
        while (const auto hole = board.firstUnsacked(rest, ledger.smss)) {
            rest.begin = hole->end;
            ledger.log.forEach(*hole, [&](const SentSegment& segment) {
                const Range part{std::max(segment.range.begin, hole->begin),
                                 std::min(segment.range.end, hole->end)};
                if (segment.sentAt < report.asOf - TIME_TOLERANCE ||
                    (!segment.retransmitted && part.begin < report.highestArrived))
                    lost += declare(ledger, part);
                else if (!segment.retransmitted)
                    rest = {}; // all above it was sent later still
            });
        }
        return lost;
    }

    static Bytes declare(Ledger& ledger, Range range)
    {
        const Bytes lost = ledger.board.declareLost(range);
        if (lost > 0)
            ledger.newlyLost.push_back(range);
        return lost;
    }

    Ring<Sent> unanswered; ///< no more of them than the pipe can hold
    Bytes unansweredBytes = 0;
};

} // namespace sattcp
