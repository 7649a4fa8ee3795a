#include "embedded/Node.h"

#include "embedded/Program.h"

namespace sattcp::embedded {
namespace {

void prefetchBytes(const void *start, std::size_t bytes)
{
    constexpr std::size_t CACHE_LINE = 64;
    for (std::size_t offset = 0; offset < bytes; offset += CACHE_LINE)
        __builtin_prefetch(static_cast<const char *>(start) + offset);
}

} // namespace

void Node::prefetch() const
{
    constexpr std::size_t BUSY_PART = 256; // these classes put what each segment needs first
    prefetchBytes(adapters.front(), BUSY_PART);
    prefetchBytes(tcps[0], BUSY_PART);
    prefetchBytes(program, BUSY_PART);
    if (const Connection *connection = tcps[0]->lastConnection())
        prefetchBytes(connection, sizeof(Connection));
}

} // namespace sattcp::embedded
