#include "cc/Vegas.h"

#include <algorithm>
#include <utility>

namespace sattcp {

void Vegas::observe(Flow& /*flow*/, const Ack& ack)
{
    if (ack.rtt)
        roundRtt = std::min(*ack.rtt, roundRtt.value_or(*ack.rtt));
    if (ack.startsRound)
        lastRoundRtt = std::exchange(roundRtt, std::nullopt);
}

void Vegas::increase(Flow& flow, const Ack& ack)
{
    if (ack.startsRound) {
        restsThisRound = settings.alternatesInSlowStart && !restsThisRound;
        if (lastRoundRtt) // (expected rate - actual rate) * base RTT
            adjust(flow, flow.cwndInSegments() * (1 - flow.minRtt / *lastRoundRtt));
    }
    if (flow.inSlowStart() && flow.cwndLimited && !restsThisRound)
        slowStart(flow, ack);
}

void Vegas::adjust(Flow& flow, double queued)
{
    if (flow.inSlowStart()) {
        if (queued > settings.gamma)
            flow.ssthresh = flow.cwnd;
    }
    else if (queued > settings.beta) {
        flow.cwnd = std::max(flow.cwnd - flow.smss, 2 * flow.smss);
        flow.ssthresh = std::min(flow.ssthresh, flow.cwnd); // or slow start would undo it
    }
    else if (queued < settings.alpha && flow.cwndLimited) {
        flow.cwnd += flow.smss;
    }
}

} // namespace sattcp
