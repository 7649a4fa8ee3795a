#include "ApogeeSteps.h"

namespace sattcp::apogee_rig {
namespace {

/// RFC 9438 §4.2, with C = 0.4 and β = 0.7.
double cubicWindow(double peak, double seconds)
{
    return 0.4 * std::pow(seconds - std::cbrt(peak * 0.3 / 0.4), 3) + peak;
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

TEST(ApogeeLoss, ForgetsErrorsInAQueueThatIsSeldomEmptyButNotInBunches)
{
    for (const bool isBunch : {false, true}) {
        Loop loop = settled(with(&Bottleneck::errorRate, 0.01));
        loop.offered = LINK / 4;
        for (int step = 0; step < 1000; ++step) { // it is empty once in about six rounds
            loop.link.foreignQueue = 3 * PLAIN_ALLOWANCE * std::abs(std::sin(step / 20.0));
            loop.ap.noise.bunch = isBunch ? micros(3 * PLAIN_ALLOWANCE) : 0;
            loop.run(RTT / 10);
        }
        EXPECT_NEAR(loop.ap.loss.error_ppm / 1e6, isBunch ? 0.01 : 0, 0.003);
    }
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

TEST(ApogeeCeiling, ASecondCutBelowThePeakLeavesRoomForOthers) // RFC 9438 §4.7
{
    Loop loop = settled();
    loop.run(2 * RTT);
    mark(loop);
    loop.run(4 * RTT);
    const double window = loop.ap.ceiling.window;
    ASSERT_LT(window, loop.ap.ceiling.peak);
    mark(loop);
    const double peak = window * (1 + 0.7) / 2;
    EXPECT_NEAR(loop.ap.ceiling.peak, peak, 0.05 * peak);
    loop.run(std::cbrt((peak - 0.7 * window) / 0.4) - RTT); // K, of §4.2
    EXPECT_NEAR(loop.ap.ceiling.window, loop.ap.ceiling.peak, 2);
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

TEST(ApogeeCeiling, LiftsOnceItsLossesHaveProvedToBeErrors)
{
    Loop loop = settled({10 * LINK, RTT});
    loop.link.errorRate = 0.04;
    ASSERT_TRUE(loop.runUntil([&] { return hasCeiling(loop); }));
    ASSERT_FALSE(loop.ap.ceiling.was_deep);
    loop.run(8); // CUBIC's curve would take over 14 s to return even from one cut
    EXPECT_GT(loop.measure(1).use, 0.9);
}

TEST(ApogeeCeiling, IsLiftedForTheRateAndNotForTheBunches)
{
    Loop loop = settled();
    loop.run(2 * RTT);
    mark(loop);
    ASSERT_TRUE(loop.reach(APOGEE_RISE));
    loop.ap.ceiling.was_deep = 1;
    loop.ap.noise.bunch = micros(RTT);
    ASSERT_TRUE(loop.runUntil([&] { return loop.ap.delay.quiet_slices > AP_SETTLING; }));
    EXPECT_LT(loop.ap.ceiling.window, 1.1 * loop.rate() * RTT);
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

} // namespace
} // namespace sattcp::apogee_rig
