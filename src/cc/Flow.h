#pragma once

#include <cstdint>
#include <limits>

namespace sattcp {

using Seconds = double;
using Bytes = std::int64_t;

/// No TCP window can be larger (RFC 7323 §2.3).
constexpr double MAX_WINDOW = 1 << 30;

/// Times this close count as equal: rounding can make a timer early.
constexpr Seconds TIME_TOLERANCE = 1e-9;

constexpr Seconds NEVER = std::numeric_limits<Seconds>::infinity();

enum class Phase : std::uint8_t { Open, FastRecovery, TimeoutRecovery };

struct SavedPath;

/// What a transport shares with its congestion control. Sizes are in bytes. They are fractional so
/// that a small increase of a large window is not rounded away.
struct Flow {
    // The control sets these.
    double cwnd = 0;
    double ssthresh = MAX_WINDOW;

    // The transport sets these.
    double smss = 0;
    double initialWindow = 0;
    double flightSize = 0; ///< sent and not cumulatively acknowledged, after the current ACK
    double advertisedWindow = 0;
    Seconds now = 0;
    Seconds smoothedRtt = 0; ///< 0 until the first sample
    Seconds minRtt = 0;      ///< 0 until the first sample
    Phase phase = Phase::Open;
    bool usesSack = false;
    bool lossSeen = false; ///< a fast retransmit or a timeout has happened on this connection
    /// Data was waiting for cwnd or for pacing when the current ACK arrived.
    bool cwndLimited = false;
    double inFlight = 0;       ///< in the network: RFC 6675's pipe, or an estimate without SACK
    double slowStartLimit = 1; ///< L of RFC 3465: the most segments that one ACK adds
    double ackWeight = 1;      ///< the ACKs that this one counts for in congestion avoidance

    // A model-based control sets these too.
    double pacingRate = 0;  ///< in bytes per second
    bool holdsBack = false; ///< it sends less on purpose, so rate samples count as limited

    /// Set by the transport: a flight size that the path has just carried. It stands in for
    /// flightSize where that has fallen for want of data.
    double validatedWindow = 0;

    double headerBytes = 0; ///< set by the transport: what a frame of data has besides its payload
    /// Set by the transport: what an advertised window that starts small is expected to open to.
    double finalAdvertisedWindow = 0;

    SavedPath *savedPath = nullptr; ///< with Needs::savedPath: what the host knows of the peer

    bool inSlowStart() const { return cwnd < ssthresh; }
    double cwndInSegments() const { return cwnd / smss; }
};

} // namespace sattcp
