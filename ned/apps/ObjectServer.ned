package sattcp.apps;

import inet.applications.contract.IApp;

//
// Serves each kind of ~Client. It answers each of INET's GenericAppMsg requests at once,
// with the bytes that it asks for, and closes when asked to or when the client does.
//
simple ObjectServer like IApp
{
    parameters:
        int localPort = default(80);
        bool checkContent = default(false); // send bytes that the client can check; up to 100 MB a reply
        @display("i=block/app");
    gates:
        input socketIn @labels(TcpCommand/up);
        output socketOut @labels(TcpCommand/down);
}
