#include "ApogeeSteps.h"

namespace sattcp::apogee_rig {
namespace {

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

TEST(ApogeeStart, EndsWhenMostOfItsFirstFlightsAreLost)
{
    Loop loop(with(&Bottleneck::rate, 1e6));
    loop.run(RTT / 2);
    loop.link.errorRate = 0.9; // as behind a policer whose bucket held one flight
    ASSERT_TRUE(loop.runUntil([&] { return loop.ap.start.is_over != 0; }));
    EXPECT_LT(loop.ack.delivered + loop.ack.lost, 10U + 30U + 30U);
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

TEST(ApogeeResume, ALossAfterTheJumpHasArrivedIsThatOfAnyStart) // §3.4
{
    Resuming loop;
    loop.link.buffer = 10; // which the next train overflows
    ASSERT_TRUE(loop.jumps());
    ASSERT_TRUE(leaveStart(loop));
    EXPECT_EQ(loop.ap.drain.cause, APOGEE_START_LOSS);
    EXPECT_GT(loop.rate(), LINK / 2); // which no retreat would leave
    EXPECT_FALSE(hasCeiling(loop));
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

} // namespace
} // namespace sattcp::apogee_rig
