#include <utility>

#include "apps/Applications.h"
#include "apps/Requester.h"

namespace sattcp {
namespace {

/// See FileClient.ned.
class FileDownload final : public Requester {
  public:
    using Requester::Requester;

    void start() override
    {
        sockets.setTimer(START, announce(Load::Download));
        readInterval = Time::fromSeconds(parameters.within("readInterval", 0));
        if (const double duration = parameters.within("duration", 0); duration > 0) {
            sockets.setTimer(STOP, Time::fromSeconds(startTime() + duration));
            probe.report(Signal::PlannedTime, startTime() + duration);
        }
        else {
            size = static_cast<Bytes>(parameters.within("fileSize", 1, ENDLESS));
            reconnects = parameters.intWithin("reconnects", 0, 1000);
            probe.report(Signal::PlannedBytes, size * (reconnects + 1));
        }
    }

    void onTimer(int timer) override
    {
        isReadDue = isReadDue && timer != READ;
        if (timer == START) {
            connection = connect();
            request(connection, size, true);
        }
        else if (!sockets.exists(connection)) {
            return;
        }
        else if (timer == READ) {
            sockets.read(connection, 0);
        }
        else {
            endFlow(wasEstablished);
            sockets.abort(connection);
        }
    }

    void onEstablished(SocketId socket) override
    {
        Requester::onEstablished(socket);
        wasEstablished = true;
        if (halfCloses)
            sockets.close(socket);
    }

    void onReadable(SocketId /*socket*/) override
    {
        if (!std::exchange(isReadDue, true))
            sockets.setTimer(READ, sockets.now() + readInterval);
    }

    void onClosed(SocketId socket) override
    {
        const bool finished = exchangeOn(socket).received == size;
        if (finished && reconnects > 0) {
            --reconnects;
            const Time pause = Time::fromSeconds(parameters.within("reconnectDelay", 0));
            sockets.setTimer(START, sockets.now() + pause);
            return;
        }
        if (finished) // thesis §7.4.1: opening and closing the connection count
            probe.report(Signal::DownloadTime, secondsSinceOpening(socket));
        endFlow(finished);
    }

  protected:
    void onReply(SocketId socket) override
    {
        if (reconnects == 0)
            probe.report(Signal::LastByteTime, secondsSinceOpening(socket));
    }

  private:
    enum Timer : std::uint8_t { START, STOP, READ };
    static constexpr Bytes ENDLESS = 1'000'000'000'000'000;

    Bytes size = ENDLESS;
    Time readInterval;
    SocketId connection = -1;
    int reconnects = 0; ///< still to come
    const bool halfCloses = parameters.flag("halfCloses");
    bool wasEstablished = false;
    bool isReadDue = false;
};

} // namespace

std::unique_ptr<Application> makeFileClient(const Application::Context& context)
{
    return std::make_unique<FileDownload>(context);
}

} // namespace sattcp
