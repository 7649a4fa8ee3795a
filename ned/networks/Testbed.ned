package sattcp.networks;

import inet.networklayer.configurator.ipv4.Ipv4NetworkConfigurator;
import sattcp.meter.Capture;
import sattcp.meter.Dashboard;
import sattcp.meter.Meter;
import sattcp.node.INode;

//
// What the networks share: a server and a client for each flow, a gateway whose first interface
// feeds the bottleneck, and the instruments.
//
module Testbed
{
    parameters:
        int flows = default(1);
        // Pairs of hosts after those of the flows, which download without end. The meter sets them
        // apart from the traffic under test.
        int rivals = default(0);
        // Further pairs of hosts, after those, whose client sends to its server without end.
        // They are background traffic: the meter records only their goodput.
        int uploads = default(0);
        int downloads = flows + rivals;
        int pairs = downloads + uploads;
        // "Lean" builds ~LeanHost and ~LeanRouter; "Inet" builds ~InetHost and ~InetRouter.
        string nodes @enum("Lean", "Inet") = default("Lean");
        // What every TCP behaves as; see ~SatTcp. Beside Linux hosts, a proxy's legs are tuned.
        string hosts @enum("rfc", "linux", "tuned") = default("rfc");
        server[*].tcp.hosts = default(this.hosts);
        client[*].tcp.hosts = default(this.hosts);
        *.*Leg.tcp.hosts = default(this.hosts == "rfc" ? "rfc" : "tuned");
        int gatewayBuffer; // in packets
        int queueLimit = default(gatewayBuffer); // what the gateway gets, unless a network has it otherwise
        double forwardingRate @unit(bps) = default(0bps); // of the gateway, towards the clients; 0 is no limit
        bool split = default(false); // the gateway is a ~LeanSplitGateway, which needs lean nodes
        // Flows start at random within this time. Equal flows that start together stay in step,
        // which favours some of them for the whole run.
        double startSpread @unit(s) = default(0s);
        string pcapFile = default(""); // if set, a ~Capture records the gateway's first interface

        client[*].app[0].startTime = default(startSpread > 0s ? uniform(0s, startSpread) : 0s);
        server[*].app[0].startTime = default(0s);
        server[*].app[0].duration = default(2000000s);
        gateway.ppp[0].packetCapacity = queueLimit;
        gateway.ppp[0].forwardingRate = this.forwardingRate;
        gateway.ppp[0].queue.typename = default(forwardingRate > 0bps ? "ForwardingQueue" : "DropTailQueue");
        gateway.ppp[0].queue.packetCapacity = queueLimit;
        gateway.ppp[0].queue.forwardingRate = this.forwardingRate;
        meter.flows = this.flows;
        meter.rivals = this.rivals;
        *.bottleneckSender = default("^.gateway.ppp[0]");

        double rowHeight = 62;
        double middle = 76 + (pairs - 1) * rowHeight / 2;
        double bottom = 118 + (pairs - 1) * rowHeight;
        // Qtenv's own first window shows 650 by 245 of this.
        @display("bgb=650,${bottom + 127},white");
        @figure[data](type=label; pos=6,18; color=blue; text="● data");
        @figure[ack](type=label; pos=6,34; color=#009000; text="● ACK");
        @figure[retransmission](type=label; pos=62,18; color=#b89600; text="● resent");
        @figure[corrupted](type=label; pos=62,34; color=red; text="● corrupted");
    submodules:
        server[pairs]: <nodes + "Host"> like INode {
            app[0].typename = default(index < parent.downloads ? "ObjectServer" : "FileClient");
            app[0].connectAddress = default("client[" + string(index) + "]");
            @display("p=40,76,column,$rowHeight;i=device/server");
        }
        gateway: <nodes + (split ? "SplitGateway" : "Router")> like INode {
            @display("p=190,$middle;i=device/antennatower");
        }
        client[pairs]: <nodes + "Host"> like INode {
            app[0].typename = default(index < parent.downloads ? "FileClient" : "ObjectServer");
            app[0].connectAddress = default("server[" + string(index) + "]");
            @display("p=535,76,column,$rowHeight;i=device/pc2");
        }
        meter: Meter {
            @display("p=620,40;is=vs");
        }
        dashboard: Dashboard {
            top = parent.bottom + 18;
            @display("p=612,80;is=vs");
        }
        configurator: Ipv4NetworkConfigurator if nodes == "Inet" {
            @display("p=260,16;is=vs");
        }
        capture: Capture if pcapFile != "" {
            file = parent.pcapFile;
            interface = default("^.gateway.ppp[0]");
            @display("p=260,50;is=vs");
        }
}
