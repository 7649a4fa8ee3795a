import inet.networklayer.configurator.ipv4.Ipv4NetworkConfigurator;
import inet.node.inet.StandardHost;
import ned.DatarateChannel;
import sattcp.tcp.SatTcp;

//
// SatTcp with one more variant, and its parameter.
//
simple GentleTcp extends SatTcp
{
    parameters:
        @variant[gentle](class=gentle::TcpGentle; label="Gentle");
        double gentleBackOff = default(0.25);
}

//
// An ordinary INET network, which knows nothing of sattcp.
//
network Campus
{
    submodules:
        configurator: Ipv4NetworkConfigurator;
        sender: StandardHost;
        sink: StandardHost;
    connections:
        sender.pppg++ <--> DatarateChannel { datarate = 10Mbps; delay = 300ms; per = 0.005; } <--> sink.pppg++;
}
