#pragma once

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <limits>
#include <random>

#include "cc/apogee/core.h"

namespace sattcp::apogee_rig {

constexpr ap_u32 SEGMENT = 1000; ///< in bytes
constexpr double NEVER = std::numeric_limits<double>::max();

inline ap_u64 micros(double seconds)
{
    return std::llround(seconds * 1e6);
}

/// A FIFO bottleneck and the way back. Times are in seconds, and amounts in segments.
struct Bottleneck {
    double rate = 2000;
    double rtt = 0.2; ///< without the bottleneck's own time
    double buffer = NEVER;
    double foreignQueue = 0; ///< a delay that no drain removes
    double frame = 0;        ///< ACKs come only at multiples of this
    double heldUntil = 0;    ///< and none comes before this
    double errorRate = 0;
    int toLose = 0; ///< the next segments
};

/// Apogee's core as the sender of a bottleneck. A loss is revealed by the next ACK.
class Loop {
  public:
    /// The transport's totals begin at `firstCount`.
    explicit Loop(const Bottleneck& bottleneck = {}, ap_u32 firstCount = 0) : link(bottleneck)
    {
        apogee_init(&ap, micros(now), SEGMENT, micros(link.rtt), AP_INITIAL_WINDOW);
        ack.mss = SEGMENT;
        ack.delivered = ap.delivered = ap.round.mark = ap.start.mark = firstCount;
        ack.lost = ap.loss.total = firstCount;
    }

    /// Whether `isDone` came true within `seconds`.
    bool runUntil(const std::function<bool()>& isDone, double seconds = 30)
    {
        const double end = now + seconds;
        while (!isDone()) {
            if (!step(end))
                return false;
        }
        return true;
    }

    bool reach(apogee_mode mode, double seconds = 30)
    {
        return runUntil([&] { return ap.mode == mode; }, seconds);
    }

    void run(double seconds)
    {
        runUntil([] { return false; }, seconds);
    }

    struct Means {
        double use;   ///< of the link
        double queue; ///< in seconds
    };

    Means measure(double seconds)
    {
        const ap_u32 before = ack.delivered;
        waited = 0;
        run(seconds);
        const double count = ack.delivered - before;
        return {count / seconds / link.rate, waited / count};
    }

    /// All that is in flight is lost, and the timer expires after `seconds`.
    void timeOut(double seconds)
    {
        ack.lost += flight.size();
        flight.clear();
        now += seconds;
        apogee_on_timeout(&ap);
    }

    void idle(double seconds)
    {
        while (!flight.empty())
            receive();
        now = deliveredAt = answeredSentAt = now + seconds;
        apogee_on_restart(&ap, micros(now));
    }

    double pipe() const { return link.rate * link.rtt; }
    double rate() const { return static_cast<double>(ap.rate) / SEGMENT; }
    double pace() const { return static_cast<double>(ap.pacing_rate) / SEGMENT; }

    Bottleneck link;
    apogee ap{};
    apogee_ack ack{};             ///< the last
    apogee_path *table = nullptr; ///< the host's entry for this peer
    double offered = NEVER;       ///< the application's rate
    double now = 10'000;

  private:
    struct Sent {
        double at, ackAt, wait, deliveredAt, answeredSentAt;
        ap_u32 delivered;
        bool isLost, isAppLimited;
    };

    bool step(double end)
    {
        const double sendAt = flight.size() < ap.cwnd ? std::max(now, nextSend) : NEVER;
        const double ackAt = nextAck();
        if (std::min(sendAt, ackAt) > end) {
            now = end;
            return false;
        }
        if (ackAt <= sendAt) {
            receive();
        }
        else {
            now = sendAt;
            send();
        }
        return true;
    }

    double nextAck() const
    {
        const auto arrives = [](const Sent& each) { return !each.isLost; };
        const auto first = std::find_if(flight.begin(), flight.end(), arrives);
        if (first == flight.end())
            return NEVER;
        return std::max({now, first->ackAt, link.heldUntil});
    }

    void send()
    {
        const double wait = std::max(freeAt - now, 0.0);
        const bool isError = static_cast<double>(random()) < link.errorRate * 0x1p32;
        const bool isLost = link.toLose > 0 || isError || wait * link.rate > link.buffer;
        link.toLose = std::max(link.toLose - 1, 0);
        if (!isLost)
            freeAt = now + wait + 1 / link.rate;
        double ackAt = freeAt + link.rtt + link.foreignQueue;
        if (link.frame > 0)
            ackAt = std::ceil(ackAt / link.frame) * link.frame;
        flight.push_back({now, ackAt, wait, deliveredAt, answeredSentAt, ack.delivered, isLost,
                          offered < pace()});
        nextSend = now + 1 / std::min(pace(), offered);
    }

    // The rate sample is over the longer of the sending and the answering, as in Linux.
    void receive()
    {
        now = nextAck();
        for (; flight.front().isLost; flight.pop_front())
            ++ack.lost;
        const Sent sent = flight.front();
        flight.pop_front();
        ack.now_us = micros(now);
        ack.acked = 1;
        ++ack.delivered;
        ack.in_flight = flight.size();
        ack.rtt_us = micros(now - sent.at);
        ack.prior_delivered = sent.delivered;
        ack.interval_us = micros(std::max(now - sent.deliveredAt, sent.at - sent.answeredSentAt));
        ack.is_app_limited = sent.isAppLimited ? 1 : 0;
        deliveredAt = now;
        answeredSentAt = sent.at;
        waited += sent.wait;
        apogee_on_ack(&ap, &ack);
        if (table != nullptr && ap.wants_path != 0) {
            ap.path = *table;
            apogee_resume(&ap);
        }
        if (table != nullptr && ap.has_news != 0)
            *table = ap.path;
        ap.has_news = 0;
    }

    std::deque<Sent> flight;
    std::mt19937 random{1};
    double nextSend = 0, freeAt = 0, waited = 0, deliveredAt = now, answeredSentAt = now;
};

} // namespace sattcp::apogee_rig
