#include "cc/HighSpeed.h"
#include "tcp/SatTcpAlgorithm.h"

namespace sattcp {

class TcpHighSpeed : public SatTcpAlgorithm {
  protected:
    std::unique_ptr<CongestionControl> createLaw() override
    {
        HighSpeedSettings settings;
        settings.lowWindow = checkedPar(tcp(), "highspeedLowWindow", 2);
        settings.lowLossRate = checkedPar(tcp(), "highspeedLowLossRate", ABOVE_ZERO, 1);
        settings.highWindow = checkedPar(tcp(), "highspeedHighWindow", settings.lowWindow + 1);
        settings.highLossRate = checkedPar(tcp(), "highspeedHighLossRate", ABOVE_ZERO, 1);
        settings.highDecrease = checkedPar(tcp(), "highspeedHighDecrease", ABOVE_ZERO, 0.5);
        return std::make_unique<HighSpeed>(settings);
    }
};

Register_Class(TcpHighSpeed);

} // namespace sattcp
