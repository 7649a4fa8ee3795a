#include "meter/RunMeter.h"

#include "host/ModelError.h"

namespace sattcp {

void RunMeter::refuseConflict(const Parameters& meter)
{
    if (const std::string conflict = meter.text("conflict"); !conflict.empty())
        throw ModelError(conflict);
}

RunMeter::RunMeter(const Parameters& meter, Bench& bench, const Bench::Layout& layout)
    : bench(bench), link(bench, layout), series(bench),
      sampleInterval(Time::fromSeconds(meter.within("sampleInterval", 0)))
{
    const int downloads = meter.intWithin("flows", -1);
    for (int i = 0; i < layout.pairs; ++i) {
        const Site server{Site::Server, i};
        const Site client{Site::Client, i};
        if (downloads >= 0 && i >= downloads) {
            bench.attach(server, Signal::BytesDelivered, uploads.emplace_back());
            continue;
        }
        flows.emplace_back(bench, server, client, [this](FlowTally& flow) { onFlowChange(flow); });
        if (layout.isSplit)
            flowsByHost[bench.addressOf(server)] = flowsByHost[bench.addressOf(client)] =
                &flows.back();
    }
    // As when a server gives up, nothing may ever tell the client.
    if (layout.isSplit)
        proxy.emplace(bench, [this](double peer) {
            if (const auto found = flowsByHost.find(static_cast<Address>(peer));
                found != flowsByHost.end())
                found->second->end(false);
        });
    if (sampleInterval > Time())
        startSampling();
}

void RunMeter::sample()
{
    series.sample();
    bench.sampleAt(bench.now() + sampleInterval);
}

void RunMeter::finish()
{
    endSharing();
    const Time now = bench.now();
    Traffic total = proxy ? proxy->traffic : Traffic{};
    Time firstStart = now;
    bool allFinished = true;
    for (std::size_t i = 0; i < flows.size(); ++i) {
        const FlowTally& flow = flows[i];
        const auto index = static_cast<int>(i);
        const Time start = flow.startedAt.value_or(now);
        Traffic traffic = flow.traffic();
        if (proxy) // the server's round trip ends at the gateway
            traffic.rtt = {};
        traffic.record(bench, index, (flow.endedAt.value_or(now) - start).seconds(), flow.finished);
        if (flows.size() > 1 && sharedDuration > Time())
            bench.record(index, "shared_goodput", 8 * sharedBytes[i] / sharedDuration.seconds(),
                         "bit/s");
        total.add(traffic);
        firstStart = std::min(firstStart, start);
        allFinished = allFinished && flow.finished;
    }
    const double duration = (now - firstStart).seconds();
    total.record(bench, Bench::WHOLE_RUN, duration, allFinished);
    link.record(firstStart);
    if (!uploads.empty())
        recordUploads();
    if (flows.size() > 1 && duration > 0)
        bench.record(Bench::WHOLE_RUN, "goodput_per_flow",
                     8 * total.delivered.sum / duration / static_cast<double>(flows.size()),
                     "bit/s");
    if (proxy && proxy->buffered.max > 0)
        bench.record(Bench::WHOLE_RUN, "proxy_buffer", proxy->buffered.max, "B");
    bench.record(Bench::WHOLE_RUN, "random_draws", bench.randomDraws(), "count");
    bench.record(Bench::WHOLE_RUN, "format", RESULT_FORMAT, nullptr);
}

double RunMeter::progress() const
{
    double sum = 0;
    for (const FlowTally& flow : flows)
        sum += flow.progress();
    return flows.empty() ? 0 : sum / static_cast<double>(flows.size());
}

void RunMeter::recordUploads()
{
    double bytes = 0;
    for (const Tap& upload : uploads)
        bytes += upload.sum;
    bench.record(Bench::WHOLE_RUN, "upload_goodput",
                 bytes > 0 ? 8 * bytes / bench.now().seconds() : 0, "bit/s");
}

void RunMeter::onFlowChange(const FlowTally& flow)
{
    if (flow.endedAt) {
        endSharing();
        if (++endedFlows == flows.size())
            bench.stop();
    }
    else if (++startedFlows == flows.size() && endedFlows == 0) {
        startSharing();
    }
}

// Sharing lasts from the start of the last flow to the end of the first.
void RunMeter::startSharing()
{
    sharingSince = bench.now();
    for (const FlowTally& flow : flows)
        sharedBytes.push_back(-flow.traffic().delivered.sum);
}

void RunMeter::endSharing()
{
    if (!sharingSince)
        return;
    sharedDuration = bench.now() - *std::exchange(sharingSince, std::nullopt);
    for (std::size_t i = 0; i < flows.size(); ++i)
        sharedBytes[i] += flows[i].traffic().delivered.sum;
}

void RunMeter::startSampling()
{
    link.startSampling();
    const double perSecond = 1 / sampleInterval.seconds();
    series.addGrowth("link_throughput", "bit/s", perSecond, [this] { return link.receivedBits(); });
    series.addLevel("utilization", "ratio",
                    [this] { return link.sampleUtilization(bench.now() - sampleInterval); });
    if (link.variesRate())
        series.addLevel("link_rate", "bit/s", [this] {
            return link.meanRate(bench.now() - sampleInterval, bench.now());
        });
    bench.attach({Site::LinkSender}, Signal::QueueLength, queueLength);
    series.addLevel("queue_length", "count", [this] { return queueLength.last; });
    for (std::size_t i = 0; i < flows.size(); ++i) {
        FlowTally *flow = &flows[i];
        bench.attach({Site::Server, static_cast<int>(i)}, Signal::Cwnd, flow->cwnd);
        const std::string suffix = "[" + std::to_string(i) + "]";
        const auto delivered = [flow] { return flow->traffic().delivered.sum; };
        series.addLevel("delivered" + suffix, "B", delivered);
        series.addGrowth("goodput" + suffix, "bit/s", 8 * perSecond, delivered);
        series.addGrowth("tcp_throughput" + suffix, "bit/s", 8 * perSecond,
                         [flow] { return flow->traffic().received.sum; });
        series.addLevel("cwnd" + suffix, "B", [flow] { return flow->cwnd.last; });
        series.addLevel("rtt" + suffix, "s", [flow] { return flow->live.rtt.last; });
    }
    bench.sampleAt(bench.now() + sampleInterval);
}

} // namespace sattcp
