#include "tcp/SatTcpAlgorithm.h"

namespace gentle {

/// RFC 5681, but a loss costs less than half the window.
class Gentle : public sattcp::CongestionControl {
  public:
    explicit Gentle(double backOff) : backOff(backOff) {}

  protected:
    double thresholdAfterLoss(const sattcp::Flow& flow) override
    {
        return (1 - backOff) * usedWindow(flow);
    }

  private:
    double backOff;
};

class TcpGentle : public sattcp::SatTcpAlgorithm {
  protected:
    std::unique_ptr<sattcp::CongestionControl> createLaw() override
    {
        return std::make_unique<Gentle>(sattcp::checkedPar(tcp(), "gentleBackOff", 0, 1));
    }
};

Register_Class(TcpGentle);

} // namespace gentle
