// RACK-TLP (RFC 8985) and FACK. The rig's RTT is 0.5 s, so the reordering window is 0.125 s.

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "SenderRig.h"

namespace sattcp::testing {
namespace {

SenderRig rigWith(LossDetection detection, int initialSegments = 10)
{
    SenderSettings settings = SenderRig::settingsFor(true, initialSegments);
    settings.lossDetection = detection;
    settings.limitedTransmit = false;
    return SenderRig(settings);
}

// §9.1, the first example.
TEST(Rack, RepairsTheFirstAndTheLastOfThreeSegmentsWithoutATimeout)
{
    SenderRig rig = rigWith(LossDetection::RackTlp);
    rig.write(3);
    rig.now = 0.5;
    EXPECT_EQ(rig.ack(0, {{1, 2}}), Segments{});
    EXPECT_EQ(rig.expire(), Segments{0});
    EXPECT_DOUBLE_EQ(rig.now, 0.625);
    EXPECT_EQ(rig.timerResult, Sender::TimerResult::StartedRecovery);
    rig.now += 0.5;
    EXPECT_EQ(rig.ack(2), Segments{2});
}

TEST(Rack, DoesNotWaitOnceThreeSegmentsAreSacked)
{
    SenderRig rig = rigWith(LossDetection::RackTlp);
    rig.write(10);
    rig.now = 0.5;
    EXPECT_EQ(rig.ack(0, {{1, 3}}), Segments{});
    EXPECT_EQ(rig.ack(0, {{1, 4}}), Segments{0});
    EXPECT_EQ(rig.ssthresh(), 5);
}

TEST(Rack, FindsALostRetransmissionAndBacksOffAgain)
{
    SenderRig rig = rigWith(LossDetection::RackTlp, 20);
    rig.write(20);
    rig.now = 0.5;
    EXPECT_EQ(rig.ack(0, {{2, 20}}), (Segments{0, 1}));
    EXPECT_EQ(rig.ssthresh(), 10);
    rig.now = 1;
    EXPECT_EQ(rig.ack(0, {{1, 20}}), Segments{0});
    EXPECT_EQ(rig.ssthresh(), 5);
}

TEST(Rack, ToleratesAnyReorderingWithinItsWindowOnceItHasSeenSome)
{
    SenderRig rig = rigWith(LossDetection::RackTlp);
    rig.write(10);
    rig.now = 0.5;
    rig.ack(0, {{1, 2}});
    rig.ack(2);
    EXPECT_EQ(rig.ack(2, {{3, 10}}), Segments{});
    rig.now = 0.6;
    rig.ack(10);
    EXPECT_EQ(rig.phase(), Phase::Open);
    EXPECT_FALSE(rig.sender.flow().lossSeen);
}

TEST(Rack, TakesAnEarlyAckOfARetransmissionForTheOriginals)
{
    SenderRig rig = rigWith(LossDetection::RackTlp);
    rig.write(10);
    rig.now = 0.5;
    EXPECT_EQ(rig.ack(0, {{1, 4}}), Segments{0});
    rig.now = 0.51;
    EXPECT_EQ(rig.ack(4), Segments{}); // or segments 4 to 9 would count as lost
}

TEST(TailLossProbe, ResendsTheLastSegmentAfterTwoRoundTrips)
{
    SenderRig rig = rigWith(LossDetection::RackTlp);
    rig.write(4);
    EXPECT_EQ(rig.expire(), Segments{3});
    EXPECT_DOUBLE_EQ(rig.now, 1);
    EXPECT_EQ(rig.cwnd(), 10);
    rig.now = 1.5;
    EXPECT_EQ(rig.ack(0, {{3, 4}}), (Segments{0, 1}));
    EXPECT_EQ(rig.phase(), Phase::FastRecovery);
}

TEST(TailLossProbe, PrefersNewDataAndIsFollowedByTheTimeout)
{
    SenderRig rig = rigWith(LossDetection::RackTlp);
    rig.write(20);
    EXPECT_EQ(rig.expire(), Segments{10});
    EXPECT_EQ(rig.expire(), Segments{0});
    EXPECT_EQ(rig.timerResult, Sender::TimerResult::TimedOut);
    EXPECT_DOUBLE_EQ(rig.now, 1 + 1.5);
}

TEST(TailLossProbe, AllowsForADelayedAckOfALoneSegment)
{
    SenderRig rig = rigWith(LossDetection::RackTlp);
    rig.write(1);
    EXPECT_EQ(rig.sender.deadline(), 1.2);
}

// §7.4.2
TEST(TailLossProbe, BacksOffIfItHasRepairedALossAndNotIfItWasNeedless)
{
    for (const bool needless : {false, true}) {
        SenderRig rig = rigWith(LossDetection::RackTlp);
        rig.write(2);
        rig.expire();
        rig.now += 0.5;
        rig.ack(2);
        if (needless)
            rig.ack(2);
        rig.write(1);
        rig.now += 0.5;
        rig.ack(3);
        EXPECT_EQ(rig.sender.flow().lossSeen, !needless);
        EXPECT_EQ(rig.cwnd() < 10, !needless);
    }
}

TEST(Fack, StartsOnTheFirstSackThatIsFarEnoughAhead)
{
    for (const LossDetection detection : {LossDetection::DupThresh, LossDetection::Fack}) {
        SenderRig near = rigWith(detection);
        near.write(10);
        EXPECT_EQ(near.ack(0, {{2, 3}}), Segments{});
        SenderRig far = rigWith(detection);
        far.write(10);
        EXPECT_EQ(far.ack(0, {{3, 4}}).size(), detection == LossDetection::Fack ? 1 : 0);
    }
}

// awnd = snd.nxt - snd.fack + retran_data, against a window of 5.
TEST(Fack, CountsNothingBelowTheHighestSackAsInFlight)
{
    SenderRig rig = rigWith(LossDetection::Fack);
    rig.write(10);
    EXPECT_EQ(rig.ack(0, {{7, 8}}), (Segments{0, 1, 2}));
    EXPECT_EQ(rig.ack(0, {{9, 10}, {7, 8}}), (Segments{3, 4}));
}

TEST(DeclaredLosses, MatchAByteByByteModel)
{
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): a test must repeat
    const auto below = [&](Offset limit) { return static_cast<Offset>(random() % limit); };
    for (int history = 0; history < 200; ++history) {
        constexpr Offset SENT = 100;
        Scoreboard board;
        board.recordSent(SENT);
        std::set<Offset> delivered;
        std::set<Offset> lost;
        for (int step = 0; step < 40; ++step) {
            const Offset action = below(4);
            const Offset begin = action == 0 ? board.highAck() : below(SENT);
            const Range range{begin, std::min(begin + 1 + below(action == 0 ? 3 : 15), SENT)};
            for (Offset byte = range.begin; byte < range.end; ++byte) {
                if (action < 2)
                    delivered.insert(byte);
                if (action == 2 && delivered.count(byte) == 0)
                    lost.insert(byte);
                else
                    lost.erase(byte);
            }
            if (action == 0)
                board.acknowledge(range.end);
            else if (action == 1)
                board.sack(range);
            else if (action == 2)
                board.declareLost(range);
            else
                board.recordRepaired(range);
            ASSERT_EQ(board.pipe(), SENT - static_cast<Bytes>(delivered.size() + lost.size()));
            ASSERT_EQ(board.nextLost(1).value_or(Range{-1, 0}).begin,
                      lost.empty() ? -1 : *lost.begin());
        }
    }
}

} // namespace
} // namespace sattcp::testing
