"""The socket buffers and the timestamps of Linux hosts. test_linux.py holds them to a kernel."""

import pytest
from sattcp.errors import SattcpError
from support import MSS, means_of

KIB, MIB = 2**10, 2**20
PAYLOAD = MSS - 12  # beside timestamps
LINUX = {"*.hosts": '"linux"'}
IDLE, NETWORK, APPLICATION, RECEIVE_WINDOW, SEND_BUFFER = range(-1, 4)
RTT = 0.6


def recording(*names):
    return {f"*.server[0].tcp.conn-*.{name}.statistic-recording": True for name in names}


def bytes_per_round_trip(embedded, sender="cubic", **flags):
    """On a path that holds 30 MB, once slow start is over."""
    path = {"down": "400M", "rtt": RTT, "warm_up": "9s", "duration": "21s"}
    return means_of(sender, embedded, **path, **flags)["goodput"] * RTT / 8


@pytest.mark.parametrize("sender", ["cubic", "bbr"])
@pytest.mark.parametrize("limit", [MIB, 4 * MIB])
def test_send_buffer_stays_between_two_thirds_full_and_full(embedded, sender, limit):
    settings = {"tcpWmemMax": f"{limit}B"} if limit != 4 * MIB else {}
    most_overhead = 1 + 960 / (2 * PAYLOAD)
    carried = bytes_per_round_trip(embedded, sender, settings=settings)
    assert 2 / 3 * limit / most_overhead < carried < limit


@pytest.mark.parametrize(
    ("settings", "window"),
    [
        ({}, 3_760_128),  # Linux 6.12 advertised 3,758,848 at its limit of 6 MiB
        ({"tcpRmemMax": "2MiB"}, 3_760_128 / 3),
        ({"tcpRmemMax": "2MiB", "timestampSupport": "false"}, 2 * MIB * MSS / (MSS + 960)),
        ({"tcpRmemMax": "2MiB", "useCarefulResume": "true"}, 3_760_128 / 3),
        ({"windowScalingSupport": "false"}, 65535),
    ],
)
def test_raising_tcp_wmem_leaves_the_receive_window_as_the_limit(embedded, settings, window):
    carried = bytes_per_round_trip(embedded, settings={"tcpWmemMax": "64MiB"} | settings)
    assert carried == pytest.approx(window, rel=0.05)


@pytest.mark.parametrize("window", [200_000, 3_500_000, 10_000_000])
def test_given_window_holds_below_and_above_the_default_limits(embedded, window):
    assert bytes_per_round_trip(embedded, window=window) == pytest.approx(window, rel=0.05)


def test_tuned_hosts_have_neither_limit(embedded):
    assert bytes_per_round_trip(embedded, "cubic+tuned") > 2 * 6 * MIB


def test_every_variant_delivers_every_byte_through_small_buffers(simulate, variant):
    small = {"**.tcpWmemMax": "16KiB", "**.tcpRmemMax": "256KiB", "**.fileSize": "300kB"}
    losses = {"*.satellite.downlink.lostSegments": [30, 90]}
    run = simulate(variant, LINUX | small | losses | recording("flightSize", "sendLimit"))
    assert run["delivered"] == 300_000
    # A packet buffer of up to 64 KiB is begun while there is any room.
    assert max(value for _, value in run.events("flightSize")) <= (16 + 64) * KIB
    assert run.events("sendLimit")[-1][1] == IDLE


@pytest.mark.parametrize(
    ("settings", "limit"),
    [
        ({"**.tcpWmemMax": "16KiB"}, SEND_BUFFER),
        ({"**.advertisedWindow": 20_000}, RECEIVE_WINDOW),
        ({"*.downlinkRate": "200kbps", "*.gatewayBuffer": 10}, NETWORK),
    ],
)
def test_connection_that_is_cut_off_returns_from_its_limit_to_idle(simulate, settings, limit):
    first_ends_early = {
        "*.flows": 2,
        "*.client[0].**.duration": "8s",
        "*.client[1].**.duration": "12s",
        "**.checkContent": False,  # an endless reply cannot be held in memory
    }
    run = simulate("cubic", LINUX | first_ends_early | settings | recording("sendLimit"))
    assert [value for _, value in run.events("sendLimit")][-2:] == [limit, IDLE]


@pytest.mark.parametrize(("hosts", "timeouts"), [("linux", 0), ("rfc", 1)])
def test_overtaken_duplicate_ack_counts_in_linux_and_fails_rfc_7323s_test(
    simulate, hosts, timeouts
):
    """Two segments and the FIN follow the loss, and the first of their ACKs arrives last."""
    settings = {
        "*.hosts": f'"{hosts}"',
        "**.timestampSupport": True,
        "**.initialWindow": 10,
        "**.advertisedWindow": 30_000,
        "**.fileSize": f"{10 * PAYLOAD}B",
        "*.satellite.downlink.lostSegments": [8],
        "*.satellite.uplink.delayedPackets": [2 + 7 + 1],  # after the SYN, the request and 7 ACKs
        "*.satellite.uplink.extraDelay": "30ms",
    }
    assert simulate("newreno", settings)["timeouts"] == timeouts


@pytest.mark.parametrize("name", ["tcpWmemMax", "tcpRmemMax"])
@pytest.mark.parametrize("value", ["100B", "-1B", "3GiB"])
def test_impossible_limit_is_refused(embedded, name, value):
    with pytest.raises(SattcpError, match=name):
        means_of("cubic", embedded, size="1kB", settings={name: value})
