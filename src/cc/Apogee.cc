#include <cmath>
#include <utility>

#include "cc/apogee/core.h"
#include "cc/startup/CarefulResume.h"
#include "variants/Law.h"

namespace sattcp {
namespace {

/// Joins Apogee's core to the simulated transports. It tells the core no more than kernel/glue.h
/// can: whole segments, whole microseconds, rate samples, and a count of the losses.
class Apogee : public ModelBasedControl {
  public:
    Needs needs() const override
    {
        Needs all = ModelBasedControl::needs();
        all.savedPath = true;
        return all;
    }

    void onStart(Flow& flow) override
    {
        apogee_init(&core, micros(flow.now), static_cast<ap_u32>(flow.smss), micros(flow.minRtt),
                    segments(flow, flow.cwnd));
        obey(flow);
    }

    // Linux paces no connection's first ten segments, whatever its control asks for.
    void onSent(Flow& flow, const Sending& /*segment*/) override
    {
        if (sent < AP_INITIAL_WINDOW && ++sent == AP_INITIAL_WINDOW)
            obey(flow);
    }

    void onSegmentLost(Flow& /*flow*/, const LostSegment& /*segment*/) override { ++news.lost; }

    void onCongestion(Flow& /*flow*/, const Congestion& congestion) override
    {
        if (congestion.cause == Congestion::Cause::Ecn)
            apogee_on_mark(&core);
        else if (congestion.cause == Congestion::Cause::TailProbe)
            ++news.lost;
    }

    void onTimeout(Flow& flow, bool /*repeated*/) override
    {
        apogee_on_timeout(&core);
        obey(flow);
    }

    void onUndo(Flow& flow, const PriorWindows& /*prior*/) override
    {
        apogee_on_undo(&core);
        obey(flow);
    }

    void onIdle(Flow& flow) override
    {
        apogee_on_restart(&core, micros(flow.now));
        obey(flow);
    }

    void control(Flow& flow, const Ack& ack) override
    {
        news.now_us = micros(flow.now);
        news.mss = static_cast<ap_u32>(flow.smss);
        news.in_flight = segments(flow, flow.inFlight);
        news.rtt_us = ack.rtt ? micros(*ack.rtt) : 0;
        news.is_peer_limited = flow.flightSize + flow.smss > flow.advertisedWindow ? 1 : 0;
        news.acked = news.prior_delivered = news.interval_us = 0;
        if (ack.delivery)
            note(flow, *ack.delivery);
        apogee_on_ack(&core, &news);
        if (core.wants_path != 0 && flow.savedPath != nullptr)
            resume(flow);
        obey(flow);
    }

    bool isStarting(const Flow& /*flow*/) const override { return core.mode == APOGEE_START; }

    void report(StateSink& sink) const override
    {
        sink.add("mode", core.mode);
        sink.add("bandwidth", 8 * static_cast<double>(core.rate), "bit/s");
        sink.add("goal", static_cast<double>(ap_window_goal(&core) * core.mss), "B");
        sink.add("error_rate", core.loss.error_ppm / 1e6, "ratio");
        sink.add("competes", core.delay.is_shared, "ratio");
        sink.add("base_rtt", core.delay.base / 1e6, "s");
        sink.add("allowance", core.delay.allowance / 1e6, "s");
    }

  private:
    static ap_u64 micros(Seconds time) { return std::llround(time * 1e6); }

    static ap_u32 segments(const Flow& flow, double bytes)
    {
        return static_cast<ap_u32>(std::llround(std::ceil(bytes / flow.smss)));
    }

    // The count goes on from where it was, since QUIC's packets grow when it has found the MTU.
    void note(const Flow& flow, const RateSample& sample)
    {
        news.acked =
            segments(flow, sample.delivered - std::exchange(deliveredBytes, sample.delivered));
        news.delivered += news.acked;
        const double bytes = sample.delivered - sample.deliveredAtSend;
        news.prior_delivered = news.delivered - std::min(segments(flow, bytes), news.delivered);
        news.is_app_limited = sample.isLimited ? 1 : 0;
        news.interval_us = sample.rate > 0 ? micros(bytes / sample.rate) : 0;
    }

    void resume(const Flow& flow)
    {
        const SavedPath& saved = *flow.savedPath;
        core.path = {micros(saved.savedAt), segments(flow, saved.window),
                     static_cast<ap_u32>(micros(saved.rtt))};
        apogee_resume(&core);
    }

    void obey(Flow& flow)
    {
        flow.cwnd = core.cwnd * flow.smss;
        flow.pacingRate =
            static_cast<double>(sent < AP_INITIAL_WINDOW ? AP_MOST_RATE : core.pacing_rate);
        if (std::exchange(core.has_news, 0) != 0 && flow.savedPath != nullptr)
            *flow.savedPath = {core.path.window * flow.smss, core.path.rtt_us / 1e6,
                               static_cast<double>(core.path.saved_at_us) / 1e6};
    }

    apogee core{};
    apogee_ack news{};
    double deliveredBytes = 0;
    int sent = 0; ///< up to the initial window
};

const Law<Apogee> APOGEE("apogee", "Apogee", {},
                         {30,
                          "TcpApogee",
                          "Ours: keeps a short queue, and tells errors from congestion",
                          {MODEL_BASED, RESUMES}});

} // namespace
} // namespace sattcp
