#pragma once

#include <gtest/gtest.h>

#include "ApogeeRig.h"

namespace sattcp::apogee_rig {

constexpr double LINK = Bottleneck{}.rate, RTT = Bottleneck{}.rtt, PIPE = LINK * RTT;
constexpr double PLAIN_ALLOWANCE = RTT * AP_QUEUE / 1000;

constexpr double share(int thousandths)
{
    return thousandths / 1000.0;
}

inline Bottleneck with(double Bottleneck::*field, double value)
{
    Bottleneck link;
    link.*field = value;
    return link;
}

/// A flow that has long left its start, and has just drained its queue.
inline Loop settled(const Bottleneck& link = {})
{
    Loop loop(link);
    loop.run(20);
    EXPECT_TRUE(loop.reach(APOGEE_WAIT) && loop.reach(APOGEE_RISE));
    return loop;
}

inline bool finishDrain(Loop& loop)
{
    return loop.reach(APOGEE_DRAIN) && loop.reach(APOGEE_RISE);
}

inline bool leaveStart(Loop& loop, double seconds = 30)
{
    return loop.runUntil([&] { return loop.ap.mode != APOGEE_START; }, seconds);
}

inline void awaitAck(Loop& loop)
{
    const ap_u32 before = loop.ack.delivered;
    EXPECT_TRUE(loop.runUntil([&] { return loop.ack.delivered != before; }));
}

inline void revealLosses(Loop& loop, ap_u32 count)
{
    loop.ack.lost += count;
    awaitAck(loop);
}

inline void mark(Loop& loop)
{
    apogee_on_mark(&loop.ap);
    awaitAck(loop);
}

inline bool hasCeiling(const Loop& loop)
{
    return loop.ap.ceiling.window != AP_NONE;
}

} // namespace sattcp::apogee_rig
