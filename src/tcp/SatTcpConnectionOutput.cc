// Segments that leave in the synchronized states.

#include "common/PacketColor.h"
#include "common/Signals.h"
#include "tcp/SatTcpConnection.h"

namespace sattcp {

using namespace omnetpp;
using namespace inet::tcp;

namespace {

// Numbering names costs time, and only someone who is watching reads them.
inet::Packet *createSegment(const char *name, PacketColor color, Offset position, double smss)
{
    if (!getEnvir()->isGUI() && !getEnvir()->isLoggingEnabled())
        return new inet::Packet(name, color);
    const auto number = static_cast<Offset>(static_cast<double>(position) / smss) + 1;
    return new inet::Packet((name + (" " + std::to_string(number))).c_str(), color);
}

} // namespace

void SatTcpConnection::flush()
{
    // An ACK that reports a hole goes alone: with data it has no room for SACK blocks, and does
    // not count as a duplicate.
    if (receiver->isAckDue() && receiver->hasHoles())
        sendAck();
    algorithm().sendCommandInvoked();
    if (receiver->isAckDue())
        sendAck();
    else if (receiver->ackDeadline() && !ackTimer->isScheduled())
        scheduleAt(*receiver->ackDeadline(), ackTimer);
    offerSendSpace();
    emit(signals::bufferedBytes,
         writtenEnd - algorithm().sender().acknowledgedData() + receiver->unread());
}

bool SatTcpConnection::processTimer(cMessage *timer)
{
    if (timer != ackTimer)
        return TcpConnection::processTimer(timer);
    // The timer is not cancelled when an ACK leaves, so it may belong to an earlier deadline.
    if (const auto deadline = receiver->ackDeadline(); deadline && SimTime(*deadline) <= simTime())
        sendAck();
    else if (deadline)
        scheduleAt(*deadline, ackTimer);
    return true;
}

void SatTcpConnection::transmit(const Transmission& transmission)
{
    const Range range = transmission.range;
    const double smss = algorithm().sender().state().smss;
    inet::Packet *segment = nullptr;
    if (transmission.kind == Transmission::Kind::Retransmission) {
        emit(signals::retransmission, range.begin);
        segment = createSegment("RETX", COLOR_RETRANSMISSION, range.begin, smss);
    }
    else if (transmission.kind == Transmission::Kind::WindowProbe) {
        emit(signals::windowProbe, range.begin);
        segment = new inet::Packet("PROBE", COLOR_CONTROL);
    }
    else if (range.empty()) {
        segment = new inet::Packet("FIN", COLOR_CONTROL);
    }
    else {
        segment = createSegment("DATA", COLOR_DATA, range.begin, smss);
    }
    outgoing.appendTo(*segment, range);
    emitSegment(segment, range.begin, transmission.fin, {});
}

void SatTcpConnection::sendAck()
{
    const std::size_t blocksThatFit = state->ts_enabled ? 3 : 4; // RFC 2018 §3
    const Sender& sender = algorithm().sender();
    emitSegment(createSegment("ACK", COLOR_ACK, receiver->contiguousEnd(), sender.state().smss),
                sender.nextOffset(), false,
                receiver->sackBlocks(state->sack_enabled ? blocksThatFit : 0));
}

void SatTcpConnection::emitSegment(inet::Packet *segment, Offset position, bool fin,
                                   const SackBlocks& sacks)
{
    const auto header = inet::makeShared<TcpHeader>();
    header->setSequenceNo(wrap(position, sendOrigin()));
    header->setFinBit(fin);
    header->setAckBit(true);
    header->setAckNo(state->rcv_nxt);
    header->setWindow(receiver->window() >> receiveScale());
    SegmentOptions options{std::nullopt, sacks};
    if (state->ts_enabled)
        options.timestamps = {convertSimtimeToTS(simTime()), state->ts_recent};
    options.write(*header, receiveOrigin());

    receiver->onAckSent();
    state->last_ack_sent = state->rcv_nxt;
    state->rcv_wnd = receiver->window();
    state->snd_nxt = state->snd_max = wrap(algorithm().sender().nextOffset(), sendOrigin());
    sendToIP(segment, header);
}

} // namespace sattcp
