#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "cc/Events.h"

namespace sattcp::apogee {

/// Tells congestion from errors. Errors are the losses that go on after a cut has emptied the
/// queue. Congestion is a significant rise above them, by a cumulative sum of log-likelihood
/// ratios. All that one ACK shows lost counts once, so that a burst is one error.
class LossJudge {
  public:
    struct Circumstances {
        bool isStarting = false;
        bool isShared = false;
        bool hasQueue = false;    ///< one that this flow would not keep by itself
        bool showsErrors = false; ///< a loss now cannot be an overflow
    };

    /// Unless it `toleratesErrors`, each loss is congestion.
    explicit LossJudge(bool toleratesErrors) : toleratesErrors(toleratesErrors) {}

    void onLost(const LostSegment& segment) { hasNews = hasNews || segment.sentAt > excusedAt; }

    /// Returns true for congestion.
    bool judge(const Flow& flow, const Ack& ack, const Circumstances& now)
    {
        const bool isLoss = std::exchange(hasNews, false);
        isPastExcuse = isPastExcuse || isLoss || (ack.delivery && ack.delivery->sentAt > excusedAt);
        if (!isPastExcuse)
            return false;
        const double segments = ack.deliveredBytes / flow.smss;
        toLearn -= segments;
        if (now.showsErrors && toleratesErrors) {
            seen += segments;
            errors += isLoss ? 1 : 0;
        }
        const double usual = usualLoss(now);
        const double raised = 2 * usual + 0.005;
        evidence = std::max(evidence - (raised - usual) * segments, 0.0);
        if (!isLoss)
            return false;
        evidence += std::log(raised / usual);
        return !toleratesErrors || evidence > proof(flow, now);
    }

    /// Learns the errors anew, from so many of the segments that follow.
    void learn(double segments)
    {
        const double weight = std::max(seen / 4, PRIOR);
        errors = errorRate() * weight;
        seen = weight;
        toLearn = segments;
    }

    /// Forgives what has been sent so far.
    void excuse(Seconds now)
    {
        excusedAt = now;
        isPastExcuse = hasNews = false;
        evidence = 0;
    }

    /// In a full buffer no error can be seen, and what was learnt may have been overflows.
    void forget(Seconds passed) { errors *= std::exp(-passed / MEMORY); }

    bool isLearning() const { return toLearn > 0; }
    void stopLearning() { toLearn = 0; }
    double errorRate() const { return std::min(errors / seen, MOST_ERRORS); }

  private:
    static constexpr double MOST_ERRORS = 0.06;
    static constexpr double MOST_SHARED_ERRORS = 0.02; ///< others' congestion can pass for errors
    static constexpr double FEW_ERRORS = 0.003;
    static constexpr double FIRST_ERRORS = 1e-4;
    static constexpr double PRIOR = 100;
    static constexpr Seconds MEMORY = 5;
    static constexpr double SURE = 4;
    static constexpr double LIKELY = 0.5;

    double usualLoss(const Circumstances& now) const
    {
        if (now.isStarting)
            return MOST_ERRORS;
        return std::clamp(errorRate(), now.hasQueue ? 1e-5 : FEW_ERRORS,
                          now.isShared && now.hasQueue ? MOST_SHARED_ERRORS : MOST_ERRORS);
    }

    // The logarithm of the window keeps the false alarms per round the same at any rate.
    double proof(const Flow& flow, const Circumstances& now) const
    {
        const double size = std::log(flow.cwndInSegments());
        if (now.hasQueue && usualLoss(now) < FEW_ERRORS)
            return std::min(size, 5.0) + LIKELY; // one drop of an AQM is enough
        return size + (now.hasQueue || now.isShared || now.isStarting ? LIKELY : SURE);
    }

    bool toleratesErrors;
    Seconds excusedAt = -NEVER;
    bool isPastExcuse = true;
    bool hasNews = false;
    double evidence = 0;
    double errors = FIRST_ERRORS * PRIOR;
    double seen = PRIOR;
    double toLearn = 0;
};

} // namespace sattcp::apogee
