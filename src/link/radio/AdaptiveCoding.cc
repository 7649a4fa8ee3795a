#include "link/radio/AdaptiveCoding.h"

#include <algorithm>

#include "link/radio/DvbS2.h"

namespace sattcp {

AdaptiveCoding::AdaptiveCoding(const Parameters& transponder)
    : coding(std::make_unique<DvbS2>()), snr(transponder.within("clearSkySnr", 0, 100)),
      margin(transponder.within("codingMargin", 0, 20)),
      interval(Time::fromSeconds(transponder.within("codingInterval", 0.01, 1e6))),
      clearSky(coding->modeFor(snr - margin))
{
}

void AdaptiveCoding::join(Schedule *weather, Time roundTrip)
{
    sky = weather;
    reportDelay = roundTrip;
}

const Coding::Mode& AdaptiveCoding::modeAt(Time time)
{
    if (lastChoice(time) != chosenAt) {
        chosenAt = lastChoice(time);
        const double reported = snr - attenuation(std::max(chosenAt - reportDelay, Time()));
        chosen = coding->modeFor(reported - margin);
    }
    return chosen;
}

} // namespace sattcp
