// Downloads over one path in ns-3. Prints its time and the bytes delivered. peers.py explains the
// options.

#include <chrono>
#include <iostream>
#include <map>
#include <string>

#include <ns3/applications-module.h>
#include <ns3/core-module.h>
#include <ns3/internet-module.h>
#include <ns3/network-module.h>
#include <ns3/point-to-point-module.h>
#include <ns3/traffic-control-module.h>

namespace {

using namespace ns3;

struct Options {
    double operator[](const std::string& name) const { return std::stod(values.at(name)); }
    std::uint64_t whole(const std::string& name) const
    {
        return static_cast<std::uint64_t>((*this)[name]);
    }

    std::map<std::string, std::string> values;
};

void configureTcp(const Options& options)
{
    // ns-3 3.37 can crash when the receive window limits a lossy flow, so the send buffer does.
    const std::uint64_t ample = std::max<std::uint64_t>(1 << 26, options.whole("buffer") * 9000);
    const std::uint64_t window = options.whole("window");
    const std::string& law = options.values.at("law");
    Config::SetDefault("ns3::TcpL4Protocol::SocketType",
                       TypeIdValue(TypeId::LookupByName("ns3::" + law)));
    Config::SetDefault("ns3::TcpSocket::SegmentSize", UintegerValue(1460));
    Config::SetDefault("ns3::TcpSocket::InitialCwnd",
                       UintegerValue(options.whole("initial_window")));
    Config::SetDefault("ns3::TcpSocket::DelAckCount", UintegerValue(options.whole("ack_every")));
    Config::SetDefault("ns3::TcpSocket::RcvBufSize", UintegerValue(ample));
    Config::SetDefault("ns3::TcpSocket::SndBufSize", UintegerValue(window > 0 ? window : ample));
    Config::SetDefault("ns3::TcpSocketBase::Timestamp", BooleanValue(false));
    Config::SetDefault("ns3::TcpSocketState::EnablePacing", BooleanValue(law == "TcpBbr"));
    Config::SetDefault("ns3::TcpWestwood::ProtocolType", StringValue("WestwoodPlus"));
}

NetDeviceContainer join(const NodeContainer& ends, std::uint64_t rate, double delay)
{
    PointToPointHelper link;
    link.SetDeviceAttribute("DataRate", DataRateValue(DataRate(rate)));
    link.SetChannelAttribute("Delay", TimeValue(Seconds(delay)));
    link.SetQueue("ns3::DropTailQueue", "MaxSize", StringValue("1000000p"));
    link.DisableFlowControl(); // or ns-3 puts a queue discipline in front of the buffer
    return link.Install(ends);
}

void addErrors(const Ptr<NetDevice>& receiver, RateErrorModel::ErrorUnit unit, double rate)
{
    const auto errors = CreateObject<RateErrorModel>();
    errors->SetUnit(unit);
    errors->SetRate(rate);
    receiver->SetAttribute("ReceiveErrorModel", PointerValue(errors));
}

NetDeviceContainer joinBySatellite(const NodeContainer& ends, const Options& options)
{
    auto devices = join(ends, options.whole("down"), options["rtt"] / 2 - 0.01);
    devices.Get(1)->SetAttribute("DataRate", DataRateValue(DataRate(options.whole("up"))));
    DynamicCast<PointToPointNetDevice>(devices.Get(0))
        ->GetQueue()
        ->SetMaxSize(QueueSize(QueueSizeUnit::PACKETS, options.whole("buffer")));
    if (options["ber"] > 0) {
        for (const std::uint32_t end : {0, 1})
            addErrors(devices.Get(end), RateErrorModel::ERROR_UNIT_BIT, options["ber"]);
    }
    else {
        addErrors(devices.Get(1), RateErrorModel::ERROR_UNIT_PACKET, options["per"]);
    }
    return devices;
}

} // namespace

int main(int argc, char *argv[])
{
    Options options;
    for (int i = 1; i + 1 < argc; i += 2)
        options.values[argv[i]] = argv[i + 1];
    configureTcp(options);
    RngSeedManager::SetRun(options.whole("seed") + 1);

    NodeContainer nodes;
    nodes.Create(3);
    InternetStackHelper().Install(nodes);
    const auto terrestrial = join({nodes.Get(0), nodes.Get(1)}, options.whole("terrestrial"), 0.01);
    const auto satellite = joinBySatellite({nodes.Get(1), nodes.Get(2)}, options);
    Ipv4AddressHelper("10.0.1.0", "255.255.255.0").Assign(terrestrial);
    const auto addresses = Ipv4AddressHelper("10.0.2.0", "255.255.255.0").Assign(satellite);
    Ipv4GlobalRoutingHelper::PopulateRoutingTables();

    const InetSocketAddress client(addresses.GetAddress(1), 80);
    const auto sink = PacketSinkHelper("ns3::TcpSocketFactory", client).Install(nodes.Get(2));
    BulkSendHelper source("ns3::TcpSocketFactory", client);
    source.SetAttribute("SendSize", UintegerValue(options["window"] > 0 ? 1460 : 146000));
    source.SetAttribute("MaxBytes", UintegerValue(options.whole("size")));
    for (std::uint64_t flow = 0; flow < options.whole("flows"); ++flow)
        source.Install(nodes.Get(0))
            .Start(Seconds(options["rtt"] * static_cast<double>(flow) / options["flows"]));

    Simulator::Stop(Seconds(options["duration"]));
    const auto started = std::chrono::steady_clock::now();
    Simulator::Run();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started;
    std::cout << "seconds " << taken.count() << '\n';
    std::cout << "delivered " << DynamicCast<PacketSink>(sink.Get(0))->GetTotalRx() << '\n';
    Simulator::Destroy();
}
