package sattcp.node;

//
// IPv4 for networks of ~LeanHost and ~LeanRouter: it adds and removes INET's header and forwards
// along shortest paths. A node has one address, made from its module ID. There is no
// fragmentation, ICMP or checksum; use ~InetHost and ~InetRouter for those.
//
// With two legs connected it forwards nothing: what comes from the first interface goes to the
// first leg, and the rest to the second.
//
simple LeanIp
{
    parameters:
        @display("i=block/routing");
    gates:
        input transportIn @loose;
        output transportOut @loose;
        inout link[];
        input legIn[];
        output legOut[];
}
