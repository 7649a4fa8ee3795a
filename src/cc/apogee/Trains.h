#pragma once

#include <array>

#include "cc/apogee/Samples.h"

namespace sattcp::apogee {

/// The first ten segments: two pairs, whose RTTs show the jitter, and a train of six, whose ACKs
/// show the rate. Only every second segment counts, as the others' ACKs may be delayed.
class FirstFlight {
  public:
    static constexpr int SEGMENTS = 10;

    /// The wait after a segment. The two are uneven, so that no frame length hides from both.
    Seconds gapAfter(double sent, Seconds rtt)
    {
        if (++segments % 2 == 0 && segments <= SEGMENTS)
            pairEnds.at(segments / 2 - 1) = sent;
        if (segments == 2 || segments == 4)
            return rtt / (segments == 2 ? 37 : 23);
        return 0;
    }

    /// Returns true once the flight is over.
    bool add(const Sample& sample)
    {
        for (std::size_t pair = 0; pair < pairEnds.size(); ++pair) {
            if (sample.sent == pairEnds.at(pair))
                pairs.at(pair) = sample;
        }
        return segments >= SEGMENTS && sample.sent >= pairEnds.back();
    }

    Seconds jitter() const
    {
        if (!isWhole())
            return 0;
        const auto [least, most] = std::minmax({pairs[0].rtt, pairs[1].rtt, pairs[2].rtt});
        return most - least;
    }

    /// Half of what the link carries at least, or 0 if an ACK is missing.
    double safeRate() const
    {
        const Seconds taken = pairs[4].ackedAt() - pairs[2].ackedAt() + jitter();
        return isWhole() && taken > 0 ? (pairs[4].sent - pairs[2].sent) / taken / 2 : 0;
    }

  private:
    bool isWhole() const
    {
        return std::min({pairs[0].rtt, pairs[1].rtt, pairs[2].rtt, pairs[4].rtt}) > 0;
    }

    std::size_t segments = 0;
    std::array<double, SEGMENTS / 2> pairEnds{};
    std::array<Sample, SEGMENTS / 2> pairs;
};

/// A round that opens with a train at several times its rate. The train outlasts the jitter.
class Climb {
  public:
    Climb(double rate, Seconds rtt, Seconds jitter, double sent, double smss)
        : rate(rate), jitter(jitter), from(sent),
          to(sent + std::max(6 * smss, rate * std::clamp(GAIN * jitter, rtt / 10, rtt)))
    {
    }

    /// The wait after a segment. The one after the train makes up for its haste.
    Seconds gapAfter(double bytes, double sent) const
    {
        if (sent < to)
            return bytes / (GAIN * rate);
        return (bytes + (sent - bytes < to ? (to - from) * (1 - 1 / GAIN) : 0)) / rate;
    }

    /// Returns true once the train has arrived.
    bool add(const Sample& sample)
    {
        if (sample.sent > from && sample.sent <= to)
            train.add(sample);
        return sample.sent >= to;
    }

    /// None if the train says nothing of the path.
    std::optional<double> arrivalRate() const
    {
        const double found = train.arrivalRate(jitter);
        if (found == 0 || (train.sum.isLimited && found < 2 * rate))
            return std::nullopt;
        return found;
    }

    double rate;
    Seconds jitter;

  private:
    static constexpr double GAIN = 8;

    double from;
    double to;
    Span train;
};

} // namespace sattcp::apogee
