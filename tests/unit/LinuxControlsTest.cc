// Linux's versions of the window-based congestion controls, against the rules of their papers and
// RFCs. The constants are those that SatTcp.ned gives a Linux host.

#include <gtest/gtest.h>

#include "Flows.h"
#include "cc/linux/Bic.h"
#include "cc/linux/Cubic.h"
#include "cc/linux/HighSpeed.h"
#include "cc/linux/Hybla.h"
#include "cc/linux/Scalable.h"
#include "cc/linux/Vegas.h"
#include "cc/linux/Veno.h"
#include "cc/linux/Westwood.h"

namespace sattcp::testing {
namespace {

constexpr CubicSettings LINUX_CUBIC{0.4, 717.0 / 1024, true};
constexpr BicSettings LINUX_BIC{14, 16, 0.2, 205.0 / 1024, 4, true};
constexpr VegasSettings LINUX_VEGAS{2, 4, 1};

/// In congestion avoidance: the segments that are acknowledged before the window grows. An increase
/// of n segments a round trip makes that the window over n.
double segmentsUntilGrowth(CongestionControl& law, double window, const Ack& ack = ackOf(1))
{
    Flow flow = flowWith(window, 2);
    flow.ackWeight = ack.ackedBytes / SMSS;
    double segments = flow.ackWeight;
    while (growth(law, flow, ack) == 0 && segments < 100 * window)
        segments += flow.ackWeight;
    return segments;
}

/// Acknowledges one window in each round trip, evenly spread.
void acknowledgeUntil(Seconds end, CongestionControl& law, Flow& flow, Seconds rtt)
{
    while (flow.now < end) {
        growth(law, flow, ackOf(1, rtt));
        flow.now += rtt / flow.cwndInSegments();
    }
}

TEST(LinuxReno, AddsASegmentPerWindowAndHalvesInWholeSegments)
{
    LinuxReno law;
    EXPECT_EQ(segmentsUntilGrowth(law, 20), 20);
    EXPECT_EQ(windowAfterLoss(law, 21), 10);
    EXPECT_EQ(windowAfterLoss(law, 3), 2);
}

TEST(LinuxReno, EndsSlowStartAtTheThresholdAndCountsTheRestOfTheAck)
{
    LinuxReno law;
    Flow flow = flowWith(8, 10);
    flow.ackWeight = 5;
    EXPECT_EQ(growth(law, flow, ackOf(5)), 2);
    EXPECT_EQ(segmentsUntilGrowth(law, 10), 10 - 3);
}

// RFC 9438 §4.2.
TEST(LinuxCubic, FollowsTheCubicFunctionThroughItsPlateau)
{
    LinuxCubic law(LINUX_CUBIC);
    Flow flow = flowWith(1000, 2);
    law.onLoss(flow);
    EXPECT_EQ(flow.cwndInSegments(), 700);
    const Seconds plateauAt = std::cbrt((1000 - 700) / 0.4);
    for (const Seconds time : {3.0, plateauAt, 15.0}) {
        acknowledgeUntil(time, law, flow, 0.5);
        EXPECT_NEAR(flow.cwndInSegments(), 1000 + 0.4 * std::pow(time - plateauAt, 3), 5) << time;
    }
}

// RFC 9438 §4.3. The cubic function alone would reach 87.
TEST(LinuxCubic, KeepsUpWithRenoOnAShortPath)
{
    LinuxCubic law(LINUX_CUBIC);
    Flow flow = flowWith(100, 2);
    law.onLoss(flow);
    acknowledgeUntil(1, law, flow, 0.01);
    EXPECT_NEAR(flow.cwndInSegments(), 70 + 100 * 3 * (1 - 0.7) / (1 + 0.7), 3);
}

// RFC 9438 §4.7.
TEST(LinuxCubic, LowersItsPlateauAfterALossBelowTheLastOne)
{
    struct Plateau final : StateSink {
        void add(const char * /*name*/, double value, const char * /*unit*/) override
        {
            segments = value;
        }
        double segments = 0;
    } plateau;
    for (const bool converges : {true, false}) {
        LinuxCubic law({LINUX_CUBIC.scale, LINUX_CUBIC.beta, converges});
        windowAfterLoss(law, 1000);
        windowAfterLoss(law, 800);
        law.report(plateau);
        EXPECT_EQ(plateau.segments, converges ? 680 : 800);
    }
}

TEST(LinuxCubic, GrowsByATwentiethPerRoundUntilTheFirstLoss)
{
    LinuxCubic law(LINUX_CUBIC);
    EXPECT_EQ(segmentsUntilGrowth(law, 200), 20);
}

TEST(LinuxBic, LosesAFifthAboveItsLowWindowAndHalfUpToIt)
{
    LinuxBic law(LINUX_BIC);
    EXPECT_EQ(windowAfterLoss(law, 1024), 819);
    EXPECT_EQ(windowAfterLoss(law, 14), 7);
    EXPECT_EQ(segmentsUntilGrowth(law, 14), 14);
}

// With two segments to an ACK, Linux takes each step twice in a round trip.
TEST(LinuxBic, SearchesForTheLastMaximumAndThenProbesBeyondIt)
{
    struct Case {
        double window, step;
    };
    for (const Case each :
         {Case{800, 16}, {960, 40 / 4.0}, {1000, 0.2}, {1030, 30 / 3.0}, {1200, 16}}) {
        LinuxBic law(LINUX_BIC);
        windowAfterLoss(law, 1000);
        EXPECT_NEAR(segmentsUntilGrowth(law, each.window, ackOf(2)), each.window / each.step / 2, 1)
            << each.window;
    }
}

// RFC 3649 appendix B, whose rows end at 38, 118 and 1058 segments.
TEST(LinuxHighSpeed, TakesTheRowAtOrAboveItsWindow)
{
    struct Case {
        double window, increase, decrease;
    };
    for (const Case each : {Case{30, 1, 0.5}, {100, 2, 0.44}, {1000, 8, 0.33}}) {
        LinuxHighSpeed law({});
        EXPECT_EQ(segmentsUntilGrowth(law, each.window), each.window / each.increase);
        EXPECT_NEAR(windowAfterLoss(law, each.window) / each.window, 1 - each.decrease, 0.011);
    }
}

TEST(LinuxHighSpeed, HalvesAtTheLossThatEndsSlowStart)
{
    LinuxHighSpeed law({});
    Flow flow = flowWith(999, 5000);
    EXPECT_EQ(growth(law, flow), 1);
    EXPECT_EQ(windowAfterLoss(law, 1000), 500);
}

// An ACK adds 2^rho - 1 segments in slow start, and then rho^2 over the window.
TEST(LinuxHybla, ScalesItsGrowthByTheRttOverTheReferenceButNeverDown)
{
    constexpr Seconds REFERENCE = 0.125;
    for (const double ratio : {4.0, 0.5}) {
        const double rho = std::max(ratio, 1.0);
        LinuxHybla law({REFERENCE});
        Flow flow = flowWith(10, 64);
        flow.smoothedRtt = ratio * REFERENCE;
        law.onStart(flow);
        EXPECT_EQ(flow.cwndInSegments(), rho);
        EXPECT_EQ(growth(law, flow), std::exp2(rho) - 1);

        flow.cwnd = flow.ssthresh;
        for (int acks = 1; acks < 64 / (rho * rho); ++acks)
            EXPECT_EQ(growth(law, flow), 0);
        EXPECT_EQ(growth(law, flow), 1);
    }
}

TEST(LinuxScalable, AddsAHundredthPerSegmentOrElseAsRenoAndLosesAnEighth)
{
    LinuxScalable law({});
    EXPECT_EQ(segmentsUntilGrowth(law, 800), 100);
    EXPECT_EQ(segmentsUntilGrowth(law, 50), 50);
    EXPECT_EQ(windowAfterLoss(law, 800), 700);
    EXPECT_EQ(windowAfterLoss(law, 16), 14);
}

/// From a window of 100 segments: one round whose RTT is `ratio` times the least.
Flow afterLinuxVegasRound(double ratio, double ssthresh)
{
    LinuxVegas law(LINUX_VEGAS);
    Flow flow = flowWith(100, ssthresh);
    law.observe(flow, ackOf(1, 0.5));
    law.onPhase(flow, Phase::FastRecovery);
    for (int acks = 0; acks <= 100; ++acks)
        growth(law, flow, ackOf(1, 0.5 * ratio));
    return flow;
}

TEST(LinuxVegas, KeepsTwoToFourSegmentsInTheQueue)
{
    EXPECT_EQ(afterLinuxVegasRound(1.015, 2).cwndInSegments(), 101);
    EXPECT_EQ(afterLinuxVegasRound(1.025, 2).cwndInSegments(), 100);
    EXPECT_EQ(afterLinuxVegasRound(1.045, 2).cwndInSegments(), 100);
    EXPECT_EQ(afterLinuxVegasRound(1.055, 2).cwndInSegments(), 99);
}

TEST(LinuxVegas, LeavesSlowStartWithTheWindowThatEmptiesTheQueue)
{
    EXPECT_TRUE(afterLinuxVegasRound(1, 1000).inSlowStart());
    const Flow flow = afterLinuxVegasRound(2, 1000); // half of its 200 segments are queued
    EXPECT_FALSE(flow.inSlowStart());
    EXPECT_EQ(flow.cwndInSegments(), 100 + 1);
}

TEST(LinuxVeno, LosesAFifthWithoutAQueue)
{
    LinuxVeno law({});
    EXPECT_EQ(segmentsUntilGrowth(law, 100, ackOf(1, 0.5)), 100);
    EXPECT_EQ(windowAfterLoss(law, 100), 80);
}

TEST(LinuxVeno, GrowsInEveryOtherRoundAndHalvesWithThreeSegmentsQueued)
{
    LinuxVeno law({});
    Flow flow = flowWith(100, 2);
    law.observe(flow, ackOf(1, 0.5));
    EXPECT_NEAR(segmentsUntilGrowth(law, 100, ackOf(1, 0.52)), 200, 2);
    EXPECT_EQ(windowAfterLoss(law, 100), 50);
}

TEST(LinuxWestwood, ResumesFromTheBandwidthTimesTheLeastRtt)
{
    constexpr double SEGMENTS_PER_SECOND = 250;
    constexpr Seconds LEAST_RTT = 0.4;
    LinuxWestwood law({0.125, 0.05}, 0.5);
    Flow flow = flowWith(300, 2);
    flow.inFlight = flow.flightSize;
    law.onStart(flow);
    law.observe(flow, ackOf(1, LEAST_RTT));
    while (flow.now < 30) {
        flow.now += 1 / SEGMENTS_PER_SECOND;
        law.observe(flow, ackOf(1, 1.5 * LEAST_RTT));
    }
    Flow timedOut = flow;

    law.onLoss(flow);
    EXPECT_EQ(flow.cwndInSegments(), 150);
    law.onRecoveryEnd(flow);
    EXPECT_NEAR(flow.cwndInSegments(), SEGMENTS_PER_SECOND * LEAST_RTT, 1);

    law.onTimeout(timedOut, false);
    EXPECT_EQ(timedOut.cwndInSegments(), 1);
    EXPECT_NEAR(timedOut.ssthresh / SMSS, SEGMENTS_PER_SECOND * LEAST_RTT, 1);
}

} // namespace
} // namespace sattcp::testing
