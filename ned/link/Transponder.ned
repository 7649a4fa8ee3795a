package sattcp.link;

//
// One direction of a bent pipe. It passes each frame on at once, and marks those that the link
// has corrupted; they use link time, and the receiving interface drops them. Errors are
// independent and come from the module's RNG 0, one draw per frame.
//
// The scripted faults count from 1, and are meant for a link that carries one connection.
//
simple Transponder
{
    parameters:
        double bitErrorRate = default(0); // applies to the whole frame
        double packetErrorRate = default(0);
        object lostSegments = default([]); // new TCP data segments; [5, 5] loses the fifth and its retransmission
        object lostPackets = default([]); // packets of any kind; the SYN or SYN-ACK is the first
        int lostFins = default(0); // this many packets with a FIN
        object delayedPackets = default([]); // held for extraDelay, so that others overtake them
        double extraDelay @unit(s) = default(0s);
        double outageStart @unit(s) = default(0s);
        double outageDuration @unit(s) = default(0s);
        @display("i=block/wrxtx");
    gates:
        input in;
        output out;
}
