// The rivals that measure the path: Vegas, Veno, Westwood+ and Hybla.

#include <cmath>

#include <gtest/gtest.h>

#include "Flows.h"
#include "cc/Hybla.h"
#include "cc/Vegas.h"
#include "cc/Veno.h"
#include "cc/Westwood.h"

namespace sattcp::testing {
namespace {

/// The RTT at which `queued` of a window's segments wait, on a path of 0.5 s.
Seconds rttWith(double queued, double window)
{
    return 0.5 * window / (window - queued);
}

double vegasStep(double queued)
{
    Vegas law;
    Flow flow = flowWith(100, 50);
    flow.minRtt = 0.5;
    EXPECT_EQ(growth(law, flow, ackOf(1, rttWith(queued, 100))), 0); // once a round only
    return growth(law, flow, roundStart(0.7));                       // a delayed ACK does not count
}

TEST(Vegas, KeepsOneToThreeSegmentsQueued)
{
    EXPECT_EQ(vegasStep(0.9), 1);
    EXPECT_EQ(vegasStep(1.1), 0);
    EXPECT_EQ(vegasStep(2.9), 0);
    EXPECT_EQ(vegasStep(3.1), -1);
}

TEST(Vegas, SlowStartGrowsInEveryOtherRoundUntilAQueueForms)
{
    Vegas law;
    Flow flow = flowWith(20, 1000);
    flow.minRtt = 0.5;
    for (const double expected : {1, 0, 1, 0})
        EXPECT_EQ(growth(law, flow, roundStart(0.5)), expected);
    growth(law, flow, roundStart(rttWith(1.5, 22)));
    EXPECT_FALSE(flow.inSlowStart());
}

Flow venoFlow(double queued)
{
    Flow flow = flowWith(100, 50);
    flow.minRtt = 0.5;
    flow.smoothedRtt = rttWith(queued, 100);
    return flow;
}

TEST(Veno, GrowsAtHalfSpeedOnACongestedPath)
{
    Veno law;
    Flow open = venoFlow(2.9);
    Flow congested = venoFlow(3.1);
    EXPECT_NEAR(growth(law, open), 1.0 / 100, 1e-12);
    EXPECT_NEAR(growth(law, congested), 0.5 / 100, 1e-12);
}

TEST(Veno, LosesAFifthToARandomLossAndHalfToAnyOther)
{
    Flow open = venoFlow(2.9);
    Flow congested = venoFlow(3.1);
    Flow timedOut = venoFlow(0);
    Veno().onLoss(open);
    Veno().onLoss(congested);
    Veno().onTimeout(timedOut, false);
    EXPECT_EQ(open.cwnd, 80 * SMSS);
    EXPECT_EQ(congested.cwnd, 50 * SMSS);
    EXPECT_EQ(timedOut.ssthresh, 50 * SMSS);
}

TEST(Westwood, BacksOffToTheFilteredRateTimesTheLeastRtt)
{
    Westwood law;
    Flow flow = flowWith(200, 50);
    flow.minRtt = 0.5;
    flow.smoothedRtt = 1;
    for (const int rate : {128, 256, 1}) { // segments in each of three seconds
        for (int i = 0; i < rate; ++i, flow.now += 1.0 / rate)
            law.observe(flow, ackOf(1));
    }
    law.onLoss(flow);
    EXPECT_NEAR(flow.cwndInSegments(), (0.9 * 128 + 0.1 * 256) * 0.5, 1e-9);
    law.onTimeout(flow, false);
    EXPECT_NEAR(flow.ssthresh / SMSS, 70.4, 1e-9);
    EXPECT_EQ(flow.cwnd, SMSS);
}

TEST(Westwood, HalvesBeforeItHasAnEstimate)
{
    Westwood law;
    EXPECT_EQ(windowAfterLoss(law, 10), 5);
}

Flow hyblaFlow(double cwnd, double ssthresh, Seconds rtt)
{
    Flow flow = flowWith(cwnd, ssthresh);
    flow.minRtt = rtt;
    flow.lossSeen = true;
    return flow;
}

TEST(Hybla, ScalesBothIncreasesByRho)
{
    Hybla law;
    Flow starting = hyblaFlow(10, 1000, 0.1); // rho = 4
    EXPECT_NEAR(growth(law, starting), 15, 1e-9);
    Flow avoiding = hyblaFlow(1000, 100, 0.6); // rho = 24
    EXPECT_NEAR(growth(law, avoiding), 576.0 / 1000, 1e-9);
    Flow nearby = hyblaFlow(100, 10, 0.01);
    EXPECT_NEAR(growth(law, nearby), 1.0 / 100, 1e-12);
}

TEST(Hybla, SlowStartStopsAtTheThresholdOnAnyPath)
{
    for (const Seconds rtt : {0.6, 30.0}) { // 2^1200 is no double
        Hybla law;
        Flow flow = hyblaFlow(10, 500, rtt);
        EXPECT_EQ(growth(law, flow), 490);
    }
}

TEST(Hybla, StartsWithRhoSegmentsAndIsBoldOnlyOnceItHasMeasuredThePath)
{
    Hybla law;
    Flow flow = flowWith(3, 1e6);
    flow.minRtt = 0.6;
    law.onStart(flow);
    EXPECT_NEAR(flow.cwndInSegments(), 24, 1e-9);
    flow.now = 0.6;
    EXPECT_NEAR(growth(law, flow, ackOf(1, 0.6)), 1, 1e-9);
    EXPECT_FALSE(law.wantsPacing(flow));
    flow.now = 0.601; // 1,000 segments a second
    growth(law, flow, ackOf(1, 0.601));
    EXPECT_NEAR(flow.cwndInSegments(), 600, 1e-6);
    EXPECT_TRUE(law.wantsPacing(flow));
}

} // namespace
} // namespace sattcp::testing
