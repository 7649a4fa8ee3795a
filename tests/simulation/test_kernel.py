"""--simulator linux. The expected values are formulas, rows of netem, or our own TCP's results."""

import io
import json
import signal
import struct
import subprocess
import time

import netem_rows
import pandas as pd
import psutil
import pytest
import sattcp
from sattcp.campaign import choice, runner
from sattcp.errors import NotInstalledError
from sattcp.results import audit, bundled, tidy
from sattcp.toolchain.swept import SweptSimulator
from support import PROGRAM, assert_refused, command, heed_ctrl_c

SMALL = "--down 2M --up 1M --rtt 50ms --seeds 1"
LOSSY = "--down 2M --rtt 50ms --size 150kB --per 3% --simulator linux"


def on_both(arguments):
    """A row for each metric, and a column for each simulator."""
    done = command("compare", *arguments.split(), "--sweep", "simulator=embedded,linux", "--csv")
    assert done.returncode == 0, done.stderr
    assert "by the embedded runner, and by Linux" in done.stderr
    table = pd.read_csv(io.StringIO(done.stdout))
    return table.pivot(index="metric", columns="simulator", values="mean")


def assert_close(table, metrics, share):
    rows = table.loc[metrics.split()]
    assert dict(rows["linux"]) == pytest.approx(dict(rows["embedded"]), rel=share)


def scalars(file):
    return [line for line in file.read_text().splitlines() if line.startswith("scalar")]


def test_a_download_has_the_metrics_of_our_tcp_and_the_time_that_it_has_over_netem(linux):
    [(case, [netem])] = (
        (c, each)
        for c, each in netem_rows.read().items()
        if (c.variant, c.down, c.rtt, c.size) == ("hybla", 10e6, 0.6, 10**5)
    )
    flags = f"--down 10M --up 2M --rtt 600ms --size {case.size}B --set timestampSupport=false"
    table = on_both(f"hybla+tuned {flags}")
    assert table.notna().all().all()
    assert table["linux"]["last_byte_time"] == pytest.approx(netem.time, rel=0.005)
    assert table["linux"]["delivered"] == case.size
    assert table["linux"]["application_limited"] == table["embedded"]["application_limited"] == 0
    assert_close(table, "download_time handshake_time tcp_throughput utilization mean_rtt", 0.01)


@pytest.mark.parametrize(
    ("flags", "metrics"),
    [
        ("--down 10M --rtt 600ms --size 1MB", "download_time"),
        ("--down 2M --rtt 100ms --duration 10s", "goodput mean_rtt"),
        ("--down 2M --rtt 200ms --duration 10s --per 1% --seeds 1", "goodput"),
    ],
)
def test_apogees_module_agrees_with_its_simulation(linux, flags, metrics):
    try:
        linux.machine.kernel.headers()
    except NotInstalledError as error:
        pytest.skip(str(error))
    assert_close(on_both(f"apogee+tuned {flags}"), metrics, 0.1)


def test_flows_rivals_and_uploads_share_a_queue_that_marks(linux):
    flags = "--flows 2 --against yeah:start=0s --uploads 1 --queue fq-codel --up-queue fq-codel"
    flags += " --buffer 200"  # which never overflows
    arguments = (
        f"cubic+ecn {SMALL} {flags} --duration 5s --warm-up 2s --ping --simulator linux --csv"
    )
    done = command("compare", *arguments.split())
    assert done.returncode == 0, done.stderr
    means = pd.read_csv(io.StringIO(done.stdout)).set_index("metric")["mean"]
    assert 0.8 * 2e6 < means["goodput"] + means["rival_goodput"] < 2e6
    assert means["rival_goodput"] == pytest.approx(means["goodput_per_flow"], rel=0.35)
    assert 0.6e6 < means["upload_goodput"] < 1e6
    assert 0.05 < means["ping_time"] < 0.07  # its own queue spares it the wait
    assert means["retransmissions"] == 0 < means["queue_drops"]  # only the rival loses packets


def test_timeouts_are_counted_as_our_tcp_counts_them(linux):
    outage = on_both(f"cubic {SMALL} --size 300kB --outage 2s --every 1000s --set firstChange=0.5s")
    assert outage["linux"]["timeouts"] == outage["embedded"]["timeouts"] > 1
    assert outage["linux"]["spurious_timeouts"] == 0
    dead = on_both(f"cubic {SMALL} --size 300kB --per 100%")["linux"]
    assert dead["finished"] == dead["delivered"] == 0 < dead["timeouts"]


def test_a_short_last_segment_lets_a_repair_go_as_a_whole_one_does(linux):
    table = on_both("cubic --down 2M --rtt 100ms --size 100kB")
    assert table["linux"]["retransmissions"] > 1
    assert_close(table, "download_time", 0.05)


def test_a_small_send_buffer_is_seen_to_limit_the_sender(linux):
    table = on_both("cubic --down 20M --rtt 200ms --duration 3s --set tcpWmemMax=100KiB")
    assert table["linux"]["goodput"] < 8 * (102_400 + 65_536) / 0.2  # it may add one whole burst
    assert table["linux"]["send_buffer_limited"] > 0.5


def test_a_rate_that_the_guests_processor_sets_is_no_result(linux):
    flags = "--down 10G --up 10G --rtt 1ms --size 5MB --simulator linux"
    done = command("compare", "cubic", *flags.split())
    assert (done.returncode, done.stdout) == (1, "") and "too slow for this link" in done.stderr


def test_a_seed_repeats_whatever_runs_beside_it_and_whatever_is_recorded(linux, tmp_path):
    def run(name, more):
        done = command("compare", "bbr", *f"{LOSSY} {more} --results {name}".split(), cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stderr, tmp_path / name / "compare" / "variant=bbr,seed=1.sca"

    _, among_others = run("a", "--seeds 2 --jobs 2")
    _, alone = run("b", "--seed 1 --jobs 1 --time-series 50ms --pcap . --inspect run.html")
    assert scalars(alone) == scalars(among_others)
    assert scalars(alone) != scalars(among_others.with_name("variant=bbr,seed=0.sca"))
    assert "0 run, 2 reused" in run("a", "--seeds 2")[0]
    assert audit.of(among_others.parent).caveats == []
    origin = json.loads(alone.with_suffix(".json").read_text())["origin"]
    assert (origin["simulator"], origin["kernel"]) == ("linux", linux.machine.kernel.release)

    series = sattcp.load(tmp_path / "b" / "compare", series=True).groupby("metric")["value"]
    assert series.max()["cwnd"] >= 10 * 1448 and series.max()["law_pacing_rate"] > 1e6
    assert (tmp_path / "run.html").stat().st_size > 0
    capture, sequences = (tmp_path / "bbr.pcap").read_bytes()[24:], []
    while capture:
        [size] = struct.unpack_from("I", capture, 8)
        sequences += [capture[16 + 24 : 16 + 28]] if size > 200 else []
        capture = capture[16 + size :]
    run = {line.split()[2]: float(line.split()[3]) for line in scalars(alone) if ".meter " in line}
    assert len(sequences) - len(set(sequences)) == run["retransmissions"] - run["queue_drops"] > 0


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_guest_outlives_the_command(linux, ending):
    words = [PROGRAM, "compare", "cubic", "--duration", "1h", "--simulator", "linux"]
    with psutil.Popen(words, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c) as running:
        while len(children := running.children()) < 2 or "--tied" in children[-1].cmdline():
            assert running.poll() is None
            time.sleep(0.05)
        running.send_signal(ending)
        assert "Traceback" not in running.communicate()[1]
    while any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in children):
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("bbr3", "The kernel has sack"),
        ("cubic --against peach", "cannot run peach"),
        ("cubic --hosts rfc", "the hosts `rfc`"),
        ("cubic --pep hybla", "--pep"),
        ("cubic+hystart", "useHyStart"),
        ("cubic+snoop", "hasSnoop"),
        ("cubic --window 64kB", "advertisedWindow"),
        ("cubic --set cubicBeta=0.5", "cubicBeta"),
        ("cubic --flows 101", "more than 100"),
        ("cubic+quic", "QUIC"),
        ("cubic --set nodes=Inet", "cannot run on Linux"),
        ("cubic --sweep simulator=embedded,linux", "leave out --simulator"),
        ("cubic --export mine.ini", "runs nothing"),
    ],
)
def test_what_a_kernel_cannot_do_is_refused(linux, tmp_path, arguments, cause):
    done = command("compare", *arguments.split(), "--simulator", "linux", cwd=tmp_path)
    assert_refused(done, cause)


@pytest.mark.parametrize("more", [[], ["--sweep", "simulator=embedded,linux"]])
def test_a_law_that_only_the_kernel_has_asks_for_it_before_any_run(embedded, more):
    done = command("compare", "cubic", "yeah", *more)
    assert_refused(done, "only with --simulator linux")
    assert "Seed 0" not in done.stderr


def test_each_simulator_of_a_sweep_has_its_own_time_left(linux, monkeypatch):
    bars, run_all = [], runner.run_all

    def noting(tasks, perform, workers, title, **more):
        bars.append((title, len(tasks)))
        return run_all(tasks, perform, workers, title, **more)

    monkeypatch.setattr(runner, "run_all", noting)
    sattcp.sweep("cubic", {"size": "1kB"}, over={"simulator": ["embedded", "linux"]})
    assert bars == [("first seeds on embedded", 1), ("first seeds on linux", 1)]


def test_a_slurm_task_gets_the_same_simulators(linux, embedded):
    both = SweptSimulator({"embedded": embedded, "linux": linux})
    for simulator in (embedded, linux, both):
        again = choice.from_paths(json.loads(json.dumps(choice.paths_of(simulator))))
        assert (again.origin, again.library) == (simulator.origin, simulator.library)
        assert again.other_parts == simulator.other_parts


def test_doctor_and_configure_find_an_unpacked_kernel(embedded, bare, tmp_path):
    bare |= {"SATTCP_KERNEL": ""}
    assert_refused(command("configure", "--kernel", tmp_path, env=bare), "no boot/vmlinuz")
    (tmp_path / "boot").mkdir()
    (tmp_path / "boot" / "vmlinuz-6.12.1").touch()
    (modules := tmp_path / "lib" / "modules" / "6.12.1").mkdir(parents=True)
    (modules / "modules.builtin").write_text(
        "kernel/drivers/net/tun.ko\nkernel/net/ipv4/tcp_sigpool.ko\n"
    )
    (modules / "modules.order").write_text("kernel/net/ipv4/tcp_novel.ko\n")
    assert command("configure", "--kernel", tmp_path, env=bare).returncode == 0
    report = command("doctor", env=bare).stdout
    assert "vmlinuz-6.12.1, with reno, novel\n" in report
    assert "missing  QEMU" in report
    assert_refused(command("compare", "novel", "--simulator", "linux", env=bare))


def test_a_study_that_needs_a_kernel_does_not_stop_the_others(embedded, bare, tmp_path):
    words = ["run", "walkthrough", "kernel-losses", "--results", tmp_path / "results"]
    done = command(*words, env=bare)
    assert done.returncode == 0 and "kernel-losses is left out" in done.stderr


def test_the_stored_downloads_on_the_kernel_are_those_over_netem():
    runs = tidy.whole_runs(bundled.load("kernel-downloads")).query("simulator == 'linux'")
    times = runs.query("metric == 'last_byte_time'").groupby(["variant", "rtt_ms"])["value"].mean()
    netem = {
        (case.variant, round(1000 * case.rtt)): outcome.time
        for case, (outcome, *_) in netem_rows.read().items()
        if (case.down, case.size) == (10e6, 2 * 10**6)
    }
    assert dict(times) == pytest.approx(netem, rel=0.03)


@pytest.mark.parametrize(
    "name",
    [
        *("dvb", "starlink", "shares", "queues", "troubles", "losses"),
        *("apogee", "apogee-shares", "apogee-start", "apogee-policer"),
    ],
)
def test_our_tcp_agrees_with_the_stored_runs_of_the_kernel(name):
    """By the median seed, since one loss that hits only one of the two can decide a mean."""
    runs = tidy.whole_runs(bundled.load(f"kernel-{name}"))
    point = [column for column in tidy.conditions(runs) if column != "simulator"]
    table = runs.pivot(index=[*point, "seed"], columns=["metric", "simulator"], values="value")
    total = table["goodput"] + table.get("rival_goodput", 0)
    ratios = (total["embedded"] / total["linux"]).groupby(point).median()
    assert list(ratios) == pytest.approx([1] * len(ratios), abs=0.1)
    shares = (table["goodput"] / total).groupby(point).mean()
    assert list(shares["embedded"]) == pytest.approx(list(shares["linux"]), abs=0.08)
