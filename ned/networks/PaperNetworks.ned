package sattcp.networks;

//
// The path of the A-LIAD paper (Figure 4). Its bottleneck and its satellite hop are one link
// here, which no study of the paper can tell apart. The paper gives no buffer; this one holds a
// bandwidth-delay product of its 1040-byte packets.
//
network AliadNetwork extends GeoNetwork
{
    parameters:
        downlinkRate = default(10Mbps);
        uplinkRate = default(downlinkRate);
        rtt = default(600ms);
        uplinkBuffer = default(-1);
        gatewayBuffer = default(int(ceil(dropUnit(downlinkRate / 1bps) * dropUnit(rtt / 1s) / 8320)));
}

//
// The two earth stations of the Proactive TCP paper (Figure 4), 550 ms apart there and back, with
// senders and receivers on 500 kbit/s links.
//
network ProactiveNetwork extends GeoNetwork
{
    parameters:
        double satelliteRtt @unit(s) = default(550ms);
        flows = default(10);
        downlinkRate = default(5Mbps);
        uplinkRate = default(downlinkRate);
        terrestrialRate = default(500kbps);
        clientRate = default(500kbps);
        terrestrialDelay = default(5ms);
        clientDelay = default(5ms);
        rtt = satelliteRtt + 2 * (terrestrialDelay + clientDelay);
        gatewayBuffer = default(25);
        uplinkBuffer = default(-1);
}

//
// The hybrid gateway of the survey's appendix, between two DS1 links.
//
network SurveyNetwork extends GeoNetwork
{
    parameters:
        downlinkRate = default(1544kbps);
        uplinkRate = default(1544kbps);
        terrestrialRate = default(1544kbps);
        rtt = default(580ms);
        terrestrialDelay = default(40ms);
        gatewayBuffer = default(10000);
        uplinkBuffer = default(-1);
        proxyProducts = default(4);
}
