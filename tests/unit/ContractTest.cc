// What docs/extending.md promises a law.

#include <gtest/gtest.h>

#include <string>

#include "SenderRig.h"
#include "cc/ModelBasedControl.h"

namespace sattcp::testing {
namespace {

/// Writes down each call, with the segments that are then in flight.
struct Witness : CongestionControl {
    explicit Witness(std::string& calls) : calls(calls) {}

    void note(const std::string& call, const Flow& flow)
    {
        calls += call + "@" + std::to_string(static_cast<int>(flow.inFlight / flow.smss)) + " ";
    }

    void onSent(Flow& flow, const Sending& segment) override
    {
        note(segment.isRetransmission ? "resent" : "sent", flow);
    }
    void onSegmentLost(Flow& flow, const LostSegment& segment) override
    {
        note("lost" + std::to_string(segment.offset / SenderRig::SEGMENT), flow);
    }
    void observe(Flow& flow, const Ack& /*ack*/) override { note("observe", flow); }
    void increase(Flow& flow, const Ack& /*ack*/) override { note("increase", flow); }
    void onCongestion(Flow& flow, const Congestion& congestion) override
    {
        note("congestion" + std::to_string(static_cast<int>(congestion.cause)), flow);
    }
    void onPhase(Flow& flow, Phase /*before*/) override { note("phase", flow); }
    void onRecoveryEnd(Flow& flow) override { note("end", flow); }
    void onTimeout(Flow& flow, bool /*repeated*/) override { note("timeout", flow); }
    void onUndo(Flow& flow, const PriorWindows& /*prior*/) override { note("undo", flow); }
    void onIdle(Flow& flow) override { note("idle", flow); }

    std::string& calls;
};

struct WitnessRig : SenderRig {
    explicit WitnessRig(const SenderSettings& settings, std::string& calls)
        : SenderRig(settings, std::make_unique<Witness>(calls))
    {
        write(4);
        now = 0.5;
    }
};

TEST(Contract, TellsOfARecoveryAndItsUndoInOrder)
{
    for (const bool rack : {false, true}) {
        SenderSettings settings = SenderRig::settingsFor(true);
        settings.dsack = true;
        settings.lossDetection = rack ? LossDetection::RackTlp : LossDetection::DupThresh;
        std::string calls;
        WitnessRig rig(settings, calls);
        EXPECT_EQ(std::exchange(calls, ""), "sent@1 sent@2 sent@3 sent@4 ");
        rig.ack(0, {{1, 4}});
        EXPECT_EQ(std::exchange(calls, ""), std::string("lost0@0 observe@0 congestion") +
                                                (rack ? "1" : "0") + "@0 phase@0 resent@1 ");
        rig.ack(4);
        rig.ack(4, {{0, 1}});
        rig.now = 9;
        rig.write(1);
        EXPECT_EQ(calls, "observe@0 phase@0 end@0 observe@0 undo@0 idle@0 sent@1 ");
    }
}

TEST(Contract, TellsOfEachSegmentThatATimeoutTakesForLost)
{
    std::string calls;
    WitnessRig rig(SenderRig::settingsFor(true), calls);
    rig.ack(1, {{2, 3}});
    EXPECT_EQ(calls.substr(calls.find("observe")), "observe@2 increase@2 ");
    calls.clear();
    rig.expire();
    EXPECT_EQ(calls, "lost1@0 lost3@0 timeout@0 phase@0 resent@1 resent@2 ");
}

// RFC 3168 §6.1.2
TEST(Contract, TellsOfOneMarkForAWindowAndAnswersItWithCwr)
{
    SenderSettings settings = SenderRig::settingsFor(true);
    settings.ecn = true;
    std::string calls;
    WitnessRig rig(settings, calls);
    calls.clear();
    for (const Offset segments : {1, 2})
        rig.sender.onAck({segments * 1000, rig.window, true, {}, {}, false, true}, rig.now);
    EXPECT_EQ(calls, "observe@3 congestion3@3 end@3 observe@2 ");
    rig.write(1);
    EXPECT_TRUE(rig.last.announcesCut);
    rig.write(1);
    EXPECT_FALSE(rig.last.announcesCut);
}

TEST(Ecn, GoesDownToOneSegmentAndThenWaitsForAnRto)
{
    SenderSettings settings = SenderRig::settingsFor(true, 2);
    settings.ecn = true;
    SenderRig rig(settings);
    rig.write(10);
    const auto mark = [&](Offset segments) {
        rig.now += 0.5;
        rig.sender.onAck({segments * 1000, rig.window, true, {}, {}, false, true}, rig.now);
        return rig.drain();
    };
    EXPECT_EQ(mark(2), Segments{2});
    EXPECT_EQ(mark(3), Segments{});
    EXPECT_EQ(rig.expire(), Segments{3});
    EXPECT_DOUBLE_EQ(rig.now, 1 + rig.sender.rto());
}

struct FixedWindow : ModelBasedControl {
    void onStart(Flow& flow) override
    {
        flow.cwnd = 100 * flow.smss;
        flow.pacingRate = NEVER;
    }
    void control(Flow& /*flow*/, const Ack& /*ack*/) override {}
};

TEST(Contract, LeavesAModelBasedLawsWindowAlone)
{
    SenderRig rig(SenderRig::settingsFor(true), std::make_unique<FixedWindow>());
    rig.write(10);
    rig.now = 0.5;
    rig.ack(10);
    rig.now += 0.001;
    EXPECT_EQ(rig.write(200).size(), 100);
    rig.now += 0.5;
    rig.ack(10, {{11, 20}});
    EXPECT_EQ(rig.phase(), Phase::FastRecovery);
    EXPECT_EQ(rig.cwnd(), 100);
    rig.expire();
    EXPECT_EQ(rig.phase(), Phase::TimeoutRecovery);
    EXPECT_EQ(rig.cwnd(), 100);
}

} // namespace
} // namespace sattcp::testing
