#pragma once

#include <limits>
#include <optional>

#include "cc/Flow.h"

namespace sattcp {

/// Where ADaLR and classic Reno change the loss recovery that all variants share.
class RecoveryRules {
  public:
    /// False drops RFC 6582 where SACK is not in use: any new ACK ends a fast recovery.
    virtual bool hasRecoveryPoint() const { return true; }

    virtual double windowAfterPartialAck(const Flow& flow, double ackedBytes) const;

    /// The limit that takes the place of the advertised window. Called once per ACK and timeout.
    virtual double flowControlWindow(const Flow& flow) { return flow.advertisedWindow; }

    /// Added to the retransmission timer when it is restarted after it has expired.
    virtual Seconds timeoutExtension() const { return 0; }

    /// The most segments that one ACK or timeout may retransmit.
    virtual int retransmissionBurstLimit() const { return std::numeric_limits<int>::max(); }

  protected:
    ~RecoveryRules() = default;
};

/// Peach's dummy segments: copies of the last segment at low priority, which probe for spare
/// capacity.
class DummyRules {
  public:
    /// If one is owed: how long after the last segment of any kind it is to be sent.
    virtual std::optional<Seconds> dummyGap() const { return std::nullopt; }
    virtual void onDummySent() {}
    virtual void onDummyAck(Flow& /*flow*/) {}

    /// The receiver has answered one as it would any duplicate.
    virtual void onDummyMisread(Flow& /*flow*/) {}

  protected:
    ~DummyRules() = default;
};

} // namespace sattcp
