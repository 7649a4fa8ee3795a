#pragma once

#include "cc/apogee/Path.h"
#include "cc/apogee/Trains.h"

namespace sattcp::apogee {

/// Measures the rate instead of growing into it. Each round goes at the rate at which the last
/// one's train arrived, until that stops rising or a queue stands. On a framed path the limit may
/// be a grant that follows demand, so it then presses on until three rounds have brought nothing.
class Start {
  public:
    Start(double smss, bool jumps, bool presses)
        : smss(smss), jumps(jumps), presses(presses), limit(FirstFlight::SEGMENTS * smss)
    {
    }

    Seconds gapAfter(const Flow& flow, double bytes, double sent)
    {
        if (pressed > 0)
            return bytes / (PRESSURE * pressed);
        return climb ? climb->gapAfter(bytes, sent) : first.gapAfter(sent, flow.minRtt);
    }

    /// After `path` has taken the sample. Returns true once the start is over.
    bool add(const Path& path, bool endsSlice, double sent)
    {
        const Sample& sample = path.newest;
        if (pressed > 0)
            return endsSlice && press(path, path.sliceRate);
        if (!climb) {
            if (first.add(sample)) {
                const double rate = std::max(jumps ? first.safeRate() : 0, 2 * limit / sample.rtt);
                startRound(path, rate, first.jitter(), sent);
            }
            return false;
        }
        const bool mayPress = presses && path.noise.isFramed() && path.isKnown();
        if (endsSlice && path.queue() > QUEUE * path.base + 2 * climb->jitter) {
            hasMetQueue = !mayPress;
            return !mayPress || press(path, std::max(path.sliceRate, smss / path.base));
        }
        if (!climb->add(sample))
            return false;
        const std::optional<double> found = climb->arrivalRate();
        if (found && mayPress && *found < 1.5 * climb->rate)
            return press(path, *found);
        if (found && path.isKnown() && *found < 1.25 * climb->rate) {
            confirmed = std::min(*found, climb->rate);
            return true;
        }
        const double shown = found.value_or(climb->rate);
        const double next = jumps ? shown : std::min(shown, 2 * climb->rate);
        startRound(path, next, std::max(climb->jitter, path.noise.jitter()), sent);
        return false;
    }

    /// Sends a multiple of the best rate `found`. Returns true once that has stopped rising.
    bool press(const Path& path, double found)
    {
        const Seconds round = path.base + path.noise.jitter();
        pressed = std::max(pressed, found);
        if (pressed > 1.25 * milestone || path.slice.sum.isLimited) {
            milestone = pressed;
            pressUntil = path.newest.ackedAt() + PATIENCE * round;
        }
        limit = PRESSURE * pressed * round;
        return path.newest.ackedAt() > pressUntil;
    }

    bool hasPressed() const { return pressed > 0; }
    double window() const { return limit; }
    /// The rate that it has seen the path carry, or 0.
    double foundRate() const { return std::max(confirmed, pressed); }
    bool isShared() const { return hasMetQueue; }

  private:
    static constexpr double QUEUE = 0.15;
    static constexpr double PRESSURE = 3;
    static constexpr double PATIENCE = 3;

    void startRound(const Path& path, double rate, Seconds jitter, double sent)
    {
        climb.emplace(rate, path.base, jitter, sent, smss);
        limit = 2 * rate * path.base;
    }

    double smss;
    bool jumps;
    bool presses;
    double limit;
    FirstFlight first;
    std::optional<Climb> climb;
    double confirmed = 0;
    bool hasMetQueue = false;
    double pressed = 0;
    double milestone = 0;
    Seconds pressUntil = 0;
};

} // namespace sattcp::apogee
