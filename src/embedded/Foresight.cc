#include "embedded/Foresight.h"

#include "embedded/Node.h"
#include "embedded/Program.h"
#include "wire/Prefetch.h"

namespace sattcp::embedded {
namespace {

// These classes put first what each segment needs, and then what only a sender does.
template <std::size_t LINES>
[[gnu::always_inline]] inline void prefetchAdapter(const Adapter *adapter)
{
    prefetch<LINES * CACHE_LINE>(adapter);
    prefetch<1>(&adapter->probe);
}

[[gnu::always_inline]] inline void prefetchModules(const Node& host, bool getsData)
{
    prefetch<2 * CACHE_LINE>(host.tcps[0]);
    prefetch<1>(&host.tcps[0]->settings.quickAcks);
    for (const void *tap : host.busyParts)
        prefetch<1>(tap);
    if (getsData) {
        prefetchAdapter<4>(host.firstAdapter);
        prefetch<2 * CACHE_LINE>(host.program);
    }
    else {
        prefetchAdapter<6>(host.firstAdapter);
    }
}

[[gnu::always_inline]] inline void prefetchHeapParts(const Node& host, bool getsData)
{
    if (getsData) {
        host.program->prefetchParts();
    }
    else {
        host.connection->prefetchParts();
        host.firstAdapter->model.prefetchParts();
    }
}

} // namespace

[[gnu::noinline]] void Foresight::startTrain()
{
    while (step < STEPS)
        takeStep();
    trains.popFront();
    step = trains.size() > 4 ? 0 : STEPS;
}

// The processor drops prefetches that come by the dozen, so each frame takes one step. A step that
// reads what another has loaded works on a nearer train.
[[gnu::noinline]] void Foresight::takeStep()
{
    constexpr std::size_t RECEIVING_PART = 18 * CACHE_LINE;
    const Node& next = *byAddress[trains[0].host];
    const Node& second = *byAddress[trains[1].host];
    const auto *connection =
        static_cast<const char *>(static_cast<const void *>(second.connection));
    const int taken = step++;
    if (taken == 0 && next.connection != nullptr) {
        prefetchHeapParts(next, trains[0].hasData);
    }
    else if (taken == 1) {
        prefetch<1>(&byAddress[trains[4].host]);
        prefetch<2 * CACHE_LINE>(byAddress[trains[3].host]);
        prefetch<1>(&router.routes[trains[3].host]);
        prefetch<1>(&router.routes[trains[1].source]);
        prefetchAdapter<4>(router.routes[trains[1].host]);
    }
    else if (taken == 2) {
        prefetchModules(second, trains[1].hasData);
    }
    else if (taken == 3 && connection != nullptr) {
        prefetch<RECEIVING_PART>(connection);
    }
    else if (taken == 4 && connection != nullptr && !trains[1].hasData) {
        prefetch<sizeof(Connection) - RECEIVING_PART>(connection + RECEIVING_PART);
    }
}

} // namespace sattcp::embedded
