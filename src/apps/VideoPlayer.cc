#include <cmath>
#include <utility>

#include "apps/Applications.h"
#include "apps/Requester.h"

namespace sattcp {
namespace {

/// See VideoClient.ned.
class VideoPlayer final : public Requester {
  public:
    using Requester::Requester;

    void start() override
    {
        const double seconds = parameters.within("chunkDuration", 0.001);
        chunkDuration = Time::fromSeconds(seconds);
        chunkSize = std::llround(std::ceil(parameters.within("bitRate", 1, 1e12) * seconds / 8));
        fetchBelow = Time::fromSeconds(parameters.within("bufferDuration", seconds) - seconds);
        const Time stopTime = Time::fromSeconds(parameters.within("stopTime", ABOVE_ZERO));
        sockets.setTimer(FETCH, announce(Load::Video));
        sockets.setTimer(STOP, stopTime);
        probe.report(Signal::PlannedTime, stopTime.seconds());
    }

    void onTimer(int timer) override
    {
        if (timer == STOP) {
            stop();
            return;
        }
        if (connection < 0 && !isStopped)
            connection = connect();
        if (sockets.exists(connection))
            request(connection, chunkSize, false);
    }

    void onReadable(SocketId socket) override { sockets.read(socket, 0); }
    void onClosed(SocketId /*socket*/) override { endFlow(false); }

  protected:
    void onReply(SocketId socket) override
    {
        if (!playsUntil)
            probe.report(Signal::StartupDelay, secondsSinceOpening(socket));
        reportAnyStall();
        const Time now = sockets.now();
        playsUntil = std::max(playsUntil.value_or(now), now) + chunkDuration;
        sockets.setTimer(FETCH, *playsUntil - now > fetchBelow ? *playsUntil - fetchBelow : now);
    }

  private:
    enum Timer : std::uint8_t { FETCH, STOP };

    void reportAnyStall()
    {
        if (playsUntil && *playsUntil < sockets.now())
            probe.report(Signal::Stall, (sockets.now() - *playsUntil).seconds());
    }

    void stop()
    {
        isStopped = true;
        reportAnyStall();
        endFlow(playsUntil.has_value());
        if (sockets.exists(connection))
            sockets.abort(connection);
    }

    Time chunkDuration;
    Bytes chunkSize = 0;
    Time fetchBelow; ///< what the buffer may hold when the next chunk is asked for
    std::optional<Time> playsUntil;
    SocketId connection = -1;
    bool isStopped = false;
};

} // namespace

std::unique_ptr<Application> makeVideoClient(const Application::Context& context)
{
    return std::make_unique<VideoPlayer>(context);
}

} // namespace sattcp
