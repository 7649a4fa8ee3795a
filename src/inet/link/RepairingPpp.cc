#include "inet/node/LeanPpp.h"
#include "link/Arq.h"
#include "link/Snoop.h"

namespace sattcp {

/// See ArqPpp.ned.
class ArqPpp : public LeanPpp {
  protected:
    std::unique_ptr<LinkStage> makeStage(const Parameters& parameters) override
    {
        peerNaks = omnetpp::check_and_cast<ArqPpp *>(getModuleByPath(par("peer")))->gate("nakIn");
        return std::make_unique<Arq>(parameters);
    }
};

/// See SnoopPpp.ned.
class SnoopPpp : public LeanPpp {
  protected:
    std::unique_ptr<LinkStage> makeStage(const Parameters& parameters) override
    {
        return std::make_unique<Snoop>(parameters);
    }
};

Define_Module(ArqPpp);
Define_Module(SnoopPpp);

} // namespace sattcp
