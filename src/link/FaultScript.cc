#include "link/FaultScript.h"

#include <inet/linklayer/ppp/PppFrame_m.h>
#include <inet/networklayer/ipv4/Ipv4Header_m.h>
#include <inet/transportlayer/tcp_common/TcpHeader.h>

#include "common/Parameters.h"

namespace sattcp {

using namespace inet;

namespace {

std::multiset<long> numbersIn(const cPar& parameter)
{
    const auto *list = dynamic_cast<const cValueArray *>(parameter.objectValue());
    if (list == nullptr)
        throw cRuntimeError("%s must be a list such as [3, 5]", parameter.getFullPath().c_str());
    const auto numbers = list->asIntVector();
    return {numbers.begin(), numbers.end()};
}

} // namespace

FaultScript::FaultScript(const cComponent *transponder)
    : lostPackets(numbersIn(transponder->par("lostPackets"))),
      delayedPackets(numbersIn(transponder->par("delayedPackets"))),
      lostSegments(numbersIn(transponder->par("lostSegments"))),
      finsToLose(checkedIntPar(transponder, "lostFins", 0)),
      extraDelay(checkedPar(transponder, "extraDelay", 0)),
      outageStart(checkedPar(transponder, "outageStart", 0)),
      outageEnd(outageStart + checkedPar(transponder, "outageDuration", 0))
{
}

FaultScript::Verdict FaultScript::judge(const Packet& frame)
{
    ++packetsSeen;
    const bool readsTcp = finsToLose > 0 || !lostSegments.empty();
    Verdict verdict;
    verdict.lost = (readsTcp && losesSegment(frame)) || lostPackets.count(packetsSeen) > 0 ||
                   (outageStart <= simTime() && simTime() < outageEnd);
    if (delayedPackets.count(packetsSeen) > 0)
        verdict.delay = extraDelay;
    return verdict;
}

bool FaultScript::losesSegment(const Packet& frame)
{
    const auto ip = frame.peekAt<Ipv4Header>(PPP_HEADER_LENGTH);
    if (ip->getProtocolId() != IP_PROT_TCP)
        return false;
    const auto header = frame.peekAt<tcp::TcpHeader>(PPP_HEADER_LENGTH + ip->getHeaderLength());
    const B payload = ip->getTotalLengthField() - ip->getHeaderLength() - header->getHeaderLength();
    const std::uint32_t sequence = header->getSequenceNo();

    bool lost = header->getFinBit() && finsToLose > 0;
    finsToLose -= lost ? 1 : 0;
    if (payload == B(0))
        return lost;
    if (!nextNewSequence || tcp::seqGE(sequence, *nextNewSequence)) {
        nextNewSequence = sequence + payload.get();
        if (const std::size_t losses = lostSegments.count(++segmentsSeen))
            lossesLeft[sequence] = losses;
    }
    if (const auto doomed = lossesLeft.find(sequence); doomed != lossesLeft.end()) {
        lost = true;
        if (--doomed->second == 0)
            lossesLeft.erase(doomed);
    }
    return lost;
}

} // namespace sattcp
