package sattcp.node;

//
// A PPP interface and its drop-tail queue in one module. It sends INET's frames, 7 bytes longer
// than the datagram, and drops those that arrive with errors.
//
simple LeanPpp
{
    parameters:
        int packetCapacity = default(-1); // packets waiting, besides the one on the wire; -1 is no limit
        // Datagrams are processed one at a time at this rate before they may leave, and are in the
        // queue meanwhile. 0 is no limit.
        double forwardingRate @unit(bps) = default(0bps);
        @display("i=block/ifcard");
        @signal[queuedPackets](type=unsigned long);
        @signal[queueingDelay](type=simtime_t); // a packet's wait behind others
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
