"""The command, end to end."""

import pandas as pd
import pytest
from sattcp.results import folders
from support import assert_refused, command


def test_lossless_comparison_runs_once_and_meets_the_window_limit(csv_of):
    rows = csv_of("sack --down 8M --up 1Mbps --rtt 0.7s --window 65535 --duration 300s --seeds 5")
    goodput = rows.loc["sack", "goodput"]
    assert goodput["mean"] == pytest.approx(44 * 1460 * 8 / 0.7, rel=0.03)
    assert (goodput["n"], goodput["unit"]) == (1, "bit/s")
    assert rows["ci_low"].isna().all()
    assert ("sack", "download_time") not in rows.index


def test_random_comparison_has_intervals_and_does_not_depend_on_its_company(csv_of):
    scenario = "--per 1% --size 1MB --seeds 3 --delayed-ack off"
    rows = csv_of(f"newreno sack {scenario} --jobs 2")
    time_row = rows.loc["sack", "download_time"]
    assert time_row["ci_low"] < time_row["mean"] < time_row["ci_high"]
    assert (time_row["n"], time_row["unit"]) == (3, "s")
    pd.testing.assert_frame_equal(csv_of(f"sack {scenario} --jobs 1").loc["sack"], rows.loc["sack"])


def test_default_buffer_is_one_bandwidth_delay_product(csv_of):
    rows = csv_of("sack --down 4M --rtt 500ms --duration 20s")
    assert rows.loc[("sack", "max_queueing_delay"), "mean"] == pytest.approx(0.5, rel=0.02)


def test_flags_override_the_preset_and_flows_share_the_link(csv_of):
    rows = csv_of("sack --preset thesis --down 20M --rtt 20ms --flows 3 --duration 10s --seeds 2")
    assert rows.loc[("sack", "utilization"), "mean"] > 0.5  # more than 10 Mbit/s
    assert rows.loc[("sack", "jain_index"), "n"] == 2


def test_set_reaches_the_model(csv_of):
    """Ten segments in the first window save two of slow start's round trips."""
    times = [
        csv_of(f"sack --size 14600 --hosts rfc --delayed-ack off --set initialWindow={segments}")
        for segments in (2, 10)
    ]
    slow, fast = (rows.loc[("sack", "download_time"), "mean"] for rows in times)
    assert slow - fast == pytest.approx(2 * 0.6, abs=0.02)


def test_set_reaches_a_parameter_that_is_read_late(csv_of):
    web = '*.client[*].app[0].typename="WebClient"'
    rows = csv_of(f"sack --duration 1s --set {web} --set objectSize=100B")
    assert rows.loc[("sack", "delivered"), "mean"] == 10710 + 15 * 100


def test_pep_runs_its_variant_over_the_satellite(csv_of):
    scenario = "--per 1% --duration 30s --seeds 1"
    plain, split = (csv_of(f"sack {scenario} {pep}")["mean"]["sack"] for pep in ("", "--pep hybla"))
    assert split["goodput"] > 3 * plain["goodput"]
    assert "proxy_buffer" in split


def test_options_stand_beside_their_variant(csv_of):
    times = csv_of("sack sack+ARQ sack+fec --per 1% --size 3MB --seeds 1").xs(
        "download_time", level=1
    )
    assert times.index.tolist() == ["sack", "sack+arq", "sack+fec"]
    assert (times["mean"].iloc[1:] < times["mean"].iloc[0] / 3).all()


def test_trace_from_a_spreadsheet_is_replayed(csv_of, tmp_path):
    file = tmp_path / "link.csv"
    file.write_text("\ufeffRoof dish\n\nRTT_ms;Time_s;Down_Mbps\n10;100;2,5\n12;110;0,5\n")
    rows = csv_of(f"sack --trace {file} --duration 20s --buffer 20")["mean"]["sack"]
    assert rows["link_throughput"] == pytest.approx(1.5e6, rel=0.02)


def test_outages_and_bursts_reach_the_link(csv_of):
    outages = "--outage 1s --every 5s --set firstChange=5s --duration 4.5s --down 2M"
    assert csv_of(f"sack {outages}")["mean"]["sack", "corrupted_packets"] == 0
    assert csv_of(f"sack {outages} --duration 7s")["mean"]["sack", "corrupted_packets"] > 20
    link = "--hosts rfc --per 1% --burst 30 --rtt 50ms --duration 60s --seeds 1"
    bursts = csv_of(f"hybla {link}")["mean"]["hybla"]
    assert bursts["corrupted_packets"] > 10 * bursts["fast_recoveries"] > 0


def test_flag_makes_a_changing_preset_steady(csv_of):
    rows = csv_of("cubic --preset leo --down 5M --duration 40s --seeds 1")["mean"]["cubic"]
    assert rows["link_throughput"] / rows["utilization"] == pytest.approx(5e6, rel=0.005)


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("**.initalWindow=10", ["matches no parameter"]),
        ("no-such-option=1", ["no-such-option"]),
        ("rtoMin=1", ["rtoMin"]),
        ("rttGain=$(touch injected)", ["rttGain"]),
    ],
)
def test_bad_setting_is_refused(simulator, tmp_path, setting, words):
    assert_refused(
        command("compare", f"--simulator={simulator.name}", "sack", "--set", setting, cwd=tmp_path),
        *words,
    )
    assert not any(tmp_path.iterdir())


def test_connection_that_gives_up_is_reported(simulator):
    done = command(
        "compare",
        f"--simulator={simulator.name}",
        "sack",
        "--per",
        "0.9",
        "--size",
        "1MB",
        "--seeds",
        "2",
        "--csv",
    )
    assert "sack,download_time,,,,0,s\n" in done.stdout
    assert "Unfinished" in done.stderr


def last_line(*arguments):
    return command(*arguments).stdout.splitlines()[-1]


def test_run_and_plot_in_an_awkward_folder(simulator, tmp_path):
    folder = tmp_path / "my [results] $x; #1"
    where = ["--results", folder]
    assert_refused(command("plot", "http-ideal", *where), "sattcp run http-ideal")
    assert (
        last_line("run", f"--simulator={simulator.name}", "http-ideal", "--seeds", 5, *where)
        == "8 run, 0 reused, 0 failed"
    )
    done = command("plot", "http-ideal", *where)
    assert "Page time" in done.stdout
    assert "no interval" in done.stdout
    plots = folder / "http-ideal" / "plots"
    assert (plots / "http-ideal-page_time.png").read_bytes().startswith(b"\x89PNG")
    assert (plots / "http-ideal-page_time.pdf").read_bytes().startswith(b"%PDF")


def test_time_series_only_on_request_and_without_effect_on_the_run(simulator, tmp_path):
    command("run", f"--simulator={simulator.name}", "walkthrough", "--results", tmp_path / "a")
    command(
        "run",
        f"--simulator={simulator.name}",
        "walkthrough",
        "--results",
        tmp_path / "b",
        "--time-series",
        "100ms",
    )
    assert not folders.has_series("walkthrough", tmp_path / "a")
    pd.testing.assert_frame_equal(*(folders.load("walkthrough", tmp_path / n) for n in "ab"))
    series = folders.load_series("walkthrough", tmp_path / "b")
    assert series.loc[series["metric"] == "goodput", "value"].sum() * 0.1 == pytest.approx(
        8 * 200e3
    )
    assert command("plot", "walkthrough", "--results", tmp_path / "b").returncode == 0
    assert (tmp_path / "b" / "walkthrough" / "plots" / "walkthrough-cwnd-series.png").exists()
