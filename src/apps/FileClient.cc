#include "apps/Client.h"
#include "common/Parameters.h"
#include "common/Signals.h"

namespace sattcp {

using namespace inet;

/// See FileClient.ned.
class FileClient : public Client {
  public:
    ~FileClient() override
    {
        for (cMessage *timer : {&startTimer, &stopTimer, &readTimer})
            cancelEvent(timer);
    }

  protected:
    void start() override
    {
        const double startTime = checkedPar(this, "startTime", 0);
        scheduleAt(startTime, &startTimer);
        readInterval = checkedPar(this, "readInterval", 0);
        if (const double duration = checkedPar(this, "duration", 0); duration > 0)
            scheduleAt(startTime + duration, &stopTimer);
        else
            size = static_cast<Bytes>(checkedPar(this, "fileSize", 1, ENDLESS));
    }

    void handleTimer(cMessage *timer) override
    {
        if (timer == &startTimer) {
            TcpSocket *socket = connect();
            socketId = socket->getSocketId();
            request(socket, size, true);
        }
        else if (TcpSocket *socket = findSocket(socketId); socket == nullptr) {
            return;
        }
        else if (timer == &readTimer) {
            read(socket);
        }
        else {
            endFlow(true);
            abort(socket);
        }
    }

    void socketEstablished(TcpSocket *socket) override
    {
        Client::socketEstablished(socket);
        if (par("halfCloses"))
            socket->close();
    }

    void socketReadable(TcpSocket * /*socket*/) override
    {
        if (!readTimer.isScheduled())
            scheduleAfter(readInterval, &readTimer);
    }

    void socketClosed(TcpSocket *socket) override
    {
        const Exchange& exchange = exchangeOn(socket);
        const bool finished = exchange.received == size;
        if (finished) // thesis §7.4.1: opening and closing the connection count
            emit(signals::downloadTime, simTime() - exchange.openedAt);
        endFlow(finished);
    }

  private:
    static constexpr Bytes ENDLESS = 1'000'000'000'000'000;

    Bytes size = ENDLESS;
    simtime_t readInterval;
    int socketId = -1;
    cMessage startTimer{"start"};
    cMessage stopTimer{"stop"};
    cMessage readTimer{"read"};
};

Define_Module(FileClient);

} // namespace sattcp
