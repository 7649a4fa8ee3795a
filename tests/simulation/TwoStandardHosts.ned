package sattcptest;

import inet.networklayer.configurator.ipv4.Ipv4NetworkConfigurator;
import inet.node.inet.StandardHost;
import ned.DatarateChannel;

network TwoStandardHosts
{
    submodules:
        configurator: Ipv4NetworkConfigurator;
        sender: StandardHost;
        echo: StandardHost;
    connections:
        sender.pppg++ <--> DatarateChannel { datarate = 10Mbps; delay = 260ms; per = 0.02; } <--> echo.pppg++;
}
