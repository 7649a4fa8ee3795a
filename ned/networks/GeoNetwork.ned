package sattcp.networks;

import ned.DatarateChannel;
import ned.DelayChannel;
import sattcp.link.Satellite;
import sattcp.node.INode;

//
// server - gateway - satellite - client, as in Figure 7.2 of the ADaLR thesis. With several
// flows, each server has its own link to the gateway, and the clients share a terminal.
//
network GeoNetwork extends Testbed
{
    parameters:
        double downlinkRate @unit(bps) = default(8Mbps);
        double uplinkRate @unit(bps) = default(downlinkRate / 8);
        double rtt @unit(s) = default(600ms); // propagation alone, from server to client and back
        double terrestrialDelay @unit(s) = default(min(10ms, rtt / 4)); // one way; part of rtt
        double terrestrialRate @unit(bps) = default(10 * downlinkRate);
        double bitErrorRate = default(0); // in both directions
        double packetErrorRate = default(0); // on the downlink
        // One bandwidth-delay product of 1500-byte packets.
        gatewayBuffer = default(int(ceil(dropUnit(downlinkRate / 1bps) * dropUnit(rtt / 1s) / 12000)));
        startSpread = default(flows > 1 ? rtt : 0s);
        double clientRate @unit(bps) = default(10 * downlinkRate); // between the terminal and each client
        double clientDelay @unit(s) = default(0s); // one way, with several flows; part of rtt
        // A sender in recovery has up to two windows unacknowledged, and a window fills the path
        // and a queue of the same size.
        gateway.bufferSize = default(int(min(1e9, max(262144, dropUnit(downlinkRate / 1bps) * dropUnit(rtt / 1s) / 2))) * 1B);

        double hopDelay @unit(s) = (rtt / 2 - terrestrialDelay - (flows > 1 ? clientDelay : 0s)) / 2;
        satellite.*.bitErrorRate = default(this.bitErrorRate);
        satellite.downlink.packetErrorRate = default(this.packetErrorRate);
        meter.bottleneckReceiver = flows > 1 ? "^.terminal.ppp[0]" : "^.client[0].ppp[0]";
    submodules:
        satellite: Satellite {
            @display("p=520,60");
        }
        terminal: <nodes + "Router"> like INode if flows > 1 {
            @display("p=720,$middle;i=device/antennatower");
        }
    connections:
        gateway.pppg$o++ --> DatarateChannel { datarate = parent.downlinkRate; delay = parent.hopDelay; } --> satellite.gatewaySide$i;
        gateway.pppg$i++ <-- DelayChannel { delay = parent.hopDelay; } <-- satellite.gatewaySide$o;
        if flows == 1 {
            client[0].pppg$o++ --> DatarateChannel { datarate = parent.uplinkRate; delay = parent.hopDelay; } --> satellite.clientSide$i;
            client[0].pppg$i++ <-- DelayChannel { delay = parent.hopDelay; } <-- satellite.clientSide$o;
        }
        if flows > 1 {
            terminal.pppg$o++ --> DatarateChannel { datarate = parent.uplinkRate; delay = parent.hopDelay; } --> satellite.clientSide$i;
            terminal.pppg$i++ <-- DelayChannel { delay = parent.hopDelay; } <-- satellite.clientSide$o;
        }
        for i=0..flows-1 {
            server[i].pppg++ <--> DatarateChannel { datarate = parent.terrestrialRate; delay = parent.terrestrialDelay; } <--> gateway.pppg++;
            terminal.pppg++ <--> DatarateChannel { datarate = parent.clientRate; delay = parent.clientDelay; } <--> client[i].pppg++ if flows > 1;
        }
}
