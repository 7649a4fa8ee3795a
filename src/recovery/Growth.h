#pragma once

#include <algorithm>
#include <cmath>

#include "recovery/StartUp.h"

namespace sattcp {

/// What an ACK counts for when a law grows cwnd: one, its bytes (RFC 3465), or its segments.
inline void weighAck(Ledger& ledger, const Ack& ack, const SenderSettings& settings,
                     const StartUp *startUp)
{
    Flow& flow = ledger.flow;
    flow.slowStartLimit = 1; // also after a timeout, whose ACKs may jump (RFC 3465 §2.3)
    if (settings.likeLinux) {
        flow.slowStartLimit = flow.ackWeight = std::ceil(ack.deliveredBytes / flow.smss);
    }
    else if (settings.byteCountingLimit > 0) {
        flow.ackWeight = std::min(ack.ackedBytes, flow.cwnd) / flow.smss; // RFC 3465 §2.1
        if (ledger.board.highAck() - static_cast<Bytes>(ack.ackedBytes) >= ledger.recoveryPoint)
            flow.slowStartLimit = settings.byteCountingLimit;
    }
    else if (startUp != nullptr) {
        flow.slowStartLimit = startUp->segmentsPerAck();
    }
}

} // namespace sattcp
