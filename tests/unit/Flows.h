#pragma once

#include "cc/CongestionControl.h"

namespace sattcp::testing {

constexpr double SMSS = 1000;

/// A flow in the open phase with its whole window in flight. Sizes are in segments.
inline Flow flowWith(double cwnd, double ssthresh)
{
    Flow flow;
    flow.smss = SMSS;
    flow.initialWindow = 2 * SMSS;
    flow.cwnd = flow.flightSize = cwnd * SMSS;
    flow.ssthresh = ssthresh * SMSS;
    flow.advertisedWindow = MAX_WINDOW;
    flow.cwndLimited = true;
    return flow;
}

inline Ack ackOf(double segments, std::optional<Seconds> rtt = std::nullopt)
{
    return {segments * SMSS, segments * SMSS, rtt};
}

inline Ack roundStart(std::optional<Seconds> rtt)
{
    return {SMSS, SMSS, rtt, true};
}

inline double windowAfterLoss(CongestionControl& law, double window)
{
    Flow flow = flowWith(window, 2);
    law.onLoss(flow);
    return flow.cwndInSegments();
}

/// How many segments cwnd grows by when the engine hands the law one ACK.
inline double growth(CongestionControl& law, Flow& flow, const Ack& ack = ackOf(1))
{
    const double before = flow.cwnd;
    law.observe(flow, ack);
    law.increase(flow, ack);
    return (flow.cwnd - before) / SMSS;
}

} // namespace sattcp::testing
