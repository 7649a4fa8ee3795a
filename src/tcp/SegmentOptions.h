#pragma once

#include <optional>

#include <inet/transportlayer/tcp_common/TcpHeader.h>

#include "recovery/Range.h"

namespace sattcp {

/// The TCP options that segments carry after the handshake.
struct SegmentOptions {
    struct Timestamps {
        std::uint32_t value;
        std::uint32_t echo;
    };

    /// With its padding (RFC 7323 appendix A).
    static constexpr Bytes TIMESTAMP_BYTES = 12;

    /// `origin` and `near` place the SACK blocks, as for unwrap().
    static SegmentOptions read(const inet::tcp::TcpHeader& header, std::uint32_t origin,
                               Offset near);
    void write(inet::tcp::TcpHeader& header, std::uint32_t origin) const;

    std::optional<Timestamps> timestamps;
    SackBlocks sacks;
};

} // namespace sattcp
