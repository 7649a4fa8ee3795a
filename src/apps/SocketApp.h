#pragma once

#include <map>
#include <memory>

#include <inet/transportlayer/contract/tcp/TcpSocket.h>

#include "cc/CongestionControl.h"

namespace sattcp {

/// An application that owns TCP sockets. A socket is deleted once it has closed or failed.
class SocketApp : public omnetpp::cSimpleModule, public inet::TcpSocket::ICallback {
  public:
    ~SocketApp() override;

  protected:
    int numInitStages() const override { return inet::NUM_INIT_STAGES; }
    void initialize(int stage) final;
    void handleMessage(omnetpp::cMessage *message) final;

    virtual void start() = 0;
    virtual void handleTimer(omnetpp::cMessage * /*timer*/) {}

    /// With TCP's useDataNotification: `count` bytes are waiting to be read.
    virtual void socketReadable(inet::TcpSocket *socket, Bytes /*count*/) { read(socket); }

    inet::TcpSocket *adopt(std::unique_ptr<inet::TcpSocket> socket);
    inet::TcpSocket *findSocket(int socketId) const;

    /// Reads at most `limit` bytes; 0 reads all that waits.
    static void read(inet::TcpSocket *socket, int limit = 0);

    void socketAvailable(inet::TcpSocket *listener, inet::TcpAvailableInfo *info) override;
    void socketEstablished(inet::TcpSocket * /*socket*/) override {}
    void socketPeerClosed(inet::TcpSocket *socket) override { socket->close(); }
    void socketClosed(inet::TcpSocket * /*socket*/) override {}
    void socketFailure(inet::TcpSocket * /*socket*/, int /*code*/) override {}
    void socketStatusArrived(inet::TcpSocket * /*socket*/,
                             inet::TcpStatusInfo * /*status*/) override
    {
    }
    void socketDeleted(inet::TcpSocket * /*socket*/) override {}

  private:
    std::map<int, std::unique_ptr<inet::TcpSocket>> sockets;
};

} // namespace sattcp
