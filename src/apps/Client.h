#pragma once

#include "apps/SocketApp.h"

namespace sattcp {

/// What FileClient and WebClient share. See Client.ned.
class Client : public SocketApp {
  protected:
    struct Exchange {
        omnetpp::simtime_t openedAt;
        Bytes requested = 0;
        Bytes received = 0;
    };

    /// Opens a connection. The first one starts the flow.
    inet::TcpSocket *connect();
    void request(inet::TcpSocket *socket, Bytes replySize, bool serverCloses);
    void endFlow(bool finished);
    Exchange& exchangeOn(const inet::TcpSocket *socket)
    {
        return exchanges.at(socket->getSocketId());
    }

    /// Everything requested on the socket so far has arrived.
    virtual void replyComplete(inet::TcpSocket * /*socket*/) {}

    void socketEstablished(inet::TcpSocket *socket) override;
    void socketDataArrived(inet::TcpSocket *socket, inet::Packet *packet, bool urgent) override;
    void socketFailure(inet::TcpSocket * /*socket*/, int /*code*/) override { endFlow(false); }

  private:
    std::map<int, Exchange> exchanges;
    bool checkContent = false;
    bool ended = false;
};

} // namespace sattcp
