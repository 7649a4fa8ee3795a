#include <cmath>

#include "common/PacketColor.h"
#include "common/Parameters.h"
#include "link/FaultScript.h"

namespace sattcp {

using namespace omnetpp;

/// See Transponder.ned.
class Transponder : public cSimpleModule {
  protected:
    void initialize() override
    {
        logBitSurvival = std::log1p(-checkedPar(this, "bitErrorRate", 0, 1));
        packetErrorRate = checkedPar(this, "packetErrorRate", 0, 1);
        script.emplace(this);
        out = gate("out");
        WATCH(corrupted);
    }

    void handleMessage(cMessage *message) override
    {
        auto *frame = check_and_cast<inet::Packet *>(message);
        const FaultScript::Verdict verdict = script->judge(*frame);
        if (hasRandomError(*frame) || verdict.lost) {
            ++corrupted;
            frame->setBitError(true);
            frame->setKind(COLOR_CORRUPTED);
            frame->setName(("CORRUPT " + std::string(frame->getName())).c_str());
        }
        sendDelayed(frame, verdict.delay, out);
    }

  private:
    // One draw per packet, and none on an error-free link, so that such a run is seen to be the
    // same for every seed.
    bool hasRandomError(const cPacket& frame)
    {
        if (logBitSurvival == 0 && packetErrorRate == 0)
            return false;
        const auto bits = static_cast<double>(frame.getBitLength());
        const double survival = std::exp(bits * logBitSurvival); // thesis equation 7.1
        return dblrand() >= survival * (1 - packetErrorRate);
    }

    double logBitSurvival = 0;
    double packetErrorRate = 0;
    std::optional<FaultScript> script;
    cGate *out = nullptr;
    long corrupted = 0;
};

Define_Module(Transponder);

} // namespace sattcp
