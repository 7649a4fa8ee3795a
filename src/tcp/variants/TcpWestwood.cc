#include "cc/Westwood.h"
#include "tcp/SatTcpAlgorithm.h"

namespace sattcp {

class TcpWestwood : public SatTcpAlgorithm {
  protected:
    std::unique_ptr<CongestionControl> createLaw() override
    {
        WestwoodSettings settings;
        settings.filterGain = checkedPar(tcp(), "westwoodFilterGain", ABOVE_ZERO, 1);
        settings.minInterval = checkedPar(tcp(), "westwoodMinInterval", 0);
        return std::make_unique<Westwood>(settings);
    }
};

Register_Class(TcpWestwood);

} // namespace sattcp
