package sattcp.tcp;

import inet.transportlayer.contract.ITcp;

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
// Its class derives from that of ~Tcp, whose parameters keep their meaning, with defaults that suit
// a long path. They are declared here and not inherited, since they differ between INET's versions.
// Statistics are those of ~SatTcpConnection.
//
simple SatTcp like ITcp
{
    parameters:
        @class(SatTcp);
        @display("i=block/wheelbarrow");
        @signal[tcpConnectionAdded];
        @signal[tcpConnectionRemoved];
        @signal[packetReceivedFromUpper](type=cPacket);
        @signal[packetReceivedFromLower](type=cPacket);
        @signal[packetDropped](type=inet::Packet);

        // The variants, which the sattcp command reads too. Each registers itself in src/cc, and
        // `make declarations` writes this list and their parameters below.
        // BEGIN GENERATED names variant
        @variant[newreno](label=NewReno; class=TcpNewReno; withoutSack=true; summary="Standard TCP without SACK (RFC 5681 and 6582)");
        @variant[sack](label=SACK; class=TcpSack; summary="Standard TCP: adds a segment per RTT, and halves for a loss");
        @variant[adalr-newreno](label="ADaLR NewReno"; baseline=newreno; class=TcpAdalrNewReno; withoutSack=true; summary="TCP-ADaLR over NewReno recovery");
        @variant[adalr-sack](label="ADaLR SACK"; baseline=sack; class=TcpAdalr; tcpOnly=true; summary="TCP-ADaLR over SACK recovery");
        @variant[aliad](label="A-LIAD"; class=TcpAliad; summary="LIAD with a gentler start, and faster growth on a long path");
        @variant[liad](label=LIAD; class=TcpLiad; summary="Grows half the way to the window at the last loss per RTT");
        @variant[proactive](label=Proactive; class=TcpProactive; summary="Backs off for a loss only if the RTT has been rising");
        @variant[cubic](label=CUBIC; class=TcpCubic; summary="Grows along a cubic curve in time, and backs off by 30% (RFC 9438)");
        @variant[hybla](label=Hybla; class=TcpHybla; summary="Grows as fast as Reno would at an RTT of 25 ms");
        @variant[westwood](label="Westwood+"; class=TcpWestwood; summary="Backs off to the measured rate times the minimum RTT");
        @variant[vegas](label=Vegas; class=TcpVegas; summary="Keeps a few segments in the queue");
        @variant[bic](label=BIC; class=TcpBic; summary="Grows by a binary search for the window at the last loss");
        @variant[highspeed](label=HighSpeed; class=TcpHighSpeed; summary="Grows faster and backs off less as its window grows (RFC 3649)");
        @variant[scalable](label=Scalable; class=TcpScalable; summary="Grows by 1% per RTT, and backs off by an eighth");
        @variant[veno](label=Veno; class=TcpVeno; summary="Backs off by only 20% when the queue is short");
        @variant[reno](label=Reno; class=TcpReno; summary="The same as sack, unless SACK is off");
        @variant[bbr](label=BBR; class=TcpBbr; modelBased=true; summary="Paces at the measured rate, and ignores losses");
        @variant[bbr3](label=BBRv3; class=TcpBbr3; modelBased=true; summary="BBR that backs off when a round loses over 2%");
        @variant[peach](label=Peach; class=TcpPeach; tcpOnly=true; summary="Probes with low-priority dummy segments");
        @variant[peach-plus](label="Peach+"; baseline=peach; class=TcpPeachPlus; tcpOnly=true; summary="Peach whose probes carry data");
        @variant[logwestwood](label="LogWestwood+"; baseline=westwood; class=TcpLogWestwood; summary="Westwood+ with a logarithmic increase");
        @variant[jersey](label=Jersey; class=TcpJersey; tcpOnly=true; summary="Backs off only when a router warns it");
        @variant[xcp](label=XCP; class=TcpXcp; ownStart=true; tcpOnly=true; summary="The routers set its window");
        @variant[stp](label=STP; class=TcpStp; ownRepair=true; summary="Polled reports and negative ACKs");
        @variant[scps](label="SCPS-TP"; agreedRate=true; class=TcpScps; ownRepair=true; summary="Periodic ACKs that name holes, and Vegas below a rate limit");
        @variant[scps-rate](label="SCPS-TP rate"; agreedRate=true; class=TcpScpsRate; ownRepair=true; uncontrolled=true; summary="SCPS-TP with its rate limit alone");
        @variant[netblt](label=NETBLT; agreedRate=true; class=TcpNetblt; ownRepair=true; uncontrolled=true; summary="Numbered buffers at an agreed rate");
        @variant[super](label="Super TCP"; agreedRate=true; class=TcpSuper; ownRepair=true; uncontrolled=true; withoutSack=true; summary="A fixed window, for --pep");
        @variant[composite](label=Composite; agreedRate=true; class=TcpComposite; ownRepair=true; uncontrolled=true; summary="With +fast-open, what the survey proposes");
        @variant[apogee](label=Apogee; class=TcpApogee; modelBased=true; resumes=true; summary="Ours: keeps a short queue, and tells errors from congestion");
        @variant[tahoe](label=Tahoe; class=TcpTahoe; withoutFastRecovery=true; withoutSack=true; summary="Slow start from one segment after each loss");
        @variant[htcp](label="H-TCP"; class=TcpHtcp; summary="Grows faster with the time since the last loss");
        @variant[constant-rate](label="Constant rate"; baseline=sack; class=TcpConstantRate; summary="Its rate grows equally fast at every RTT");
        @variant[illinois](label=Illinois; class=TcpIllinois; summary="Grows fast and backs off little while the queue is short");
        @variant[copa](label=Copa; class=TcpCopa; modelBased=true; summary="Steers to a rate that falls as the queueing delay rises");
        @variant[satcp](label=SaTCP; baseline=cubic; class=TcpSatcp; hearsHandovers=true; summary="CUBIC that regains its window at once near a handover, if it is told of one");
        @variant[leocc](label=LeoCC; baseline=bbr; class=TcpLeoCc; hearsHandovers=true; modelBased=true; summary="BBR that holds back while the RTT is high, and starts over when it is told of a handover");
        // END GENERATED

        string variant = default("sack"); // a name from the list; used if tcpAlgorithmClass is empty
        string tcpAlgorithmClass = default(""); // a registered subclass of SatTcpAlgorithm

        // What this end behaves as: "rfc" follows each variant's paper or RFC, "linux" is Linux 6.12
        // as it ships, and "tuned" is that with large socket buffers.
        string hosts @enum("rfc", "linux", "tuned") = default("rfc");
        // Linux's engine, its receiver, and its version of each variant that it has.
        bool likeLinux = default(hosts != "rfc");

        // The last values of Linux's tcp_wmem and tcp_rmem: the memory up to which the buffers of a
        // socket grow, overheads included. From 4KiB to 2GiB, or 0B for no limit and no tuning.
        // A large advertisedWindow brings a send buffer that can fill it.
        int tcpWmemMax @unit(B) = default(hosts != "linux" ? 0B : (advertisedWindow > 2097152 ? 2 * advertisedWindow * 1B : 4MiB));
        int tcpRmemMax @unit(B) = default(hosts == "linux" ? 6MiB : 0B);
        // -1 leaves it to the tuning. Any other value fixes the receive buffer, whatever tcpRmemMax says.
        int advertisedWindow = default(tcpRmemMax > 0B ? -1 : (windowScalingSupport ? 0x3fffffff : 65535));

        int mss = default(1460);
        bool timestampSupport = default(hosts != "rfc");
        bool windowScalingSupport = default(true);
        int windowScalingFactor = default(-1); // -1 takes the least that fits the window
        bool sackSupport = default(true); // false gives any variant NewReno recovery
        bool limitedTransmitEnabled = default(true);
        bool nagleEnabled = default(false);
        bool increasedIWEnabled = default(true);
        bool ecnWillingness = default(false); // RFC 3168
        int dupthresh = default(3); // the duplicate ACKs that start a fast retransmit
        int initialSsthresh = default(0xffffffff); // in bytes
        int initialWindow = default(likeLinux ? 10 : 0); // in segments; 0 takes RFC 5681's, or 2 without increasedIWEnabled
        int initialSequenceNumber = default(-1); // -1 takes it from the clock
        double knownRtt @unit(s) = default(0s); // if positive, it takes the place of the handshake's RTT sample

        int msl @unit(s) = default(120s); // TIME-WAIT lasts twice as long
        // Data waits until the application reads it, and the application is told when some has come.
        bool useDataNotification = default(false);

        // Only INET reads these. It has the first name up to version 4.5, and then the second.
        string crcMode @enum("declared", "computed") = default("declared");
        string checksumMode @enum("declared", "computed") = default("declared");
        double stopOperationExtraTime @unit(s) = default(0s);
        double stopOperationTimeout @unit(s) = default(2s);

        bool delayedAcksEnabled = default(true);
        double maxAckDelay @unit(s) = default(200ms);
        int maxAckSegments = default(2); // an ACK is sent for at least every this many segments

        double rtoInitial @unit(s) = default(1s); // also for the SYN
        double rtoMin @unit(s) = default(likeLinux ? 200ms : 1s);
        double rtoMax @unit(s) = default(likeLinux ? 120s : 60s);
        // G of RFC 6298: the least margin of the RTO over the smoothed RTT. The default outlasts a
        // delayed ACK. Timers are not rounded to it.
        double timerGranularity @unit(s) = default(250ms);
        double rttGain = default(0.125); // alpha
        double rttDeviationGain = default(0.25); // beta
        double rttDeviationCoefficient = default(4); // K
        double minRttWindow @unit(s) = default(300s); // the least RTT forgets samples this old
        int retransmissionLimit = default(15); // a segment is resent by this many timeouts; the next gives up
        double persistTimeout @unit(s) = default(1s); // until the first window probe; doubles up to rtoMax

        // Spaces segments out at a gain times cwnd over the smoothed RTT.
        bool pacing = default(false);
        double pacingSlowStartGain = default(2);
        double pacingAvoidanceGain = default(1.2);

        // Options of the engine, for any variant; docs/engine.md explains them.
        bool useHyStart = default(false); // HyStart++, RFC 9406
        bool usePrr = default(likeLinux); // proportional rate reduction, RFC 9937
        bool useRackTlp = default(likeLinux && !useFack); // RFC 8985; needs SACK; a model-based variant always has it
        bool useFack = default(false); // forward acknowledgment; needs SACK
        bool useDsack = default(likeLinux); // RFC 2883, and undo by RFC 3708; set it at both ends
        bool useFrto = default(likeLinux); // RFC 5682 section 3, with undo; needs SACK
        bool useFastOpen = default(false); // RFC 7413; set it at both ends
        bool useSearch = default(false); // SEARCH 4.1 ends slow start
        bool useCarefulResume = default(false); // RFC 9959
        double resumeLifetime @unit(s) = default(3600s); // of what it has saved
        int resumeMaxJump @unit(B) = default(1GiB);
        bool useHandoverSignal = default(false); // the congestion control is told when the path changes
        double handoverNotice @unit(s) = default(0.5s); // so long ahead
        int byteCountingLimit = default(0); // L of RFC 3465, 1 or 2; 0 counts ACKs
        bool quickAcksInSlowStart = default(false); // ACKs are delayed only after slow start; set it at both ends

        // QUIC, which our applications run over UDP with this module's variant; see docs/quic.md. It
        // also reads useHyStart, useSearch, useCarefulResume, ecnWillingness, delayedAcksEnabled and a
        // given advertisedWindow.
        bool useQuic = default(false); // for the connections that this host opens; a server takes both
        // Whose defaults this host has in either role.
        string quicClient @enum("quinn", "chromium", "firefox", "quiche", "quic-go", "picoquic", "tuned") = default("chromium");
        string quicServer @enum("quinn", "chromium", "firefox", "quiche", "quic-go", "picoquic", "tuned") = default("tuned");
        bool quicZeroRtt = default(false); // a second connection to a server sends its request at once; set it at both ends
        // For each of these, 0 leaves the stack's value.
        int quicStreamWindow @unit(B) = default(0B); // from 1200B to 1GiB, and without tuning
        int quicConnectionWindow @unit(B) = default(0B); // likewise
        int quicSendBuffer @unit(B) = default(0B); // for what is not yet acknowledged
        int quicPacketSize @unit(B) = default(0B); // UDP's payload, from 1200B to 1472B, and without probing
        int quicInitialWindow = default(0); // in packets
        int quicPacketsPerAck = default(0); // ask for this by ACK_FREQUENCY, and follow such a request; set it at both ends
        int quicCertificateSize @unit(B) = default(0B); // of the server's chain, up to 65535B
        double quicInitialRtt @unit(s) = default(0s);
        double quicIdleTimeout @unit(s) = default(0s); // the lower of the two ends' counts

        // BEGIN GENERATED parameters variant

        // ADaLR NewReno
        bool adalrCwndIncrease = default(true); // Algorithm 5.2
        bool adalrRwndIncrease = default(true); // Algorithm 5.3
        bool adalrLossRecovery = default(true); // section 5.2.3 and Algorithm 5.4
        // Algorithm 5.3 runs for each segment sent; once per ACK if false, or under either of the next two
        bool adalrRwndPerSegment = default(true);
        bool adalrRwndAccumulates = default(false); // each ACK adds to the last ACK's rwnd
        bool adalrGuardUsesAdvertisedWindow = default(false); // in the test of flightsize against rwnd
        bool adalrDeflatesUnderSack = default(false); // Algorithm 5.4 applies to SACK's cwnd as printed
        double adalrRttRounding @unit(s) = default(0s); // rho's RTT sample is rounded up to a multiple of this
        double adalrRhoPerSecond = default(60); // equation 5.1
        double adalrMaxRho = default(60);
        double adalrBreakpointRho = default(15); // a path with this rho or more is long
        double adalrRwndGain = default(rttDeviationGain);
        double adalrTimeoutExtension @unit(s) = default(200ms);
        int adalrRetransmissionBurst = default(3); // in segments
        // the back-off after a loss with a short queue, as chapter 8 proposes; 0.5 switches that off
        double adalrErrorDecrease = default(0.5);
        double adalrShortQueue = default(3); // in segments

        // A-LIAD
        double liadMinDecrease = default(0.2); // the bounds on beta, for LIAD and A-LIAD
        double liadMaxDecrease = default(0.5);
        double aliadDelayThreshold = default(1.93); // delta
        double aliadReferenceRtt @unit(s) = default(75ms); // alpha is 2 at this RTT
        // if positive, alpha comes from equation 11, which has 1.5787 s
        double aliadEpochDuration @unit(s) = default(0s);
        // only a loss after the delay has reached delta ends the first max-probing
        bool aliadFinishesProbing = default(true);
        bool aliadKeepsMax = default(false); // no loss lowers Wmax
        // beyond Wmax, probe by delay again in place of linear growth
        bool aliadProbesInEveryEpoch = default(false);

        // Proactive
        double proactivePenalty = default(0.85); // the share of the window that a rising RTT leaves
        // the rises, or falls, of the mean RTT in a row that count as a trend
        int proactiveTrendLength = default(2);
        double proactiveRttTolerance @unit(s) = default(0s); // a change up to this is neither

        // CUBIC
        double cubicScale = default(0.4); // C, in segments per second cubed
        // the share of the window that a loss leaves
        double cubicBeta = default(likeLinux ? 0.7001953125 : 0.7);
        bool cubicFastConvergence = default(true);
        bool cubicHyStart = default(true); // only on Linux hosts

        // Hybla
        double hyblaReferenceRtt @unit(s) = default(25ms); // it grows as fast as a standard flow with this RTT
        bool hyblaPacing = default(true);

        // Westwood+
        double westwoodFilterGain = default(likeLinux ? 0.125 : 0.1); // the weight of a new bandwidth sample
        double westwoodMinInterval @unit(s) = default(50ms); // between samples, where the RTT is shorter

        // Vegas
        double vegasAlpha = default(likeLinux ? 2 : 1); // it grows with fewer of its segments queued
        double vegasBeta = default(likeLinux ? 4 : 3); // it shrinks with more
        double vegasGamma = default(1); // it leaves slow start with more
        bool vegasAlternatesInSlowStart = default(true); // grow in every other round only

        // BIC
        double bicLowWindow = default(14); // in segments; standard TCP below it
        double bicMaxIncrement = default(likeLinux ? 16 : 32); // Smax, in segments per round trip
        double bicMinIncrement = default(likeLinux ? 0.2 : 0.01); // Smin
        double bicDecrease = default(likeLinux ? 0.2001953125 : 0.125); // beta
        // a round trip covers the distance to the last maximum over this
        double bicSearchDivisor = default(likeLinux ? 4 : 2);
        bool bicFastConvergence = default(true);

        // HighSpeed
        double highspeedLowWindow = default(38); // in segments; standard TCP up to here
        double highspeedLowLossRate = default(0.001);
        double highspeedHighWindow = default(83000); // in segments
        double highspeedHighLossRate = default(1e-07);
        double highspeedHighDecrease = default(0.1);

        // Scalable
        double scalableIncrease = default(0.01); // a, in segments per ACK
        double scalableDecrease = default(0.125); // b
        double scalableLegacyWindow = default(16); // in segments; standard TCP up to here

        // Veno
        double venoBacklog = default(3); // beta: with this many segments queued, the path is congested
        double venoRandomLossDecrease = default(0.2); // for a loss on a path that is not

        // Reno
        bool renoClassicRecovery = default(false); // without SACK, any new ACK ends a fast recovery

        // BBR
        double bbrCwndGain = default(2); // in ProbeBW
        int bbrBandwidthRounds = default(10); // the window of the bandwidth filter
        double bbrProbeRttInterval @unit(s) = default(10s);
        double bbrProbeRttDuration @unit(s) = default(200ms);

        // BBRv3
        double bbr3LossThreshold = default(0.02); // the share of a round that probing may lose
        double bbr3Beta = default(0.7);
        double bbr3Headroom = default(0.15);
        double bbr3ProbeRttInterval @unit(s) = default(5s);
        // after a fall to under half; false is as the draft and Linux have it
        bool bbr3ForgetsStaleRate = default(true);

        // Peach
        // Sudden Start probes for the receive window, up to this many segments
        double peachMaxStartWindow = default(1000);

        // Jersey
        bool jerseyUsesLeastRtt = default(false); // its window is the rate times this RTT, not the smoothed one

        // STP
        double stpPollsPerRtt = default(3); // for Composite too

        // SCPS-TP
        // what each connection may take, with its headers; the networks divide the link's rate among the flows
        double agreedRate @unit(bps) = default(10Mbps);
        double scpsAcksPerRtt = default(2);
        bool scpsUsesVegas = default(true); // false gives it the standard congestion control

        // NETBLT
        int netbltBufferSize @unit(B) = default(256KiB);

        // Super TCP
        int superWindow @unit(B) = default(0B); // 0 is agreedRate times the handshake's RTT

        // H-TCP
        // Delta_L: standard TCP for this long after a congestion
        double htcpLowSpeedTime @unit(s) = default(1s);
        bool htcpRttScaling = default(likeLinux); // scale the increase by the RTT over the next
        double htcpReferenceRtt @unit(s) = default(100ms);

        // Constant rate
        // c, in segments per second squared; 4 is standard TCP at 500 ms
        double constantRateIncrease = default(4);

        // Illinois
        double illinoisAlphaMax = default(10); // the segments that a round adds while the queue is empty
        double illinoisAlphaMin = default(0.3); // and while it is full
        double illinoisBetaMin = default(0.125); // the share that a loss takes while the queue is short
        double illinoisBetaMax = default(0.5); // and while it is long
        double illinoisWindowThreshold = default(15); // below so many segments it is standard TCP
        int illinoisTheta = default(5); // the rounds without a queue that restore the most

        // Copa
        double copaDelta = default(0.5); // it keeps about 1 / delta segments in the queue
        bool copaCompetes = default(true); // lower delta beside a flow that fills the buffer

        // SaTCP
        double satcpDuration @unit(s) = default(2.3s); // D: how long the word of a handover holds
        double satcpHaste = default(9); // meanwhile, the last window is regained so much sooner

        // LeoCC
        // with the RTT this far above its least, it goes by the filtered rate
        double leoccRttMargin @unit(s) = default(10ms);
        double leoccLead @unit(s) = default(100ms); // it starts to drain this long before a handover
        // END GENERATED
    gates:
        input appIn @labels(TcpCommand/down) @messageKinds(inet::TcpCommandCode);
        output appOut @labels(TcpCommand/up) @messageKinds(inet::TcpStatusInd);
        input ipIn @labels(TcpHeader,Ipv4ControlInfo/up,Ipv6ControlInfo/up);
        output ipOut @labels(TcpHeader,Ipv4ControlInfo/down,Ipv6ControlInfo/down);
}
