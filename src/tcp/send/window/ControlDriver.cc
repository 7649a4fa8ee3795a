#include "tcp/send/window/ControlDriver.h"

#include <utility>

#include "cc/NotANumber.h"

namespace sattcp {

ControlDriver::ControlDriver(const SenderSettings& settings, const Handshake& handshake,
                             Controller& controller, const ControlRules& rules, SenderState& state)
    : controller(controller), rules(rules), state(state),
      host(rules.needs.ownWindow ? WindowSettings() : settings.window),
      isPaced(settings.pacing.enabled || rules.needs.pacing),
      growth(settings, rules.needs, !host.isValidated), pacer(settings.pacing),
      notices(settings.pathNotices, handshake.pathChanges, handshake.completedAt)
{
    if (host.isValidated)
        windowUse.emplace(handshake.completedAt);
    state.flow.savedPath = handshake.savedPath;
    if (handshake.savedPath != nullptr && !rules.needs.ownStart)
        resume = std::make_unique<CarefulResume>(settings.resume, *handshake.savedPath);
    if (!handshake.rtt && (!settings.forgivesOneLostSyn || handshake.timeouts > 1))
        state.flow.cwnd = state.flow.smss; // RFC 5681 §3.1
}

void ControlDriver::cut(Congestion::Cause cause)
{
    Flow& flow = state.flow;
    if (host.cutsFromCwnd)
        flow.validatedWindow = flow.cwnd;
    controller.onCongestionEvent(flow, {cause});
    if (resume)
        resume->onCongestion(flow, state.progress());
    flow.lossSeen = true;
}

void ControlDriver::cutWithoutRecovery(Congestion::Cause cause, Seconds rto)
{
    Flow& flow = state.flow;
    const double segments = flow.cwndInSegments();
    cut(cause);
    controller.onRecoveryEvent(flow, {flow.phase, true});
    if (cause != Congestion::Cause::Ecn || rules.needs.ownWindow || host.stopsAtTwoSegments)
        return;
    // RFC 3168 §6.1.2: marks take cwnd down to one segment, and then hold it back for an RTO.
    if (segments < 3)
        flow.cwnd = flow.smss;
    if (segments < 2)
        pacer.holdUntil(flow.now + rto);
}

void ControlDriver::onTimeout(bool isRepeated)
{
    Flow& flow = state.flow;
    if (host.cutsFromCwnd)
        flow.validatedWindow = flow.cwnd;
    const bool isCut = host.cutsOncePerRecovery && flow.phase == Phase::FastRecovery;
    controller.onCongestionEvent(flow, {Congestion::Cause::Timeout, isRepeated || isCut});
    if (host.timeoutLeavesRoom)
        flow.cwnd = flow.inFlight + flow.smss;
    flow.lossSeen = true;
    growth.onTimeout(state);
    if (resume)
        resume->onTimeout();
}

void ControlDriver::enter(Phase phase, bool isComplete)
{
    if (const Phase before = std::exchange(state.flow.phase, phase); before != phase) {
        state.updateInFlight();
        controller.onRecoveryEvent(state.flow, {before, isComplete});
    }
}

void ControlDriver::onIdle(Seconds pause, Seconds rto)
{
    const double window = state.flow.cwnd;
    controller.onIdle(state.flow);
    if (windowUse)
        windowUse->afterIdle(state.flow, window, pause / rto);
    settleWindows();
}

// The last byte has been sent, so from here on the flight falls for want of data.
void ControlDriver::validateFlight()
{
    if (Flow& flow = state.flow; flow.flightSize >= flow.validatedWindow) {
        flow.validatedWindow = flow.flightSize;
        validatedEnd = state.streamEnd;
    }
}

// Two infinities may have that sum too, and are allowed: they mean no limit.
[[gnu::noinline]] void ControlDriver::checkEachNumber() const
{
    const auto check = [this](double value, const char *deed) {
        if (std::isnan(value))
            throw NotANumber(typeid(controller), deed);
    };
    check(state.flow.cwnd, "set cwnd to NaN");
    check(state.flow.ssthresh, "set ssthresh to NaN");
    check(state.flow.pacingRate, "set the pacing rate to NaN");
}

} // namespace sattcp
