#include "node/LeanIp.h"

#include <inet/common/ProtocolTag_m.h>
#include <inet/networklayer/common/L3AddressResolver.h>
#include <inet/networklayer/common/L3AddressTag_m.h>
#include <inet/networklayer/ipv4/Ipv4Header_m.h>

#include "node/LeanPpp.h"

namespace sattcp {

using namespace inet;

Define_Module(LeanIp);

namespace {

constexpr int TIME_TO_LIVE = 32; // as in INET's Ipv4

} // namespace

L3Address LeanIp::resolve(const char *name)
{
    const cModule *network = cSimulation::getActiveSimulation()->getSystemModule();
    L3Address literal;
    if (literal.tryParse(name))
        return literal;
    const cModule *node = network->findModuleByPath(name);
    if (node != nullptr && dynamic_cast<LeanIp *>(node->getSubmodule("ip")) != nullptr)
        return addressOf(node);
    return L3AddressResolver().resolve(name);
}

Ipv4Address LeanIp::addressOf(const cModule *node)
{
    return Ipv4Address(Ipv4Address(10, 0, 0, 0).getInt() + node->getId());
}

void LeanIp::initialize()
{
    address = addressOf(getParentModule());
    WATCH(address);
    transportOut = gate("transportOut");
    splitsConnections = gateSize("legOut") == 2;
    for (int i = 0; i < gateSize("link"); ++i)
        interfaces.push_back(
            check_and_cast<LeanPpp *>(gate("link$o", i)->getPathEndGate()->getOwnerModule()));
    if (interfaces.size() > 1)
        findRoutes();
}

// Links are two-way, so the last hop of a node's path to us is the first hop of ours to it.
void LeanIp::findRoutes()
{
    cTopology topology;
    topology.extractByProperty("networkNode");
    cTopology::Node *self = topology.getNodeFor(getParentModule());
    topology.calculateUnweightedSingleShortestPathsTo(self);
    for (int i = 0; i < topology.getNumNodes(); ++i) {
        cTopology::Node *node = topology.getNode(i);
        if (node->getNumPaths() == 0)
            continue;
        const cTopology::LinkOut *hop = node->getPath(0);
        while (hop->getRemoteNode() != self)
            hop = hop->getRemoteNode()->getPath(0);
        routes[addressOf(node->getModule()).getInt()] =
            interfaces.at(hop->getRemoteGate()->getIndex());
    }
}

void LeanIp::handleMessage(cMessage *message)
{
    auto *segment = check_and_cast<Packet *>(message);
    const auto addresses = segment->getTag<L3AddressReq>();
    const auto header = makeShared<Ipv4Header>();
    const L3Address& source = addresses->getSrcAddress();
    header->setSrcAddress(source.isUnspecified() ? address : source.toIpv4());
    header->setDestAddress(addresses->getDestAddress().toIpv4());
    header->setProtocolId(IP_PROT_TCP);
    header->setTimeToLive(TIME_TO_LIVE);
    header->setIdentification(nextIdentification++);
    header->setTotalLengthField(header->getChunkLength() + segment->getDataLength());
    header->setCrcMode(CRC_DECLARED_CORRECT);
    segment->insertAtFront(header);
    segment->clearTags();
    route(segment, header->getDestAddress());
}

void LeanIp::receiveDatagram(Packet *datagram, const LeanPpp *from)
{
    Enter_Method_Silent();
    take(datagram);
    const auto header = datagram->popAtFront<Ipv4Header>();
    if (header->getDestAddress() != address && !splitsConnections) {
        const auto forwarded = staticPtrCast<Ipv4Header>(header->dupShared());
        forwarded->setTimeToLive(static_cast<short>(header->getTimeToLive() - 1));
        datagram->trim();
        datagram->insertAtFront(forwarded);
        route(datagram, header->getDestAddress());
        return;
    }
    cGate *out =
        splitsConnections ? gate("legOut", from == interfaces.front() ? 0 : 1) : transportOut;
    if (!out->isConnected())
        throw cRuntimeError("A segment is addressed to this node, which has no TCP");
    datagram->addTagIfAbsent<PacketProtocolTag>()->setProtocol(&Protocol::tcp);
    const auto addresses = datagram->addTag<L3AddressInd>();
    addresses->setSrcAddress(header->getSrcAddress());
    addresses->setDestAddress(header->getDestAddress());
    send(datagram, out);
}

void LeanIp::route(Packet *datagram, const Ipv4Address& destination)
{
    if (interfaces.size() == 1) {
        interfaces.front()->enqueue(datagram);
        return;
    }
    const auto found = routes.find(destination.getInt());
    if (found == routes.end())
        throw cRuntimeError("No route to %s", destination.str().c_str());
    found->second->enqueue(datagram);
}

} // namespace sattcp
