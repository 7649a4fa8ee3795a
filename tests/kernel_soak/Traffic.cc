// Runs in the soak's guest, and sends from the namespace "s" to the namespace "c":
//
//   traffic SCENE ADDRESS COUNT
//
// It prints the microseconds that this took, or says why it failed. The scene "window" prints a
// new connection's window after its first ACK instead.

#include <arpa/inet.h>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <linux/sock_diag.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sched.h>
#include <unistd.h>

namespace {

constexpr long BLOCK = 1 << 14;
constexpr long PERIOD = 251; // of the payload

void require(bool holds, const char *what)
{
    if (!holds) {
        std::printf("failed: %s (%s)\n", what, std::strerror(errno));
        std::exit(1);
    }
}

long microseconds()
{
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1'000'000 + now.tv_nsec / 1000;
}

int socketIn(const char *space, int family)
{
    const int file = open(space, O_RDONLY);
    require(setns(file, CLONE_NEWNET) == 0, "setns");
    close(file);
    return socket(family, SOCK_STREAM, 0);
}

void setOption(int socket, int level, int name, int value)
{
    require(setsockopt(socket, level, name, &value, sizeof value) == 0, "setsockopt");
}

void use(int socket, const char *control)
{
    require(setsockopt(socket, IPPROTO_TCP, TCP_CONGESTION, control, strlen(control)) == 0,
            control);
}

void requireApogee(int socket)
{
    char name[16] = {};
    socklen_t size = sizeof name;
    getsockopt(socket, IPPROTO_TCP, TCP_CONGESTION, name, &size);
    require(std::strcmp(name, "apogee") == 0, "the socket has apogee");
}

/// BPF's storage counts as memory for options.
void requireNoStorage(int socket)
{
    unsigned memory[SK_MEMINFO_VARS] = {};
    socklen_t size = sizeof memory;
    require(getsockopt(socket, SOL_SOCKET, SO_MEMINFO, memory, &size) == 0, "SO_MEMINFO");
    require(memory[SK_MEMINFO_OPTMEM] == 0, "the socket's storage is freed");
}

void disconnect(int socket)
{
    const sockaddr nowhere{AF_UNSPEC, {}};
    require(connect(socket, &nowhere, sizeof nowhere) == 0, "disconnect");
}

void move(int from, int to, long bytes, bool switches = false)
{
    static char pattern[BLOCK + PERIOD];
    static char block[BLOCK];
    for (long i = pattern[1] == 0 ? 0 : BLOCK + PERIOD; i < BLOCK + PERIOD; ++i)
        pattern[i] = static_cast<char>(i % PERIOD);
    for (long sent = 0, received = 0, turn = 0; received < bytes; ++turn) {
        pollfd ends[] = {{sent < bytes ? from : -1, POLLOUT, 0}, {to, POLLIN, 0}};
        require(poll(ends, 2, 300'000) > 0, "progress within 300 s");
        if (ends[0].revents != 0) {
            const long size = bytes - sent < BLOCK ? bytes - sent : BLOCK;
            const long done = send(from, pattern + sent % PERIOD, size, MSG_DONTWAIT);
            require(done > 0 || errno == EAGAIN, "send");
            sent += done > 0 ? done : 0;
        }
        if (ends[1].revents != 0) {
            const long done = recv(to, block, BLOCK, 0);
            require(done > 0, "recv");
            require(std::memcmp(block, pattern + received % PERIOD, done) == 0, "intact data");
            received += done;
        }
        if (switches && turn % 40 == 0)
            use(from, turn % 120 == 0 ? "cubic" : "apogee");
    }
}

/// A listener in "c", and the way to it from "s". Both have apogee by their sysctl.
struct Site {
    sockaddr_storage address{};
    socklen_t size = 0;
    int listener = -1;

    explicit Site(const char *host)
    {
        addrinfo *found = nullptr;
        const addrinfo hints{AI_NUMERICHOST, AF_UNSPEC, SOCK_STREAM, 0, 0, {}, {}, {}};
        require(getaddrinfo(host, "0", &hints, &found) == 0, host);
        listener = socketIn("/run/netns/c", found->ai_family);
        require(bind(listener, found->ai_addr, found->ai_addrlen) == 0, "bind");
        freeaddrinfo(found);
        setOption(listener, IPPROTO_TCP, TCP_FASTOPEN, 10);
        require(listen(listener, 100) == 0, "listen");
        size = sizeof address;
        getsockname(listener, name(), &size);
    }

    sockaddr *name() { return reinterpret_cast<sockaddr *>(&address); }
    int fresh() const { return socketIn("/run/netns/s", address.ss_family); }
    void dial(int socket) { require(connect(socket, name(), size) == 0, "connect"); }

    int answer() const
    {
        const int child = accept(listener, nullptr, nullptr);
        require(child >= 0, "accept");
        requireApogee(child);
        return child;
    }

    int join(int socket)
    {
        dial(socket);
        return answer();
    }
};

void shortConnections(Site& site, long count)
{
    for (long i = 0; i < count; ++i) {
        const int near = site.fresh();
        const int far = site.join(near);
        move(far, near, 1 + i * 997 % 4000);
        const linger reset{1, 0};
        if (i % 3 == 0)
            setsockopt(far, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
        close(far);
        close(near);
    }
}

void oddLives(Site& site, long bytes)
{
    const int near = site.fresh();
    const auto exchange = [&](int far) {
        move(near, far, bytes);
        move(far, near, bytes);
        disconnect(near);
        requireNoStorage(near);
        close(far);
    };
    exchange(site.join(near));
    exchange(site.join(near));

    use(near, "cubic"); // and back, in the middle of the handshake
    fcntl(near, F_SETFL, O_NONBLOCK);
    require(connect(near, site.name(), site.size) < 0 && errno == EINPROGRESS, "connect");
    use(near, "apogee");
    fcntl(near, F_SETFL, 0);
    exchange(site.answer());

    for (int i = 0; i < 2; ++i) { // the first gets the cookie of Fast Open
        require(sendto(near, "!", 1, MSG_FASTOPEN, site.name(), site.size) == 1, "Fast Open");
        const int far = site.answer();
        char mark = 0;
        require(recv(far, &mark, 1, 0) == 1, "recv");
        move(far, near, bytes);
        exchange(far);
    }

    // Children of a listener that has named the control itself. The last is never accepted.
    use(site.listener, "cubic");
    use(site.listener, "apogee");
    exchange(site.join(near));
    site.dial(near);
    sleep(1);
}

void oneConnection(Site& site, const char *scene, long bytes)
{
    const auto is = [scene](const char *name) { return std::strcmp(scene, name) == 0; };
    const int near = site.fresh();
    if (is("limited"))
        setOption(near, SOL_SOCKET, SO_MAX_PACING_RATE, 50'000);
    const int far = site.join(near);
    requireApogee(near);
    move(near, far, bytes, is("switching"));
    if (is("switching")) {
        use(near, "apogee");
        use(near, "cubic");
        requireNoStorage(near);
    }
    for (unsigned seconds = 1; is("idle") && seconds < 100; seconds *= 4) {
        sleep(seconds);
        move(near, far, bytes);
    }
}

unsigned firstWindow(Site& site)
{
    const int near = site.fresh();
    const int far = site.join(near);
    move(near, far, 1);
    move(far, near, 1); // this brings the ACK, at which the table of paths is read
    tcp_info info{};
    socklen_t size = sizeof info;
    getsockopt(near, IPPROTO_TCP, TCP_INFO, &info, &size);
    return info.tcpi_snd_cwnd;
}

} // namespace

int main(int /*count*/, char **words)
{
    Site site(words[2]);
    if (std::strcmp(words[1], "window") == 0) {
        std::printf("%u\n", firstWindow(site));
        return 0;
    }
    const long count = std::atol(words[3]);
    const long start = microseconds();
    if (std::strcmp(words[1], "short") == 0)
        shortConnections(site, count);
    else if (std::strcmp(words[1], "odd") == 0)
        oddLives(site, count);
    else
        oneConnection(site, words[1], count);
    std::printf("%ld\n", microseconds() - start);
}
