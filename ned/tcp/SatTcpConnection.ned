package sattcp.tcp;

//
// One connection of ~SatTcp, which creates it as conn-ID. An offset counts the bytes of the stream
// from 0, and is -1 for the SYN.
//
simple SatTcpConnection
{
    parameters:
        @signal[cwnd];
        @signal[ssthresh];
        @signal[flightSize](type=double);
        @signal[rtt];
        @signal[rto];
        @signal[retransmission](type=long); // the offset of the segment
        @signal[fastRecovery](type=long); // the offset of the first hole
        @signal[retransmissionTimeout](type=long); // the offset of the first hole
        @signal[spuriousTimeouts](type=long); // how many of the last timeouts an ACK has shown to be so
        @signal[windowProbe](type=long);
        @signal[dummySent](type=long);
        @signal[segmentDiscarded](type=long); // the bytes of a segment beyond the receive window
        @signal[gaveUp](type=bool);
        @signal[gaveUpOn](type=long); // the peer's IPv4 address
        @signal[resetReceived](type=bool);
        @signal[bufferedBytes](type=long); // written and not acknowledged, or in order and not read
        @signal[sendLimit](type=long); // -1 idle, 0 the network, 1 the application, 2 the receive window, 3 the send buffer
        @signal[sendLimitChange](type=long); // for the meter; see SendLimit.h
        @signal[snd*]; // these three are INET's
        @signal[rcv*];
        @signal[tcpRcv*];
        @statistic[cwnd](title="congestion window"; unit=B; record=vector; interpolationmode=sample-hold);
        @statistic[ssthresh](title="slow-start threshold"; unit=B; record=vector; interpolationmode=sample-hold);
        @statistic[flightSize](title="flight size"; unit=B; record=vector; interpolationmode=sample-hold);
        @statistic[rtt](title="RTT sample"; unit=s; record=vector; interpolationmode=none);
        @statistic[rto](title="retransmission timeout"; unit=s; record=vector; interpolationmode=sample-hold);
        @statistic[retransmission](title="retransmissions"; record=count,vector; interpolationmode=none);
        @statistic[fastRecovery](title="fast recoveries"; record=count,vector; interpolationmode=none);
        @statistic[retransmissionTimeout](title="timeouts"; record=count,vector; interpolationmode=none);
        @statistic[windowProbe](title="window probes"; record=count,vector; interpolationmode=none);
        @statistic[dummySent](title="dummy segments"; record=count,vector; interpolationmode=none);
        @statistic[resetReceived](title="resets"; record=count,vector; interpolationmode=none);
        @statistic[bufferedBytes](title="bytes held"; unit=B; record=max,vector; interpolationmode=sample-hold);
        @statistic[sendLimit](title="what limits the sender"; record=vector; interpolationmode=sample-hold);
        @statistic[segmentDiscarded](title="segments beyond the window"; record=count,vector; interpolationmode=none);
}
