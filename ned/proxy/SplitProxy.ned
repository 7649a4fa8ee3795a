package sattcp.proxy;

//
// The application of ~LeanSplitGateway. It accepts each connection on the side that it comes from,
// opens its twin on the other, and relays data, a half-close and a reset both ways. It accepts
// before the far end has answered, so a refused connection is seen as a reset.
//
simple SplitProxy
{
    parameters:
        int bufferSize @unit(B); // the most that a leg holds unacknowledged or unsent, per connection
        @display("i=block/join");
    gates:
        input satelliteIn;
        output satelliteOut;
        input terrestrialIn;
        output terrestrialOut;
}
