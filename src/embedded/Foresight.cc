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
    for (const void *tap : host.busyParts)
        prefetch<1>(tap);
    if (getsData) {
        prefetchAdapter<3>(host.firstAdapter);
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
    step = trains.size() > FARTHEST ? 0 : STEPS;
}

// The processor drops prefetches that come by the dozen, so each frame takes one step. A step that
// reads what another has loaded works on a nearer train.
[[gnu::noinline]] void Foresight::takeStep()
{
    // How far into a Connection a data segment reads, and an ACK.
    constexpr std::size_t RECEIVING_PART = 11 * CACHE_LINE;
    constexpr std::size_t SENDING_PART = 25 * CACHE_LINE;
    const Node& next = *byAddress[trains[0].host];
    const Node& second = *byAddress[trains[1].host];
    const auto *connection =
        static_cast<const char *>(static_cast<const void *>(second.connection));
    const int taken = step++;
    if (taken == 0 && next.connection != nullptr) {
        prefetchHeapParts(next, trains[0].hasData);
    }
    else if (taken == 1) {
        prefetch<1>(&byAddress[trains[FARTHEST].host]);
        prefetch<2 * CACHE_LINE>(byAddress[trains[3].host]);
        prefetch<1>(&router.routes[trains[3].host]);
        prefetch<1>(&router.routes[trains[1].source]);
        prefetchAdapter<3>(router.routes[trains[1].host]);
    }
    else if (taken == 2) {
        prefetchModules(second, trains[1].hasData);
    }
    else if (taken == 3 && connection != nullptr) {
        prefetch<RECEIVING_PART>(connection);
    }
    else if (taken == 4 && connection != nullptr && !trains[1].hasData) {
        prefetch<SENDING_PART - RECEIVING_PART>(connection + RECEIVING_PART);
    }
}

} // namespace sattcp::embedded
