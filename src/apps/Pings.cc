#include <deque>

#include "apps/Applications.h"
#include "apps/Requester.h"

namespace sattcp {
namespace {

/// See PingClient.ned.
class Pings final : public Requester {
  public:
    using Requester::Requester;

    void start() override { sockets.setTimer(0, announce(Load::Ping)); }

    void onTimer(int /*timer*/) override
    {
        if (connection < 0)
            connection = connect();
        else if (sockets.exists(connection))
            ping();
    }

    void onEstablished(SocketId socket) override
    {
        Requester::onEstablished(socket);
        ping();
    }

    void onData(SocketId socket, Bytes count) override
    {
        Requester::onData(socket, count);
        for (unmatched += count; unmatched >= requestSize;
             unmatched -= requestSize, sentAt.pop_front())
            probe.report(Signal::PingTime, (sockets.now() - sentAt.front()).seconds());
    }

    void onReadable(SocketId socket) override { sockets.read(socket, 0); }

  private:
    void ping()
    {
        sentAt.push_back(sockets.now());
        probe.report(Signal::PingSent, true);
        request(connection, requestSize, false);
        sockets.setTimer(0, sockets.now() + Time::fromSeconds(parameters.within("interval", 1e-6)));
    }

    SocketId connection = -1;
    std::deque<Time> sentAt; ///< of those that are unanswered
    Bytes unmatched = 0;
};

} // namespace

std::unique_ptr<Application> makePingClient(const Application::Context& context)
{
    return std::make_unique<Pings>(context);
}

} // namespace sattcp
