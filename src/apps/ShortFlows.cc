#include <cmath>
#include <set>

#include "apps/Applications.h"
#include "apps/Requester.h"

namespace sattcp {
namespace {

/// See ShortFlowClient.ned.
class ShortFlows final : public Requester {
  public:
    using Requester::Requester;

    void start() override
    {
        stopTime = parameters.within("stopTime", ABOVE_ZERO);
        sockets.setTimer(BEGIN, announce(Load::ShortFlows));
        probe.report(Signal::PlannedTime, stopTime);
    }

    void onTimer(int timer) override
    {
        if (timer == STOP) {
            hasStopped = true;
            endIfDone();
            return;
        }
        startFlow();
        if (timer == ARRIVAL) {
            const SocketId socket = connect();
            open.insert(socket);
            const double size = std::ceil(parameters.within("flowSize", 0, 1e15));
            request(socket, std::max<Bytes>(std::llround(size), 1), true);
        }
        const double next = sockets.now().seconds() + parameters.within("arrivalInterval", 0);
        sockets.setTimer(next < stopTime ? ARRIVAL : STOP,
                         std::max(Time::fromSeconds(std::min(next, stopTime)), sockets.now()));
    }

    void onReadable(SocketId socket) override { sockets.read(socket, 0); }

    // The loss of a connection that has delivered everything is no failure.
    void onFailure(SocketId socket) override { onClosed(socket); }
    void onClosed(SocketId socket) override
    {
        if (open.count(socket) > 0)
            endFlow(false);
    }

  protected:
    void onReply(SocketId socket) override
    {
        probe.report(Signal::CompletionTime, secondsSinceOpening(socket));
        open.erase(socket);
        endIfDone();
    }

  private:
    enum Timer : std::uint8_t { BEGIN, ARRIVAL, STOP };

    void endIfDone()
    {
        if (hasStopped && open.empty())
            endFlow(true);
    }

    double stopTime = 0;
    bool hasStopped = false;
    std::set<SocketId> open; ///< those that wait for their last byte
};

} // namespace

std::unique_ptr<Application> makeShortFlowClient(const Application::Context& context)
{
    return std::make_unique<ShortFlows>(context);
}

} // namespace sattcp
