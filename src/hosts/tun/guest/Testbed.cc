#include "hosts/tun/guest/Testbed.h"

#include <fcntl.h>
#include <fstream>
#include <linux/random.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/syscall.h>

namespace sattcp::tun {

Testbed::Testbed(Guest& guest, std::uint32_t seed)
    : guest(guest), zeros(guest.call("make a file", SYS_memfd_create, {"zeros", 0})),
      epoll(guest.call("make an epoll", SYS_epoll_create1, {0}))
{
    using Argument = Guest::Argument;
    guest.call("fill a file", SYS_fallocate, {zeros, 0, 0, ZEROS_BYTES});
    guest.writeFile("/dev/urandom", std::to_string(seed));
    const int random = guest.call("open /dev/urandom", SYS_open, {"/dev/urandom", O_RDONLY});
    guest.call("seed its random numbers", SYS_ioctl, {random, RNDRESEEDCRNG});
    // Any other process may oversleep by a thousandth.
    guest.call("take real-time priority", SYS_sched_setscheduler,
               {0, SCHED_FIFO, Argument::of(sched_param{1})});
    guest.writeFile("/proc/sys/kernel/sched_rt_runtime_us", "-1");
    guest.call("open more files", SYS_setrlimit,
               {RLIMIT_NOFILE, Argument::of(rlimit{1 << 20, 1 << 20})});
    // The default follows the guest's memory, and would shrink large windows. What a sender queues
    // counts towards it, though that takes no memory here.
    guest.writeFile("/proc/sys/net/ipv4/tcp_mem", "99999999 99999999 99999999");
}

void Testbed::load(const std::string& module)
{
    if (!modules.insert(module).second)
        return;
    std::ifstream file(module, std::ios::binary);
    if (!file)
        throw ModelError("cannot read ", module);
    const int copy = guest.call("make a file", SYS_memfd_create, {"module", 0});
    std::array<char, 1 << 15> block{};
    while (const std::streamsize size = file.read(block.data(), block.size()).gcount())
        guest.call("copy " + module, SYS_write,
                   {copy, {block.data(), static_cast<std::size_t>(size)}, size});
    guest.call("load " + module, SYS_finit_module, {copy, "", 0});
}

void Testbed::watch(int descriptor, std::uint32_t events, Listener listener)
{
    epoll_event wanted{events, {}};
    wanted.data.u64 = listeners.size();
    listeners.push_back(std::move(listener));
    guest.queue(SYS_epoll_ctl, {epoll, EPOLL_CTL_ADD, descriptor, Guest::Argument::of(wanted)});
}

void Testbed::poll(Time longest)
{
    constexpr std::int64_t MOST_EVENTS = 16;
    constexpr std::int64_t BILLION = 1'000'000'000;
    const std::int64_t nanoseconds = (longest.picoseconds() + 999) / 1000;
    const timespec timeout{nanoseconds / BILLION, nanoseconds % BILLION};
    guest.queue(SYS_epoll_pwait2,
                {epoll, Guest::Argument::room(MOST_EVENTS * sizeof(epoll_event)), MOST_EVENTS,
                 Guest::Argument::of(timeout)},
                [this](std::int64_t count, const Octets& written) {
                    for (std::int64_t i = 0; i < count; ++i) {
                        const auto event = plainAt<epoll_event>(written, i * sizeof(epoll_event));
                        listeners.at(event.data.u64)(event.events);
                    }
                });
}

} // namespace sattcp::tun
