package sattcp.node;

//
// An interface of a lean node.
//
moduleinterface ILeanPpp
{
    gates:
        inout upperLayer;
        inout phys;
}

//
// A PPP interface and its drop-tail queue in one module. It sends INET's frames, 7 bytes longer
// than the datagram, and drops those that arrive with errors. Where the queue has priorities, a
// packet that finds it full pushes out the newest one of a lower priority.
//
simple LeanPpp like ILeanPpp
{
    parameters:
        int packetCapacity = default(-1); // packets waiting, besides the one on the wire; -1 is no limit
        // Datagrams are processed one at a time at this rate before they may leave, and are in the
        // queue meanwhile. 0 is no limit.
        double forwardingRate @unit(bps) = default(0bps);
        bool lowPriorityQueue = default(true); // Peach's dummy segments wait behind all others
        bool servesAcksFirst = default(false); // pure ACKs go ahead of data (RFC 3449 section 5.4.2)
        bool filtersAcks = default(false); // an ACK takes the place of a waiting one that it covers (section 5.2.1)
        // An ECN-capable packet that has to wait behind this many is marked; -1 marks none.
        int markingThreshold = default(packetCapacity < 0 ? -1 : int(packetCapacity / 2));
        // The path of an interface that gets each SYN and SYN-ACK at once, outside the link. This
        // stands for two proxies that have agreed on their options beforehand.
        string synPeer = default("");
        @display("i=block/ifcard");
        @signal[queuedPackets](type=unsigned long);
        @signal[queueingDelay](type=simtime_t); // a packet's wait behind others
        @signal[receivedBits](type=long); // of each frame that arrives intact
        @signal[queueOverflow](type=bool);
        @signal[corruptedFrame](type=bool);
        @signal[rxPkOk](type=inet::Packet);
        @signal[packetDropped](type=inet::Packet);
        @signal[packetSentToLower](type=inet::Packet);
        @signal[packetReceivedFromLower](type=inet::Packet);
        @statistic[queueLength](source=queuedPackets; unit=pk; record=max,timeavg,vector; interpolationmode=sample-hold);
        @statistic[queueingDelay](unit=s; record=mean,max,vector; interpolationmode=none);
        @statistic[packetDropped](record=count);
    gates:
        inout upperLayer;
        inout phys @labels(PppFrame);
}
