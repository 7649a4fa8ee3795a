#include "embedded/Foresight.h"

#include "embedded/Node.h"
#include "embedded/Program.h"
#include "wire/Prefetch.h"

namespace sattcp::embedded {
namespace {

// How far into a Connection a data segment reads, and an ACK.
constexpr std::size_t RECEIVING_PART = 11 * CACHE_LINE;
constexpr std::size_t SENDING_PART = 25 * CACHE_LINE;

// It puts first what each segment needs, and then what only a sender does.
template <std::size_t LINES>
[[gnu::always_inline]] inline void prefetchAdapter(const Adapter *adapter)
{
    prefetch<LINES * CACHE_LINE>(adapter);
    prefetch<1>(&adapter->probe);
}

[[gnu::always_inline]] inline void prefetchHeapParts(const Node& host, bool getsData)
{
    if (host.connection == nullptr)
        return;
    host.connection->prefetchParts(getsData);
    if (getsData)
        host.program->prefetchParts();
    else
        host.firstAdapter->model.prefetchParts();
}

} // namespace

// The processor drops prefetches that come by the dozens, so a train's first frames share them.
// The first touches every page, so that the processor looks up their addresses side by side.
// What is found through memory that must be loaded first is fetched for a nearer train.
[[gnu::noinline]] void Foresight::startTrain()
{
    if (due == Step::Connection)
        loadConnection();
    while (!trains.empty() && trains.front().firstFrame < frames.frontNumber())
        trains.popFront();
    if (trains.size() <= FARTHEST)
        return;
    for (const void *tap : byAddress[trains[1].host]->busyParts)
        prefetch<1>(tap);
    prefetch<1>(&byAddress[trains[FARTHEST].host]);
    prefetch<2 * CACHE_LINE>(byAddress[trains[FARTHEST - 1].host]);
    prefetch<1>(&router.routes[trains[FARTHEST - 1].host]);
    prefetch<1>(&router.routes[trains[1].source]);
    prefetchAdapter<3>(router.routes[trains[1].host]);
    prefetchHeapParts(*byAddress[trains[0].host], trains[0].hasData);
    if (const Connection *connection = byAddress[trains[1].host]->connection)
        prefetch<1>(connection);
    due = Step::Host;
}

[[gnu::noinline]] void Foresight::loadHost()
{
    due = Step::Connection;
    const Node& host = *byAddress[trains[1].host];
    prefetch<2 * CACHE_LINE>(host.tcps[0]);
    if (trains[1].hasData) {
        prefetchAdapter<3>(host.firstAdapter);
        prefetch<2 * CACHE_LINE>(host.program);
    }
    else {
        prefetchAdapter<6>(host.firstAdapter);
    }
}

[[gnu::noinline]] void Foresight::loadConnection()
{
    due = Step::None;
    const void *connection = byAddress[trains[1].host]->connection;
    if (connection == nullptr)
        return;
    prefetch<RECEIVING_PART>(connection);
    if (!trains[1].hasData)
        prefetch<SENDING_PART - RECEIVING_PART>(static_cast<const char *>(connection) +
                                                RECEIVING_PART);
}

} // namespace sattcp::embedded
