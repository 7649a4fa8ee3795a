#pragma once

#include <cstdint>

namespace sattcp {

/// How losses are found. Reports need SACK and a receiver of ours, and bursts need SACK to be off.
/// Otherwise it is done as usual.
enum class Repair : std::uint8_t { AsUsual, ByReports, ByBursts };

/// What follows a fast retransmit.
enum class FastRecovery : std::uint8_t {
    AsUsual,
    Classic, ///< without SACK, any new ACK ends it, as before RFC 6582
    None     ///< the sender goes back as after a timeout, from the cwnd that onCongestion() sets
};

/// What a congestion control asks of its transport, which ignores what it does not have.
struct Needs {
    bool rateSamples = false; ///< Ack::delivery, and calls of control()
    bool pacing = false;
    /// cwnd limits what is in flight, in every phase, and no recovery changes it.
    bool ownWindow = false;
    bool ownStart = false;       ///< no HyStart, SEARCH or Careful Resume
    bool savedPath = false;      ///< Flow::savedPath, for a Careful Resume of its own
    bool everyPause = false;     ///< onIdle() after a pause of any length; needs rateSamples
    bool rack = false;           ///< RACK-TLP, wherever SACK is in use
    bool classicHyStart = false; ///< unless an option names another way to end slow start
    bool ownHeader = false;      ///< calls of writeHeader()
    Repair repair = Repair::AsUsual;
    bool growsInRecovery = false; ///< no PRR, which sends by deliveries and not by cwnd
    FastRecovery fastRecovery = FastRecovery::AsUsual;
};

} // namespace sattcp
