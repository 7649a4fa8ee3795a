#!/bin/sh
# The guest's first process. It sources /plan, and each "SAW FORM NAME VALUE" goes to the judge.
/bin/busybox mkdir /applets /var
/bin/busybox --install -s /applets
export PATH=/bin:/applets
ln -s /run /var/run
mount -t proc proc /proc; mount -t sysfs sys /sys; mount -t devtmpfs dev /dev
for module in /*.ko; do insmod "$module"; done

saw() { echo "SAW $form $*"; }
inside() { space=$1; shift; nsenter -n"/run/netns/$space" "$@"; }
scene() { name=$1; shift; saw "$name" "$(traffic "$@")"; }

# A router (r) joins the sender (s) and the receiver (c).
network() {
    for node in s r c; do
        ip netns add $node
        inside $node sysctl -qw net.ipv4.ip_forward=1 net.ipv6.conf.all.forwarding=1 \
            net.ipv6.conf.default.accept_dad=0 net.ipv4.tcp_ecn=1 net.ipv4.tcp_fastopen=3
    done
    ip -n r -batch - <<END
link add rs type veth peer name e netns s
link add rc type veth peer name e netns c
link set rs up
link set rc up
address add 10.0.1.1/24 dev rs
address add fd00:1::1/64 dev rs
address add 10.0.2.1/24 dev rc
address add fd00:2::1/64 dev rc
END
    attach s 1; attach c 2
    sleep 2
}
attach() {
    ip -n "$1" -batch - <<END
link set e up
address add 10.0.$2.2/24 dev e
address add 10.0.$2.3/24 dev e
address add fd00:$2::2/64 dev e
address add fd00:$2::3/64 dev e
route add default via 10.0.$2.1
route add default via fd00:$2::1
END
    inside "$1" sysctl -qw net.ipv4.tcp_congestion_control=apogee
}
link() {
    tc -n r -batch - <<END
qdisc replace dev rc root netem limit 100 rate 4mbit delay ${DELAY:-30ms} $*
qdisc replace dev rs root netem limit 1000 delay ${DELAY:-30ms}
END
}

load() {
    form=$1
    dmesg -c >/dev/null
    case $form in
    *module) insmod "/forms/$form" ;;
    *) bpftool struct_ops register "/forms/$form" ;;
    esac
    # Only a control that is allowed may be the default outside the first namespace.
    sysctl -qw net.ipv4.tcp_congestion_control=apogee
    saw loaded $?
    network
}
objects() { cut -d' ' -f1 /sys/kernel/slab/tcp_apogee/objects; }
unload() {
    link
    sleep 130 # for the last sockets to close
    saw events "$(inside s cat /proc/net/netstat | grep ^TcpExt | tr '\n' ' ')"
    case $form in *module) saw objects "$(objects)" ;; esac
    for node in s r c; do ip netns del $node; done
    sysctl -qw net.ipv4.tcp_congestion_control=cubic
    sleep 5
    case $form in
    *module) rmmod tcp_apogee ;;
    *) bpftool struct_ops unregister name apogee; sleep 5; saw objects "$(bpftool map show | grep -c apogee)" ;;
    esac
    saw left "$(grep -c apogee /proc/sys/net/ipv4/tcp_available_congestion_control)"
    dmesg -r | grep '^<[0-4]>' | grep -v 'out-of-tree module taints' | while read -r line; do
        saw warning "$line"
    done
    saw done 1
}

# These come first, and take a time that can be foretold.
measures() {
    link
    scene clean plain 10.0.2.2 1000000
    scene limited limited 10.0.2.2 200000
    inside s sysctl -qw net.ipv4.tcp_congestion_control=cubic
    ip -n s route add 10.0.2.3 via 10.0.1.1 cwnd lock 4 congctl apogee
    traffic plain 10.0.2.3 10000 >/dev/null # Linux takes the clamp from an earlier connection
    sleep 1
    scene clamped plain 10.0.2.3 200000
    ip -n s route del 10.0.2.3
    ip -n s tcp_metrics flush all
    inside s sysctl -qw net.ipv4.tcp_congestion_control=apogee
}

# troubles ADDRESS BYTES CONNECTIONS
troubles() {
    link loss 5%
    scene loss plain "$1" "$2"
    scene switching switching "$1" "$2"
    scene idle idle "$1" $(($2 / 10))
    link loss 3% ecn
    scene marks plain "$1" "$2"
    tc -n r qdisc del dev rc root # or netem would go on marking
    link
    (sleep 0.4; link loss 100%; sleep 8; link) &
    scene outage plain "$1" "$2"
    wait
    (sleep 0.4; DELAY=1s link; sleep 3; link) &
    scene spike plain "$1" "$2"
    wait
    scene odd odd "$1" 10000
    link loss 1%
    scene short short "$1" "$3"
}

# Each address in turn, and then the first from a new namespace.
visits() {
    link
    for address; do scene window window "$address"; done
    sleep 1
    for node in s r c; do ip netns del $node; done
    network
    link
    scene window window "$1"
}

# A socket has no memory for BPF's storage, and so no core.
starved() {
    link loss 1%
    most=$(inside s cat /proc/sys/net/core/optmem_max)
    inside s sysctl -qw net.core.optmem_max=1
    scene starved plain 10.0.2.2 500000
    inside s sysctl -qw net.core.optmem_max="$most"
}

. /plan
reboot -f
