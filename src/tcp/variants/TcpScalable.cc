#include "cc/Scalable.h"
#include "tcp/SatTcpAlgorithm.h"

namespace sattcp {

class TcpScalable : public SatTcpAlgorithm {
  protected:
    std::unique_ptr<CongestionControl> createLaw() override
    {
        ScalableSettings settings;
        settings.increase = checkedPar(tcp(), "scalableIncrease", ABOVE_ZERO, 1);
        settings.decrease = checkedPar(tcp(), "scalableDecrease", 0, 1);
        settings.legacyWindow = checkedPar(tcp(), "scalableLegacyWindow", 0);
        return std::make_unique<Scalable>(settings);
    }
};

Register_Class(TcpScalable);

} // namespace sattcp
