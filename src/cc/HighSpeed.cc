#include "cc/HighSpeed.h"

#include <algorithm>
#include <cmath>

namespace sattcp {

void HighSpeed::increase(Flow& flow, const Ack& ack)
{
    if (flow.inSlowStart())
        slowStart(flow, ack);
    else if (flow.cwndLimited)
        avoidCongestion(flow, increasePerWindow(flow.cwndInSegments()));
}

double HighSpeed::thresholdAfterLoss(const Flow& flow)
{
    const double used = usedWindow(flow);
    return (1 - decrease(used / flow.smss)) * used;
}

double HighSpeed::increasePerWindow(double window) const
{
    if (window <= settings.lowWindow)
        return 1;
    // §5: on log-log axes the response function runs straight from standard TCP's to the target.
    const double lossRate =
        settings.lowLossRate *
        std::pow(settings.highLossRate / settings.lowLossRate, progress(window));
    const double b = decrease(window);
    return std::max(window * window * lossRate * 2 * b / (2 - b), 1.0);
}

double HighSpeed::decrease(double window) const
{
    return 0.5 + (settings.highDecrease - 0.5) * std::clamp(progress(window), 0.0, 1.0);
}

// 0 at the low window and 1 at the high one, on a logarithmic scale.
double HighSpeed::progress(double window) const
{
    return std::log(window / settings.lowWindow) /
           std::log(settings.highWindow / settings.lowWindow);
}

} // namespace sattcp
