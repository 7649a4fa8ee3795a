#include "meter/Tally.h"

namespace sattcp {

void Traffic::followSender(Bench& bench, Site site)
{
    bench.attach(site, Signal::Retransmission, retransmissions);
    bench.attach(site, Signal::FastRecovery, fastRecoveries);
    bench.attach(site, Signal::Timeout, timeouts);
    bench.attach(site, Signal::SpuriousTimeouts, spuriousTimeouts);
}

void Traffic::add(const Traffic& other)
{
    for (Tap Traffic::*tap :
         {&Traffic::delivered, &Traffic::received, &Traffic::rtt, &Traffic::retransmissions,
          &Traffic::fastRecoveries, &Traffic::timeouts, &Traffic::spuriousTimeouts,
          &Traffic::discardedSegments, &Traffic::downloadTime, &Traffic::pageTime,
          &Traffic::handshakeTime})
        (this->*tap).merge(other.*tap);
}

void Traffic::record(Bench& bench, int flow, double duration, bool finished) const
{
    const auto recordMean = [&](const char *name, const Tap& seconds) {
        if (seconds.count > 0)
            bench.record(flow, name, seconds.mean(), "s");
    };
    bench.record(flow, "finished", finished ? 1 : 0, "ratio");
    if (finished) { // a mean over the transfers that happened to end would flatter the variant
        recordMean("download_time", downloadTime);
        recordMean("page_time", pageTime);
    }
    recordMean("handshake_time", handshakeTime);
    if (duration > 0) {
        bench.record(flow, "goodput", 8 * delivered.sum / duration, "bit/s"); // thesis §7.4.3
        bench.record(flow, "tcp_throughput", 8 * received.sum / duration, "bit/s"); // §7.4.4
    }
    bench.record(flow, "delivered", delivered.sum, "B");
    bench.record(flow, "retransmissions", retransmissions.count, "count");
    bench.record(flow, "fast_recoveries", fastRecoveries.count, "count");
    bench.record(flow, "timeouts", timeouts.count, "count");
    bench.record(flow, "spurious_timeouts", spuriousTimeouts.sum, "count");
    bench.record(flow, "discarded_segments", discardedSegments.count, "count");
    recordMean("mean_rtt", rtt);
    if (rtt.count > 0)
        bench.record(flow, "max_rtt", rtt.max, "s");
}

FlowTally::FlowTally(Bench& bench, Site sender, Site client,
                     std::function<void(FlowTally&)> onChange)
    : bench(bench), onChange(std::move(onChange)), started([this](double) {
          startedAt = this->bench.now();
          this->onChange(*this);
      }),
      ended([this](double success) { end(success != 0); }),
      // The client would wait for ever: the server's RST is as likely to be lost as its data was.
      gaveUp([this](double) { end(false); })
{
    live.followSender(bench, sender);
    bench.attach(sender, Signal::Rtt, live.rtt);
    bench.attach(sender, Signal::GaveUp, gaveUp);
    bench.attach(client, Signal::BytesDelivered, live.delivered);
    bench.attach(client, Signal::ReceivedBytes, live.received);
    bench.attach(client, Signal::Discarded, live.discardedSegments);
    bench.attach(client, Signal::DownloadTime, live.downloadTime);
    bench.attach(client, Signal::PageTime, live.pageTime);
    bench.attach(client, Signal::HandshakeTime, live.handshakeTime);
    bench.attach(client, Signal::PlannedBytes, plannedBytes);
    bench.attach(client, Signal::PlannedTime, plannedTime);
    bench.attach(client, Signal::FlowStarted, started);
    bench.attach(client, Signal::FlowEnded, ended);
}

void FlowTally::end(bool success)
{
    if (endedAt)
        return;
    endedAt = bench.now();
    finished = success;
    atEnd = live;
    onChange(*this);
}

double FlowTally::progress() const
{
    if (endedAt)
        return 1;
    if (plannedBytes.last > 0)
        return live.delivered.sum / plannedBytes.last;
    return plannedTime.last > 0 ? std::min(bench.now().seconds() / plannedTime.last, 1.0) : 0;
}

ProxyTally::ProxyTally(Bench& bench, std::function<void(double peer)> onGivingUp)
    : gaveUp(std::move(onGivingUp))
{
    traffic.followSender(bench, {Site::Gateway});
    bench.attach({Site::Gateway}, Signal::Discarded, traffic.discardedSegments);
    bench.attach({Site::Gateway}, Signal::BufferedBytes, buffered);
    bench.attach({Site::Gateway}, Signal::GaveUpOn, gaveUp);
    bench.attach({Site::SatelliteLeg}, Signal::Rtt, traffic.rtt);
}

} // namespace sattcp
