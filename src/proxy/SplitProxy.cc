#include <utility>

#include "apps/SocketApp.h"
#include "common/Parameters.h"

namespace sattcp {

using namespace inet;

/// See SplitProxy.ned. Each direction is a loop: one leg offers space, the other is read for that
/// much, and the data is written. What is not read closes the window behind it.
class SplitProxy : public SocketApp {
  protected:
    void start() override
    {
        bufferSize = checkedIntPar(this, "bufferSize", 1);
        for (const char *side : {"satelliteOut", "terrestrialOut"}) {
            TcpSocket *listener = adopt(std::make_unique<TcpSocket>(), side);
            listener->bind(0); // to SatTcp, any port
            listener->listen();
            if (satelliteListener == nullptr)
                satelliteListener = listener;
        }
    }

    // Each leg takes the address and port of the far end, so neither end sees the proxy.
    void socketAvailable(TcpSocket *listener, TcpAvailableInfo *info) override
    {
        const bool fromSatellite = listener == satelliteListener;
        const TcpSocket *near = adopt(std::make_unique<TcpSocket>(info),
                                      fromSatellite ? "satelliteOut" : "terrestrialOut");
        listener->accept(info->getNewSocketId());
        TcpSocket *far =
            adopt(std::make_unique<TcpSocket>(), fromSatellite ? "terrestrialOut" : "satelliteOut");
        far->bind(info->getRemoteAddr(), info->getRemotePort());
        far->connect(info->getLocalAddr(), info->getLocalPort());
        legs[near->getSocketId()].partner = far->getSocketId();
        legs[far->getSocketId()].partner = near->getSocketId();
    }

    void socketEstablished(TcpSocket *socket) override
    {
        Leg& leg = legs.at(socket->getSocketId());
        leg.established = true;
        if (leg.closeRequested)
            socket->close();
        else
            limitSendQueue(socket, bufferSize);
    }

    void socketWritable(TcpSocket *socket, int space) override
    {
        if (TcpSocket *source = partnerOf(socket))
            read(source, space);
    }

    void socketDataArrived(TcpSocket *socket, Packet *packet, bool /*urgent*/) override
    {
        if (TcpSocket *sink = partnerOf(socket))
            sink->send(new Packet("relayed", packet->peekData()));
        delete packet;
    }

    // TCP reports the peer's FIN once all the data before it has been read.
    void socketPeerClosed(TcpSocket *socket) override
    {
        TcpSocket *partner = partnerOf(socket);
        if (partner == nullptr)
            return;
        Leg& leg = legs.at(partner->getSocketId());
        // A close before the handshake is complete would abandon the connection.
        if (!std::exchange(leg.closeRequested, true) && leg.established)
            partner->close();
    }

    // This is all that a leg hears of its peer's FIN if it has closed first.
    void socketClosed(TcpSocket *socket) override { socketPeerClosed(socket); }

    void socketFailure(TcpSocket *socket, int /*code*/) override
    {
        if (TcpSocket *partner = partnerOf(socket))
            abort(partner);
    }

    void socketDeleted(TcpSocket *socket) override { legs.erase(socket->getSocketId()); }

  private:
    struct Leg {
        int partner = -1;
        bool established = false;
        bool closeRequested = false;
    };

    TcpSocket *partnerOf(const TcpSocket *socket) const
    {
        return findSocket(legs.at(socket->getSocketId()).partner);
    }

    int bufferSize = 0;
    const TcpSocket *satelliteListener = nullptr;
    std::map<int, Leg> legs; ///< by socket
};

Define_Module(SplitProxy);

} // namespace sattcp
