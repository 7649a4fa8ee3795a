#include "cc/Veno.h"
#include "tcp/SatTcpAlgorithm.h"

namespace sattcp {

class TcpVeno : public SatTcpAlgorithm {
  protected:
    std::unique_ptr<CongestionControl> createLaw() override
    {
        VenoSettings settings;
        settings.backlog = checkedPar(tcp(), "venoBacklog", 0);
        settings.randomLossDecrease = checkedPar(tcp(), "venoRandomLossDecrease", 0, 1);
        return std::make_unique<Veno>(settings);
    }
};

Register_Class(TcpVeno);

} // namespace sattcp
