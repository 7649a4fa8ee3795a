"""iperf 2 and iperf3 under their options. The expected rates are those that the files print."""

import json
import re
from pathlib import Path

import pytest
from sattcp.errors import SattcpError
from sattcp.traces import formats

MEASURED = Path(__file__).with_name("measured")
KBYTE = 8 * 1024 / 1e6  # in Mbit


@pytest.fixture
def read(tmp_path):
    def read(text, details=""):
        (file := tmp_path / "iperf.txt").write_text(text)
        return formats.read([f"{file}{details}"])

    return read


def sample(name):
    return (MEASURED / name).read_text()


def dated(text):
    return re.sub("(?m)^", "[2026-01-02 03:04:05.678] ", text)


def assert_rates(found, expected, step=1):
    assert list(found.columns) == [f"{link}_mbps" for link in expected]
    for link, rates in expected.items():
        assert list(found.times[: len(rates)]) == pytest.approx(
            [step * at for at in range(len(rates))]
        )
        # A last row may be repeated, to mark the end.
        assert list(found.columns[f"{link}_mbps"]) in [
            pytest.approx(each, rel=0.005) for each in (rates, [*rates, rates[-1]])
        ]


@pytest.mark.parametrize("change", [str, dated])
@pytest.mark.parametrize(
    ("name", "rates"),
    [
        ("iperf2-udp-client.txt", {"up": [10]}),
        ("iperf2-reverse-client.txt", {"down": [6.87, 8.16, 7.66, 7.58]}),
        ("iperf2-reverse-server.txt", {"down": [12.6, 10.5, 6.29]}),
        ("iperf2-dual-client.txt", {"down": [5.33, 5.37, 4.8], "up": [5.24, 2.66, 2.61]}),
        ("iperf2-dual-server.txt", {"down": [9.44, 4.8, 4.67], "up": [1.75, 2.66, 2.61]}),
        ("iperf2-full-duplex-client.txt", {"down": [4.51, 3.16, 1.18], "up": [7.34, 2.1, 4.81]}),
        ("iperf2-parallel-client.txt", {"up": [14.3, 8.71, 7.81]}),
        ("iperf2-udp-reverse-client.txt", {"down": [7.99, 7.79, 7.77]}),
        ("iperf2-histograms-server.txt", {"up": [6.49, 8.48, 7.53, 7.54]}),
        ("iperf2-udp-server.csv", {"up": [7.914, 7.773, 7.773]}),
        ("iperf2-parallel.csv", {"up": [5.549 + 1.472, 2.027 + 3.116, 3.487 + 7.020]}),
        ("iperf3-omit.txt", {"down": [506 * KBYTE, 3.89, 3.81]}),
        ("iperf3-gigabits.txt", {"down": [768 * KBYTE, 1024 * KBYTE, 896 * KBYTE]}),
    ],
)
def test_real_log(read, name, rates, change):
    assert_rates(read(change(sample(name)), ":link=up" if name.endswith("csv") else ""), rates)


def test_omitting_that_ends_within_an_interval(read):
    found = read(sample("iperf3-omit-within-an-interval.txt"))
    assert_rates(found, {"down": [384 * KBYTE / 0.7, 2.98, 4.51, 4.49]}, step=0.7)


def test_csv_has_finer_intervals_than_it_prints(read):
    found = read(sample("iperf2-quarter-seconds.csv"), ":link=up")
    assert list(found.times[:5]) == [0, 0.25, 0.5, 0.75, 1]


UDP_RATES = {"up": [7.914, 7.773, 7.773]}
SERVERS_TOTAL = (
    "20261230074057,127.0.0.1,5001,127.0.0.1,41558,1,0.0-3.0,2925000,7800000,1.5,9,53,17.0,0"
)
HEADER = "time,srcaddress,srcport,dstaddr,dstport,transferid,istart,iend,bytes,speed,"
ENHANCED = (
    "+0100:2026010203040{1}.500,10.0.0.1,4000,10.0.0.2,5001,1,{0}.0,{1}.0,1000000,8000000,{2}\n"
)


def enhanced(header, cells):
    return f"{HEADER}{header}\n" + "".join(ENHANCED.format(at, at + 1, cells) for at in range(2))


@pytest.mark.parametrize(
    ("text", "rates"),
    [
        (sample("iperf2-udp-client.csv") + SERVERS_TOTAL, {"up": [7.8]}),
        (re.sub(r"(?m)^\d{14}", "2.02612E+13", sample("iperf2-udp-server.csv")), UDP_RATES),
        (sample("iperf2-udp-server.csv").replace(",", ";").replace(";0.", ";0,"), UDP_RATES),
        (enhanced("jitter,errors", "0.500,3,700,0.429,0,697,0,0,697.0"), {"up": [8, 8]}),
    ],
)
def test_csv_of_udp_takes_the_receivers_rows(read, text, rates):
    assert_rates(read(text, ":link=up"), rates)


def test_csv_of_tcp_tells_its_side_by_its_cells(read):
    assert "the sender's" in read(enhanced("writecnt", "1,0,0,28,0,600,7"), ":link=up").note()
    assert "sender's" not in read(enhanced("readcnt", "5,5,0,0,0,0,0,0,0"), ":link=up").note()


def report(start, rest=""):
    return f"[  5] {start:.2f}-{start + 1:.2f} sec  1.00 MBytes  8.39 Mbits/sec{rest}\n"


def test_log_without_its_first_lines_starts_at_its_first_interval(read):
    assert_rates(read(report(57) + report(58), ":link=down"), {"down": [8.39, 8.39]})


def as_json(first=None, reverse=1, **how):
    def interval(start, **other):
        usual = {"start": start, "end": start + 1, "bytes": 10**6, "bits_per_second": 8e6}
        return {"streams": [{"socket": 5, "omitted": False, **usual, **other}]}

    intervals = [interval(0, omitted=True), interval(**first or {"start": 0}), interval(1)]
    settings = {"protocol": "TCP", "reverse": reverse}
    start = {"connected": [], "connecting_to": {}, "test_start": settings}
    return json.dumps({"start": start, "intervals": intervals}, **how)


def as_text(document):
    return re.sub(r": ([\d.]+|true|false)", r': "\1"', document)


@pytest.mark.parametrize(
    ("text", "link"),
    [
        (as_json({"start": 1.0002, "end": 1, "bits_per_second": 4e6}), "down"),
        (as_json({"start": 0.9998, "end": 1, "bits_per_second": 4e6}), "down"),
        (as_text(as_json(reverse=0)), "up"),
        (as_text(as_json(reverse=1)), "down"),
        (as_json(reverse=1.0), "down"),
        ("Start time: 17\n" + dated(as_json(indent="\t")) + "\nEnd time: 19\n", "down"),
    ],
    ids=range(6),
)
def test_json(read, text, link):
    assert_rates(read(text), {link: [8, 8]})


SERVER = sample("iperf2-reverse-server.txt")
CSV = sample("iperf2-udp-server.csv")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (sample("iperf2-udp-client.txt").partition("[  1] Server Report")[0], "what it offered"),
        (sample("iperf2-udp-reverse-server.txt"), "what it offered"),
        (sample("iperf2-udp-client.csv"), "what it offered"),
        (enhanced("jitter,errors", "0.000,0,700,0.000,0,700,0,0,700.0"), "what it offered"),
        (report(57, "  724") + report(58, "  724"), "what it offered"),
        (sample("iperf2-dual.csv"), "both ways"),
        (sample("iperf2-bounceback.txt"), "--bounceback"),
        (sample("iperf2-refused.txt"), "failed: .*Connection refused"),
        (SERVER + SERVER, "more than one test"),
        (SERVER + SERVER.replace("[  1]", "[  2]"), "more than one test"),
        (CSV + CSV, "more than one test"),
        (CSV + CSV.replace("41558", "41560").replace("07405", "07505"), "more than one test"),
        (report(0) + report(1) + report(5), "lacks the report from 2 to 5 s"),
        (CSV.replace("989310", '"989,310"'), "line 1: .* not as iperf 2 writes it"),
    ],
    ids=range(14),
)
def test_refusal_names_the_cause(read, text, cause):
    with pytest.raises(SattcpError, match=cause):
        read(text, ":link=up")


@pytest.mark.parametrize("change", [str, dated])
def test_only_the_sums_of_iperf3(read, change):
    row = "[SUM]{}   {}.00-{}.00   sec  2.00 MBytes  {} Mbits/sec  {}\n".format
    text = row("", 0, 1, 16.8, "") + row("", 1, 2, 14.7, "") + row("", 0, 2, 15.7, "receiver")
    with pytest.raises(SattcpError, match="which way the data went"):
        read(change(text))
    assert_rates(read(change(text), ":link=down"), {"down": [16.8, 14.7]})
    ways = (("[TX-C]", 3), ("[RX-C]", 20))
    both = "".join(row(role, at, at + 1, rate + at, "") for at in (0, 1) for role, rate in ways)
    assert_rates(read(change(both)), {"down": [20, 21], "up": [3, 4]})
