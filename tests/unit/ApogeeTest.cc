#include <gtest/gtest.h>

#include <set>
#include <vector>

#include "ApogeeRig.h"

namespace sattcp::apogee_rig {
namespace {

constexpr double LINK = Bottleneck{}.rate, RTT = Bottleneck{}.rtt, PIPE = LINK * RTT;
constexpr double PLAIN_ALLOWANCE = RTT * AP_QUEUE / 1000;

constexpr double share(int thousandths)
{
    return thousandths / 1000.0;
}

Bottleneck with(double Bottleneck::*field, double value)
{
    Bottleneck link;
    link.*field = value;
    return link;
}

/// A flow that has long left its start, and has just drained its queue.
Loop settled(const Bottleneck& link = {})
{
    Loop loop(link);
    loop.run(20);
    EXPECT_TRUE(loop.reach(APOGEE_WAIT) && loop.reach(APOGEE_RISE));
    return loop;
}

bool finishDrain(Loop& loop)
{
    return loop.reach(APOGEE_DRAIN) && loop.reach(APOGEE_RISE);
}

bool leaveStart(Loop& loop, double seconds = 30)
{
    return loop.runUntil([&] { return loop.ap.mode != APOGEE_START; }, seconds);
}

void awaitAck(Loop& loop)
{
    const ap_u32 before = loop.ack.delivered;
    EXPECT_TRUE(loop.runUntil([&] { return loop.ack.delivered != before; }));
}

void revealLosses(Loop& loop, ap_u32 count)
{
    loop.ack.lost += count;
    awaitAck(loop);
}

void mark(Loop& loop)
{
    apogee_on_mark(&loop.ap);
    awaitAck(loop);
}

bool hasCeiling(const Loop& loop)
{
    return loop.ap.ceiling.window != AP_NONE;
}

/// RFC 9438 §4.2, with C = 0.4 and β = 0.7.
double cubicWindow(double peak, double seconds)
{
    return 0.4 * std::pow(seconds - std::cbrt(peak * 0.3 / 0.4), 3) + peak;
}

TEST(ApogeeArithmetic, RootsAreRoundedDown)
{
    for (ap_u64 root = 1; root < 1 << 20; root += 1 + root / 7) {
        EXPECT_EQ(ap_root(root * root, 0), root);
        EXPECT_EQ(ap_root(root * root - 1, 0), root - 1);
        EXPECT_EQ(ap_root(root * root * root, 1), root);
        EXPECT_EQ(ap_root(root * root * root - 1, 1), root - 1);
        const ap_u64 value = 1'000'003 * root;
        EXPECT_EQ(ap_root(value, 0), static_cast<ap_u64>(std::sqrt(value)));
        EXPECT_EQ(ap_root(value, 1), static_cast<ap_u64>(std::cbrt(value)));
    }
    EXPECT_EQ(ap_root(1ULL << 62, 0), (1U << 20) - 1);
}

TEST(ApogeeArithmetic, RatesAndWindowsConvertAndSaturate)
{
    apogee ap{};
    ap.mss = 1250;
    EXPECT_EQ(ap_rate(&ap, 600, 600'000), 10'000'000U / 8);
    EXPECT_EQ(ap_segments(&ap, 10'000'000 / 8, 600'000), 600U);
    EXPECT_EQ(ap_rate(&ap, AP_NONE, 0), AP_MOST_RATE);
    EXPECT_EQ(ap_segments(&ap, AP_MOST_RATE, AP_MOST_RTT), AP_MOST_WINDOW);
}

TEST(ApogeeArithmetic, TotalsThatWrapChangeNothing)
{
    const auto windows = [](ap_u32 firstCount) {
        Loop loop({LINK, RTT, 30}, firstCount);
        loop.link.errorRate = 0.01;
        std::vector<ap_u32> all;
        while (all.size() < 400) {
            loop.run(RTT / 10);
            all.push_back(loop.ap.cwnd);
        }
        return all;
    };
    const auto plain = windows(0);
    for (ap_u32 left = 1; left < 12'000; left += 1 + left / 2)
        EXPECT_EQ(windows(0 - left), plain) << left;
}

TEST(ApogeeStart, TriplesItsWindowInShortTrains)
{
    Loop loop(with(&Bottleneck::rate, 1e6));
    loop.run(RTT / 2);
    ap_u32 delivered = 0;
    for (ap_u32 train = 10; train < 1000; train *= 3) {
        loop.run(RTT); // to the middle of a round, when its whole train has been answered
        EXPECT_EQ(loop.ack.delivered, delivered += train);
        EXPECT_EQ(loop.ap.cwnd, 3 * train);
    }
}

TEST(ApogeeStart, PressesJustAboveTheRateThatSpreadATrain)
{
    Loop loop;
    loop.run(5 * RTT);
    ASSERT_EQ(loop.ap.mode, APOGEE_START);
    EXPECT_NEAR(loop.pace(), LINK * (1 + share(AP_PRESS)), 0.02 * LINK);
}

TEST(ApogeeStart, EndsOnAPlateau)
{
    Loop loop;
    const double roundsToFill = std::ceil(std::log(PIPE / 10) / std::log(3));
    ASSERT_TRUE(leaveStart(loop, (roundsToFill + 2 * AP_FLAT_ROUNDS) * 1.5 * RTT));
    EXPECT_EQ(loop.ap.drain.cause, APOGEE_QUEUE);
    EXPECT_NEAR(loop.rate(), LINK, 0.02 * LINK);
    EXPECT_FALSE(hasCeiling(loop));
}

TEST(ApogeeStart, EndsNearTheLinksRateWhenATrainOverflowsASmallBuffer)
{
    Loop loop({5000, RTT, 2});
    ASSERT_TRUE(leaveStart(loop));
    EXPECT_EQ(loop.ap.drain.cause, APOGEE_START_LOSS);
    EXPECT_GT(loop.rate(), 0.8 * loop.link.rate);
    EXPECT_LE(loop.rate(), loop.link.rate);
    EXPECT_FALSE(hasCeiling(loop));
}

TEST(ApogeeStart, GoesOnThroughErrors)
{
    Loop loop(with(&Bottleneck::errorRate, 0.02));
    ASSERT_TRUE(leaveStart(loop));
    EXPECT_GT(loop.ack.lost, 10U);
    EXPECT_EQ(loop.ap.drain.cause, APOGEE_QUEUE);
}

TEST(ApogeeStart, EndsWithinARoundOfAMark)
{
    Loop loop;
    loop.run(4.1 * RTT);
    mark(loop);
    ASSERT_TRUE(leaveStart(loop, 1.1 * RTT));
    EXPECT_NEAR(loop.rate(), LINK, 0.1 * LINK);
}

TEST(ApogeeStart, OutlastsAWantOfData)
{
    Loop loop;
    loop.offered = 100;
    EXPECT_FALSE(leaveStart(loop));
    EXPECT_LE(loop.ap.cwnd, 3 * (100 * RTT + 1));
    loop.offered = NEVER;
    loop.run(5 * RTT);
    EXPECT_GT(loop.measure(2).use, 0.9);
}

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

TEST(ApogeeLoss, LearnsTheErrorRateAndForgetsIt)
{
    for (const double errors : {0.01, 0.04}) {
        Loop loop = settled(with(&Bottleneck::errorRate, errors));
        EXPECT_NEAR(loop.ap.loss.error_ppm / 1e6, errors, 0.3 * errors);
        EXPECT_GT(loop.measure(20).use, errors > 0.01 ? 0.8 : 0.9);
        loop.link.errorRate = 0;
        loop.run(60);
        EXPECT_LT(loop.ap.loss.error_ppm / 1e6, errors / 10);
    }
}

TEST(ApogeeLoss, ForgetsErrorsInAQueueThatNeverEmpties)
{
    Loop loop = settled(with(&Bottleneck::errorRate, 0.01));
    loop.offered = LINK / 2;
    for (int second = 1; second <= 10; ++second) { // a level one would pass for a longer path
        loop.link.foreignQueue = second * RTT / 4;
        loop.run(1);
    }
    EXPECT_LT(loop.ap.loss.error_ppm / 1e6, 0.001);
}

TEST(ApogeeLoss, OverflowsOfASmallBufferAreNotLearntAsErrors)
{
    Loop loop = settled(with(&Bottleneck::buffer, 16));
    const ap_u32 lost = loop.ack.lost;
    for (int second = 0; second < 30; ++second) {
        const ap_u64 errors = loop.ap.loss.errors;
        loop.run(1);
        EXPECT_LE(loop.ap.loss.errors, errors);
    }
    EXPECT_GT(loop.ack.lost, lost);
}

TEST(ApogeeLoss, OneLossInAQueueIsCongestion)
{
    Loop loop = settled();
    ASSERT_TRUE(loop.runUntil([&] { return ap_is_empty(&loop.ap) == 0; }));
    ASSERT_EQ(loop.ap.mode, APOGEE_RISE);
    const double carried = LINK * loop.ap.delay.rtt / 1e6;
    revealLosses(loop, 1);
    EXPECT_EQ(loop.ap.mode, APOGEE_DRAIN);
    EXPECT_NEAR(loop.ap.cwnd, cubicWindow(carried, RTT), 0.02 * carried);

    const ap_u64 cutAt = loop.ap.ceiling.cut_at;
    for (int i = 0; i < 10; ++i) // of the same window
        revealLosses(loop, 1);
    EXPECT_EQ(loop.ap.ceiling.cut_at, cutAt);
}

TEST(ApogeeLoss, WithoutAQueueItTakesMoreLossesCloseTogether)
{
    Loop loop = settled();
    for (int i = 0; i < AP_SLACK; ++i)
        revealLosses(loop, 1);
    EXPECT_FALSE(hasCeiling(loop));
    revealLosses(loop, 1);
    EXPECT_TRUE(hasCeiling(loop));
}

TEST(ApogeeLoss, ErrorsAtTheLearntRateAreNoCongestionButFarMoreAre)
{
    Loop loop = settled();
    loop.ap.loss.errors = loop.ap.loss.seen * AP_MILLION / 50;
    loop.run(RTT);
    const auto loseOneIn = [&](int count) {
        for (int i = 0; i < 10'000 && !hasCeiling(loop); ++i)
            revealLosses(loop, i % count == 0 ? 1 : 0);
    };
    loseOneIn(50);
    EXPECT_FALSE(hasCeiling(loop));
    loseOneIn(10);
    EXPECT_TRUE(hasCeiling(loop));
}

TEST(ApogeeLoss, AnOutageIsOneError)
{
    Loop loop = settled();
    const ap_u64 errors = loop.ap.loss.errors;
    for (int i = 0; i < 5; ++i)
        revealLosses(loop, 50);
    EXPECT_FALSE(hasCeiling(loop));
    EXPECT_EQ(loop.ap.loss.errors, errors + AP_MILLION);
    loop.run(2 * RTT); // the excuse ends with its window
    for (int i = 0; i < 5; ++i)
        revealLosses(loop, 1);
    EXPECT_TRUE(hasCeiling(loop));
}

TEST(ApogeeCeiling, HoldsTheWindowToCubicsCurve)
{
    Loop loop = settled();
    loop.run(2 * RTT);
    mark(loop);
    const double peak = loop.ap.ceiling.peak, cutAt = loop.now;
    EXPECT_NEAR(peak, PIPE, 0.03 * PIPE);
    while (loop.now < cutAt + 15) {
        loop.run(0.5);
        const double cubic = cubicWindow(peak, loop.now - cutAt + RTT);
        EXPECT_NEAR(loop.ap.ceiling.window, cubic, 2);
        EXPECT_LE(loop.ap.cwnd, loop.ap.ceiling.window);
    }
}

TEST(ApogeeCeiling, GrowsAsRenoWouldWhereThatIsFaster)
{
    constexpr double SHORT_RTT = 0.01, ROUNDS = 40, ALPHA = 3 * 0.3 / 1.7; // RFC 9438 §4.3
    Loop loop = settled({1e4, SHORT_RTT});
    mark(loop);
    loop.run(ROUNDS * SHORT_RTT);
    EXPECT_NEAR(loop.ap.ceiling.window, 0.7 * loop.ap.ceiling.peak + ALPHA * ROUNDS, 4);
}

TEST(ApogeeCeiling, LiftsOnceADeepQueueHasGone)
{
    Loop loop = settled();
    loop.link.foreignQueue = RTT / 4;
    ASSERT_TRUE(finishDrain(loop));
    mark(loop);
    const double peak = loop.ap.ceiling.peak;
    loop.link = {10 * LINK, RTT};
    loop.run(6);
    EXPECT_GT(loop.ap.cwnd, 1.5 * cubicWindow(peak, 6 + RTT));
}

TEST(ApogeeTimeout, RegrowsFromOneSegmentByDeliveries)
{
    Loop loop = settled();
    const ap_u64 rate = loop.ap.rate;
    loop.timeOut(1);
    for (ap_u32 window = 1; window < 20; window += 2) {
        EXPECT_EQ(loop.ap.cwnd, window);
        awaitAck(loop);
    }
    EXPECT_GE(loop.ap.rate, rate);
    EXPECT_FALSE(hasCeiling(loop));
}

TEST(ApogeeTimeout, BesideAnothersQueueIsCongestionUnlessUndone)
{
    Loop loop = settled();
    loop.link.foreignQueue = RTT / 4;
    ASSERT_TRUE(finishDrain(loop));
    apogee_on_timeout(&loop.ap);
    Loop undone = loop;
    awaitAck(loop);
    EXPECT_TRUE(hasCeiling(loop));

    apogee_on_undo(&undone.ap);
    EXPECT_GE(undone.ap.cwnd, PIPE);
    awaitAck(undone);
    EXPECT_FALSE(hasCeiling(undone));
}

TEST(ApogeeIdle, APauseKeepsTheRateAndEarnsNoGrowth) // RFC 9438 §5.8
{
    Loop loop = settled();
    mark(loop);
    loop.idle(0);
    const ap_u64 rate = loop.ap.rate;
    const double age = loop.now - static_cast<double>(loop.ap.ceiling.cut_at) / 1e6;
    loop.idle(299);
    EXPECT_EQ(loop.ap.rate, rate);
    awaitAck(loop);
    EXPECT_NEAR(loop.ap.ceiling.window, cubicWindow(loop.ap.ceiling.peak, age + 2 * RTT), 2);
}

TEST(ApogeeIdle, AfterFiveMinutesItStartsAfresh) // RFC 7661 §4.4
{
    Loop loop = settled(with(&Bottleneck::errorRate, 0.01));
    mark(loop);
    loop.link = {LINK, 2 * RTT};
    loop.idle(301);
    EXPECT_EQ(loop.ap.mode, APOGEE_START);
    EXPECT_EQ(loop.ap.cwnd, 10U);
    EXPECT_FALSE(hasCeiling(loop));
    EXPECT_TRUE(loop.runUntil([&] { return loop.ap.wants_path != 0; }, 3 * RTT));
    ASSERT_TRUE(leaveStart(loop));
    EXPECT_EQ(loop.ap.loss.errors, 0U); // the old losses do not count again
    EXPECT_NEAR(loop.ap.delay.base / 1e6, 2 * RTT, 2 / LINK);
}

/// A new connection with an entry in the host's table.
struct Resuming : Loop {
    explicit Resuming(double window = PIPE, double rtt = RTT, double age = 10)
    {
        saved = {micros(now - age), static_cast<ap_u32>(window), static_cast<ap_u32>(micros(rtt))};
        table = &saved;
    }

    /// RFC 9959 §3.2 allows no jump before the first flight has arrived.
    bool jumps()
    {
        runUntil([&] { return ack.delivered == AP_INITIAL_WINDOW || ap.cwnd > 30; });
        EXPECT_EQ(ack.delivered, 10U);
        return ap.cwnd > 30;
    }

    apogee_path saved{};
};

TEST(ApogeeResume, SavesWhatThePathCarriesIfThatIsFourInitialWindows) // RFC 9959 §3.1 and §4.1
{
    Resuming large(0), small(0);
    small.link.rate = 35 / RTT;
    large.run(10);
    small.run(10);
    EXPECT_NEAR(large.saved.window, PIPE, 0.03 * PIPE);
    EXPECT_NEAR(large.saved.rtt_us / 1e6, RTT, 2 / LINK);
    EXPECT_GT(large.saved.saved_at_us, micros(large.now - 1));
    EXPECT_EQ(small.saved.window, 0U);

    large.offered = LINK / 4;
    large.run(10);
    EXPECT_NEAR(large.saved.window, PIPE, 0.03 * PIPE);
}

TEST(ApogeeResume, JumpsToHalfOfTheSavedWindowPacedOverAnRtt) // §3.3
{
    Resuming loop;
    ASSERT_TRUE(loop.jumps());
    EXPECT_EQ(loop.ap.cwnd, PIPE / 2);
    EXPECT_DOUBLE_EQ(loop.pace(), PIPE / 2 / RTT);
}

TEST(ApogeeResume, OnlyOneConnectionTakesTheSavedWindow)
{
    Resuming first, second;
    second.table = first.table;
    EXPECT_TRUE(first.jumps());
    EXPECT_FALSE(second.jumps());
}

TEST(ApogeeResume, NeedsALikeRttAndARecentEntry) // §3.2 and §4.2.1
{
    EXPECT_TRUE(Resuming(PIPE, 1.99 * RTT).jumps());
    EXPECT_FALSE(Resuming(PIPE, 2 * RTT).jumps());
    EXPECT_TRUE(Resuming(PIPE, RTT / 10).jumps());
    EXPECT_FALSE(Resuming(PIPE, RTT / 10.1).jumps());
    EXPECT_TRUE(Resuming(PIPE, RTT, 3599).jumps());
    EXPECT_FALSE(Resuming(PIPE, RTT, 3600).jumps());
}

TEST(ApogeeResume, ALossOrAMarkInTheFirstFlightForbidsTheJump) // §3.2
{
    Resuming lossy, marked;
    lossy.link.toLose = 1;
    mark(marked);
    EXPECT_FALSE(lossy.jumps());
    EXPECT_FALSE(marked.jumps());
    EXPECT_EQ(lossy.saved.window, PIPE);
}

TEST(ApogeeResume, RetreatsToHalfOfWhatArrivedAndThenFindsTheLink) // §3.5
{
    for (const bool isMarked : {false, true}) {
        SCOPED_TRACE(isMarked);
        Resuming loop(10 * PIPE);
        loop.link.buffer = isMarked ? NEVER : PIPE / 4;
        ASSERT_TRUE(loop.jumps());
        loop.run(1.5 * RTT);
        if (isMarked)
            mark(loop);
        ASSERT_TRUE(loop.runUntil([&] { return loop.ap.start.is_over != 0; }, RTT));
        EXPECT_LE(loop.ap.cwnd, loop.ack.delivered / 2);
        EXPECT_LE(loop.pace(), 1.01 * LINK / 2);
        EXPECT_LE(loop.saved.window, PIPE);
        loop.run(20);
        EXPECT_GT(loop.measure(5).use, 0.9);
    }
}

// A division by zero here would crash a kernel.
TEST(ApogeeFuzz, NoEventsBreakItsBounds)
{
    std::mt19937_64 random(28);
    const auto oneIn = [&](ap_u64 count) { return random() % count == 0; };
    const auto upTo = [&](ap_u64 most) { // every magnitude is as likely, and so are the ends
        const double share = static_cast<double>(random() % 1200) / 1000 - 0.1;
        const double value = std::pow(static_cast<double>(most), std::clamp(share, 0.0, 1.0));
        return std::min(static_cast<ap_u64>(value), most);
    };
    std::set<ap_u32> modes;
    for (int connection = 0; connection < 1000; ++connection) {
        const ap_u64 mostCount = upTo(AP_NONE), usualRtt = upTo(AP_NONE / 2);
        const ap_u64 calm = upTo(1000); // the events for each wild one
        apogee ap{};
        apogee_ack ack{};
        ack.now_us = upTo(1ULL << 60);
        ack.mss = 47 + upTo(65'000 - 47);
        apogee_init(&ap, ack.now_us, ack.mss, oneIn(4) ? 0 : usualRtt, upTo(10'000));
        for (int event = 0; event < 400; ++event) {
            ack.now_us += upTo(oneIn(calm) ? 1ULL << 40 : usualRtt) - 1;
            ack.mss = oneIn(50) ? 47 + upTo(65'000 - 47) : ack.mss;
            ack.acked = oneIn(10) ? 0 : upTo(mostCount);
            ack.delivered += ack.acked;
            ack.lost += oneIn(calm) ? upTo(mostCount) : 0;
            ack.in_flight = upTo(mostCount) - 1;
            ack.rtt_us = oneIn(calm) ? upTo(AP_NONE) - 1 : usualRtt + upTo(usualRtt) - 1;
            ack.prior_delivered = ack.delivered - ack.acked - (upTo(mostCount) - 1);
            ack.interval_us = oneIn(calm) ? upTo(AP_NONE) - 1 : ack.rtt_us;
            ack.is_app_limited = oneIn(8) ? 1 : 0;
            ack.is_peer_limited = oneIn(8) ? 1 : 0;
            switch (random() % (4 + 4 * calm)) {
            case 0:
                apogee_on_mark(&ap);
                break;
            case 1:
                apogee_on_timeout(&ap);
                break;
            case 2:
                apogee_on_undo(&ap);
                break;
            case 3:
                apogee_on_restart(&ap, ack.now_us);
                break;
            default:
                apogee_on_ack(&ap, &ack);
            }
            if (ap.wants_path != 0) {
                ap.path = {ack.now_us - upTo(2 * AP_PATH_LIFETIME),
                           static_cast<ap_u32>(upTo(AP_MOST_WINDOW)),
                           static_cast<ap_u32>(upTo(AP_MOST_RTT))};
                apogee_resume(&ap);
            }
            modes.insert(ap.mode);
            const auto where = [&] { return ::testing::Message() << connection << ", " << event; };
            ASSERT_GE(ap.cwnd, 1U) << where();
            ASSERT_LE(ap.cwnd, std::max(6 * mostCount, AP_MOST_WINDOW + 3ULL)) << where();
            ASSERT_GE(ap.pacing_rate, 1U) << where();
            ASSERT_LE(ap.pacing_rate, 2 * AP_MOST_RATE) << where();
            ASSERT_LE(ap.rate, 3 * AP_MOST_RATE) << where();
            ASSERT_GE(ap.delay.base, 1U) << where();
            ASSERT_GE(ap.delay.floor, ap.delay.base) << where();
            ASSERT_LE(ap.delay.floor, AP_MOST_RTT) << where();
            ASSERT_LE(ap.loss.error_ppm, AP_MOST_ERRORS * 1000U) << where();
        }
    }
    EXPECT_EQ(modes.size(), 4U);
}

} // namespace
} // namespace sattcp::apogee_rig
