#include "cc/Cubic.h"
#include "tcp/SatTcpAlgorithm.h"

namespace sattcp {

class TcpCubic : public SatTcpAlgorithm {
  protected:
    std::unique_ptr<CongestionControl> createLaw() override
    {
        CubicSettings settings;
        settings.scale = checkedPar(tcp(), "cubicScale", ABOVE_ZERO);
        settings.beta = checkedPar(tcp(), "cubicBeta", ABOVE_ZERO, 1);
        settings.fastConvergence = tcp()->par("cubicFastConvergence");
        return std::make_unique<Cubic>(settings);
    }
};

Register_Class(TcpCubic);

} // namespace sattcp
