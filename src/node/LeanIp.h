#pragma once

#include <unordered_map>
#include <vector>

#include <inet/common/packet/Packet.h>
#include <inet/networklayer/common/L3Address.h>

namespace sattcp {

class LeanPpp;

/// See LeanIp.ned.
class LeanIp : public omnetpp::cSimpleModule {
  public:
    /// The address of the node with this module path, lean or not, or a literal address.
    static inet::L3Address resolve(const char *name);

    /// From an interface, which has removed its frame.
    void receiveDatagram(inet::Packet *datagram, const LeanPpp *from);

  protected:
    void initialize() override;
    void handleMessage(omnetpp::cMessage *message) override;

  private:
    static inet::Ipv4Address addressOf(const omnetpp::cModule *node);
    void findRoutes();
    void route(inet::Packet *datagram, const inet::Ipv4Address& destination);

    inet::Ipv4Address address;
    std::vector<LeanPpp *> interfaces;
    std::unordered_map<std::uint32_t, LeanPpp *> routes;
    omnetpp::cGate *transportOut = nullptr;
    bool splitsConnections = false;
    std::uint16_t nextIdentification = 0;
};

} // namespace sattcp
