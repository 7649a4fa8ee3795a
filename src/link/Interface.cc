#include "link/Interface.h"

#include "host/ModelError.h"

namespace sattcp {
namespace {

FrameQueue::Settings readQueue(const Parameters& parameters)
{
    const int capacity = parameters.intWithin("packetCapacity", -1);
    if (capacity == 0)
        throw ModelError("A queue must hold at least 1 packet; -1 means no limit");
    return {capacity, parameters.flag("lowPriorityQueue"), parameters.flag("servesAcksFirst"),
            parameters.flag("filtersAcks"), parameters.intWithin("markingThreshold", -1)};
}

} // namespace

Interface::Interface(const Parameters& parameters, Host& host, Probe& probe,
                     std::unique_ptr<LinkStage> stage)
    : host(host), probe(probe), stage(std::move(stage)),
      forwardingRate(parameters.within("forwardingRate", 0)),
      handsOverSyns(!parameters.text("synPeer").empty()), queue(readQueue(parameters))
{
}

void Interface::enqueue(DatagramPtr frame, Time now)
{
    if (frame->segment.syn && handsOverSyns) {
        host.handOver(std::move(frame));
        return;
    }
    const FrameQueue::Class priority = queue.classOf(frame->segment);
    if (isWaiting || lineFreeAt > now || forwardingRate > 0) {
        admit(std::move(frame), priority, now);
        return;
    }
    transmit(std::move(frame), priority, {}, now);
    probe.report(Signal::QueueLength, 0);
}

void Interface::resend(DatagramPtr frame, Time now)
{
    frame->isCorrupted = false;
    ++counted.resent;
    host.noteResending(*frame);
    probe.report(Signal::LinkRetransmission, true);
    admit(std::move(frame), FrameQueue::Repair, now);
}

void Interface::admit(DatagramPtr frame, FrameQueue::Class priority, Time now)
{
    const FrameQueue::Outcome outcome = queue.push(std::move(frame), priority, now);
    if (outcome.removed)
        drop(*outcome.removed, outcome.isOverflow ? Drop::Overflow : Drop::Filtered);
    if (outcome.isRefused)
        return;
    if (isWaiting)
        probe.report(Signal::QueueLength, queue.size());
    else
        serve(now);
}

void Interface::onQueueTimer(Time now)
{
    isWaiting = false;
    serve(now);
}

// The timer runs only while something waits: an idle link costs no event.
void Interface::serve(Time now)
{
    while (queue.size() > 0) {
        const FrameQueue::Class priority = queue.frontClass();
        const FrameQueue::Waiting& head = queue.front(priority);
        Time service;
        if (forwardingRate > 0)
            service = Time::fromSeconds(static_cast<double>(head.frame->segment.datagramBits()) /
                                        forwardingRate);
        const Time ready = std::max(lastReady, head.arrivedAt) + service;
        const Time departure = std::max(ready, lineFreeAt);
        if (departure > now) {
            isWaiting = true;
            host.wakeQueueAt(departure);
            break;
        }
        lastReady = ready;
        const Time waited = now - head.arrivedAt - service;
        transmit(queue.pop(priority), priority, waited, now);
    }
    probe.report(Signal::QueueLength, queue.size());
}

void Interface::transmit(DatagramPtr frame, FrameQueue::Class priority, Time waited, Time now)
{
    if (priority != FrameQueue::LowPriority)
        probe.report(Signal::QueueingDelay, waited.seconds());
    frame->sentAt = now;
    if (stage)
        stage->onTransmit(*this, *frame, priority == FrameQueue::Repair, now);
    lineFreeAt = host.transmit(std::move(frame));
}

void Interface::receive(DatagramPtr frame, Time now)
{
    if (frame->isCorrupted) {
        drop(*frame, Drop::Corrupted);
        if (stage)
            stage->onCorrupted(*this, std::move(frame), now);
        return;
    }
    probe.report(Signal::ReceivedBits, frame->segment.frameBits());
    if (stage)
        stage->onReceived(*this, std::move(frame), now);
    else
        host.deliver(std::move(frame));
}

void Interface::drop(Datagram& frame, Drop reason)
{
    switch (reason) {
    case Drop::Overflow:
        ++counted.overflows;
        probe.report(Signal::QueueOverflow, true);
        break;
    case Drop::Corrupted:
        ++counted.corrupted;
        probe.report(Signal::CorruptedFrame, true);
        break;
    case Drop::Filtered:
        ++counted.filtered;
        break;
    }
    host.noteDrop(frame, reason);
}

} // namespace sattcp
