// Commands from the application, and data and indications for it.

#include <inet/common/socket/SocketTag_m.h>

#include "tcp/SatTcpConnection.h"

namespace sattcp {

using namespace omnetpp;
using namespace inet::tcp;

void SatTcpConnection::process_ACCEPT(Event& event, inet::TcpCommand *command, cMessage *message)
{
    TcpConnection::process_ACCEPT(event, command, message);
    releaseIndications();
    flush();
}

void SatTcpConnection::process_SEND(Event& /*event*/, inet::TcpCommand *command, cMessage *message)
{
    const int now = fsm.getState();
    if (now == TCP_S_INIT || now == TCP_S_LISTEN || state->send_fin)
        throw cRuntimeError(tcpMain, "SEND on a connection that is not open, or is closing");
    const auto data = check_and_cast<inet::Packet *>(message)->peekData();
    const Bytes count = inet::B(data->getChunkLength()).get();
    delete command;
    delete message;

    outgoing.store(writtenEnd, data);
    writtenEnd += count;
    state->queueUpdate = false;
    if (receiver) {
        algorithm().sender().write(count);
        flush();
    }
}

// The FIN waits behind queued data, but the state changes at once (RFC 9293 §3.10.4).
void SatTcpConnection::process_CLOSE(Event& event, inet::TcpCommand *command, cMessage *message)
{
    delete command;
    delete message;
    if (fsm.getState() == TCP_S_INIT)
        return;
    if (state->send_fin)
        throw cRuntimeError(tcpMain, "CLOSE on a connection that is already closing");
    state->send_fin = true;
    if (receiver) {
        algorithm().sender().close();
        flush();
    }
    else if (fsm.getState() == TCP_S_SYN_RCVD) {
        event = TCP_E_IGNORE; // completePassiveOpen() takes it up
    }
}

// A positive user ID in the command is the most bytes to read.
void SatTcpConnection::process_READ_REQUEST(Event& /*event*/, inet::TcpCommand *command,
                                            cMessage *message)
{
    const Bytes limit = command != nullptr ? command->getUserId() : 0;
    delete command;
    delete message;
    if (!receiver)
        return;
    if (isToBeAccepted())
        throw cRuntimeError(tcpMain, "READ on a connection that has not been accepted");
    deliver(limit > 0 ? std::min(limit, receiver->unread()) : receiver->unread());
    releaseIndications();
    flush();
}

void SatTcpConnection::sendAvailableDataToApp()
{
    if (isToBeAccepted() || receiver->unread() == 0)
        return;
    if (tcpMain->useDataNotification)
        sendIndicationToApp(inet::TCP_I_DATA_NOTIFICATION, static_cast<int>(receiver->unread()));
    else
        deliver(receiver->unread());
}

void SatTcpConnection::deliver(Bytes count)
{
    if (count == 0)
        return;
    const Offset begin = receiver->contiguousEnd() - receiver->unread();
    auto *data = new inet::Packet("data", inet::TCP_I_DATA);
    incoming.appendTo(*data, {begin, begin + count});
    incoming.discardBelow(begin + count);
    receiver->consume(count);
    data->addTag<inet::SocketInd>()->setSocketId(socketId);
    sendToApp(data);
}

void SatTcpConnection::sendIndicationToApp(int code, int id)
{
    const bool endsStream = code == inet::TCP_I_PEER_CLOSED || code == inet::TCP_I_CLOSED;
    if (endsStream && receiver && fsm.getState() != TCP_S_CLOSED) {
        heldIndications.push_back(code);
        releaseIndications();
    }
    else if (!isToBeAccepted()) {
        TcpConnection::sendIndicationToApp(code, id);
    }
}

void SatTcpConnection::releaseIndications()
{
    if (isToBeAccepted() || receiver->unread() > 0)
        return;
    for (const int code : heldIndications)
        TcpConnection::sendIndicationToApp(code);
    heldIndications.clear();
}

// After TCP_C_QUEUE_BYTES_LIMIT, each write is answered once there is room for another segment.
void SatTcpConnection::offerSendSpace()
{
    if (state->sendQueueLimit == 0 || state->queueUpdate || state->send_fin)
        return;
    const Bytes space =
        state->sendQueueLimit - (writtenEnd - algorithm().sender().acknowledgedData());
    if (space >= std::min(state->snd_mss, state->sendQueueLimit)) {
        state->queueUpdate = true;
        sendIndicationToApp(inet::TCP_I_SEND_MSG, static_cast<int>(space));
    }
}

} // namespace sattcp
