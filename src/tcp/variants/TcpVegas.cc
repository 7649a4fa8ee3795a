#include "cc/Vegas.h"
#include "tcp/SatTcpAlgorithm.h"

namespace sattcp {

class TcpVegas : public SatTcpAlgorithm {
  protected:
    std::unique_ptr<CongestionControl> createLaw() override
    {
        VegasSettings settings;
        settings.alpha = checkedPar(tcp(), "vegasAlpha", ABOVE_ZERO);
        settings.beta = checkedPar(tcp(), "vegasBeta", settings.alpha);
        settings.gamma = checkedPar(tcp(), "vegasGamma", 0);
        settings.alternatesInSlowStart = tcp()->par("vegasAlternatesInSlowStart");
        return std::make_unique<Vegas>(settings);
    }
};

Register_Class(TcpVegas);

} // namespace sattcp
