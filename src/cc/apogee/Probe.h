#pragma once

#include <cmath>

#include "cc/apogee/Samples.h"

namespace sattcp::apogee {

/// A burst, and a pause that takes it back. A flow that gets ahead of its rate by some time adds
/// that time, times its share of the link, to the queue; one that falls behind takes as much away,
/// if there is a queue.
class Probe {
  public:
    /// It gets ahead by `lead`, and then falls `lag` behind. `errors` is the share that the link
    /// loses.
    Probe(double rate, Seconds lead, Seconds lag, double sent, double errors)
        : rate(rate), lead(lead), lag(lag), errors(errors), from(sent),
          burstFrom(from + rate * lead), burstTo(burstFrom + rate * lead * GAIN / (GAIN - 1)),
          to(burstTo + rate * lead)
    {
    }

    bool isSending(double sent) const { return sent < to; }

    Seconds gapAfter(double bytes, double sent)
    {
        if (sent < burstFrom || hasPaused)
            return bytes / rate;
        if (sent < burstTo) {
            ahead += bytes / rate * (1 - 1 / GAIN);
            return bytes / (GAIN * rate);
        }
        hasPaused = true;
        burstTo = sent;
        to = sent + rate * lead;
        return bytes / rate + ahead + lag;
    }

    /// Returns true once all of it has arrived.
    bool add(const Sample& sample)
    {
        if (sample.sent > burstTo)
            after.add(sample);
        else if (sample.sent > burstFrom)
            burst.add(sample);
        else if (sample.sent > from)
            before.add(sample);
        return sample.sent >= to;
    }

    std::optional<double> share() const { return response(burst, lead / 4); }

    /// As share(), but 0 where there was no queue to take from.
    std::optional<double> relief() const
    {
        return lag > 0 ? response(after, lag / 2) : std::nullopt;
    }

    Seconds rttBefore() const { return before.leastRtt; }
    Seconds leastRtt() const { return std::min(before.leastRtt, after.leastRtt); }

    double rate;
    Seconds lead;
    Seconds lag;

  private:
    static constexpr double GAIN = 4;

    // By what was delivered: bytes that a full buffer has dropped delay nobody.
    std::optional<double> response(const Span& span, Seconds leastShift) const
    {
        if (before.count == 0 || span.count == 0 || span.sum.isLimited)
            return std::nullopt;
        const Sample then = before.mean();
        const Sample now = span.mean();
        const Seconds shift =
            (now.delivered - then.delivered) / (rate * (1 - errors)) - (now.sentAt - then.sentAt);
        if (std::abs(shift) < leastShift)
            return std::nullopt;
        return (now.rtt - then.rtt) / shift;
    }

    double errors;
    double from;
    double burstFrom;
    double burstTo;
    double to;
    Seconds ahead = 0;
    bool hasPaused = false;
    Span before;
    Span burst;
    Span after;
};

} // namespace sattcp::apogee
