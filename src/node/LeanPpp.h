#pragma once

#include <deque>

#include <inet/common/Simsignals_m.h>
#include <inet/common/packet/Packet.h>
#include <inet/linklayer/ppp/PppFrame_m.h>

namespace sattcp {

class LeanIp;

/// See LeanPpp.ned.
class LeanPpp : public omnetpp::cSimpleModule {
  public:
    ~LeanPpp() override;

    void enqueue(inet::Packet *datagram);

  protected:
    void initialize() override;
    void handleMessage(omnetpp::cMessage *message) override;
    void refreshDisplay() const override;

  private:
    struct Waiting {
        inet::Packet *datagram;
        omnetpp::simtime_t readyIfAlone; ///< when it would have left, had the queue been empty
        omnetpp::simtime_t ready;        ///< when the forwarding rate lets it leave
    };

    void serve();
    void transmit(inet::Packet *datagram);
    void receiveFrame(inet::Packet *frame);
    void discard(inet::Packet *packet, inet::PacketDropReason reason);

    LeanIp *ip = nullptr;
    omnetpp::cGate *physOut = nullptr;
    omnetpp::cChannel *channel = nullptr;
    inet::Ptr<inet::PppHeader> header;
    inet::Ptr<inet::PppTrailer> trailer;

    int capacity = -1;
    double forwardingRate = 0;
    std::deque<Waiting> queue;
    omnetpp::simtime_t lastReady;
    omnetpp::cMessage *serveTimer = nullptr;
    long drops = 0;
};

} // namespace sattcp
