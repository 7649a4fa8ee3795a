#include "cc/Reno.h"
#include "tcp/SatTcpAlgorithm.h"

namespace sattcp {

class TcpReno : public SatTcpAlgorithm {
  protected:
    std::unique_ptr<CongestionControl> createLaw() override
    {
        return std::make_unique<Reno>(tcp()->par("renoClassicRecovery"));
    }
};

Register_Class(TcpReno);

} // namespace sattcp
