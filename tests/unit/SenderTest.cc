// The sender outside fast recovery: timers, RTT samples and flow control.

#include <gtest/gtest.h>

#include "SenderRig.h"

namespace sattcp::testing {
namespace {

SenderRig sackRig()
{
    return SenderRig(SenderRig::settingsFor(true));
}

TEST(Karn, RetransmittedSegmentGivesNoSampleAndKeepsTheBackOff)
{
    SenderRig rig = sackRig();
    rig.write(1);
    rig.expire();
    rig.now = 2;
    rig.ack(1);
    EXPECT_EQ(rig.result.rtt, std::nullopt);
    EXPECT_EQ(rig.sender.rto(), 3);
    rig.write(1);
    rig.now = 2.5;
    rig.ack(2);
    EXPECT_EQ(rig.result.rtt, 0.5);
    EXPECT_EQ(rig.sender.rto(), 0.5 + 4 * 0.75 * 0.25);
}

TEST(Karn, DataHeldBehindAHoleIsSampledWhenSackedAndNotAgain)
{
    SenderRig rig = sackRig();
    rig.write(2);
    rig.now = 0.5;
    rig.ack(0, {{1, 2}});
    EXPECT_EQ(rig.result.rtt, 0.5);
    rig.now = 1;
    rig.ack(2);
    EXPECT_EQ(rig.result.rtt, std::nullopt);
}

TEST(Karn, TimestampResolvesTheAmbiguity)
{
    SenderRig rig = sackRig();
    rig.write(1);
    rig.expire();
    const IncomingAck ack{SenderRig::SEGMENT, SenderRig::WIDE_WINDOW, true, {}, 0.5};
    EXPECT_EQ(rig.sender.onAck(ack, 2).rtt, 0.5);
}

TEST(Timeout, BacksOffAndGivesUpAtTheLimit)
{
    SenderSettings settings = SenderRig::settingsFor(false);
    settings.maxRetransmissions = 3;
    SenderRig rig(settings);
    rig.write(10);
    for (const Seconds expected : {1.5, 4.5, 10.5}) {
        EXPECT_EQ(rig.expire(), Segments{0});
        EXPECT_EQ(rig.now, expected);
        EXPECT_EQ(rig.ssthresh(), 5);
    }
    rig.expire();
    EXPECT_EQ(rig.timerResult, Sender::TimerResult::GaveUp);
}

TEST(Timeout, WithoutSackGoesBackInSlowStart)
{
    SenderRig rig(SenderRig::settingsFor(false));
    rig.write(10);
    rig.expire();
    EXPECT_EQ(rig.ack(1), (Segments{1, 2}));
    EXPECT_EQ(rig.ack(6), (Segments{6, 7, 8}));
    rig.ack(10);
    EXPECT_EQ(rig.sender.deadline(), std::nullopt);
}

TEST(Handshake, LostSynLeavesOneSegmentAndThreeSeconds) // RFC 5681 §3.1, RFC 6298 §5.7
{
    const Sender sender({}, std::make_unique<CongestionControl>(), {1, std::nullopt, 65535});
    EXPECT_EQ(sender.flow().cwndInSegments(), 1);
    EXPECT_EQ(sender.rto(), 3);
}

TEST(Idle, RestartsFromTheInitialWindowAfterOneRto) // RFC 5681 §4.1
{
    for (const auto& [pause, expected] : {std::pair(0.5, 11U), std::pair(5.0, 10U)}) {
        SenderRig rig = sackRig();
        rig.write(10);
        rig.now = 0.5;
        rig.ack(10);
        rig.now += pause;
        EXPECT_EQ(rig.write(100).size(), expected);
    }
}

TEST(FlowControl, SendsNoRuntWhileAnAckIsExpected)
{
    SenderRig rig = sackRig();
    rig.window = 2500;
    rig.ack(0);
    EXPECT_EQ(rig.write(10), (Segments{0, 1}));
    rig.window = 400;
    rig.ack(2);
    EXPECT_EQ(rig.last.range, (Range{2000, 2400}));
}

TEST(FlowControl, NagleHoldsASmallSegmentUntilTheAck)
{
    SenderSettings settings = SenderRig::settingsFor(true);
    settings.nagle = true;
    SenderRig rig(settings);
    rig.sender.write(1500);
    EXPECT_EQ(rig.drain(), Segments{0});
    EXPECT_EQ(rig.ack(1), Segments{1});
}

TEST(Pacing, SpreadsTheWindowOverTheRttAtItsGain)
{
    for (const auto& [ssthresh, gain] : {std::pair(MAX_WINDOW, 2.0), std::pair(2000.0, 1.2)}) {
        SenderSettings settings = SenderRig::settingsFor(true);
        settings.pacing.enabled = true;
        settings.initialSsthresh = ssthresh;
        SenderRig rig(settings);
        EXPECT_EQ(rig.write(100), Segments{0});
        for (Offset segment = 1; segment < 10; ++segment) {
            EXPECT_EQ(rig.expire(), Segments{segment});
            EXPECT_NEAR(rig.now, static_cast<double>(segment) * 0.5 / (10 * gain), 1e-9);
        }
        EXPECT_EQ(rig.expire(), Segments{}); // cwnd still holds
        EXPECT_EQ(rig.sender.deadline(), 1.5);
    }
}

TEST(Persist, ProbesAtDoublingIntervalsForAsLongAsThePeerAnswers)
{
    SenderRig rig = sackRig();
    rig.window = 0;
    rig.ack(0);
    EXPECT_EQ(rig.write(5), Segments{});
    for (const Seconds expected : {1, 3, 7, 15}) {
        rig.expire();
        EXPECT_EQ(rig.now, expected);
        EXPECT_EQ(rig.last.range, (Range{0, 1}));
    }
    for (int i = 0; i < 50; ++i) {
        rig.ack(0);
        rig.expire();
        ASSERT_EQ(rig.timerResult, Sender::TimerResult::Continued);
    }
    EXPECT_FALSE(rig.sender.flow().lossSeen);
    EXPECT_EQ(rig.sender.rto(), 1.5);
}

TEST(Persist, GoesOnAfterAProbeThatWasAccepted)
{
    SenderRig rig = sackRig();
    rig.window = 0;
    rig.ack(0);
    rig.write(1);
    rig.expire();
    rig.sender.onAck({1, 5000, true, {}, std::nullopt}, 1.5);
    rig.drain();
    EXPECT_EQ(rig.last.range, (Range{1, 1000}));
}

TEST(Fin, RidesOnTheLastSegmentAndIsResentAlone)
{
    SenderRig rig = sackRig();
    rig.sender.write(2000);
    rig.sender.close();
    EXPECT_EQ(rig.drain(), (Segments{0, 1}));
    EXPECT_TRUE(rig.last.fin);
    rig.ack(2);
    rig.expire();
    EXPECT_TRUE(rig.last.fin && rig.last.range.empty());
    rig.sender.onAck({2001, 5000, true, {}, std::nullopt}, rig.now);
    EXPECT_TRUE(rig.sender.isFinAcknowledged());
    EXPECT_EQ(rig.sender.deadline(), std::nullopt);
}

} // namespace
} // namespace sattcp::testing
