#include "apps/Client.h"

#include <inet/applications/tcpapp/GenericAppMsg_m.h>
#include <inet/common/packet/chunk/BytesChunk.h>

#include "apps/Pattern.h"
#include "common/Parameters.h"
#include "common/Signals.h"
#include "node/LeanIp.h"

namespace sattcp {

using namespace inet;

namespace {

void checkPattern(const Packet& packet, Bytes offset)
{
    const auto content = packet.peekDataAsBytes();
    for (const std::uint8_t byte : content->getBytes()) {
        if (byte != patternByte(offset))
            throw cRuntimeError("Byte %" PRId64 " of the reply is not what the server sent",
                                offset);
        ++offset;
    }
}

} // namespace

TcpSocket *Client::connect()
{
    if (exchanges.empty()) {
        checkContent = par("checkContent");
        emit(signals::flowStarted, true);
    }
    TcpSocket *socket = adopt(std::make_unique<TcpSocket>());
    socket->connect(LeanIp::resolve(par("connectAddress")), par("connectPort"));
    exchanges[socket->getSocketId()].openedAt = simTime();
    return socket;
}

void Client::request(TcpSocket *socket, Bytes replySize, bool serverCloses)
{
    const auto message = makeShared<GenericAppMsg>();
    message->setChunkLength(B(checkedIntPar(this, "requestSize", 17)));
    message->setExpectedReplyLength(B(replySize));
    message->setServerClose(serverCloses);
    exchangeOn(socket).requested += replySize;
    socket->send(new Packet("request", message));
}

void Client::endFlow(bool finished)
{
    if (!ended)
        emit(signals::flowEnded, finished);
    ended = true;
}

void Client::socketEstablished(TcpSocket *socket)
{
    emit(signals::handshakeTime, simTime() - exchangeOn(socket).openedAt);
}

void Client::socketDataArrived(TcpSocket *socket, Packet *packet, bool /*urgent*/)
{
    const std::unique_ptr<Packet> owned(packet);
    Exchange& exchange = exchangeOn(socket);
    if (checkContent)
        checkPattern(*packet, exchange.received);
    exchange.received += packet->getByteLength();
    if (exchange.received > exchange.requested)
        throw cRuntimeError("More bytes arrived than were requested");
    emit(signals::bytesDelivered, packet->getByteLength());
    if (exchange.received == exchange.requested)
        replyComplete(socket);
}

} // namespace sattcp
