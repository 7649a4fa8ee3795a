"""ping under its options, in its languages, and with a shell's dates."""

import datetime
from pathlib import Path

import numpy as np
import pytest
from sattcp.errors import SattcpError
from sattcp.traces import formats

MEASURED = Path(__file__).with_name("measured")
HEADER = "PING 192.0.2.1 (192.0.2.1) 56(84) bytes of data."
TOTALS = "{} packets transmitted, {} received, 0% packet loss, time {}ms"


@pytest.fixture
def read(tmp_path):
    def read(*lines, details=""):
        (file := tmp_path / "ping.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return formats.read([f"{file}{details}"])

    return read


def reply(number, before="", host="192.0.2.1"):
    return f"{before}64 bytes from {host}: icmp_seq={number % 2**16} ttl=55 time=600 ms"


def lost(found):
    return [at for at, loss in enumerate(found.columns.get("loss", ())) if loss == 1]


@pytest.mark.parametrize(
    ("name", "probes", "outage", "interval", "rtt"),
    [
        ("ping-decimal-comma", 10, [], 1, 25.3001),
        ("ping-O-geo-stopped", 10, [], 0.2, 628.1),
        ("ping-dated-lines", 10, [3, 4, 5], 0.2, 24.38),
    ],
)
def test_made_up_log(name, probes, outage, interval, rtt):
    found = formats.read([f"{MEASURED / name}.txt"])
    assert list(found.times) == pytest.approx(interval * np.arange(probes), abs=1e-4)
    assert (lost(found), found.mean("rtt_ms")) == (outage, pytest.approx(rtt, abs=0.001))
    assert ("loss" in found.columns) == bool(outage)


@pytest.mark.parametrize(
    ("name", "probes", "first_lost"),
    [
        ("busybox-ts", 14, 5),
        ("ping-french-dates", 14, 4),
        ("ping-ts-increments", 14, 4),
        ("ping-record-route", 14, 4),
        ("ping-O-killed", 12, 4),
    ],
)
def test_real_log_shows_the_responders_link(name, probes, first_lost):
    found = formats.read([f"{MEASURED / name}.txt"])
    assert f"ping, {probes} probes" in found.note()
    assert lost(found) == [first_lost, first_lost + 1, first_lost + 2]
    assert np.median(np.diff(found.times)) == pytest.approx(0.2, rel=0.1)
    assert min(found.columns["rtt_ms"]) == pytest.approx(600, abs=5)


@pytest.mark.parametrize(
    ("answer", "totals"),
    [
        (
            "64 Bytes von h: icmp_seq={} ttl=55 Zeit=24,5 ms",
            "6 Pakete übertragen, 3 empfangen, +1 Fehler, 50% Paketverlust, Zeit 2500ms",
        ),
        (
            "64 bajtů z h: pořadí={} TTL=55 čas=24.5 ms",
            "6 paketů odesláno, 3 přijato, 50% ztráta paketů, čas 2500 ms",
        ),
        (
            "64 bayt h'den: icmp_seq={} ttl=55 zaman=24.5 ms",
            "6 paket iletildi, 3 alındı, %50 paket kaybı, zaman 2500ms",  # noqa: RUF001
        ),
        (
            "64 バイト応答 送信元 h: icmp_seq={} ttl=55 時間=24.5ミリ秒",
            "送信パケット数 6, 受信パケット数 3, パケット損失 50%, 時間 2500ミリ秒",
        ),
        (
            "64 字节，来自 h: icmp_seq={} ttl=55 时间=24.5 毫秒",  # noqa: RUF001
            "已发送 6 个包， 已接收 3 个包, 50% 包丢失, 耗时 2500 毫秒",  # noqa: RUF001
        ),
        (
            "64 bytes from h: icmp_req={} ttl=55 time=24.5 ms - Dec 30, 2026",
            "Dec 30, 2026, 6 packets transmitted, 3 received, 50% packet loss, time 2500ms",
        ),
    ],
)
def test_any_language(read, answer, totals):
    found = read(HEADER, *map(answer.format, (1, 5, 6)), totals)
    assert list(found.times) == [0, 0.5, 1, 1.5, 2, 2.5]
    assert (lost(found), set(found.columns["rtt_ms"])) == ([1, 2, 3], {24.5})


@pytest.mark.parametrize(
    "form",
    [
        *("%b %d %H:%M:%S ", "%a %b %d %I:%M:%S %p UTC %Y: ", "[%F %T.%f] ", "%FT%T,%f+01:00 "),
        *("%d.%m.%Y %T\t", "%s ", "%s.%f ", "%s000: ", "%Y年%m月%d日 %H時%M分%S秒 "),
    ],
)
def test_dates_give_the_interval_across_midnight(read, form):
    start = datetime.datetime(2025, 12, 31, 23, 59, 50, 100)
    dates = (start + datetime.timedelta(seconds=0.25 * at) for at in range(400))
    host = "2001:db8:10:20:30::1"
    found = read(*(reply(at, date.strftime(form), host) for at, date in enumerate(dates, 1)))
    assert list(found.times) == pytest.approx(0.25 * np.arange(400), rel=0.001)


def test_dates_from_behind_a_pipes_buffer_are_not_trusted(read):
    lines = [reply(at, f"{1.7e9 + at // 64 * 64 + at / 1e5:.6f} ") for at in range(1, 151)]
    with pytest.raises(SattcpError, match="do not keep pace"):
        read(HEADER, *lines)
    assert read(HEADER, *lines, details=":interval=2s").times[-1] == 298
    assert read(HEADER, *lines, TOTALS.format(150, 150, 74500)).times[-1] == 74.5


@pytest.mark.parametrize("first", [500, 65530, 70000])
@pytest.mark.parametrize("has_totals", [False, True])
def test_log_without_its_first_lines_starts_at_its_first_probe(read, first, has_totals):
    numbers = range(first, first + 15)
    totals = [TOTALS.format(numbers[-1], numbers[-1], 1000 * numbers[-2])] * has_totals
    found = read(HEADER, *map(reply, numbers), *totals)
    assert (list(found.times), list(found.columns)) == (list(range(15)), ["rtt_ms"])


def test_outage_at_the_start_counts_if_the_log_shows_it(read):
    replies = list(map(reply, (6, 7)))
    assert lost(read(HEADER, *replies, TOTALS.format(7, 2, 6000))) == [0, 1, 2, 3, 4]
    assert lost(read(HEADER, "no answer yet for icmp_seq=1", *replies)) == [0, 1, 2, 3, 4]


def test_outage_at_the_end_counts_but_for_the_last_rtt(read):
    found = read(HEADER, *map(reply, (1, 2)), TOTALS.format(10, 2, 4500))
    assert (len(found.times), lost(found)) == (8, [2, 3, 4, 5, 6, 7])


def test_reply_beyond_the_longest_rtt_is_a_loss():
    found = formats.read([f"{MEASURED / 'ping-one-very-late.txt'}:outage=1"])
    assert list(found.columns["rtt_ms"]) == [612, 640, 640, 655, 701, 603]
    assert lost(found) == [2] and "over 30 s" in found.note()


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([(MEASURED / "ping-flood.txt").read_text()], "without -q and -f"),
        ([(MEASURED / "ping-s8.txt").read_text()], "raise its -s"),
        (["ping: connect: Network is unreachable"], "ping failed: connect: Network is unreach"),
        ([reply(1)] * 3, "line 2: a second run"),
        (list(map(reply, (500, 501, 1, 2))), "line 3: a second run"),
        (list(map(reply, (40000, 40001, 1, 2))), "line 3: a second run"),
        ([HEADER, reply(1), reply(9), TOTALS.format(9, 9, 8000)], "9 replies, but it shows 2"),
        ([HEADER, reply(1).replace("600", "31000")], "every reply took over 30 s"),
    ],
)
def test_refusal_names_the_cause(read, lines, cause):
    with pytest.raises(SattcpError, match=cause):
        read(*lines)


def dates(form, seconds):
    start = datetime.datetime(2025, 12, 31, 23, 59, 0)
    return [(start + datetime.timedelta(seconds=each)).strftime(form) for each in seconds]


FORMS = [
    *("%Y%m%dT%H%M%S ", "%Y%m%d_%H%M%S ", "%F_%H-%M-%S ", "%H.%M.%S ", "%Y%m%d%H%M%S "),
    *("%Y%m%d-%H%M%S: ", "%y%m%d_%H%M%S ", "%Y%m%d%H%M%S.%f ", "%Y%m%d%H%M%S123 ", "%s,"),
    *("%d.%m.%y %H.%M.%S ", "[%Hh%Mm%Ss] ", "%F-%H-%M-%S ", "%Y%m%dT%H%M%S-0500 ", "%F:%T "),
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("is_loop", [False, True])
def test_dates_without_colons(read, form, is_loop):
    every = enumerate(dates(form, range(0, 150, 5)), 1)
    found = read(*(reply(1 if is_loop else at, date) for at, date in every))
    assert list(found.times) == pytest.approx(range(0, 150, 5), abs=1e-4)


@pytest.mark.parametrize("form", ["%H%M%S ", "%H:%M ", "%y%m%d%H%M%S "])
def test_prefix_that_is_not_understood_is_named(read, form):
    every = dates(form, range(0, 150, 5))
    lines = [reply(at, date) for at, date in enumerate(every, 1)]
    with pytest.raises(SattcpError, match=f"line 1: '{every[0].strip()}'.*not understood"):
        read(*lines)
    assert read(*lines, details=":interval=5s").times[-1] == 145
    assert "not read as a time" in read(*lines, TOTALS.format(30, 30, 145000)).note()
    assert "'roof:'" in read(reply(1, "roof: "), reply(2, "roof: ")).note()


@pytest.mark.parametrize(
    ("answered", "unanswered"),
    [
        ("{date} {reply}", "{date}"),
        ("{date} {reply}", "{date} From 192.0.2.9 icmp_seq=1 Destination Host Unreachable"),
        ("{date}\n{reply}", "{date}"),
        ("{date} {header} {reply} --- h --- {one}", "{date} {header} --- h --- {none}"),
        ("{date}\n{header}\n{reply}\n\n{one}", "{date}\n{header}\n\n{none}"),
        ("{date} {header}\n{date} {reply}\n{date} {one}", "{date} ping: connect: No route"),
        ("{header}\n[{date}.000000] {reply}\n{one}", "{header}\n{none}"),
    ],
)
def test_loop_of_single_probes(read, answered, unanswered):
    parts = {"header": HEADER, "reply": reply(1)}
    parts |= {"one": TOTALS.format(1, 1, 0), "none": TOTALS.format(1, 0, 0)}
    turns = [answered] * 2 + [unanswered] * 3 + [answered] * 2
    found = read(*(turn.format(date=1700000000 + 2 * at, **parts) for at, turn in enumerate(turns)))
    assert (list(found.times), lost(found)) == ([0, 2, 4, 6, 8, 10, 12], [2, 3, 4])


@pytest.mark.parametrize("form", ["%s ", "%Y%m%d_%H%M%S ", "%a %b %d %T UTC %Y ", "%d.%m.%Y %T "])
def test_silence_in_a_loop_of_replies_needs_a_choice(read, form):
    seconds = [100, 101, 102, 200_000, 200_001]
    lines = [reply(1, date) for date in dates(form, seconds)]
    with pytest.raises(SattcpError, match="only replies, with 1 gap, of 199,898 s after 2 s"):
        read(*lines)
    found = read(*lines, details=":gaps=outage")
    assert (list(found.times), lost(found)) == ([0, 1, 2, 3, 199_900, 199_901], [3])


@pytest.mark.parametrize("form", ["[%s.600000] ", "%T ", "%F %T.25 "])
def test_suspended_ping(read, form):
    seconds = [*range(15), *range(615, 630)]
    lines = [reply(at, date) for at, date in enumerate(dates(form, seconds), 1)]
    found = read(HEADER, *lines, TOTALS.format(30, 30, 629000))
    assert list(found.times) == pytest.approx(seconds)
    assert "1000 ms apart" in found.note() and "1 gap, of 601 s after 14 s" in found.note()
    assert list(read(*lines, details=":gaps=close").times) == pytest.approx(range(30))


def test_wait_for_a_lost_probe_is_no_gap_in_a_loop(read):
    seconds = [0, 1, 2, 3, 14, 15, 16]
    lines = [f"{1700000000 + at} {'' if at == 3 else reply(1)}" for at in seconds]
    found = read(*lines, details=":outage=1")
    assert (list(found.times), lost(found)) == (seconds, [3]) and "1 gap" not in found.note()
