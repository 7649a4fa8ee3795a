#include "meter/Tally.h"

namespace sattcp {
namespace {

constexpr std::array RECURRING{
    &Traffic::delivered,        &Traffic::received,          &Traffic::rtt,
    &Traffic::retransmissions,  &Traffic::fastRecoveries,    &Traffic::timeouts,
    &Traffic::spuriousTimeouts, &Traffic::discardedSegments, &Traffic::pageTime,
    &Traffic::completionTime,   &Traffic::pingTime,          &Traffic::stall};
constexpr std::array ONCE_A_FLOW{&Traffic::handshakeTime, &Traffic::downloadTime,
                                 &Traffic::lastByteTime, &Traffic::startupDelay};

} // namespace

void Traffic::followSender(MeterHost& simulator, Site site)
{
    simulator.attach(site, Signal::Retransmission, retransmissions);
    simulator.attach(site, Signal::FastRecovery, fastRecoveries);
    simulator.attach(site, Signal::Timeout, timeouts);
    simulator.attach(site, Signal::SpuriousTimeouts, spuriousTimeouts);
}

void Traffic::add(const Traffic& other)
{
    for (const auto tap : RECURRING)
        (this->*tap).merge(other.*tap);
    for (const auto tap : ONCE_A_FLOW)
        (this->*tap).merge(other.*tap);
    earlierVideos += other.earlierVideos;
}

void Traffic::restart()
{
    earlierVideos += startupDelay.count;
    for (const auto tap : RECURRING)
        (this->*tap).restart();
    for (const auto tap : ONCE_A_FLOW)
        (this->*tap).restart();
}

std::vector<Traffic::Metric> Traffic::experience(bool finished) const
{
    std::vector<Metric> found;
    const auto addMean = [&found](const char *name, const Tap& seconds) {
        if (seconds.count > 0)
            found.push_back({name, seconds.mean(), "s"});
    };
    if (finished) { // a mean over the transfers that happened to end would flatter the variant
        addMean("download_time", downloadTime);
        addMean("last_byte_time", lastByteTime);
        addMean("page_time", pageTime);
        addMean("completion_time", completionTime);
        addMean("startup_delay", startupDelay);
        if (const double videos = startupDelay.count + earlierVideos; videos > 0) {
            found.push_back({"stalls", stall.count / videos, "count"});
            found.push_back({"stall_time", stall.sum / videos, "s"});
            found.push_back({"waiting_time", (startupDelay.sum + stall.sum) / videos, "s"});
        }
    }
    addMean("ping_time", pingTime);
    return found;
}

void Traffic::record(MeterHost& simulator, int flow, double duration, bool finished) const
{
    simulator.record(flow, "finished", finished ? 1 : 0, "ratio");
    for (const Metric& metric : experience(finished))
        simulator.record(flow, metric.name.c_str(), metric.value, metric.unit);
    if (handshakeTime.count > 0)
        simulator.record(flow, "handshake_time", handshakeTime.mean(), "s");
    if (duration > 0) {
        simulator.record(flow, "goodput", 8 * delivered.sum / duration, "bit/s"); // thesis §7.4.3
        simulator.record(flow, "tcp_throughput", 8 * received.sum / duration, "bit/s"); // §7.4.4
    }
    simulator.record(flow, "delivered", delivered.sum, "B");
    simulator.record(flow, "retransmissions", retransmissions.count, "count");
    simulator.record(flow, "fast_recoveries", fastRecoveries.count, "count");
    simulator.record(flow, "timeouts", timeouts.count, "count");
    simulator.record(flow, "spurious_timeouts", spuriousTimeouts.sum, "count");
    simulator.record(flow, "discarded_segments", discardedSegments.count, "count");
    if (rtt.count > 0) {
        simulator.record(flow, "mean_rtt", rtt.mean(), "s");
        simulator.record(flow, "max_rtt", rtt.max, "s");
    }
}

FlowTally::FlowTally(MeterHost& simulator, int pair, bool isRival, bool isSplit,
                     std::function<void(FlowTally&)> onChange)
    : index(pair), limits(simulator, isSplit), simulator(simulator), isRival(isRival),
      onChange(std::move(onChange)), started([this](double) {
          startedAt = this->simulator.now();
          this->onChange(*this);
      }),
      ended([this](double success) { end(success != 0); }),
      // The client would wait for ever: the server's RST is as likely to be lost as its data was.
      gaveUp([this](double) { end(false); }),
      limitChanged([this](double change) { limits.onServerChange(SendLimitChange::of(change)); }),
      pingSent([this](double) {
          hasPinged = true;
          openPings.push_back(this->simulator.now());
      }),
      pingAnswered([this](double seconds) {
          if (!openPings.empty()) // a user's own client may report only the answers
              openPings.pop_front();
          hasPinged = true;
          live.pingTime.add(seconds);
      })
{
    const Site sender{Site::Server, pair};
    live.followSender(simulator, sender);
    simulator.attach(sender, Signal::Rtt, live.rtt);
    simulator.attach(sender, Signal::GaveUp, gaveUp);
    if (!isRival)
        simulator.attach(sender, Signal::SendLimitChange, limitChanged);
    for (const auto& [signal, tap] : std::initializer_list<std::pair<Signal, Tap *>>{
             {Signal::BytesDelivered, &live.delivered},
             {Signal::ReceivedBytes, &live.received},
             {Signal::Discarded, &live.discardedSegments},
             {Signal::DownloadTime, &live.downloadTime},
             {Signal::LastByteTime, &live.lastByteTime},
             {Signal::PageTime, &live.pageTime},
             {Signal::CompletionTime, &live.completionTime},
             {Signal::PingSent, &pingSent},
             {Signal::PingTime, &pingAnswered},
             {Signal::StartupDelay, &live.startupDelay},
             {Signal::Stall, &live.stall},
             {Signal::HandshakeTime, &live.handshakeTime},
             {Signal::Load, &announcedLoad},
             {Signal::PlannedBytes, &plannedBytes},
             {Signal::PlannedTime, &plannedTime},
             {Signal::FlowStarted, &started},
             {Signal::FlowEnded, &ended}})
        simulator.attach({Site::Client, pair}, signal, *tap);
}

void FlowTally::end(bool success)
{
    if (endedAt)
        return;
    endedAt = simulator.now();
    succeeded = success;
    limits.end();
    for (const auto tap : RECURRING) // the percentiles end with the flow too
        (live.*tap).onValue = nullptr;
    atEnd = std::make_unique<Traffic>(live);
    onChange(*this);
}

void FlowTally::restart()
{
    live.restart();
    if (atEnd)
        atEnd->restart();
    limits.restart();
}

std::vector<double> FlowTally::closeOverduePings(double patience)
{
    if (load() == Load::Ping && startedAt && !hasPinged) // not even its SYN was answered
        openPings.push_back(*startedAt);
    std::vector<double> waits;
    for (const Time sentAt : std::exchange(openPings, {})) {
        if (const double wait = (simulator.now() - sentAt).seconds(); wait > patience)
            waits.push_back(wait);
    }
    Tap overdue; // so that no listener of the flow's own tap hears them
    for (const double wait : waits)
        overdue.add(wait);
    (atEnd ? *atEnd : live).pingTime.merge(overdue);
    return waits;
}

double FlowTally::progress() const
{
    if (endedAt)
        return 1;
    if (plannedBytes.last > 0)
        return live.delivered.total() / plannedBytes.last;
    return plannedTime.last > 0 ? std::min(simulator.now().seconds() / plannedTime.last, 1.0) : 0;
}

ProxyTally::ProxyTally(MeterHost& simulator, int terminals,
                       std::function<void(double peer)> onGivingUp,
                       std::function<void(double change)> onLimitChange)
    : gaveUp(std::move(onGivingUp)), limitChanged(std::move(onLimitChange))
{
    simulator.attach({Site::SatelliteLeg}, Signal::SendLimitChange, limitChanged);
    traffic.followSender(simulator, {Site::Gateway});
    simulator.attach({Site::SatelliteLeg}, Signal::Rtt, traffic.rtt);
    for (int i = -1; i < terminals; ++i) {
        const Site site = i < 0 ? Site{Site::Gateway} : Site{Site::Terminal, i};
        simulator.attach(site, Signal::Discarded, traffic.discardedSegments);
        simulator.attach(site, Signal::BufferedBytes, buffered);
        simulator.attach(site, Signal::GaveUpOn, gaveUp);
    }
}

} // namespace sattcp
