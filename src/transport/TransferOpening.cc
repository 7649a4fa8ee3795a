#include "transport/Transfer.h"

namespace sattcp {

Time Transfer::onSynSent(Time now)
{
    synSentAt = now;
    synRetransmissions = 0;
    synTimeout = Time::fromSeconds(settings.sender.rto.initial);
    return now + synTimeout;
}

std::optional<Time> Transfer::onSynTimeout(Time now)
{
    if (synRetransmissions >= settings.sender.maxRetransmissions)
        return std::nullopt;
    ++synRetransmissions;
    audit.onTimeout();
    probe.report(Signal::Timeout, -1);
    probe.report(Signal::Retransmission, -1);
    synTimeout = std::min(2 * synTimeout, Time::fromSeconds(settings.sender.rto.maximum));
    return now + synTimeout;
}

void Transfer::establish(const Agreement& agreed, std::unique_ptr<CongestionControl> law,
                         const Segment& last, bool isActive, Time now)
{
    agreement = agreed;
    lastAckSent = agreed.receiveOrigin;
    auditTimeouts(last);

    SenderSettings sending = settings.sender;
    // RFC 6691: options come out of the MSS.
    sending.smss = agreed.mss - (agreed.timestamps ? Segment::TIMESTAMP_BYTES : 0);
    sending.initialWindow = settings.initialWindow(sending.smss);
    sending.sack = agreed.sack;
    sending.ecn = agreed.ecn;
    Handshake handshake{now.seconds(), std::nullopt, agreed.peerWindow, synRetransmissions};
    if (sending.resume.enabled)
        handshake.savedPath = &memory->savedPaths[agreed.peer];
    if (synRetransmissions == 0)
        handshake.rtt = settings.knownRtt > 0 ? settings.knownRtt : (now - synSentAt).seconds();
    memory->newest = &engine.emplace(sending, std::move(law), handshake);

    ReceiverSettings receiving = settings.receiver;
    receiving.buffer =
        std::min(receiving.buffer, Bytes{Segment::MAX_WINDOW_FIELD} << agreed.receiveScale);
    receiving.mss = agreed.mss;
    receiving.dsack = receiving.dsack && agreed.sack;
    receiving.windowUnit = Bytes{1} << agreed.receiveScale;
    receiver.emplace(receiving);

    engine->write(written);
    if (closed)
        engine->close();
    if (isActive) {
        receiver->demandAck();
        flush(now);
    }
    reportWindows();
}

void Transfer::reportGivingUp(Address peer)
{
    probe.report(Signal::GaveUp, true);
    probe.report(Signal::GaveUpOn, peer);
}

} // namespace sattcp
