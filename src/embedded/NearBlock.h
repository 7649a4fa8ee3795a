#pragma once

#include <memory_resource>
#include <utility>

#include "wire/Prefetch.h"

namespace sattcp::embedded {

/// One block of the arena, which so lies beside what has just been built there. What does not fit,
/// or comes while the block is in use, is left to `overflow`.
class NearBlock final : public std::pmr::memory_resource {
  public:
    NearBlock(std::size_t size, memory_resource& arena, memory_resource& overflow)
        : size(size), block(arena.allocate(size, CACHE_LINE)), overflow(overflow)
    {
    }

  private:
    void *do_allocate(std::size_t bytes, std::size_t alignment) override
    {
        const bool fits = bytes <= size && alignment <= CACHE_LINE;
        return fits && !std::exchange(isUsed, true) ? block : overflow.allocate(bytes, alignment);
    }
    void do_deallocate(void *place, std::size_t bytes, std::size_t alignment) override
    {
        if (place == block)
            isUsed = false;
        else
            overflow.deallocate(place, bytes, alignment);
    }
    bool do_is_equal(const memory_resource& other) const noexcept override
    {
        return this == &other;
    }

    std::size_t size;
    void *block;
    memory_resource& overflow;
    bool isUsed = false;
};

} // namespace sattcp::embedded
