package sattcp.apps;

import inet.applications.contract.IApp;

//
// Fetches objects that are due at random, each over a connection of its own, however many are
// still open. A completion time runs from the SYN to the last byte.
//
simple ShortFlowClient extends Client like IApp
{
    parameters:
        @class(ShortFlowClient);
        requestSize = default(100B);
        volatile double arrivalInterval @unit(s) = default(exponential(1s));
        volatile double flowSize @unit(B) = default(100kB);
        double stopTime @unit(s) = default(120s); // flows start until then, and all are completed
        @signal[completionTime](type=simtime_t);
        @statistic[completionTime](unit=s; record=mean,vector; interpolationmode=none);
}
