package sattcp.networks;

import ned.DatarateChannel;
import ned.DelayChannel;
import sattcp.link.Satellite;
import sattcp.link.SatelliteChannel;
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
        double peakRate @unit(bps) = max(downlinkRate, uplinkRate); // what the other links must keep up with
        double terrestrialRate @unit(bps) = default(10 * peakRate);
        double bitErrorRate = default(0); // in both directions
        double packetErrorRate = default(0); // on the downlink
        // If positive, those packet errors come in bursts that last this many full frames on average.
        double burstLength = default(0);
        // One bandwidth-delay product of 1500-byte packets.
        gatewayBuffer = default(int(ceil(dropUnit(downlinkRate / 1bps) * dropUnit(rtt / 1s) / 12000)));
        startSpread = default(flows > 1 ? rtt : 0s);
        double clientRate @unit(bps) = default(10 * peakRate); // between the terminal and each client
        double clientDelay @unit(s) = default(0s); // one way, with several flows; part of rtt
        // A sender in recovery has up to two windows unacknowledged, and a window fills the path
        // and a queue of the same size.
        gateway.bufferSize = default(int(min(1e9, max(262144, dropUnit(peakRate / 1bps) * dropUnit(rtt / 1s) / 2))) * 1B);
        int uplinkBuffer = default(-1); // in packets; -1 is no limit

        // Remedies in the path and on the link; docs/remedies.md explains them. They need lean nodes.
        bool ackFiltering = default(false); // in the uplink's queue
        bool acksFirst = default(false); // in the queues of both directions
        bool snoop = default(false); // at the gateway
        int arqRetries = default(0); // in both directions; 0 is no ARQ

        double hopDelay @unit(s) = (rtt / 2 - terrestrialDelay - (pairs > 1 ? clientDelay : 0s)) / 2;
        satellite.*.bitErrorRate = default(this.bitErrorRate);
        satellite.downlink.packetErrorRate = default(burstLength > 0 ? 0 : this.packetErrorRate);
        satellite.downlink.burstStart = default(burstLength > 0 ? this.packetErrorRate / (1 - this.packetErrorRate) / burstLength : 0);
        satellite.downlink.burstEnd = default(burstLength > 0 ? 1 / burstLength : 1);
        satellite.downlink.burstStep = default(burstLength > 0 ? 1507 * 8s / dropUnit(downlinkRate / 1bps) : 0s);
        satellite.schedule.usualRtt = this.rtt;

        // The uplink's interface is the terminal's, or without one the client's.
        string remoteEnd = pairs > 1 ? "terminal.ppp[0]" : "client[0].ppp[0]";
        string plainInterface = nodes == "Lean" ? "LeanPpp" : "PppInterface";
        string conflict = nodes != "Lean" && (ackFiltering || acksFirst || snoop || arqRetries > 0)
            ? "ackFiltering, acksFirst, snoop and arqRetries need lean nodes"
            : snoop && arqRetries > 0 ? "snoop and arqRetries are two ways to repair the link: choose one" : "";
        string linkInterface = arqRetries > 0 && conflict == "" ? "ArqPpp" : plainInterface;
        meter.bottleneckReceiver = "^." + remoteEnd;
        meter.conflict = this.conflict;
        gateway.ppp[0].typename = default(snoop && conflict == "" ? "SnoopPpp" : linkInterface);
        terminal.ppp[0].typename = default(linkInterface);
        client[0].ppp[0].typename = default(pairs > 1 ? plainInterface : linkInterface);
        gateway.ppp[0].peer = "^.^." + remoteEnd;
        terminal.ppp[0].peer = "^.^.gateway.ppp[0]";
        client[0].ppp[0].peer = "^.^.gateway.ppp[0]";
        *.ppp[0].retries = default(arqRetries);
        *.ppp[0].servesAcksFirst = default(acksFirst);
        terminal.ppp[0].filtersAcks = default(ackFiltering);
        client[0].ppp[0].filtersAcks = default(pairs == 1 && ackFiltering);
        terminal.ppp[0].packetCapacity = default(uplinkBuffer);
        terminal.ppp[0].queue.packetCapacity = default(uplinkBuffer);
        client[0].ppp[0].packetCapacity = default(pairs > 1 ? -1 : uplinkBuffer);
        client[0].ppp[0].queue.packetCapacity = default(pairs > 1 ? -1 : uplinkBuffer);
    submodules:
        satellite: Satellite {
            @display("p=520,60");
        }
        terminal: <nodes + "Router"> like INode if pairs > 1 {
            @display("p=720,$middle;i=device/antennatower");
        }
    connections:
        gateway.pppg$o++ --> SatelliteChannel { datarate = parent.downlinkRate; delay = parent.hopDelay; } --> satellite.gatewaySide$i;
        gateway.pppg$i++ <-- DelayChannel { delay = parent.hopDelay; } <-- satellite.gatewaySide$o;
        if pairs == 1 {
            client[0].pppg$o++ --> SatelliteChannel { datarate = parent.uplinkRate; delay = parent.hopDelay; } --> satellite.clientSide$i;
            client[0].pppg$i++ <-- DelayChannel { delay = parent.hopDelay; } <-- satellite.clientSide$o;
        }
        if pairs > 1 {
            terminal.pppg$o++ --> SatelliteChannel { datarate = parent.uplinkRate; delay = parent.hopDelay; } --> satellite.clientSide$i;
            terminal.pppg$i++ <-- DelayChannel { delay = parent.hopDelay; } <-- satellite.clientSide$o;
        }
        for i=0..pairs-1 {
            server[i].pppg++ <--> DatarateChannel { datarate = parent.terrestrialRate; delay = parent.terrestrialDelay; } <--> gateway.pppg++;
            terminal.pppg++ <--> DatarateChannel { datarate = parent.clientRate; delay = parent.clientDelay; } <--> client[i].pppg++ if pairs > 1;
        }
}
