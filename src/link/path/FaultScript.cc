#include "link/path/FaultScript.h"

namespace sattcp {
namespace {

std::multiset<std::int64_t> numbersIn(const Parameters& transponder, const char *name)
{
    const auto numbers = transponder.list(name);
    return {numbers.begin(), numbers.end()};
}

} // namespace

FaultScript::FaultScript(const Parameters& transponder)
    : lostPackets(numbersIn(transponder, "lostPackets")),
      delayedPackets(numbersIn(transponder, "delayedPackets")),
      lostSegments(numbersIn(transponder, "lostSegments")),
      finsToLose(transponder.intWithin("lostFins", 0)),
      extraDelay(Time::fromSeconds(transponder.within("extraDelay", 0))),
      outageStart(Time::fromSeconds(transponder.within("outageStart", 0))),
      outageEnd(outageStart + Time::fromSeconds(transponder.within("outageDuration", 0))),
      isEmpty(!readsSegments() && lostPackets.empty() && delayedPackets.empty() &&
              outageStart == outageEnd)
{
}

FaultScript::Verdict FaultScript::consult(const Segment *segment, Time now)
{
    ++packetsSeen;
    Verdict verdict;
    verdict.lost = (segment != nullptr && readsSegments() && losesSegment(*segment)) ||
                   lostPackets.count(packetsSeen) > 0 || (outageStart <= now && now < outageEnd);
    if (delayedPackets.count(packetsSeen) > 0)
        verdict.delay = extraDelay;
    return verdict;
}

bool FaultScript::losesSegment(const Segment& segment)
{
    bool lost = segment.fin && finsToLose > 0;
    finsToLose -= lost ? 1 : 0;
    if (segment.payloadBytes == 0)
        return lost;
    if (!nextNewSequence || !precedes(segment.sequence, *nextNewSequence)) {
        nextNewSequence = segment.sequence + segment.payloadBytes;
        if (const std::size_t losses = lostSegments.count(++segmentsSeen))
            lossesLeft[segment.sequence] = losses;
    }
    if (const auto doomed = lossesLeft.find(segment.sequence); doomed != lossesLeft.end()) {
        lost = true;
        if (--doomed->second == 0)
            lossesLeft.erase(doomed);
    }
    return lost;
}

} // namespace sattcp
