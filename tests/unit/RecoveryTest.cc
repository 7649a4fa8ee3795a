// Fast recovery, step by step from RFC 3042, RFC 5681 §3.2, RFC 6582 §3.2 and RFC 6675 §5.

#include <gtest/gtest.h>

#include "SenderRig.h"
#include "cc/Adalr.h"
#include "cc/Reno.h"

namespace sattcp::testing {
namespace {

/// Segments 0 to 9 are out, 0 is lost, and three duplicate ACKs have come back.
SenderRig newRenoInRecovery()
{
    SenderRig rig(SenderRig::settingsFor(false));
    rig.write(100);
    rig.now = 0.5;
    EXPECT_EQ(rig.ack(0), Segments{10}); // limited transmit
    EXPECT_EQ(rig.ack(0), Segments{11});
    EXPECT_EQ(rig.ack(0), Segments{0});
    return rig;
}

TEST(NewReno, HalvesWithoutTheLimitedTransmitSegmentsAndInflates)
{
    SenderRig rig = newRenoInRecovery();
    EXPECT_EQ(rig.ssthresh(), 5);
    EXPECT_EQ(rig.cwnd(), 8);
    for (int i = 0; i < 4; ++i)
        EXPECT_EQ(rig.ack(0), Segments{});
    EXPECT_EQ(rig.ack(0), Segments{12});
}

TEST(NewReno, PartialAckRetransmitsAndDeflates)
{
    SenderRig rig = newRenoInRecovery();
    EXPECT_EQ(rig.ack(4), Segments{4});
    EXPECT_EQ(rig.cwnd(), 8 - 4 + 1);
    EXPECT_EQ(rig.phase(), Phase::FastRecovery);
}

TEST(NewReno, OnlyTheFirstPartialAckRestartsTheTimer)
{
    SenderRig rig = newRenoInRecovery();
    rig.now = 1;
    rig.ack(2);
    rig.now = 1.5;
    rig.ack(4);
    EXPECT_EQ(rig.sender.deadline(), 1 + 1.5);
}

TEST(NewReno, FullAckLeavesNoRoomForABurst)
{
    SenderRig rig = newRenoInRecovery();
    EXPECT_EQ(rig.ack(12), (Segments{12, 13}));
    EXPECT_EQ(rig.phase(), Phase::Open);
}

TEST(NewReno, DuplicatesAfterATimeoutStartNoRecovery)
{
    SenderRig rig(SenderRig::settingsFor(false));
    rig.write(100);
    rig.expire();
    rig.ack(10);
    for (int i = 0; i < 3; ++i)
        rig.ack(10);
    EXPECT_EQ(rig.phase(), Phase::Open);
}

TEST(NewReno, WindowUpdatesAreNoDuplicates)
{
    SenderRig rig(SenderRig::settingsFor(false));
    rig.write(100);
    for (int i = 0; i < 5; ++i) {
        rig.window += SenderRig::SEGMENT;
        EXPECT_EQ(rig.ack(0), Segments{});
    }
}

TEST(ClassicReno, AnyNewAckEndsTheRecoveryAndTheNextLossHalvesAgain) // 0 and 4 are lost
{
    SenderRig rig(SenderRig::settingsFor(false, 20), std::make_unique<Reno>(true));
    rig.write(100);
    for (int i = 0; i < 3; ++i)
        rig.ack(0);
    EXPECT_EQ(rig.ack(4), Segments{});
    EXPECT_EQ(rig.cwnd(), 10);
    rig.ack(4);
    rig.ack(4);
    EXPECT_EQ(rig.ack(4), Segments{4});
    EXPECT_EQ(rig.ssthresh(), 5);
}

TEST(Sack, RepairsSeveralLossesInOneRoundWithOneReduction)
{
    SenderRig rig(SenderRig::settingsFor(true)); // 0 and 2 are lost
    rig.write(100);
    EXPECT_EQ(rig.ack(0, {{1, 2}}), Segments{10});
    EXPECT_EQ(rig.ack(0, {{3, 4}, {1, 2}}), Segments{11});
    EXPECT_EQ(rig.ack(0, {{3, 5}, {1, 2}}), Segments{0}); // pipe = 12 - 3 - 1 + 1
    EXPECT_EQ(rig.ack(0, {{3, 6}}), Segments{});          // 2 is now lost: pipe = 7
    EXPECT_EQ(rig.ack(0, {{3, 8}}), Segments{});          // pipe = 5
    EXPECT_EQ(rig.ack(0, {{3, 9}}), Segments{2});
    EXPECT_EQ(rig.ack(0, {{3, 10}}), Segments{12});
    EXPECT_EQ(rig.cwnd(), 5);
    rig.ack(12);
    EXPECT_EQ(rig.phase(), Phase::Open);
    EXPECT_EQ(rig.cwnd(), 5);
}

TEST(Sack, OneAckCanShowALoss)
{
    SenderRig rig(SenderRig::settingsFor(true));
    rig.write(10);
    EXPECT_EQ(rig.ack(0, {{1, 4}}), Segments{0});
}

TEST(Sack, RepeatedBlocksAreNoDuplicates)
{
    SenderRig rig(SenderRig::settingsFor(true));
    rig.write(10);
    for (int i = 0; i < 5; ++i)
        EXPECT_EQ(rig.ack(0, {{1, 2}}), Segments{});
}

TEST(Sack, RescuesTheTailOnce) // 0 and 9 are lost
{
    SenderRig rig(SenderRig::settingsFor(true));
    rig.write(10);
    EXPECT_EQ(rig.ack(0, {{1, 9}}), Segments{0});
    EXPECT_EQ(rig.ack(9), Segments{9});
    EXPECT_EQ(rig.ack(9), Segments{});
}

TEST(Sack, TimeoutSkipsWhatWasSackedAndLowersTheThresholdAgain)
{
    SenderRig rig(SenderRig::settingsFor(true));
    rig.write(10);
    rig.ack(0, {{2, 8}});
    EXPECT_EQ(rig.expire(), Segments{0});
    EXPECT_EQ(rig.ssthresh(), 2.5); // RFC 5681 §4.3
    EXPECT_EQ(rig.ack(1, {{2, 8}}), (Segments{1, 8}));
}

TEST(AdalrHooks, AnAckRetransmitsAtMostThreeSegments) // thesis §5.2.3
{
    SenderRig standard(SenderRig::settingsFor(true, 20));
    SenderRig adalr(SenderRig::settingsFor(true, 20), std::make_unique<Adalr>());
    standard.write(20);
    adalr.write(20);
    EXPECT_EQ(standard.ack(0, {{6, 20}}), (Segments{0, 1, 2, 3, 4, 5}));
    EXPECT_EQ(adalr.ack(0, {{6, 20}}), (Segments{0, 1, 2}));
    EXPECT_EQ(adalr.ack(1, {{6, 20}}), (Segments{3, 4, 5}));
}

TEST(AdalrHooks, TimerAfterATimeoutIs200msLonger)
{
    SenderRig rig(SenderRig::settingsFor(true), std::make_unique<Adalr>());
    rig.write(1);
    rig.expire();
    EXPECT_EQ(rig.now, 1.5);
    EXPECT_DOUBLE_EQ(rig.sender.deadline().value(), 1.5 + 3 + 0.2);
}

TEST(AdalrHooks, ClosedWindowIsRespected)
{
    SenderRig rig(SenderRig::settingsFor(true), std::make_unique<Adalr>());
    rig.write(100);
    rig.now = 0.6;
    rig.window = 0;
    EXPECT_EQ(rig.ack(10), Segments{});
}

} // namespace
} // namespace sattcp::testing
