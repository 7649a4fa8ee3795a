#pragma once

#include <memory>

#include "link/path/Schedule.h"
#include "link/radio/Coding.h"

namespace sattcp {

/// Follows the rain with a carrier's modes. At each interval the sender picks one by the signal
/// that the receiver had a round trip earlier, less a margin.
class AdaptiveCoding {
  public:
    explicit AdaptiveCoding(const Parameters& transponder);

    /// `weather` may be null.
    void join(Schedule *weather, Time roundTrip);

    /// Of the rate under a clear sky.
    double rateShare(Time time) { return modeAt(time).bitsPerSymbol / clearSky.bitsPerSymbol; }
    bool decodes(Time time) { return coding->decodes(modeAt(time), snr - attenuation(time)); }
    double attenuation(Time time) const { return sky != nullptr ? sky->attenuation(time) : 0; }
    Time nextChoiceAfter(Time time) const { return lastChoice(time) + interval; }

  private:
    Time lastChoice(Time time) const
    {
        return time - Time::fromPicoseconds(time.picoseconds() % interval.picoseconds());
    }
    const Coding::Mode& modeAt(Time time);

    std::unique_ptr<Coding> coding;
    double snr;
    double margin;
    Time interval;
    Coding::Mode clearSky;
    Schedule *sky = nullptr;
    Time reportDelay;
    Time chosenAt = Time::never();
    Coding::Mode chosen{};
};

} // namespace sattcp
