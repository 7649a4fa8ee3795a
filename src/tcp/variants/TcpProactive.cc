#include "cc/Proactive.h"
#include "tcp/SatTcpAlgorithm.h"

namespace sattcp {

class TcpProactive : public SatTcpAlgorithm {
  protected:
    std::unique_ptr<CongestionControl> createLaw() override
    {
        ProactiveSettings settings;
        settings.penalty = checkedPar(tcp(), "proactivePenalty", ABOVE_ZERO, 1);
        settings.trendLength = checkedIntPar(tcp(), "proactiveTrendLength", 1);
        settings.rttTolerance = checkedPar(tcp(), "proactiveRttTolerance", 0);
        return std::make_unique<Proactive>(settings);
    }
};

Register_Class(TcpProactive);

} // namespace sattcp
