#pragma once

#include <memory>
#include <optional>

#include <inet/transportlayer/tcp/TcpAlgorithm.h>

#include "common/Parameters.h"
#include "recovery/Sender.h"

namespace sattcp {

class SatTcpConnection;

/// Runs the engine's Sender inside INET: its timer, its segments and its signals. A variant is a
/// registered subclass that supplies the control law.
class SatTcpAlgorithm : public inet::tcp::TcpAlgorithm {
  public:
    ~SatTcpAlgorithm() override;

    /// False for a variant that is defined by NewReno recovery, whatever sackSupport says.
    virtual bool offersSack() const { return true; }

    /// Valid once the connection is established.
    Sender& sender() { return *engine; }

    void receivedAck(const IncomingAck& ack);

    void initialize() override;
    void established(bool active) override;
    void connectionClosed() override;
    void processTimer(omnetpp::cMessage *timer, inet::tcp::TcpEventCode& event) override;
    void sendCommandInvoked() override;

    // SatTcpConnection calls receivedAck() with the whole ACK instead, and has its own receiver.
    void receivedOutOfOrderSegment() final {}
    void receiveSeqChanged() final {}
    void receivedDataAck(uint32_t /*firstSeqAcked*/) final {}
    void receivedDuplicateAck() final {}
    void receivedAckForDataNotYetSent(uint32_t /*seq*/) final {}
    void ackSent() final {}
    void dataSent(uint32_t /*fromseq*/) final {}
    void segmentRetransmitted(uint32_t /*fromseq*/, uint32_t /*toseq*/) final {}
    void restartRexmitTimer() final {}
    void rttMeasurementCompleteUsingTS(uint32_t /*echoedTS*/) final {}
    bool shouldMarkAck() final { return false; }
    void processEcnInEstablished() final {}

  protected:
    /// Called once per connection.
    virtual std::unique_ptr<CongestionControl> createLaw() = 0;

    /// The SatTcp module, which holds the variant's NED parameters.
    const omnetpp::cModule *tcp() const { return conn->getTcpMain(); }

    inet::tcp::TcpStateVariables *createStateVariables() override;

  private:
    void emitWindows();

    SatTcpConnection *connection = nullptr;
    std::unique_ptr<CongestionControl> law; ///< until the engine takes it
    std::optional<Sender> engine;
    omnetpp::cMessage *senderTimer = nullptr;
};

} // namespace sattcp
