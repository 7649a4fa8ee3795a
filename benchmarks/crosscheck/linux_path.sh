# Runs in the guest: one download over server (s) - a - b - client (c), each a network namespace.
# netem adds 14 bytes of Ethernet to a packet, so -7 gives the 7 of our PPP.
link() {
    /bin/ip -n "$1" link add "$1$2" type veth peer name "$2$1" netns "$2"
    attach "$1" "$1$2" "10.0.$3.1"
    attach "$2" "$2$1" "10.0.$3.2"
}
attach() {
    if [ "$OFFLOADS" = 0 ]; then
        /bin/ip netns exec "$1" /bin/ethtool -K "$2" tso off gso off >/dev/null
        # Otherwise TCP still keeps many segments in one buffer, which is cut into frames on its way out.
        [ "$DEFAULT_BUFFERS" = 1 ] || /bin/ip -n "$1" link set "$2" gso_max_segs 1
    fi
    /bin/ip -n "$1" link set "$2" arp off address 02:00:00:00:00:01 up
    /bin/ip -n "$1" addr add "$3/24" dev "$2"
}
for node in s a b c; do
    /bin/ip netns add $node
    /bin/ip netns exec $node sysctl -qw net.ipv4.ip_forward=1 net.ipv4.tcp_no_metrics_save=1 \
        net.ipv4.tcp_timestamps="$TIMESTAMPS"
    [ "$DEFAULT_BUFFERS" = 1 ] || /bin/ip netns exec $node sysctl -qw \
        net.ipv4.tcp_rmem="4096 400000000 1000000000" net.ipv4.tcp_wmem="4096 400000000 1000000000"
done
link s a 1
link a b 2
link b c 3
/bin/ip -n s route add default via 10.0.1.2
/bin/ip -n a route add default via 10.0.2.2
/bin/ip -n b route add default via 10.0.2.1
/bin/ip -n c route add default via 10.0.3.1
[ "$DEFAULT_BUFFERS" = 1 ] || /bin/ip -n c route change default via 10.0.3.1 initrwnd 44
[ "$SERVER_RATE" = 0 ] ||
    /bin/tc -n s qdisc add dev sa root tbf rate "${SERVER_RATE}bit" burst 70000 limit 100000000
/bin/tc -n a qdisc add dev ab root netem rate "${DOWN}bit" -7 limit "$LIMIT"
/bin/tc -n b qdisc add dev bc root netem delay "${ONE_WAY}us" limit 9000000 loss "$DOWN_LOSS%"
/bin/tc -n b qdisc add dev ba root netem rate "${UP}bit" -7 limit 9000000
/bin/tc -n a qdisc add dev as root netem delay "${ONE_WAY}us" limit 9000000 loss "$UP_LOSS%"
echo "RESULT $(/flow "$LAW" "$SIZE" "$DURATION")"
for node in s a b c; do /bin/ip netns del $node; done
