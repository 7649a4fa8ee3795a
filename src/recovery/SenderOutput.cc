#include <algorithm>
#include <utility>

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
    // The first repair of a loss never waits.
    waitsForPacer = !headIsDue && !tailProbeIsDue && !pacer.allows(now);
    if (waitsForPacer)
        flow.cwndLimited = !newSegment().empty();
    auto transmission = waitsForPacer ? std::nullopt : choose();
    if (transmission)
        recordSent(*transmission);
    else if (sampler && board.highData() == streamEnd && congestionRoom() > 0 &&
             !board.nextLost(settings.smss))
        sampler->markLimited(inFlight());
    updatePersistTimer();
    if (!transmission)
        return chooseDummy();
    return Transmission{{transmission->range.begin, transmission->range.end},
                        transmission->kind,
                        transmission->fin};
}

void Sender::recordSent(Transmission& transmission)
{
    const Range range = transmission.range;
    if (settings.pacing.enabled || modelBased || law->wantsPacing(flow))
        pacer.recordSent(flow, range.size());
    if (prr)
        prr->recordSent(range.size());
    transmission.fin = closed && range.end == streamEnd;
    finSent = finSent || transmission.fin;
    lastSendAt = flow.now;
    lastSegment = range;
    if (!retransmitAt)
        restartRetransmissionTimer(); // RFC 6298 §5.1
    if (rack) {
        const bool isNew = transmission.kind == Transmission::Kind::New;
        rack->recordSent(range, flow.now, !isNew);
        if (!std::exchange(tailProbeIsDue, false) && isNew)
            scheduleTailProbe();
    }
}

// NextSeg (RFC 6675 §4). Without SACK only a timeout marks data as lost, and rule 1 is go-back-N.
std::optional<Transmission> Sender::choose()
{
    if (headIsDue) {
        headIsDue = false;
        const Range head = board.head(settings.smss);
        return repair(rack ? board.nextLost(settings.smss).value_or(head) : head);
    }
    if (tailProbeIsDue)
        return chooseTailProbe();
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
    if (settings.sack && !rack && flow.phase == Phase::FastRecovery && room >= flow.smss)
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

// RFC 8985 §7.3: a new segment, whatever cwnd says, or else the last one again.
Transmission Sender::chooseTailProbe()
{
    const Range fresh = newSegment();
    const Range last{std::max(board.highAck(), board.highData() - settings.smss), board.highData()};
    if (fresh.empty() && rack)
        rack->forget(last);
    const Transmission probe = fresh.empty() ? retransmit(last) : sendNew(fresh);
    tailProbe.recordSent(board.highData(), fresh.empty());
    return probe;
}

// A dummy stays off the scoreboard. It is of use only while data waits for a wider window.
std::optional<Transmission> Sender::chooseDummy()
{
    dummyAt.reset();
    if (hasStatelessLaw)
        return std::nullopt;
    const auto gap = law->dummyGap();
    if (!gap || lastSegment.empty() || (board.highData() == streamEnd && flow.phase == Phase::Open))
        return std::nullopt;
    if (flow.now < lastSendAt + *gap - TIME_TOLERANCE) {
        dummyAt = lastSendAt + *gap;
        return std::nullopt;
    }
    law->onDummySent();
    ++unansweredDummies;
    lastSendAt = flow.now;
    return Transmission{lastSegment, Transmission::Kind::Dummy};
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
    if (prr && flow.phase == Phase::FastRecovery)
        return prr->room();
    if (rack || modelBased)
        return flow.cwnd - static_cast<double>(inFlight());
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
    const DeliveryStamp progress = stamp();
    board.recordSent(range.size());
    log.recordSent(range, flow.now, progress);
    if (range.begin < probeEnd)
        log.recordRetransmitted(range, flow.now, progress);
    flow.flightSize = static_cast<double>(board.flightSize());
    return {range};
}

Transmission Sender::retransmit(Range range)
{
    log.recordRetransmitted(range, flow.now, stamp());
    ++retransmissionsThisEvent;
    return {range, Transmission::Kind::Retransmission};
}

Transmission Sender::repair(Range range)
{
    if (rack)
        board.recordRepaired(range);
    else
        board.recordRetransmitted(range);
    return retransmit(range);
}

DeliveryStamp Sender::stamp()
{
    return sampler ? sampler->stampFor(flow.now, board.flightSize() == 0) : DeliveryStamp{};
}

void Sender::restartAfterIdle()
{
    if (board.highData() == streamEnd || hasOutstanding())
        return;
    if (sampler ? sampler->isLimited() : flow.now - lastSendAt > estimator.timeout()) {
        law->onIdle(flow);
        lastSendAt = flow.now;
    }
}

} // namespace sattcp
