#include "cc/Bic.h"

#include <algorithm>

namespace sattcp {

void Bic::increase(Flow& flow, const Ack& ack)
{
    const double window = flow.cwndInSegments();
    if (flow.inSlowStart() || window < settings.lowWindow) {
        CongestionControl::increase(flow, ack);
        return;
    }
    if (!flow.cwndLimited)
        return;
    // Below the last maximum, a binary search for it. Above, a slow start away from it.
    const double step = window < lastMax
                            ? (lastMax - window) / settings.searchDivisor
                            : std::max((window - lastMax) / (settings.searchDivisor - 1), 1.0);
    avoidCongestion(flow, std::clamp(step, settings.minIncrement, settings.maxIncrement));
}

double Bic::thresholdAfterLoss(const Flow& flow)
{
    const double window = usedWindow(flow) / flow.smss;
    const bool givesWay = settings.fastConvergence && window < lastMax;
    lastMax = givesWay ? window * (1 - settings.decrease / 2) : window;
    return usedWindow(flow) * (window < settings.lowWindow ? 0.5 : 1 - settings.decrease);
}

} // namespace sattcp
