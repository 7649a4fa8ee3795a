#include <vector>

#include "ApogeeSteps.h"

namespace sattcp::apogee_rig {
namespace {

TEST(ApogeeCycle, FillsALinkWithAQueueWithinATenthOfTheRtt)
{
    for (const Bottleneck& link : {Bottleneck{}, Bottleneck{125, 0.8}, Bottleneck{5000, 0.02}}) {
        const auto [use, queue] = settled(link).measure(100 * link.rtt);
        EXPECT_GT(use, 0.95) << link.rtt;
        EXPECT_LT(queue, std::max(link.rtt / 10, 0.01)) << link.rtt;
    }
}

TEST(ApogeeCycle, RisesToTheAllowanceThenDrainsAndWaits)
{
    Loop loop = settled();
    const double allowance = PLAIN_ALLOWANCE + RTT * share(AP_SMALL_QUEUE) / std::sqrt(PIPE);
    EXPECT_NEAR(loop.ap.delay.allowance / 1e6, allowance, 0.02 * allowance);
    ASSERT_TRUE(loop.reach(APOGEE_DRAIN));
    EXPECT_NEAR(loop.ap.drain.rtt / 1e6 - RTT, 1.25 * allowance, 0.3 * allowance);
    awaitAck(loop);
    EXPECT_LT(loop.pace(), LINK * (1 - allowance / RTT));
    ASSERT_TRUE(loop.reach(APOGEE_WAIT, 1.5 * RTT));
    EXPECT_LT(loop.ack.in_flight, PIPE);
    EXPECT_GT(loop.ack.in_flight, PIPE * (1 - share(AP_DEEPEST)));
    ASSERT_TRUE(loop.reach(APOGEE_RISE, 2 * RTT));
    EXPECT_NEAR(loop.ap.drain.least_rtt / 1e6, RTT, 2 / LINK);
    EXPECT_NEAR(loop.rate(), LINK * (1 - share(AP_YIELD)), 0.005 * LINK);
}

TEST(ApogeeCycle, FollowsTheLinksRateUpAndDown)
{
    Loop loop = settled();
    for (const double rate : {4 * LINK, LINK / 4}) {
        loop.link.rate = rate;
        loop.run(60 * RTT);
        const auto [use, queue] = loop.measure(5);
        EXPECT_GT(use, 0.95) << rate;
        EXPECT_LT(queue, RTT / 10) << rate;
    }
}

TEST(ApogeeCycle, SoonRegainsARateThatTheLinkHasLatelyHad)
{
    Loop loop = settled();
    loop.run(3 * RTT);
    loop.link.rate = LINK / 2;
    ASSERT_TRUE(finishDrain(loop));
    const double lost = LINK - loop.rate() * (1 + share(AP_HEADROOM));
    EXPECT_NEAR(loop.ap.step, share(AP_REGAIN) * lost * SEGMENT, 0.002 * lost * SEGMENT);
    loop.run(100 * RTT);
    ASSERT_TRUE(finishDrain(loop));
    EXPECT_NEAR(loop.ap.step, share(AP_FIRST_STEP) * SEGMENT / RTT, 0.01 * SEGMENT / RTT);
}

TEST(ApogeeCycle, RisesEvenFromARateOfNothing)
{
    Loop loop = settled();
    loop.ap.rate = loop.ap.calm_rate = loop.ap.step = 0;
    loop.run(150 * RTT);
    EXPECT_GT(loop.measure(3).use, 0.9);
}

TEST(ApogeeCycle, DoesNotRiseWithoutDataOrRoomAtThePeer)
{
    Loop lacking = settled(), blocked = lacking;
    const double rate = lacking.rate();
    lacking.offered = 0.9 * LINK;
    blocked.ack.is_peer_limited = 1;
    for (Loop *loop : {&lacking, &blocked}) {
        EXPECT_FALSE(loop->reach(APOGEE_DRAIN, 10));
        EXPECT_NEAR(loop->rate(), rate, 0.01 * rate);
    }
}

TEST(ApogeeCycle, DrainsAQueueThatStaysJustWithinTheAllowance)
{
    Loop loop = settled();
    loop.offered = LINK / 2;
    loop.link.foreignQueue = PLAIN_ALLOWANCE;
    EXPECT_FALSE(loop.reach(APOGEE_DRAIN, (AP_SETTLING - 1) * RTT));
    EXPECT_TRUE(loop.reach(APOGEE_DRAIN, 4 * RTT));
}

TEST(ApogeeCycle, EachModeHasAWayOutOfEachTrouble)
{
    const std::vector<std::function<void(Loop&)>> troubles = {
        [](Loop& loop) { loop.timeOut(1); },
        [](Loop& loop) { loop.timeOut(100); },
        [](Loop& loop) { loop.idle(10); },
        [](Loop& loop) { loop.idle(1000); },
        [](Loop& loop) { loop.link.heldUntil = loop.now + 3; },
        [](Loop& loop) {
            loop.offered = 2;
            loop.run(10);
            EXPECT_TRUE(loop.ap.mode == APOGEE_START || loop.ap.mode == APOGEE_RISE);
            loop.offered = NEVER;
        },
    };
    for (const apogee_mode mode : {APOGEE_START, APOGEE_RISE, APOGEE_DRAIN, APOGEE_WAIT}) {
        Loop before = mode == APOGEE_START ? Loop() : settled();
        before.run(2.1 * RTT);
        ASSERT_TRUE(before.reach(mode));
        for (size_t i = 0; i < troubles.size(); ++i) {
            SCOPED_TRACE(::testing::Message() << "mode " << mode << ", trouble " << i);
            Loop loop = before;
            troubles[i](loop);
            loop.run(100 * RTT);
            EXPECT_GT(loop.measure(3).use, 0.9);
            EXPECT_TRUE(finishDrain(loop));
        }
    }
}

TEST(ApogeeSharing, ADrainThatFailsKeepsTheRate)
{
    Loop loop = settled();
    const double rate = loop.rate();
    loop.link.foreignQueue = RTT / 2;
    ASSERT_TRUE(finishDrain(loop));
    EXPECT_GE(loop.rate(), rate);
    EXPECT_TRUE(loop.ap.delay.is_shared);
    EXPECT_NEAR(loop.ap.delay.base / 1e6, RTT, 2 / LINK);
}

TEST(ApogeeSharing, GivesWayByTwiceWhatOthersHaveTakenUpToALimit)
{
    for (const double left : {0.93 * LINK, 0.8 * LINK}) {
        Loop loop = settled();
        const double taken = loop.rate() - left - 1 / RTT;
        loop.link.rate = left;
        ASSERT_TRUE(finishDrain(loop));
        const double given = std::min(share(AP_GIVE_WAY) * taken, share(AP_DEEPEST) * left);
        EXPECT_NEAR(loop.rate(), (left - given) * (1 - share(AP_YIELD)), 0.01 * LINK);
    }
}

TEST(ApogeeSharing, ASmallFlowDoesNotYieldToAnothersBurst)
{
    Loop loop = settled();
    loop.ap.start.peak *= 10; // as if others had most of the link
    const double rate = loop.rate();
    loop.link.foreignQueue = RTT / 2;
    ASSERT_TRUE(loop.reach(APOGEE_DRAIN));
    loop.link.foreignQueue = 0;
    ASSERT_TRUE(loop.reach(APOGEE_RISE));
    EXPECT_GE(loop.rate(), rate);
}

TEST(ApogeeSharing, TheBaseRttFollowsALongerPathAfterTwoLevelDrains)
{
    Loop loop = settled();
    loop.link.rtt = 1.5 * RTT;
    ASSERT_TRUE(finishDrain(loop));
    EXPECT_NEAR(loop.ap.delay.base / 1e6, RTT, 2 / LINK);
    ASSERT_TRUE(finishDrain(loop));
    EXPECT_NEAR(loop.ap.delay.base / 1e6, 1.5 * RTT, 2 / LINK);
    EXPECT_FALSE(loop.ap.delay.is_shared);
}

TEST(ApogeeSharing, AQueueThatDiffersAfterEachDrainIsNoLongerPath)
{
    Loop loop = settled();
    for (int drain = 1; drain <= 2 * AP_SETTLING; ++drain) {
        loop.link.foreignQueue = drain * RTT / 4;
        ASSERT_TRUE(finishDrain(loop));
        EXPECT_NEAR(loop.ap.delay.base / 1e6, RTT, 2 / LINK);
        EXPECT_TRUE(loop.ap.delay.is_shared);
    }
}

TEST(ApogeeSharing, RisesByTheRootOfItsWindowUntilTheQueueHasLongBeenEmpty)
{
    Loop loop = settled();
    loop.link.foreignQueue = RTT / 4;
    ASSERT_TRUE(finishDrain(loop));
    loop.link = {100 * LINK, RTT};
    loop.run(2 * RTT);
    const double rate = loop.rate();
    loop.run(2 * RTT);
    const double steps = 2 / share(AP_SLICE) * share(AP_SHARED_STEP) * std::sqrt(rate * RTT) / RTT;
    EXPECT_NEAR(loop.rate() - rate, steps, 0.2 * steps);
    EXPECT_TRUE(loop.ap.delay.is_shared);
    loop.run(AP_SETTLING * RTT);
    EXPECT_FALSE(loop.ap.delay.is_shared);
}

TEST(ApogeeNoise, FramesAreBunchesAndNotWander)
{
    constexpr double FRAME = 0.02;
    Loop loop = settled(with(&Bottleneck::frame, FRAME));
    EXPECT_GT(loop.ap.noise.bunch / 1e6, 0.9 * FRAME);
    EXPECT_LT(loop.ap.noise.bunch / 1e6, 2 * FRAME);
    EXPECT_LT(loop.ap.noise.wander / 1e6, FRAME / 4);
    const auto [use, queue] = loop.measure(20);
    EXPECT_GT(use, 0.95);
    EXPECT_LT(queue, RTT / 10);
}

TEST(ApogeeNoise, ARareHoldUpIsWanderAndIsForgotten)
{
    constexpr double HOLD_UP = 0.015;
    Loop loop = settled();
    const ap_u32 allowance = loop.ap.delay.allowance;
    loop.link.heldUntil = loop.now + HOLD_UP;
    loop.run(RTT / 2);
    EXPECT_NEAR(loop.ap.noise.wander / 1e6, HOLD_UP, HOLD_UP / 5);
    EXPECT_NEAR((loop.ap.delay.allowance - allowance) / 1e6, HOLD_UP, HOLD_UP / 5);
    loop.run(3 * AP_NOISE_MEMORY * share(AP_SLICE) * RTT);
    EXPECT_NEAR(loop.ap.noise.wander / 1e6, HOLD_UP * std::exp(-3), HOLD_UP / 50);
    EXPECT_NEAR(loop.ap.noise.bunch / 1e6, HOLD_UP * std::exp(-3), HOLD_UP / 50);
}

TEST(ApogeeNoise, ADrainKeepsAsMuchOfTheStepAsThePathWanders)
{
    Loop calm = settled();
    ASSERT_TRUE(calm.reach(APOGEE_WAIT));
    const double step = share(AP_MOST_STEP) * LINK;
    calm.ap.step = static_cast<ap_u64>(step * SEGMENT);
    Loop wandering = calm;
    wandering.ap.noise.wander = micros(RTT / 2);
    ASSERT_TRUE(calm.reach(APOGEE_RISE) && wandering.reach(APOGEE_RISE));
    EXPECT_NEAR(calm.ap.step, share(AP_FIRST_STEP) * SEGMENT / RTT, 0.01 * SEGMENT / RTT);
    EXPECT_NEAR(wandering.ap.step, step * SEGMENT / 2, 0.1 * step * SEGMENT / 2);
}

TEST(ApogeeNoise, OnlyAPathThatWandersMakesAFallInRateDoubtful)
{
    constexpr double WANDER = RTT / 10, LEFT = LINK / 2;
    for (const double wander : {0.0, WANDER}) {
        Loop loop = settled();
        loop.link.rate = LEFT;
        ASSERT_TRUE(loop.reach(APOGEE_DRAIN));
        loop.ap.noise.wander = micros(wander);
        ASSERT_TRUE(loop.runUntil([&] { return loop.ap.drain.least_rtt != AP_NONE; }));
        const double doubt = share(AP_DOUBT) * wander / RTT;
        EXPECT_NEAR(loop.rate(), LEFT * (1 + doubt / 4), 0.02 * LEFT);
        loop.ap.noise.wander = micros(wander); // it has faded
        ASSERT_TRUE(loop.reach(APOGEE_RISE));
        const double kept = (1 - share(AP_DEEPEST)) * (1 - share(AP_YIELD));
        EXPECT_NEAR(loop.rate(), LEFT * (1 + doubt / 4) * (1 + doubt) * kept, 0.04 * LEFT);
    }
}

TEST(ApogeeNoise, WhatHasWaitedOutAStallIsIgnored)
{
    Loop loop = settled();
    const double rate = loop.rate();
    loop.link.heldUntil = loop.now + 3 * RTT;
    EXPECT_FALSE(loop.reach(APOGEE_DRAIN, 4 * RTT));
    EXPECT_LT(loop.ap.noise.bunch / 1e6, 4 / LINK);
    EXPECT_GE(loop.rate(), rate);
    EXPECT_TRUE(loop.reach(APOGEE_DRAIN)); // later samples count again
}

TEST(ApogeeNoise, AFirstLongBunchIsBelievedOnlyInPart)
{
    Loop loop = settled();
    loop.link.heldUntil = loop.now + RTT;
    ASSERT_TRUE(loop.runUntil([&] { return loop.ap.noise.bunch > 1000; }));
    EXPECT_NEAR(loop.ap.noise.bunch / 1e6, RTT * share(AP_FIRST_BUNCH), RTT / 50);
}

TEST(ApogeeNoise, AShorterPathIsNoNoise)
{
    Loop loop = settled();
    loop.link.rtt = 0.75 * RTT;
    loop.run(2 * RTT);
    EXPECT_LT(loop.ap.noise.bunch / 1e6, 4 / LINK);
    EXPECT_NEAR(loop.ap.delay.base / 1e6, 0.75 * RTT, 2 / LINK);
}

TEST(ApogeeNoise, OnlyARoughPathWaitsOutTheEchoOfADrain)
{
    Loop smooth = settled(), rough = settled(with(&Bottleneck::frame, 0.02));
    smooth.link.foreignQueue = rough.link.foreignQueue = RTT / 4;
    EXPECT_TRUE(smooth.reach(APOGEE_DRAIN, 2.5 * RTT));
    EXPECT_FALSE(rough.reach(APOGEE_DRAIN, (AP_SETTLING - 0.5) * RTT));
    EXPECT_TRUE(rough.reach(APOGEE_DRAIN, RTT));
}

} // namespace
} // namespace sattcp::apogee_rig
