package sattcp.apps;

import inet.applications.contract.IApp;

//
// An FTP download over one connection: the client asks, and the server sends the file and
// closes. The download time runs from the client's SYN until its FIN is acknowledged.
//
simple FileClient extends Client like IApp
{
    parameters:
        @class(FileClient);
        requestSize = default(100B);
        int fileSize @unit(B) = default(50MB); // up to 10^15 B
        double duration @unit(s) = default(0s); // if positive, the file has no end and the client stops after this time
        // It then fetches the file again this often, each time over a new connection. The times are
        // those of the last.
        int reconnects = default(0);
        double reconnectDelay @unit(s) = default(1s);
        double readInterval @unit(s) = default(0s); // with TCP's useDataNotification, data waits this long to be read
        bool halfCloses = default(false); // close after the request; the download then ends at the server's FIN
        @signal[lastByteTime](type=simtime_t); // from the SYN
        @signal[downloadTime](type=simtime_t);
        @statistic[downloadTime](unit=s; record=last);
}
