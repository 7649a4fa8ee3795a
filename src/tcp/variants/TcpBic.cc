#include "cc/Bic.h"
#include "tcp/SatTcpAlgorithm.h"

namespace sattcp {

class TcpBic : public SatTcpAlgorithm {
  protected:
    std::unique_ptr<CongestionControl> createLaw() override
    {
        BicSettings settings;
        settings.lowWindow = checkedPar(tcp(), "bicLowWindow", 0);
        settings.minIncrement = checkedPar(tcp(), "bicMinIncrement", ABOVE_ZERO);
        settings.maxIncrement = checkedPar(tcp(), "bicMaxIncrement", settings.minIncrement);
        settings.decrease = checkedPar(tcp(), "bicDecrease", 0, 1);
        settings.searchDivisor = checkedPar(tcp(), "bicSearchDivisor", 2);
        settings.fastConvergence = tcp()->par("bicFastConvergence");
        return std::make_unique<Bic>(settings);
    }
};

Register_Class(TcpBic);

} // namespace sattcp
