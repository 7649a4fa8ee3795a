#include "cc/Hybla.h"
#include "tcp/SatTcpAlgorithm.h"

namespace sattcp {

class TcpHybla : public SatTcpAlgorithm {
  protected:
    std::unique_ptr<CongestionControl> createLaw() override
    {
        HyblaSettings settings;
        settings.referenceRtt = checkedPar(tcp(), "hyblaReferenceRtt", ABOVE_ZERO);
        settings.pacing = tcp()->par("hyblaPacing");
        return std::make_unique<Hybla>(settings);
    }
};

Register_Class(TcpHybla);

} // namespace sattcp
