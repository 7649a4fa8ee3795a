#include "apps/Client.h"
#include "common/Parameters.h"
#include "common/Signals.h"

namespace sattcp {

using namespace inet;

/// See WebClient.ned.
class WebClient : public Client {
  public:
    ~WebClient() override { cancelEvent(&pageTimer); }

  protected:
    void start() override
    {
        const double startTime = checkedPar(this, "startTime", 0);
        stopTime = startTime + checkedPar(this, "duration", ABOVE_ZERO);
        scheduleAt(startTime, &pageTimer);
    }

    // A page may still be loading when the next is due; each has its own connection.
    void handleTimer(cMessage * /*timer*/) override
    {
        TcpSocket *socket = connect();
        objectsToRequest[socket->getSocketId()] = checkedIntPar(this, "objectCount", 0);
        request(socket, checkedIntPar(this, "mainSize", 1), false);
        const simtime_t next = simTime() + checkedPar(this, "pageInterval", ABOVE_ZERO);
        if (next < stopTime)
            scheduleAt(next, &pageTimer);
    }

    void socketReadable(TcpSocket *socket) override { read(socket); }

    void replyComplete(TcpSocket *socket) override
    {
        int& remaining = objectsToRequest.at(socket->getSocketId());
        if (remaining == 0) {
            completePage(socket);
            return;
        }
        for (int batch = par("pipelining") ? remaining : 1; batch > 0; --batch, --remaining)
            request(socket, checkedIntPar(this, "objectSize", 1), false);
    }

    void socketClosed(TcpSocket *socket) override
    {
        if (objectsToRequest.count(socket->getSocketId()) > 0)
            endFlow(false);
    }

  private:
    void completePage(TcpSocket *socket)
    {
        emit(signals::pageTime, simTime() - exchangeOn(socket).openedAt); // thesis §7.4.2
        objectsToRequest.erase(socket->getSocketId());
        socket->close();
        if (objectsToRequest.empty() && !pageTimer.isScheduled())
            endFlow(true);
    }

    simtime_t stopTime;
    std::map<int, int> objectsToRequest; ///< for each page that is loading, by socket
    cMessage pageTimer{"next page"};
};

Define_Module(WebClient);

} // namespace sattcp
