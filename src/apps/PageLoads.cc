#include "apps/Applications.h"
#include "apps/Requester.h"

namespace sattcp {
namespace {

/// See WebClient.ned.
class PageLoads final : public Requester {
  public:
    using Requester::Requester;

    void start() override
    {
        const double given = parameters.within("stopTime", 0);
        stopTime = Time::fromSeconds(
            given > 0 ? given : startTime() + parameters.within("duration", ABOVE_ZERO));
        staysUntilStop = given > 0;
        sockets.setTimer(PAGE, announce(Load::Web));
        probe.report(Signal::PlannedTime, stopTime.seconds());
    }

    // A page may still be loading when the next is due; each has its own connection.
    void onTimer(int timer) override
    {
        if (timer == STOP) {
            hasStopped = true;
            endIfDone();
            return;
        }
        const SocketId socket = connect();
        objectsToRequest[socket] = parameters.intWithin("objectCount", 0);
        request(socket, parameters.intWithin("mainSize", 1), false);
        const Time next =
            sockets.now() + Time::fromSeconds(parameters.within("pageInterval", ABOVE_ZERO));
        if (next < stopTime)
            sockets.setTimer(PAGE, next);
        else if (staysUntilStop)
            sockets.setTimer(STOP, std::max(stopTime, sockets.now()));
        else
            hasStopped = true;
    }

    void onReadable(SocketId socket) override { sockets.read(socket, 0); }

    void onClosed(SocketId socket) override
    {
        if (objectsToRequest.count(socket) > 0)
            endFlow(false);
    }

  protected:
    void onReply(SocketId socket) override
    {
        int& remaining = objectsToRequest.at(socket);
        if (remaining == 0) {
            completePage(socket);
            return;
        }
        for (int batch = parameters.flag("pipelining") ? remaining : 1; batch > 0;
             --batch, --remaining)
            request(socket, parameters.intWithin("objectSize", 1), false);
    }

  private:
    enum Timer : std::uint8_t { PAGE, STOP };

    void endIfDone()
    {
        if (hasStopped && objectsToRequest.empty())
            endFlow(true);
    }

    void completePage(SocketId socket)
    {
        probe.report(Signal::PageTime, secondsSinceOpening(socket)); // thesis §7.4.2
        objectsToRequest.erase(socket);
        sockets.close(socket);
        endIfDone();
    }

    Time stopTime;
    bool staysUntilStop = false;
    bool hasStopped = false;
    std::map<SocketId, int> objectsToRequest; ///< for each page that is loading
};

} // namespace

std::unique_ptr<Application> makeWebClient(const Application::Context& context)
{
    return std::make_unique<PageLoads>(context);
}

} // namespace sattcp
