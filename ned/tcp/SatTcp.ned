package sattcp.tcp;

import inet.transportlayer.tcp.Tcp;

//
// INET's TCP with one engine under every variant: RFC 5681, NewReno (RFC 6582) or SACK
// (RFC 6675) recovery, RFC 6298, limited transmit, delayed ACKs, window scaling, timestamps and
// the persist timer. In any INET host:
//
// <pre>
// **.tcp.typename = "SatTcp"
// **.tcp.tcpAlgorithmClass = "TcpAdalr"    # or: **.tcp.variant = "adalr-sack"
// </pre>
//
// The parameters of ~Tcp keep their meaning, with defaults that suit a long path. ECN is not
// implemented. Statistics are those of ~SatTcpConnection.
//
simple SatTcp extends Tcp
{
    parameters:
        @class(SatTcp);

        // The one list of variants, which the sattcp command reads too. Improvements are taken
        // over the baseline.
        @variant[newreno](class=TcpNewReno; label="NewReno"; summary="RFC 5681 with RFC 6582 recovery");
        @variant[sack](class=TcpSack; label="SACK"; summary="RFC 5681 with RFC 6675 recovery");
        @variant[adalr-newreno](class=TcpAdalrNewReno; label="ADaLR NewReno"; baseline=newreno; summary="TCP-ADaLR over NewReno recovery");
        @variant[adalr-sack](class=TcpAdalr; label="ADaLR SACK"; baseline=sack; summary="TCP-ADaLR over SACK recovery");

        string variant = default("sack"); // a name from the list; used if tcpAlgorithmClass is empty
        tcpAlgorithmClass = default(""); // a registered subclass of SatTcpAlgorithm

        mss = default(1460);
        advertisedWindow = default(windowScalingSupport ? 0x3fffffff : 65535);
        windowScalingSupport = default(true);
        sackSupport = default(true); // false gives any variant NewReno recovery
        limitedTransmitEnabled = default(true);
        nagleEnabled = default(false);
        increasedIWEnabled = default(true);
        int initialWindow = default(0); // in segments; 0 takes RFC 5681's, or 2 without increasedIWEnabled
        int initialSequenceNumber = default(-1); // -1 takes it from the clock

        delayedAcksEnabled = default(true);
        double maxAckDelay @unit(s) = default(200ms);
        int maxAckSegments = default(2); // an ACK is sent for at least every this many segments

        double rtoInitial @unit(s) = default(1s); // also for the SYN
        double rtoMin @unit(s) = default(1s);
        double rtoMax @unit(s) = default(60s);
        // G of RFC 6298: the least margin of the RTO over the smoothed RTT. The default outlasts a
        // delayed ACK. Timers are not rounded to it.
        double timerGranularity @unit(s) = default(250ms);
        double rttGain = default(0.125); // alpha
        double rttDeviationGain = default(0.25); // beta
        double rttDeviationCoefficient = default(4); // K
        int retransmissionLimit = default(15); // a segment is resent by this many timeouts; the next gives up
        double persistTimeout @unit(s) = default(1s); // until the first window probe; doubles up to rtoMax

        // TCP-ADaLR: its three mechanisms.
        bool adalrCwndIncrease = default(true); // Algorithm 5.2
        bool adalrRwndIncrease = default(true); // Algorithm 5.3
        bool adalrLossRecovery = default(true); // section 5.2.3 and Algorithm 5.4
        // The readings of the thesis; docs/adalr.md explains them.
        bool adalrRwndAccumulates = default(false); // each ACK adds to the last ACK's rwnd
        bool adalrGuardUsesAdvertisedWindow = default(false); // in "flightsize > rwnd"
        bool adalrDeflatesUnderSack = default(false); // Algorithm 5.4 applies to SACK's cwnd as printed
        double adalrRttRounding @unit(s) = default(0s); // rho's RTT sample is rounded up to a multiple of this
        // Its constants.
        double adalrRhoPerSecond = default(60); // equation 5.1
        double adalrMaxRho = default(60);
        double adalrBreakpointRho = default(15);
        double adalrRwndGain = default(rttDeviationGain);
        double adalrTimeoutExtension @unit(s) = default(200ms);
        int adalrRetransmissionBurst = default(3); // in segments
}
