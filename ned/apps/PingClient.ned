package sattcp.apps;

import inet.applications.contract.IApp;

//
// A thin flow, such as a game's or a remote shell's. Over one connection it sends small requests,
// without waiting for their answers, which are as small. It runs until the other flows have ended.
//
simple PingClient extends Client like IApp
{
    parameters:
        @class(PingClient);
        requestSize = default(64B);
        volatile double interval @unit(s) = default(200ms);
        @signal[pingSent](type=bool);
        @signal[pingTime](type=simtime_t); // from a request to its answer
        @statistic[pingTime](unit=s; record=mean,vector; interpolationmode=none);
}
