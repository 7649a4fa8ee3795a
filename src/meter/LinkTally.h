#pragma once

#include "meter/Bench.h"

namespace sattcp {

/// Follows the bottleneck link, between the interfaces at its two ends.
class LinkTally {
  public:
    LinkTally(Bench& bench, const Bench::Layout& layout);

    /// Rates are averages from `start` until now.
    void record(Time start) const;

    bool variesRate() const { return layout.path != nullptr; }
    double meanRate(Time start, Time end) const;
    double receivedBits() const { return received.sum; }

    void startSampling() const;
    /// Of what has arrived since the last call, which was at `since`.
    double sampleUtilization(Time since);

  private:
    struct Queue {
        Tap delay;
        Tap overflows;
    };

    Bench& bench;
    Bench::Layout layout;
    Tap received;
    Tap corrupted;
    Tap resent;
    Queue down;
    Queue up;
    double sampledBits = 0;
    Time sampledUntil; ///< in the time of sending
};

} // namespace sattcp
