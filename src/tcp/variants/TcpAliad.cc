#include "cc/Aliad.h"
#include "tcp/SatTcpAlgorithm.h"

namespace sattcp {

class TcpLiad : public SatTcpAlgorithm {
  protected:
    std::unique_ptr<CongestionControl> createLaw() override
    {
        return std::make_unique<Liad>(bounds());
    }

    LiadSettings bounds() const
    {
        const double least = checkedPar(tcp(), "liadMinDecrease", 0, 1);
        return {least, checkedPar(tcp(), "liadMaxDecrease", least, 1)};
    }
};

class TcpAliad : public TcpLiad {
  protected:
    std::unique_ptr<CongestionControl> createLaw() override
    {
        AliadSettings settings{bounds()};
        settings.delayThreshold = checkedPar(tcp(), "aliadDelayThreshold", 1);
        settings.referenceRtt = checkedPar(tcp(), "aliadReferenceRtt", ABOVE_ZERO);
        settings.epochDuration = checkedPar(tcp(), "aliadEpochDuration", 0);
        settings.probesInEveryEpoch = tcp()->par("aliadProbesInEveryEpoch");
        return std::make_unique<Aliad>(settings);
    }
};

Register_Class(TcpLiad);
Register_Class(TcpAliad);

} // namespace sattcp
