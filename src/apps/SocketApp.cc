#include "apps/SocketApp.h"

#include <inet/common/packet/Message.h>
#include <inet/common/socket/SocketTag_m.h>

namespace sattcp {

using namespace inet;

SocketApp::~SocketApp()
{
    for (const auto& [id, socket] : sockets)
        socket->setCallback(nullptr); // the subclass that it would call is already gone
}

void SocketApp::initialize(int stage)
{
    if (stage == INITSTAGE_APPLICATION_LAYER)
        start();
}

void SocketApp::handleMessage(cMessage *message)
{
    if (message->isSelfMessage()) {
        handleTimer(message);
        return;
    }
    const int id =
        check_and_cast<ITaggedObject *>(message)->getTags().getTag<SocketInd>()->getSocketId();
    const short kind = message->getKind();
    TcpSocket *socket = findSocket(id);
    if (socket == nullptr) {
        delete message; // TCP follows a failure with CLOSED
    }
    else if (kind == TCP_I_DATA_NOTIFICATION) { // TcpSocket throws on it
        const Bytes count = check_and_cast<TcpCommand *>(message->getControlInfo())->getUserId();
        delete message;
        socketReadable(socket, count);
    }
    else {
        socket->processMessage(message);
        if (kind == TCP_I_CLOSED || socket->getState() == TcpSocket::SOCKERROR)
            sockets.erase(id);
    }
}

TcpSocket *SocketApp::adopt(std::unique_ptr<TcpSocket> socket)
{
    socket->setOutputGate(gate("socketOut"));
    socket->setCallback(this);
    const int id = socket->getSocketId();
    return (sockets[id] = std::move(socket)).get();
}

TcpSocket *SocketApp::findSocket(int socketId) const
{
    const auto found = sockets.find(socketId);
    return found == sockets.end() ? nullptr : found->second.get();
}

void SocketApp::read(TcpSocket *socket, int limit)
{
    auto *command = new TcpCommand();
    command->setUserId(limit);
    auto *request = new Request("READ", TCP_C_READ);
    request->setControlInfo(command);
    socket->sendCommand(request);
}

void SocketApp::socketAvailable(TcpSocket *listener, TcpAvailableInfo *info)
{
    adopt(std::make_unique<TcpSocket>(info));
    listener->accept(info->getNewSocketId());
}

} // namespace sattcp
