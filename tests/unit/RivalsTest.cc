// The high-speed variants, against their papers and RFCs.

#include <cmath>

#include <gtest/gtest.h>

#include "Flows.h"
#include "cc/Bic.h"
#include "cc/Cubic.h"
#include "cc/HighSpeed.h"
#include "cc/Scalable.h"

namespace sattcp::testing {
namespace {

TEST(HighSpeed, MatchesTheRowsOfRfc3649AppendixB)
{
    struct Row {
        double window, increase, decrease;
    };
    const HighSpeed law;
    for (const Row row : {Row{38, 1, 0.50},
                          {118, 2, 0.44},
                          {1058, 8, 0.33},
                          {10661, 30, 0.21},
                          {84035, 71, 0.10}}) {
        EXPECT_NEAR(law.increasePerWindow(row.window), row.increase, 0.04 * row.increase)
            << row.window;
        EXPECT_NEAR(law.decrease(row.window), row.decrease, 0.005) << row.window;
    }
}

TEST(HighSpeed, IsStandardUpToTheLowWindowAndFollowsItsFunctionsAbove)
{
    HighSpeed law;
    Flow small = flowWith(30, 2);
    EXPECT_NEAR(growth(law, small), 1.0 / 30, 1e-12);
    EXPECT_EQ(windowAfterLoss(law, 30), 15);
    Flow large = flowWith(1058, 2);
    EXPECT_NEAR(growth(law, large) * 1058, 8, 0.2);
    EXPECT_NEAR(windowAfterLoss(law, 1058), 0.67 * 1058, 5);
}

TEST(Scalable, AddsAHundredthPerAckAndLosesAnEighth)
{
    Scalable law;
    Flow flow = flowWith(800, 2);
    EXPECT_NEAR(growth(law, flow), 0.01, 1e-12);
    EXPECT_EQ(windowAfterLoss(law, 800), 700);
}

TEST(Scalable, IsStandardUpToTheLegacyWindow)
{
    Scalable law;
    Flow flow = flowWith(16, 2);
    EXPECT_NEAR(growth(law, flow), 1.0 / 16, 1e-12);
    EXPECT_EQ(windowAfterLoss(law, 16), 8);
}

double perRoundAt(CongestionControl& law, double window)
{
    Flow flow = flowWith(window, 2);
    return growth(law, flow) * window;
}

TEST(Bic, SearchesForTheLastMaximumAndThenProbesBeyondIt)
{
    Bic law;
    EXPECT_EQ(windowAfterLoss(law, 1000), 875);
    EXPECT_NEAR(perRoundAt(law, 875), 32, 1e-6); // additive increase
    EXPECT_NEAR(perRoundAt(law, 980), 10, 1e-6); // half the distance
    EXPECT_NEAR(perRoundAt(law, 999.999), 0.01, 1e-6);
    EXPECT_NEAR(perRoundAt(law, 1000), 1, 1e-6);
    EXPECT_NEAR(perRoundAt(law, 1008), 8, 1e-6);
    EXPECT_NEAR(perRoundAt(law, 1100), 32, 1e-6);
}

TEST(Bic, GivesWayWhenTheMaximumFalls)
{
    Bic law;
    windowAfterLoss(law, 1000);
    EXPECT_EQ(windowAfterLoss(law, 800), 700);
    EXPECT_NEAR(perRoundAt(law, 730), (750 - 730) / 2.0, 1e-6); // midway between 700 and 800
}

TEST(Bic, IsStandardBelowTheLowWindow)
{
    Bic law;
    EXPECT_EQ(windowAfterLoss(law, 12), 6);
    EXPECT_NEAR(perRoundAt(law, 6), 1, 1e-9);
}

/// Acknowledges a window per round trip until `until`, and returns cwnd in segments.
double runUntil(Cubic& law, Flow& flow, Seconds until)
{
    for (; flow.now < until; flow.now += flow.smoothedRtt / flow.cwndInSegments())
        law.increase(flow, ackOf(1));
    return flow.cwndInSegments();
}

Flow afterLossAt(Cubic& law, double window, Seconds rtt)
{
    Flow flow = flowWith(window, 2);
    flow.smoothedRtt = rtt;
    law.onLoss(flow);
    return flow;
}

TEST(Cubic, FollowsItsCurveThroughTheLastMaximum)
{
    Cubic law;
    Flow flow = afterLossAt(law, 1000, 0.2);
    EXPECT_NEAR(flow.cwndInSegments(), 700, 1e-9);
    const double k = std::cbrt(300 / 0.4); // RFC 9438 figure 2
    for (const Seconds t : {k / 2, k, 2 * k})
        EXPECT_NEAR(runUntil(law, flow, t), 0.4 * std::pow(t - k, 3) + 1000, 2) << t;
}

TEST(Cubic, GrowsLikeRenoOnAShortPath) // §4.3
{
    Cubic law;
    Flow flow = afterLossAt(law, 100, 0.01);
    const double alpha = 3 * 0.3 / 1.7;
    EXPECT_NEAR(runUntil(law, flow, 0.4), 70 + 40 * alpha, 0.3);
    const double roundsToRegain = 30 / alpha;
    EXPECT_NEAR(runUntil(law, flow, 1), 100 + (100 - roundsToRegain), 0.5);
}

TEST(Cubic, AimsLowerAfterALossBelowTheLastMaximum) // §4.7
{
    Cubic law;
    afterLossAt(law, 1000, 0.2);
    Flow flow = afterLossAt(law, 800, 0.2);
    EXPECT_NEAR(runUntil(law, flow, std::cbrt((680 - 560) / 0.4)), 0.85 * 800, 1);
}

TEST(Cubic, StartsFromThePlateauAfterATimeout) // §4.8
{
    Cubic law;
    Flow flow = flowWith(1000, 2);
    flow.smoothedRtt = 0.2;
    law.onTimeout(flow, false);
    EXPECT_NEAR(flow.ssthresh, 700 * SMSS, 1e-6);
    flow.cwnd = flow.ssthresh;
    EXPECT_NEAR(runUntil(law, flow, 10), 700 + 0.4 * 1000, 2);
}

TEST(Cubic, ClockStandsWhileTheWindowIsNotTheLimit) // §5.8
{
    Cubic law;
    Flow flow = afterLossAt(law, 1000, 0.2);
    flow.cwndLimited = false;
    EXPECT_NEAR(runUntil(law, flow, 50), 700, 1e-9);
    flow.cwndLimited = true;
    EXPECT_NEAR(runUntil(law, flow, 50 + std::cbrt(300 / 0.4)), 1000, 2);
}

} // namespace
} // namespace sattcp::testing
