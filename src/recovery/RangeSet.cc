#include "recovery/RangeSet.h"

namespace sattcp {

void RangeSet::eraseBelow(Offset limit)
{
    while (!beginByEnd.empty() && beginByEnd.begin()->first <= limit)
        beginByEnd.erase(beginByEnd.begin());
    if (!beginByEnd.empty())
        beginByEnd.begin()->second = std::max(beginByEnd.begin()->second, limit);
}

std::optional<Range> RangeSet::atOrAbove(Offset position) const
{
    const auto found = beginByEnd.upper_bound(position);
    if (found == beginByEnd.end())
        return std::nullopt;
    return Range{found->second, found->first};
}

std::optional<Range> RangeSet::fromTop(std::size_t rank) const
{
    if (rank >= beginByEnd.size())
        return std::nullopt;
    const auto found = std::next(beginByEnd.rbegin(), static_cast<std::ptrdiff_t>(rank));
    return Range{found->second, found->first};
}

Bytes RangeSet::bytesMissingFrom(Range range) const
{
    if (range.empty())
        return 0;
    Bytes missing = range.size();
    for (auto held = beginByEnd.upper_bound(range.begin);
         held != beginByEnd.end() && held->second < range.end; ++held)
        missing -= std::min(held->first, range.end) - std::max(held->second, range.begin);
    return missing;
}

} // namespace sattcp
