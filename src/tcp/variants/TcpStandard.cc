#include "tcp/SatTcpAlgorithm.h"

namespace sattcp {

class TcpSack : public SatTcpAlgorithm {
  protected:
    std::unique_ptr<CongestionControl> createLaw() override
    {
        return std::make_unique<CongestionControl>();
    }
};

class TcpNewReno : public TcpSack {
  public:
    bool offersSack() const override { return false; }
};

Register_Class(TcpSack);
Register_Class(TcpNewReno);

} // namespace sattcp
