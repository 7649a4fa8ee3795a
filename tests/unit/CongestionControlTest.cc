// RFC 5681.

#include <gtest/gtest.h>

#include "Flows.h"

namespace sattcp::testing {
namespace {

TEST(Standard, SlowStartAddsWhatWasAckedUpToOneSegment)
{
    CongestionControl law;
    Flow flow = flowWith(4, 64);
    EXPECT_DOUBLE_EQ(growth(law, flow, ackOf(2)), 1);
    EXPECT_DOUBLE_EQ(growth(law, flow, ackOf(0.25)), 0.25);
}

TEST(Standard, AvoidanceAddsOneSegmentPerWindowAtAnySize)
{
    for (const int window : {20, 2000, 50000}) {
        CongestionControl law;
        Flow flow = flowWith(window, 2);
        for (int i = 0; i < window; ++i)
            law.increase(flow, ackOf(1));
        EXPECT_NEAR(flow.cwndInSegments(), window + 1, 1.0 / window) << window;
    }
}

TEST(Standard, LossHalvesTheFlightAndNotAnUnusedWindow)
{
    Flow flow = flowWith(100, 50);
    flow.flightSize = 40 * SMSS;
    CongestionControl().onLoss(flow);
    EXPECT_EQ(flow.ssthresh, 20 * SMSS);
    EXPECT_EQ(flow.cwnd, 20 * SMSS);
}

TEST(Standard, ThresholdIsAtLeastTwoSegments)
{
    Flow flow = flowWith(3, 50);
    CongestionControl().onLoss(flow);
    EXPECT_EQ(flow.ssthresh, 2 * SMSS);
}

TEST(Standard, RepeatedTimeoutHoldsTheThreshold)
{
    CongestionControl law;
    Flow flow = flowWith(40, 64);
    law.onTimeout(flow, false);
    law.onTimeout(flow, true);
    EXPECT_EQ(flow.ssthresh, 20 * SMSS);
    EXPECT_EQ(flow.cwnd, SMSS);
}

} // namespace
} // namespace sattcp::testing
