#include <algorithm>

#include "recovery/Sender.h"

namespace sattcp {

std::optional<Transmission> Sender::next(Seconds now)
{
    flow.now = now;
    if (probeIsDue) {
        // The probe stays off the scoreboard: its loss says nothing about congestion.
        probeIsDue = false;
        probeEnd = board.highData() + 1;
        return Transmission{{board.highData(), probeEnd}, Transmission::Kind::WindowProbe};
    }
    restartAfterIdle();
    waitsForPacer = !headIsDue && !pacer.allows(now); // the first repair of a loss never waits
    if (waitsForPacer)
        flow.cwndLimited = !newSegment().empty();
    auto transmission = waitsForPacer ? std::nullopt : choose();
    if (transmission) {
        if (settings.pacing.enabled || law->wantsPacing(flow))
            pacer.recordSent(flow, transmission->range.size());
        transmission->fin = closed && transmission->range.end == streamEnd;
        finSent = finSent || transmission->fin;
        lastSendAt = now;
        if (!retransmitAt)
            restartRetransmissionTimer(); // RFC 6298 §5.1
    }
    updatePersistTimer();
    return transmission;
}

// NextSeg (RFC 6675 §4). Without SACK only a timeout marks data as lost, and rule 1 is go-back-N.
std::optional<Transmission> Sender::choose()
{
    if (headIsDue) {
        headIsDue = false;
        return repair(board.head(settings.smss));
    }
    const double room = congestionRoom();
    if (flow.phase != Phase::Open) {
        if (const auto lost = board.nextLost(settings.smss); lost && fitsFlowControl(*lost)) {
            flow.cwndLimited = room < flow.smss;
            if (flow.cwndLimited || retransmissionsThisEvent >= law->retransmissionBurstLimit())
                return std::nullopt;
            if (lost->begin == board.highAck())
                restartRetransmissionTimer(); // RFC 6298 §5, as for a fast retransmit
            return repair(*lost);
        }
    }

    const Range fresh = newSegment();
    flow.cwndLimited = !fresh.empty() && room < static_cast<double>(fresh.size());
    if (flow.cwndLimited)
        return std::nullopt;
    if (!fresh.empty())
        return sendNew(fresh);
    if (closed && !finSent && board.highData() == streamEnd)
        return Transmission{{streamEnd, streamEnd}};
    if (settings.sack && flow.phase == Phase::FastRecovery && room >= flow.smss)
        return chooseLastResort();
    return std::nullopt;
}

// NextSeg rules 3 and 4, which keep the ACK clock going when no new data can be sent.
std::optional<Transmission> Sender::chooseLastResort()
{
    if (retransmissionsThisEvent >= law->retransmissionBurstLimit())
        return std::nullopt;
    if (const auto hole = board.nextHole(settings.smss); hole && fitsFlowControl(*hole))
        return repair(*hole);
    if (board.highAck() <= rescuePoint)
        return std::nullopt;
    const auto rescue = board.rescueSegment(settings.smss);
    if (!rescue || !fitsFlowControl(*rescue))
        return std::nullopt;
    rescuePoint = recoveryPoint;
    return retransmit(*rescue);
}

Range Sender::newSegment() const
{
    const Offset begin = board.highData();
    const Range segment{begin, std::min(begin + settings.smss, streamEnd)};
    const bool ackExpected = board.flightSize() > 0;
    // RFC 9293 §3.8.6.2.1: no runt to fill the window while an ACK may yet widen it.
    if (!fitsFlowControl(segment))
        return {begin, ackExpected ? begin : begin + sendWindow};
    if (settings.nagle && ackExpected && !closed && segment.size() < settings.smss)
        return {begin, begin};
    return segment;
}

double Sender::congestionRoom() const
{
    const bool limitedTransmit =
        settings.limitedTransmit && flow.phase == Phase::Open && dupAcks > 0;
    const bool countsPipe =
        flow.phase == Phase::TimeoutRecovery ||
        (settings.sack && (flow.phase == Phase::FastRecovery || limitedTransmit));
    if (countsPipe)
        return flow.cwnd - static_cast<double>(board.pipe());
    const double allowance = limitedTransmit ? std::min(dupAcks, 2) * flow.smss : 0; // RFC 3042 §2
    return flow.cwnd + allowance - flow.flightSize;
}

Transmission Sender::sendNew(Range range)
{
    board.recordSent(range.size());
    log.recordSent(range, flow.now);
    if (range.begin < probeEnd)
        log.recordRetransmitted(range);
    flow.flightSize = static_cast<double>(board.flightSize());
    return {range};
}

Transmission Sender::retransmit(Range range)
{
    log.recordRetransmitted(range);
    ++retransmissionsThisEvent;
    return {range, Transmission::Kind::Retransmission};
}

Transmission Sender::repair(Range range)
{
    board.recordRetransmitted(range);
    return retransmit(range);
}

void Sender::restartAfterIdle()
{
    const bool hasNewData = board.highData() < streamEnd;
    if (hasNewData && !hasOutstanding() && flow.now - lastSendAt > estimator.timeout()) {
        law->onIdle(flow);
        lastSendAt = flow.now;
    }
}

void Sender::updatePersistTimer()
{
    const bool stalled = sendWindow == 0 && !hasOutstanding() && board.highData() < streamEnd;
    if (!stalled) {
        probeAt.reset();
    }
    else if (!probeAt) {
        probeInterval = settings.persistTimeout;
        probeAt = flow.now + probeInterval;
    }
}

} // namespace sattcp
