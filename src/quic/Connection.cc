#include "quic/Connection.h"

namespace sattcp::quic {
namespace {

constexpr int TAG_BYTES = 16; // RFC 9001 §5.3

bool resumes(const Connection::Context& context)
{
    return context.isClient && context.settings.usesZeroRtt && context.memory.ticket;
}

// RFC 9002 §6.2.2
Seconds firstRtt(const Connection::Context& context)
{
    const bool remembers = context.settings.usesZeroRtt && context.memory.rtt > 0;
    return remembers ? context.memory.rtt : context.settings.initialRtt;
}

bool isOfHandshake(const Frame& frame)
{
    return frame.kind == Frame::Crypto || frame.kind == Frame::HandshakeDone ||
           frame.kind == Frame::NewConnectionIds;
}

} // namespace

Connection::Connection(const Context& context, std::unique_ptr<Controller> controller, Seconds now)
    : context(context), settings(context.settings), now(now), activeAt(now),
      isPeerProven(context.isClient), rtt(firstRtt(context)),
      control(settings, std::move(controller), rtt, &context.memory.path,
              {settings.pathNotices, context.pathChanges, now}, context.probe),
      data(settings, context.isClient, rtt, context.host), sizes(settings.sizes),
      ackRequester(settings.ackRequests), acks{{{settings, INITIAL},
                                                {settings, HANDSHAKE},
                                                {settings, APPLICATION}}},
      recovery(settings, rtt, control, *this, context.probe, context.observer),
      handshake(settings, context.isClient, resumes(context))
{
    recovery.stage.isOwnAddressProven = !context.isClient;
    peer.idleTimeout = NEVER;
    if (resumes(context))
        adopt(*context.memory.ticket); // §7.4.1
}

std::shared_ptr<Datagram> Connection::closing(ConnectionId id)
{
    auto datagram = std::make_shared<Datagram>();
    Packet& packet = datagram->packets.add();
    const Frame& frame = packet.frames.add() = Frame::of(Frame::Close);
    datagram->connection = id;
    datagram->bytes = packet.bytes =
        2 + TransportParameters().idBytes + frame.headerBytes() + TAG_BYTES;
    return datagram;
}

void Connection::receive(const Datagram& datagram, Ecn ecn, Seconds arrivedAt)
{
    control.setTime(now = arrivedAt);
    receivedBytes += datagram.bytes;
    for (const Packet& packet : datagram.packets) {
        if (!packet.frames.empty() && packet.frames[0].kind == Frame::Close) {
            if (context.observer != nullptr)
                context.observer->onReceived(packet, false);
            close();
        }
        else if (firstLevel == APPLICATION || handshake.canRead(packet)) {
            process(packet, ecn, now);
        }
        else {
            unread.push_back({packet, ecn, now});
        }
    }
    peerQueuedFor = datagram.queuedFor;
    for (auto each = unread.begin(); each != unread.end();) {
        if (!handshake.canRead(each->packet)) {
            ++each;
            continue;
        }
        process(each->packet, each->ecn, each->arrivedAt);
        unread.erase(each);
        each = unread.begin(); // it may have brought the keys of an earlier one
    }
}

void Connection::process(const Packet& packet, Ecn ecn, Seconds arrivedAt)
{
    const Level level = packet.level;
    if (level < firstLevel || closed || !acks[level].onPacket(packet, ecn, arrivedAt, rtt.smoothed))
        return;
    if (context.observer != nullptr)
        context.observer->onReceived(packet, ecn == Ecn::Marked);
    activeAt = now;
    hasElicited = false;
    if (!packet.ack.ranges.empty())
        recovery.onAck(level, packet.ack, now);
    if (packet.meaning) {
        for (const Message& message : packet.meaning->messages)
            data.onMessage(message);
    }
    for (const Frame& frame : packet.frames)
        process(packet, frame);
    if (firstLevel == APPLICATION)
        return;
    if (level == HANDSHAKE && !context.isClient) { // §8.1, and RFC 9001 §4.9.1
        isPeerProven = true;
        discardUpTo(INITIAL);
    }
    // The server does not time this packet until the handshake is confirmed (RFC 9002 §6.2.1), so
    // its ACK can wait for the packet that says so.
    if (context.isClient && level == APPLICATION && packet.frames.size() == 1 &&
        packet.frames[0].kind == Frame::NewConnectionIds && packet.number == 0)
        acks[level].stopTimer();
    followHandshake();
}

void Connection::process(const Packet& packet, const Frame& frame)
{
    if (frame.kind == Frame::Stream)
        context.probe.report(Signal::ReceivedBytes, frame.length);
    if (isOfHandshake(frame)) {
        handshake.onFrame(packet, frame);
        hasHandshakeFrames = true;
        if (handshake.hasTicket())
            context.memory.ticket = peer;
    }
    else if (frame.kind == Frame::AckFrequency) {
        acks[APPLICATION].onRequest(AckRequest::in(frame));
    }
    else if (frame.kind == Frame::ImmediateAck) {
        acks[APPLICATION].hurry();
    }
    else if (frame.kind != Frame::Ping) {
        data.onFrame(frame, now);
    }
}

[[gnu::cold, gnu::noinline]] void Connection::followHandshake()
{
    if (const Hello *hello = handshake.peer();
        hello != nullptr && !std::exchange(hasAdopted, true)) {
        adopt(hello->parameters);
        isPeerProven |= hello->resumes;
    }
    recovery.stage.hasHandshakeKeys = handshake.canWrite(HANDSHAKE);
    if (handshake.isComplete() && !std::exchange(isEstablished, true) && firstStream != NO_HANDLE)
        context.host.indicate(firstStream, Indication::Established, 0);
    if (handshake.isConfirmed()) { // RFC 9001 §4.9.2
        recovery.stage.isConfirmed = recovery.stage.isOwnAddressProven = true;
        discardUpTo(HANDSHAKE);
        if (rtt.hasSample())
            context.memory.rtt = rtt.smoothed;
    }
}

void Connection::adopt(const TransportParameters& parameters)
{
    peer = parameters;
    recovery.peerAckDelay = peer.maxAckDelay;
    data.setPeerLimits(peer);
    sizes.limitTo(peer.largestDatagram);
    control.setPacketSize(sizes.size());
    control.setPeerWindow(std::min(peer.streamWindow, peer.connectionWindow));
}

void Connection::discardUpTo(Level level)
{
    for (; firstLevel <= level; firstLevel = static_cast<Level>(firstLevel + 1))
        recovery.discard(firstLevel, now);
}

void Connection::close()
{
    if (std::exchange(closed, true))
        return;
    data.fail();
    reportLimit(SendLimit::Idle);
    dueAt = NEVER;
}

void Connection::flush(Seconds time)
{
    control.setTime(now = time);
    if (closed)
        return;
    if (context.isClient && !data.areInUse()) { // §10.2
        std::shared_ptr<Datagram> datagram = closing(context.id);
        if (context.observer != nullptr)
            context.observer->onSent(datagram->packets[0]);
        context.host.transmit(std::move(datagram));
        return close();
    }
    const Seconds soon = now + TIME_TOLERANCE;
    if (activeAt + idleTimeout() <= soon)
        return close();
    if (recovery.deadline(!isAtAmplificationLimit()) <= soon)
        recovery.onTimer(now);
    isPingDue |= keepAliveAt() <= soon;

    if (data.unsent() > 0 && handshake.canWrite(APPLICATION)) {
        control.start(settings.usesZeroRtt ? context.memory.rtt : 0);
        if (peer.takesAckRequests && isEstablished && data.unsent() > sizes.size()) {
            ackRequester.update(control.flow(), rtt.smoothed);
            recovery.peerAckDelay = std::max(recovery.peerAckDelay, ackRequester.delay());
        }
    }
    control.beginSending(data.unsent());
    while (sendDatagram()) {
    }
    if (isEstablished)
        sendSizeProbe();
    control.endSending();
    reportLimit(currentLimit());
    if (context.observer != nullptr)
        context.observer->onFlushed({control.flow(), controller(), rtt, control.pacingRate(),
                                     recovery.probeTimeout(), limit});

    dueAt = std::min({activeAt + idleTimeout(), recovery.deadline(!isAtAmplificationLimit()),
                      control.deadline(), isPingDue ? NEVER : keepAliveAt()});
    if (const Seconds ackAt = acks[APPLICATION].deadline(); ackAt > soon)
        dueAt = std::min(dueAt, ackAt);
}

// §10.1
Seconds Connection::idleTimeout() const
{
    return std::max(std::min(settings.own.idleTimeout, peer.idleTimeout),
                    3 * recovery.probeTimeout());
}

// §10.1.2
Seconds Connection::keepAliveAt() const
{
    return context.isClient && isEstablished && !hasElicited ? activeAt + idleTimeout() / 2 : NEVER;
}

bool Connection::hasFrames(Level level)
{
    if (level != APPLICATION)
        return handshake.hasFrames(level);
    hasHandshakeFrames = hasHandshakeFrames && handshake.hasFrames(level);
    return data.hasFrames() || hasHandshakeFrames || isPingDue || ackRequester.hasFrame();
}

// Only one end may, or two that both wait for their windows would wait for each other.
bool Connection::holdsAcks() const
{
    return settings.holdsAcks && control.isLimit() && firstLevel == APPLICATION &&
           !context.isClient;
}

// The peer cannot acknowledge 1-RTT packets before it has the handshake. If those fill cwnd, a
// level with nothing in flight has no probe timeout either, and would never repair its loss.
bool Connection::permits(Level level)
{
    return control.permits() || (level != APPLICATION && recovery.at(level).bytesInFlight == 0);
}

// Returns whether there was one to send.
bool Connection::sendDatagram()
{
    const int size = static_cast<int>(std::min<Bytes>(sizes.size(), amplificationRoom()));
    std::shared_ptr<Datagram> datagram;
    int used = 0;
    bool isPadded = false;
    for (int each = firstLevel; each <= APPLICATION && size - used >= LEAST_PACKET_ROOM; ++each) {
        const auto level = static_cast<Level>(each);
        if (firstLevel != APPLICATION && !handshake.canWrite(level))
            continue;
        int& probes = recovery.at(level).probesDue;
        const bool elicits = (level != INITIAL || size >= LEAST_DATAGRAM) &&
                             (probes > 0 || (hasFrames(level) && permits(level)));
        if (!elicits && (!acks[level].isDue(now) || holdsAcks()))
            continue;
        if (!datagram)
            datagram = std::make_shared<Datagram>();
        Packet& packet = datagram->packets.add();
        writePacket(packet, level, size - used, elicits);
        probes -= elicits && probes > 0 ? 1 : 0;
        used += packet.bytes;
        isPadded |= level == INITIAL && (elicits || context.isClient); // §14.1
    }
    if (!datagram)
        return false;
    datagram->bytes = isPadded ? size : used;
    datagram->packets.back().bytes += datagram->bytes - used;
    transmit(std::move(datagram));
    return true;
}

// §17.2 and §17.3
void Connection::beginPacket(Packet& packet, Level level)
{
    const SentPackets& sent = recovery.at(level);
    packet.level = level;
    packet.number = sent.next();
    packet.isEarly = level == APPLICATION && context.isClient && !isEstablished;
    packet.bytes = 1 + peer.idBytes + sent.numberBytes() + TAG_BYTES;
    if (level != APPLICATION || packet.isEarly) // the version, its own ID, and the lengths
        packet.bytes += 4 + settings.own.idBytes + (level == INITIAL ? 5 : 4);
}

void Connection::writePacket(Packet& packet, Level level, int room, bool elicits)
{
    beginPacket(packet, level);
    PacketWriter writer(packet, room - (elicits ? 0 : 1));
    Acknowledger& acknowledger = acks[level];
    if (acknowledger.isDue(now) || acknowledger.isOwed() ||
        (acknowledger.isPending() && !settings.holdsAcks))
        acknowledger.write(writer, now);
    if (!elicits) {
        // §13.2.4. An ACK is never paced, so one that pings could pass cwnd without end.
        const int most = settings.acks.pingsAfter;
        if (level == APPLICATION && most > 0 && ++silentPackets > most &&
            recovery.at(level).bytesInFlight < LEAST_DATAGRAM) {
            PacketWriter(packet, room).add(Frame::of(Frame::Ping));
            silentPackets = 0;
        }
        return;
    }
    if (level != APPLICATION || hasHandshakeFrames)
        handshake.fill(level, writer);
    if (level == APPLICATION) {
        if (recovery.at(level).probesDue > 0 && peer.takesAckRequests && !packet.isEarly)
            writer.add(Frame::of(Frame::ImmediateAck));
        ackRequester.write(writer);
        data.fill(writer);
        silentPackets = 0;
        isPingDue = false;
    }
    if (packet.frames.empty())
        writer.add(Frame::of(Frame::Ping));
    if (acknowledger.isPending())
        acknowledger.write(writer, now);
}

// §14.4
void Connection::sendSizeProbe()
{
    const int size = sizes.takeProbe(now, rtt.smoothed);
    if (size == 0)
        return;
    auto datagram = std::make_shared<Datagram>();
    Packet& packet = datagram->packets.add();
    beginPacket(packet, APPLICATION);
    packet.frames.add() = Frame::of(peer.takesAckRequests ? Frame::ImmediateAck : Frame::Ping);
    datagram->bytes = packet.bytes = size;
    transmit(std::move(datagram), true);
}

void Connection::transmit(std::shared_ptr<Datagram> datagram, bool isSizeProbe)
{
    for (const Packet& packet : datagram->packets) {
        recovery.onSent(packet, isSizeProbe, now);
        if (packet.elicitsAck() && !std::exchange(hasElicited, true))
            activeAt = now;
        if (packet.isRepair)
            context.probe.report(Signal::Retransmission, packet.number);
        if (packet.level == HANDSHAKE && context.isClient) // RFC 9001 §4.9.1
            discardUpTo(INITIAL);
    }
    datagram->connection = context.id;
    sentBytes += datagram->bytes;
    context.host.transmit(std::move(datagram));
}

SendLimit Connection::currentLimit() const
{
    const SendLimit own = control.isLimit() ? SendLimit::Cwnd : data.limit();
    if (!isEstablished && (data.unsent() == 0 || isAtAmplificationLimit() || context.isClient))
        return SendLimit::Handshake;
    // Either limit is lifted by the peer's packets, so a long wait of those is the cause.
    if ((own == SendLimit::Cwnd || own == SendLimit::Credit) && peerQueuedFor > rtt.least / 4 &&
        rtt.hasSample())
        return SendLimit::Uplink;
    // A stream that is being repaired does not wait for its application.
    return own == SendLimit::Application && control.flow().phase != Phase::Open ? SendLimit::Network
                                                                                : own;
}

void Connection::reportLimit(SendLimit next)
{
    if (next != limit)
        SendLimitChange{context.peer, std::exchange(limit, next), next}.report(context.probe);
}

void Connection::onAcknowledged(Level level, const Frame& frame)
{
    if (isOfHandshake(frame))
        handshake.onAcknowledged(level, frame);
    else if (frame.kind != Frame::AckFrequency)
        data.onAcknowledged(frame);
    else if (ackRequester.onAcknowledged(frame))
        recovery.peerAckDelay = ackRequester.delay();
}

void Connection::onLost(Level level, const Frame& frame)
{
    if (isOfHandshake(frame)) {
        handshake.onLost(level, frame);
        hasHandshakeFrames = true;
    }
    else if (frame.kind == Frame::AckFrequency) {
        ackRequester.onLost(frame);
    }
    else {
        data.onLost(frame);
    }
}

void Connection::onAckArrived(Level level, PacketNumber largest)
{
    acks[level].forgetUpTo(largest);
}

void Connection::onSizeProbe(bool hasArrived)
{
    sizes.onProbe(hasArrived);
    control.setPacketSize(sizes.size());
}

} // namespace sattcp::quic
