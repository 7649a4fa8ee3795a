#include "recovery/RtoEstimator.h"

#include <algorithm>
#include <cmath>

namespace sattcp {

void RtoEstimator::addSample(Seconds rtt)
{
    if (hasSample) { // §2.3
        rttvar += settings.deviationGain * (std::abs(srtt - rtt) - rttvar);
        srtt += settings.rttGain * (rtt - srtt);
    }
    else { // §2.2
        srtt = rtt;
        rttvar = rtt / 2;
        hasSample = true;
    }
    const Seconds margin = std::max(settings.granularity, settings.deviationCoefficient * rttvar);
    rto = std::clamp(srtt + margin, settings.minimum, settings.maximum);
}

void RtoEstimator::backOff()
{
    rto = std::min(2 * rto, settings.maximum); // §5.5
}

void RtoEstimator::noteHandshakeTimeout()
{
    rto = std::min(std::max(rto, 3.0), settings.maximum); // §5.7
}

} // namespace sattcp
