#pragma once

#include <algorithm>
#include <cmath>

#include "recovery/RecoveryWindow.h"

namespace sattcp {

/// Proportional rate reduction (RFC 6937 §3), with the slow-start reduction bound.
class Prr : public RecoveryWindow {
  public:
    using RecoveryWindow::RecoveryWindow;

    void start(Ledger& ledger, const Ack& ack) override
    {
        RecoveryWindow::start(ledger, ack);
        recoverFlightSize = std::max(ledger.flow.flightSize, 1.0);
        delivered = sent = allowed = 0;
    }

    void update(const Flow& flow, const Ack& ack) override
    {
        delivered += ack.deliveredBytes;
        allowed =
            flow.inFlight > target ? std::ceil(proportion()) - sent : bound(flow, ack, flow.smss);
    }

    void recordSent(Bytes count) override
    {
        sent += static_cast<double>(count);
        allowed -= static_cast<double>(count);
    }

    double room(const Flow& /*flow*/) const override { return allowed; }

  protected:
    double proportion() const { return delivered * target / recoverFlightSize; }
    double bound(const Flow& flow, const Ack& ack, double extra) const
    {
        return std::min(target - flow.inFlight,
                        std::max(delivered - sent, ack.deliveredBytes) + extra);
    }

    double recoverFlightSize = 1;
    double delivered = 0;
    double sent = 0;
    double allowed = 0; ///< what is left of sndcnt
};

/// Its successor (RFC 9937 §6), which rounds up to whole segments here, as Linux does.
class Prr9937 : public Prr {
  public:
    using Prr::Prr;

    void start(Ledger& ledger, const Ack& ack) override
    {
        Prr::start(ledger, ack);
        const Bytes unreported = ledger.board.flightSize() - ledger.board.sackedBytes();
        recoverFlightSize = std::max(static_cast<double>(unreported) + ack.deliveredBytes, 1.0);
    }

    void update(const Flow& flow, const Ack& ack) override
    {
        if (ack.deliveredBytes == 0)
            return;
        delivered += ack.deliveredBytes;
        const bool isSafe = ack.ackedBytes > 0 && ack.lostBytes == 0;
        allowed = flow.inFlight > target ? std::ceil(proportion() / flow.smss) * flow.smss - sent
                                         : bound(flow, ack, isSafe ? flow.smss : 0);
    }
};

} // namespace sattcp
