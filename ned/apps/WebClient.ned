package sattcp.apps;

import inet.applications.contract.IApp;

//
// Loads HTTP/1.1 pages, each over one persistent connection of its own: first the main object,
// then the embedded ones. The page time runs from the SYN to the last byte. The defaults for the
// page are those of the ADaLR thesis, Table 7.3.
//
simple WebClient extends Client like IApp
{
    parameters:
        @class(WebClient);
        requestSize = default(350B);
        volatile int mainSize @unit(B) = default(10710B);
        volatile int objectCount = default(15);
        volatile int objectSize @unit(B) = default(7758B);
        volatile double pageInterval @unit(s) = default(30s); // from start to start
        double duration @unit(s) = default(1000s); // pages start during this time, and all are completed
        double stopTime @unit(s) = default(0s); // if positive, they start until then instead, and the flow lasts that long
        bool pipelining = default(true); // ask for all embedded objects at once
        @signal[pageTime](type=simtime_t);
        @statistic[pageTime](unit=s; record=mean,vector; interpolationmode=none);
}
