#pragma once

#include <cmath>
#include <utility>

#include "cc/apogee/Samples.h"

namespace sattcp::apogee {

/// What frames, access and handovers do to the RTT. A queue changes it gradually, and they do not.
class Noise {
  public:
    /// Returns how much later the ACK came than its sending and the path's `rate` explain.
    Seconds add(const Sample& before, const Sample& sample, double rate)
    {
        const Seconds sendGap = sample.sentAt - before.sentAt;
        const Seconds ackGap = sample.ackedAt() - before.ackedAt();
        const Seconds spacing =
            std::max(sendGap, rate > 0 ? (sample.sent - before.sent) / rate : 0);
        const Seconds jump =
            std::clamp(ackGap - SPACINGS * spacing, 0.0, OUTLIER * jitter() + 0.005);
        jumps += jump + spacing / 50; // so that one old jump fades on a calm path
        squares += jump * jump;
        if (sendGap > 1e-6) { // it was paced
            acks = std::min(acks + 1, 256);
            bunched += ((4 * ackGap < sendGap ? 1 : 0) - bunched) / acks;
        }
        return ackGap - spacing;
    }

    /// `change` is that of the least RTT, from the slice before.
    void endSlice(Seconds change)
    {
        const Seconds bend = std::abs(change - std::exchange(trend, change));
        meanBend += (std::min(bend, OUTLIER * jitter()) - meanBend) / 16;
        jumps *= DECAY;
        squares *= DECAY;
    }

    /// The usual jump of the RTT between two ACKs, each weighted by its size.
    Seconds jitter() const { return jumps > 0 ? squares / jumps : 0; }
    /// The noise that is left in a slice's least RTT.
    Seconds wander() const { return meanBend; }
    bool isFramed() const { return bunched > FRAMED; }
    bool isSmooth() const { return bunched < 0.1; }

  private:
    static constexpr double OUTLIER = 3;
    static constexpr double FRAMED = 0.25;
    /// Less is the chance of where a segment falls among others.
    static constexpr double SPACINGS = 1.5;
    static constexpr double DECAY = 0.97;

    Seconds jumps = 0;
    double squares = 0;
    Seconds trend = 0;
    Seconds meanBend = 0;
    double bunched = 0;
    int acks = 0;
};

} // namespace sattcp::apogee
