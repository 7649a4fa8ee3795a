#include "hosts/tun/guest/KernelTcp.h"

#include <cstring>
#include <fcntl.h>
#include <linux/if_tun.h>
#include <linux/rtnetlink.h>
#include <linux/sockios.h>
#include <linux/tcp.h>
#include <net/if.h>
#include <netinet/in.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "hosts/tun/guest/Offload.h"

namespace sattcp::tun {
namespace {

using Argument = Guest::Argument;

constexpr Time STATE_INTERVAL = Time::fromPicoseconds(5'000'000'000); ///< while packets move
/// The burst that follows a handover at 400 Mbit/s keeps the guest busy for over a millisecond.
constexpr Time LATE = Time::fromPicoseconds(5'000'000'000);

Address nodeAt(const Octets& packet, std::size_t offset)
{
    return ntohl(plainAt<std::uint32_t>(packet, offset)) - KernelTcp::FIRST_ADDRESS;
}

} // namespace

/// Takes the kernel's packets as they arrive at the node.
class KernelTcp::Outlet final : public LinkStage {
  public:
    explicit Outlet(KernelTcp& tcp) : tcp(tcp) {}

    void onReceived(Interface& link, PacketPtr frame, Time now) override
    {
        if (frame->ip().transport != Transport::Opaque)
            return passUp(link, std::move(frame), now);
        tcp.deliver(static_cast<RealPacket&>(*frame));
    }

  private:
    KernelTcp& tcp;
};

KernelTcp::KernelTcp(Testbed& testbed, embedded::World& world, embedded::Node& node,
                     const embedded::Blueprint::Module& module)
    : pair(std::stoul(module.path.substr(module.path.find('[') + 1))), probe(world, module),
      testbed(testbed), guest(testbed.guest), world(world), node(node),
      settings(world.blueprint, module, world.streams),
      end(module.path.rfind("server", 0) == 0 ? SERVER : CLIENT)
{
    if (world.log)
        log = &testbed.logs.try_emplace(pair, *world.log, pair).first->second;
    if (const std::string file = settings.text("module"); !file.empty())
        testbed.load(file);
    guest.call("make a network namespace", SYS_unshare, {CLONE_NEWNET});
    space = guest.call("open its namespace", SYS_open, {"/proc/self/ns/net", O_RDONLY});
    std::istringstream sysctls(settings.text("sysctls"));
    for (std::string name, value; std::getline(sysctls >> name >> std::ws, value);)
        guest.writeFile("/proc/sys/net/ipv4/" + name, value);
    makeDevice();
    if (const int segments = settings.intWithin("firstWindow", 0); segments > 0)
        limitFirstWindow(segments);
    testbed.watch(device, EPOLLIN, [this](std::uint32_t) { readDevice(); });
    node.adapters[0]->model.addStage(std::make_unique<Outlet>(*this));
    node.probes.push_back(&probe);
}

void KernelTcp::makeDevice()
{
    constexpr int DEVICE_QUEUE = 20'000;
    constexpr int HEADER_BYTES = 40;
    device = guest.call("open /dev/net/tun", SYS_open, {"/dev/net/tun", O_RDWR | O_NONBLOCK});
    const int control = guest.call("open a socket", SYS_socket, {AF_INET, SOCK_DGRAM, 0});
    ifreq request{{"sat0"}, {}};
    const auto set = [&](int descriptor, std::int64_t what) {
        guest.call("set up a TUN device", SYS_ioctl, {descriptor, what, Argument::of(request)});
    };
    request.ifr_flags = IFF_TUN | IFF_NO_PI | IFF_VNET_HDR;
    set(device, TUNSETIFF);
    guest.call("switch on offloads", SYS_ioctl,
               {device, TUNSETOFFLOAD, TUN_F_CSUM | TUN_F_TSO4 | TUN_F_TSO_ECN});
    request.ifr_mtu = settings.intWithin("mss", 1, MTU_BYTES - HEADER_BYTES) + HEADER_BYTES;
    set(control, SIOCSIFMTU);
    request.ifr_qlen = DEVICE_QUEUE;
    set(control, SIOCSIFTXQLEN);
    for (const auto& [what, address] : {std::pair{SIOCSIFADDR, FIRST_ADDRESS + node.address},
                                        std::pair{SIOCSIFNETMASK, 0xff000000U}}) {
        const sockaddr_in packed{AF_INET, 0, {htonl(address)}, {}};
        std::memcpy(&request.ifr_addr, &packed, sizeof packed);
        set(control, what);
    }
    request.ifr_flags = IFF_UP;
    set(control, SIOCSIFFLAGS);
}

/// As `ip route add 10.0.0.0/16 dev sat0 initrwnd SEGMENTS`.
void KernelTcp::limitFirstWindow(int segments)
{
    constexpr std::uint32_t DEVICE_INDEX = 2; // after the loopback device
    struct Attribute {
        rtattr header;
        std::uint32_t value;
    };
    struct Request {
        nlmsghdr header;
        rtmsg route;
        Attribute destination;
        Attribute device;
        rtattr metrics;
        Attribute window;
    };
    const Request request{
        {sizeof(Request), RTM_NEWROUTE, NLM_F_REQUEST | NLM_F_CREATE | NLM_F_ACK, 0, 0},
        {AF_INET, 16, 0, 0, RT_TABLE_MAIN, RTPROT_STATIC, RT_SCOPE_LINK, RTN_UNICAST, 0},
        {{sizeof(Attribute), RTA_DST}, htonl(FIRST_ADDRESS)},
        {{sizeof(Attribute), RTA_OIF}, DEVICE_INDEX},
        {sizeof(rtattr) + sizeof(Attribute), RTA_METRICS},
        {{sizeof(Attribute), RTAX_INITRWND}, static_cast<std::uint32_t>(segments)}};
    const int kernel =
        guest.call("open netlink", SYS_socket, {AF_NETLINK, SOCK_RAW, NETLINK_ROUTE});
    guest.call("add a route", SYS_write, {kernel, Argument::of(request), sizeof request});
    constexpr std::size_t ANSWER_BYTES = sizeof(nlmsghdr) + sizeof(nlmsgerr);
    Octets answer;
    guest.call("add a route", SYS_read, {kernel, Argument::room(ANSWER_BYTES), ANSWER_BYTES},
               &answer);
    if (const int error = plainAt<nlmsgerr>(answer, sizeof(nlmsghdr)).error; error != 0)
        throw ModelError("the guest cannot add a route: ", std::strerror(-error));
}

int KernelTcp::open(Port port)
{
    guest.queue(SYS_setns, {space, CLONE_NEWNET});
    const int socket =
        guest.call("open a socket", SYS_socket, {AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0});
    const std::string law = settings.text("law");
    const int isOn = 1;
    guest.queue(SYS_setsockopt,
                {socket, SOL_SOCKET, SO_REUSEADDR, Argument::of(isOn), sizeof isOn});
    if (!settings.flag("nagleEnabled"))
        guest.queue(SYS_setsockopt,
                    {socket, IPPROTO_TCP, TCP_NODELAY, Argument::of(isOn), sizeof isOn});
    guest.call("use the congestion control " + law, SYS_setsockopt,
               {socket, IPPROTO_TCP, TCP_CONGESTION, law.c_str(), law.size()});
    const sockaddr_in address{AF_INET, htons(port), {}, {}};
    guest.call("bind a socket", SYS_bind, {socket, Argument::of(address), sizeof address});
    return socket;
}

KernelTcp::Connection& KernelTcp::connectionOf(Ports ports, Address peer)
{
    return connections.try_emplace(ports, probe, peer).first->second;
}

void KernelTcp::follow(Ports ports, Address peer, int socket, std::function<void()> onPayload)
{
    Connection& connection = connectionOf(ports, peer);
    connection.socket = socket;
    connection.onPayload = std::move(onPayload);
}

void KernelTcp::forget(Ports ports)
{
    connections.at(ports).watch.retire();
    connections.erase(ports);
}

void KernelTcp::askState(Ports ports, const StateListener& then)
{
    Connection& connection = connections.at(ports);
    if (connection.socket < 0 || (connection.isAsking && !then))
        return;
    connection.isAsking = true;
    connection.askedAt = world.events.now();
    const socklen_t length = KernelState::BYTES;
    guest.queue(
        SYS_getsockopt,
        {connection.socket, IPPROTO_TCP, TCP_INFO, Argument::room(length), Argument::of(length)},
        [this, ports, then](std::int64_t result, const Octets& info) {
            const auto found = connections.find(ports);
            if (result < 0 || found == connections.end())
                return;
            const KernelState state = KernelState::of(info);
            found->second.isAsking = false;
            found->second.watch.onState(state, world.events.now());
            if (onState)
                onState(state);
            if (then)
                then(state);
        });
}

void KernelTcp::readDevice()
{
    guest.queue(SYS_read, {device, Argument::room(OFFLOAD_HEAD_BYTES), OFFLOAD_HEAD_BYTES},
                [this](std::int64_t length, const Octets& head) {
                    if (length <= 0)
                        return;
                    for (const Octets& each : segmentsOf(head))
                        send(each);
                });
}

void KernelTcp::send(const Octets& packet)
{
    const std::optional<IpSummary> ip = readIp(packet);
    const std::optional<TcpSummary> tcp = ip ? readTcp(packet, *ip) : std::nullopt;
    if (!ip || !tcp)
        throw ModelError("the guest has sent a malformed packet");
    const Time now = world.events.now();
    const Ports ports{tcp->sourcePort, tcp->destinationPort};
    RealPacket& made = testbed.packets.make();
    made.setHeader(ip->header);
    made.ip().source = node.address;
    made.ip().destination = nodeAt(packet, 16);
    std::tie(made.ip().sourcePort, made.ip().destinationPort) = ports;
    made.bytes = packet;
    made.born = now;
    made.loss = log != nullptr ? log->onSent(end, packet, *ip) : TrafficLog::Loss{};
    if (const auto found = connections.find(ports); found != connections.end()) {
        Connection& connection = found->second;
        made.echo = connection.watch.echo();
        if (connection.watch.onSent(*tcp, now) ||
            (tcp->payloadBytes > 0 && now >= connection.askedAt + STATE_INTERVAL))
            askState(ports);
    }
    node.send(&made);
}

// Most packets bring data to read, or make the kernel send. Asking at once saves a wait.
void KernelTcp::deliver(RealPacket& packet)
{
    const Time now = world.events.now();
    ++testbed.delivered;
    testbed.deliveredLate += guest.now() - now > LATE ? 1 : 0;
    const Octets bytes = packet.realBytes();
    const Octets whole = withOffloadHeader(bytes);
    guest.queue(SYS_write, {device, Argument(whole.data(), whole.size()), whole.size()},
                [](std::int64_t result, const Octets&) {
                    if (result < 0)
                        throw ModelError("the guest cannot take a packet: ",
                                         std::strerror(static_cast<int>(-result)));
                });
    const std::optional<IpSummary> ip = readIp(bytes);
    const std::optional<TcpSummary> tcp = ip ? readTcp(bytes, *ip) : std::nullopt;
    if (ip && log != nullptr)
        log->onDelivered(end, bytes, *ip);
    const Ports ports{packet.ip().destinationPort, packet.ip().sourcePort};
    if (tcp && (tcp->syn || connections.count(ports) > 0)) {
        Connection& connection = connectionOf(ports, packet.ip().source);
        connection.watch.onReceived(*tcp, packet.born, packet.echo, now);
        if (tcp->payloadBytes > 0 && connection.onPayload)
            connection.onPayload();
        if (tcp->payloadBytes == 0 && now >= connection.askedAt + STATE_INTERVAL)
            askState(ports);
    }
    readDevice();
}

} // namespace sattcp::tun
