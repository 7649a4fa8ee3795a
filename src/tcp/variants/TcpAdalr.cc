#include "cc/Adalr.h"
#include "tcp/SatTcpAlgorithm.h"

namespace sattcp {

class TcpAdalr : public SatTcpAlgorithm {
  protected:
    std::unique_ptr<CongestionControl> createLaw() override
    {
        AdalrSettings settings;
        settings.cwndIncrease = tcp()->par("adalrCwndIncrease");
        settings.rwndIncrease = tcp()->par("adalrRwndIncrease");
        settings.lossRecovery = tcp()->par("adalrLossRecovery");
        settings.rwndAccumulates = tcp()->par("adalrRwndAccumulates");
        settings.guardUsesAdvertisedWindow = tcp()->par("adalrGuardUsesAdvertisedWindow");
        settings.deflatesUnderSack = tcp()->par("adalrDeflatesUnderSack");
        settings.rttRounding = checkedPar(tcp(), "adalrRttRounding", 0);
        settings.rhoPerSecond = checkedPar(tcp(), "adalrRhoPerSecond", 0);
        settings.maxRho = checkedPar(tcp(), "adalrMaxRho", 1);
        settings.breakpointRho = checkedPar(tcp(), "adalrBreakpointRho", 0);
        settings.rwndGain = checkedPar(tcp(), "adalrRwndGain", 0);
        settings.timeoutExtension = checkedPar(tcp(), "adalrTimeoutExtension", 0);
        settings.retransmissionBurst = checkedIntPar(tcp(), "adalrRetransmissionBurst", 1);
        return std::make_unique<Adalr>(settings);
    }
};

class TcpAdalrNewReno : public TcpAdalr {
  public:
    bool offersSack() const override { return false; }
};

Register_Class(TcpAdalr);
Register_Class(TcpAdalrNewReno);

} // namespace sattcp
