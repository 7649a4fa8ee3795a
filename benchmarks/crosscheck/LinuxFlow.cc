// One download between two network namespaces of the guest: flow LAW BYTES SECONDS
// Prints the time from the client's SYN, the bytes that arrived, the retransmissions, and the
// seconds for which the receive window and the send buffer held the sender back.

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/tcp.h>
#include <sched.h>
#include <sys/sendfile.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

long checked(long result, const char *what)
{
    if (result < 0) {
        std::perror(what);
        _exit(1);
    }
    return result;
}

int socketIn(const char *space)
{
    checked(setns(open(space, O_RDONLY), CLONE_NEWNET), space);
    return socket(AF_INET, SOCK_STREAM, 0);
}

[[noreturn]] void serve(int connection, long size)
{
    char request = 0;
    checked(read(connection, &request, 1), "read");
    const int zeros = open("/zeros", O_RDONLY);
    while (size > 0) {
        off_t offset = 0;
        size -= checked(sendfile(connection, zeros, &offset, std::min(size, 1L << 20)), "sendfile");
    }
    _exit(0);
}

} // namespace

int main(int /*count*/, char **arguments)
{
    const char *law = arguments[1];
    const long size = std::strtol(arguments[2], nullptr, 10);
    const double limit = std::strtod(arguments[3], nullptr);
    const sockaddr_in address{AF_INET, htons(5001), {inet_addr("10.0.1.1")}, {}};
    const auto *server = reinterpret_cast<const sockaddr *>(&address);
    const int listener = socketIn("/run/netns/s");
    const int client = socketIn("/run/netns/c");
    checked(setsockopt(listener, IPPROTO_TCP, TCP_CONGESTION, law, std::strlen(law)), law);
    checked(bind(listener, server, sizeof address), "bind");
    checked(listen(listener, 1), "listen");

    using Clock = std::chrono::steady_clock;
    const auto elapsed = [start = Clock::now()] {
        return std::chrono::duration<double>(Clock::now() - start).count();
    };
    checked(connect(client, server, sizeof address), "connect");
    checked(write(client, "?", 1), "write");
    const int connection = accept(listener, nullptr, nullptr);
    const pid_t sender = fork();
    if (sender == 0)
        serve(connection, size);
    long received = 0;
    while (received < size && elapsed() < limit)
        received += checked(recv(client, nullptr, 1 << 24, MSG_TRUNC), "recv");
    const double took = elapsed();

    tcp_info info{};
    socklen_t length = sizeof info;
    checked(getsockopt(connection, IPPROTO_TCP, TCP_INFO, &info, &length), "TCP_INFO");
    std::printf("%.4f %ld %u %.3f %.3f\n", took, received, info.tcpi_total_retrans,
                static_cast<double>(info.tcpi_rwnd_limited) / 1e6,
                static_cast<double>(info.tcpi_sndbuf_limited) / 1e6);
    kill(sender, SIGKILL);
    wait(nullptr);
    const linger abortAtClose{1, 0};
    setsockopt(connection, SOL_SOCKET, SO_LINGER, &abortAtClose, sizeof abortAtClose);
}
