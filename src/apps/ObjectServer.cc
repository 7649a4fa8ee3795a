#include <inet/applications/tcpapp/GenericAppMsg_m.h>
#include <inet/common/packet/chunk/ByteCountChunk.h>
#include <inet/common/packet/chunk/BytesChunk.h>

#include "apps/Pattern.h"
#include "apps/SocketApp.h"

namespace sattcp {

using namespace inet;

/// See ObjectServer.ned.
class ObjectServer : public SocketApp {
  protected:
    void start() override
    {
        TcpSocket *listener = adopt(std::make_unique<TcpSocket>());
        listener->bind(par("localPort"));
        listener->listen();
    }

    void socketReadable(TcpSocket *socket) override { read(socket); }

    void socketDataArrived(TcpSocket *socket, Packet *packet, bool /*urgent*/) override
    {
        ChunkQueue *requests = socket->getReceiveQueue();
        requests->push(packet->peekData());
        delete packet;
        while (requests->has<GenericAppMsg>(b(-1))) {
            const auto request = requests->pop<GenericAppMsg>(b(-1));
            if (request->getExpectedReplyLength() > B(0))
                socket->send(
                    new Packet("reply", content(socket, request->getExpectedReplyLength())));
            if (request->getServerClose())
                socket->close();
        }
    }

    void socketDeleted(TcpSocket *socket) override { patternSent.erase(socket->getSocketId()); }

  private:
    static constexpr Bytes MAX_CHECKED_REPLY = 100'000'000;

    Ptr<const Chunk> content(const TcpSocket *socket, B length)
    {
        if (!par("checkContent"))
            return makeShared<ByteCountChunk>(length);
        if (length.get() > MAX_CHECKED_REPLY)
            throw cRuntimeError("checkContent holds a reply in memory, and is limited to 100 MB");
        Bytes& offset = patternSent[socket->getSocketId()];
        std::vector<std::uint8_t> bytes(length.get());
        for (std::uint8_t& byte : bytes)
            byte = patternByte(offset++);
        return makeShared<BytesChunk>(bytes);
    }

    std::map<int, Bytes> patternSent;
};

Define_Module(ObjectServer);

} // namespace sattcp
