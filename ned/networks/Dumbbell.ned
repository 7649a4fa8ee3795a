package sattcp.networks;

import ned.DatarateChannel;
import ned.DelayChannel;
import sattcp.link.Satellite;
import sattcp.link.SatelliteChannel;
import sattcp.node.INode;

//
// Flows of different RTTs through one bottleneck, as in Figure 7.52 of the ADaLR thesis:
// server - gateway - remoteGateway - switch - client. All links have one rate by default, so the queue forms
// at the first gateway. The last client is reached over the satellite.
//
network Dumbbell extends Testbed
{
    parameters:
        string clientRtts = default("25 50 100 300 400 500"); // in ms, between the switch and each client
        flows = default(6);
        rivals = 0;
        uploads = 0;
        double linkRate @unit(bps) = default(10Mbps);
        double serverRate @unit(bps) = default(linkRate); // of each server's own link
        double linkDelay @unit(s) = default(5ms); // one way, on each link from a server to the switch
        **.tcp.agreedRate = default(linkRate / flows);
        gatewayBuffer = default(10000);

        double hopDelay @unit(s) = double(choose(flows - 1, clientRtts)) * 1ms / 4;
        satellite.schedule.usualRtt = 4 * hopDelay + 6 * linkDelay;
        meter.bottleneckReceiver = "^.remoteGateway.ppp[0]";
    submodules:
        remoteGateway: <nodes + "Router"> like INode {
            @display("p=290,$middle");
        }
        switch: <nodes + "Router"> like INode {
            @display("p=385,$middle;i=device/switch");
        }
        satellite: Satellite {
            @display("p=450,${bottom - 34}");
        }
    connections:
        gateway.pppg++ <--> DatarateChannel { datarate = parent.linkRate; delay = parent.linkDelay; } <--> remoteGateway.pppg++;
        remoteGateway.pppg++ <--> DatarateChannel { datarate = parent.linkRate; delay = parent.linkDelay; } <--> switch.pppg++;
        for i=0..flows-1 {
            server[i].pppg++ <--> DatarateChannel { datarate = parent.serverRate; delay = parent.linkDelay; } <--> gateway.pppg++;
        }
        for i=0..flows-2 {
            switch.pppg++ <--> DatarateChannel { datarate = parent.linkRate; delay = double(choose(i, parent.clientRtts)) * 1ms / 2; } <--> client[i].pppg++;
        }
        switch.pppg$o++ --> SatelliteChannel { datarate = parent.linkRate; delay = parent.hopDelay; } --> satellite.gatewaySide$i;
        switch.pppg$i++ <-- DelayChannel { delay = parent.hopDelay; } <-- satellite.gatewaySide$o;
        client[flows - 1].pppg$o++ --> SatelliteChannel { datarate = parent.linkRate; delay = parent.hopDelay; } --> satellite.clientSide$i;
        client[flows - 1].pppg$i++ <-- DelayChannel { delay = parent.hopDelay; } <-- satellite.clientSide$o;
}
