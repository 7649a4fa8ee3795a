// One endless flow in ns-3. Prints its goodput in bit/s.
// Arguments: class rate rtt buffer loss duration seed

#include <iostream>
#include <string>
#include <vector>

#include <ns3/applications-module.h>
#include <ns3/core-module.h>
#include <ns3/internet-module.h>
#include <ns3/network-module.h>
#include <ns3/point-to-point-module.h>
#include <ns3/traffic-control-module.h>

namespace {

using namespace ns3;

void configureTcp(const std::string& congestionControl)
{
    // ns-3 3.37 can crash when the receive window limits a lossy flow.
    const UintegerValue ample(1 << 26);
    Config::SetDefault("ns3::TcpL4Protocol::SocketType",
                       TypeIdValue(TypeId::LookupByName("ns3::" + congestionControl)));
    Config::SetDefault("ns3::TcpSocket::SegmentSize", UintegerValue(1460));
    Config::SetDefault("ns3::TcpSocket::InitialCwnd", UintegerValue(3));
    Config::SetDefault("ns3::TcpSocket::DelAckCount", UintegerValue(1));
    Config::SetDefault("ns3::TcpSocket::RcvBufSize", ample);
    Config::SetDefault("ns3::TcpSocket::SndBufSize", ample);
    Config::SetDefault("ns3::TcpSocketBase::Timestamp", BooleanValue(false));
    Config::SetDefault("ns3::TcpWestwood::ProtocolType", StringValue("WestwoodPlus"));
}

NetDeviceContainer join(const NodeContainer& ends, double rate, double delay,
                        const std::string& packets)
{
    PointToPointHelper link;
    link.SetDeviceAttribute("DataRate", DataRateValue(DataRate(static_cast<std::uint64_t>(rate))));
    link.SetChannelAttribute("Delay", TimeValue(Seconds(delay)));
    link.SetQueue("ns3::DropTailQueue", "MaxSize", StringValue(packets + "p"));
    link.DisableFlowControl(); // or ns-3 puts a queue discipline in front of the buffer
    return link.Install(ends);
}

} // namespace

int main(int argc, char *argv[])
{
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() != 7)
        return 2;
    const double rate = std::stod(arguments[1]);
    const double duration = std::stod(arguments[5]);
    configureTcp(arguments[0]);
    RngSeedManager::SetRun(std::stoul(arguments[6]) + 1);

    NodeContainer nodes;
    nodes.Create(3);
    InternetStackHelper().Install(nodes);
    const auto terrestrial = join({nodes.Get(0), nodes.Get(1)}, 10 * rate, 0.01, "1000000");
    const auto satellite =
        join({nodes.Get(1), nodes.Get(2)}, rate, std::stod(arguments[2]) / 2 - 0.01, arguments[3]);
    const auto errors = CreateObject<RateErrorModel>();
    errors->SetUnit(RateErrorModel::ERROR_UNIT_PACKET);
    errors->SetRate(std::stod(arguments[4]));
    satellite.Get(1)->SetAttribute("ReceiveErrorModel", PointerValue(errors));

    Ipv4AddressHelper("10.0.1.0", "255.255.255.0").Assign(terrestrial);
    const auto addresses = Ipv4AddressHelper("10.0.2.0", "255.255.255.0").Assign(satellite);
    Ipv4GlobalRoutingHelper::PopulateRoutingTables();

    const InetSocketAddress client(addresses.GetAddress(1), 80);
    const auto sink = PacketSinkHelper("ns3::TcpSocketFactory", client).Install(nodes.Get(2));
    BulkSendHelper source("ns3::TcpSocketFactory", client);
    source.SetAttribute("SendSize", UintegerValue(146000));
    source.Install(nodes.Get(0));

    Simulator::Stop(Seconds(duration));
    Simulator::Run();
    const auto bytes = static_cast<double>(DynamicCast<PacketSink>(sink.Get(0))->GetTotalRx());
    std::cout << "goodput " << 8 * bytes / duration << '\n';
    Simulator::Destroy();
}
