package sattcp.apps;

import inet.applications.contract.IApp;

//
// Plays a video of one bit rate, which it fetches in chunks over one connection. It starts to play
// when the first chunk has arrived, and asks for the next as soon as its buffer has room for it.
// When the buffer runs dry it stalls until a chunk arrives.
//
simple VideoClient extends Client like IApp
{
    parameters:
        @class(VideoClient);
        requestSize = default(350B);
        double bitRate @unit(bps) = default(3Mbps);
        double chunkDuration @unit(s) = default(4s);
        double bufferDuration @unit(s) = default(30s);
        double stopTime @unit(s) = default(120s);
        @signal[startupDelay](type=simtime_t); // from the SYN to the first chunk's last byte
        @signal[stall](type=simtime_t);
        @statistic[stall](unit=s; record=count,sum,vector; interpolationmode=none);
}
