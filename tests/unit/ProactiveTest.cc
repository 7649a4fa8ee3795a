// Section numbers are those of the Proactive TCP paper.

#include <gtest/gtest.h>

#include "Flows.h"
#include "cc/Proactive.h"

namespace sattcp::testing {
namespace {

struct Rig {
    explicit Rig(double cwnd, const ProactiveSettings& settings = {}) : law(settings)
    {
        flow.advertisedWindow = 64 * SMSS;
        law.onStart(flow);
        flow.cwnd = cwnd * SMSS;
    }

    /// One window for each mean RTT. The last is judged when the next begins.
    void windows(std::initializer_list<Seconds> means)
    {
        for (const Seconds mean : means) {
            law.observe(flow, ackOf(1, mean - 0.01));
            law.observe(flow, ackOf(1, mean + 0.01));
            law.observe(flow, roundStart(std::nullopt));
        }
    }

    double cwnd() const { return flow.cwndInSegments(); }

    Proactive law;
    Flow flow = flowWith(3, 1000);
};

TEST(Proactive, StartsWithOneSegmentAndHalfTheReceiveWindow) // §2.7
{
    Rig rig(40);
    rig.law.onStart(rig.flow);
    EXPECT_EQ(rig.cwnd(), 1);
    EXPECT_EQ(rig.flow.ssthresh, 32 * SMSS);
}

TEST(Proactive, ThreeRisingWindowsCostThePenalty) // §2.3 and §2.4
{
    Rig rig(40);
    rig.windows({0.5, 0.6, 0.6, 0.7});
    EXPECT_FALSE(rig.law.isCongested());
    EXPECT_EQ(rig.cwnd(), 40);
    rig.windows({0.8});
    EXPECT_TRUE(rig.law.isCongested());
    EXPECT_EQ(rig.cwnd(), 34);
    rig.windows({0.9, 1.0});
    EXPECT_NEAR(rig.cwnd(), 40 * 0.85 * 0.85, 1e-9);
    EXPECT_NEAR(growth(rig.law, rig.flow), 1 / 28.9, 1e-9); // below ssthresh, but still linear
}

TEST(Proactive, PenaltyInSlowStartDoesNotEndIt) // §2.5
{
    Rig rig(20);
    rig.windows({0.5, 0.6, 0.7});
    EXPECT_EQ(rig.cwnd(), 17);
    EXPECT_EQ(growth(rig.law, rig.flow), 1);
}

TEST(Proactive, PenaltyWaitsForTheEndOfARecovery)
{
    Rig rig(40);
    rig.flow.phase = Phase::FastRecovery;
    rig.windows({0.5, 0.6, 0.7});
    EXPECT_EQ(rig.cwnd(), 40);
    rig.law.onRecoveryEnd(rig.flow);
    EXPECT_EQ(rig.cwnd(), 34);
}

TEST(Proactive, ThreeFallingWindowsEndTheCongestedState) // §2.6.2
{
    Rig rig(40);
    rig.windows({0.5, 0.6, 0.7, 0.6});
    EXPECT_TRUE(rig.law.isCongested());
    rig.windows({0.5});
    EXPECT_FALSE(rig.law.isCongested());
}

TEST(Proactive, TrendLengthAndToleranceAreSettings)
{
    Rig longer(40, {0.85, 3, 0});
    longer.windows({0.5, 0.6, 0.7});
    EXPECT_FALSE(longer.law.isCongested());
    longer.windows({0.8});
    EXPECT_TRUE(longer.law.isCongested());
    Rig tolerant(40, {0.85, 2, 0.002});
    tolerant.windows({0.5, 0.501, 0.502, 0.503});
    EXPECT_FALSE(tolerant.law.isCongested());
}

TEST(Proactive, LossIsIgnoredUnlessCongested) // §2.6.2
{
    Rig rig(20);
    rig.law.onLoss(rig.flow);
    EXPECT_EQ(rig.cwnd(), 20);
    EXPECT_EQ(rig.flow.ssthresh, 32 * SMSS);
    rig.windows({0.5, 0.6, 0.7});
    rig.law.onLoss(rig.flow);
    EXPECT_EQ(rig.cwnd(), 8.5);
    EXPECT_EQ(rig.flow.ssthresh, 16 * SMSS);
    EXPECT_NEAR(growth(rig.law, rig.flow), 1 / 8.5, 1e-9);
}

TEST(Proactive, TimeoutHalvesThePreviousThreshold) // §2.7.2
{
    Rig rig(60);
    rig.law.onTimeout(rig.flow, false);
    EXPECT_EQ(rig.cwnd(), 1);
    EXPECT_EQ(rig.flow.ssthresh, 16 * SMSS);
    EXPECT_EQ(growth(rig.law, rig.flow), 1);
}

} // namespace
} // namespace sattcp::testing
