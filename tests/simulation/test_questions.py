"""Sweeps, gateways and the one run path, from the command and from Python."""

import io
import shlex

import pandas as pd
import pytest
import sattcp
from sattcp import Scenario
from support import assert_refused, command


def compare(arguments, *more):
    done = command("compare", *arguments.split(), *more)
    assert done.returncode == 0, done.stderr
    return done


def csv(arguments, *more):
    return pd.read_csv(io.StringIO(compare(arguments, "--csv", *more).stdout))


def test_each_point_of_a_sweep_is_what_its_flags_give_alone(simulator):
    common = f"--size 200kB --seeds 2 --simulator {simulator.name}"
    rows = csv(f"cubic {common} --sweep per=0,2% --sweep rtt=50ms,600ms --sweep cubicBeta=0.5")
    assert list(rows)[:5] == ["variant", "per", "rtt", "cubicBeta", "metric"]
    point = rows.query("per == 0.02 and rtt == 0.05").drop(columns=["per", "rtt", "cubicBeta"])
    alone = csv(f"cubic {common} --per 2% --rtt 50ms --set cubicBeta=0.5")
    pd.testing.assert_frame_equal(point.reset_index(drop=True), alone)
    assert rows.query("metric == 'goodput'")["n"].tolist() == [1, 1, 2, 2]


def test_python_gives_the_commands_numbers(embedded):
    table = sattcp.sweep(["sack", "bbr"], Scenario(size="300kB"), over={"per": [0, 1e-2]}, seeds=3)
    keys = ["variant", "per", "metric"]
    ours = sattcp.summarize(table).query("metric != 'random_draws'").set_index(keys).sort_index()
    theirs = csv("sack bbr --size 300kB --sweep per=0,1% --seeds 3").set_index(keys).sort_index()
    pd.testing.assert_frame_equal(ours[list(theirs)], theirs)
    series = sattcp.run("sack", Scenario(duration="3.5s"), time_series="1s")
    assert series.query("metric == 'goodput'")["time"].tolist() == [1, 2, 3]


def test_results_are_kept_and_resumed_and_never_lost(embedded, tmp_path):
    def made(arguments):
        done = compare(f"sack --size 100kB {arguments}", "--results", tmp_path)
        return done.stderr.splitlines()[-1].partition(", in")[0]

    assert made("--sweep per=0,1% --seeds 3") == "4 run, 0 reused"
    assert made("--sweep per=2%,1%,0 --seeds 4") == "5 run, 4 reused"
    assert made("--rtt 1s") == "1 run, 0 reused"
    assert made("--sweep per=0,1% --seeds 3") == "0 run, 4 reused"
    assert set(sattcp.load(tmp_path / "compare")["per"]) == {0, 0.01}
    assert "Download time" in command("plot", "compare", "--results", tmp_path).stdout


def test_precision_adds_seeds_only_where_they_are_needed(embedded):
    times = csv("sack --size 300kB --sweep per=0,1% --precision 20% --seeds 3")
    clean, lossy = times.query("metric == 'download_time'").to_dict("records")
    assert clean["n"] == 1 and lossy["n"] > 3
    assert lossy["ci_high"] - lossy["mean"] <= 0.2 * lossy["mean"]


def test_exported_study_gives_the_same_table(simulator, tmp_path):
    (trace := tmp_path / "link.csv").write_text("time_s,up_mbps\n0,1\n2,0.5\n")
    question = (
        f"cubic+ecn --size 100kB --per 1% --seeds 2 --sweep preset=geo,thesis --trace {trace}"
    )
    compare(question, "--export", ini := tmp_path / "out" / "omnetpp.ini", "--name", "mine")
    compare(question, "--results", tmp_path / "direct", "--name", "mine")
    trace.unlink()
    done = command("run", ini, "--results", tmp_path / "again", "--simulator", simulator.name)
    assert done.stdout.endswith("4 run, 0 reused, 0 failed\n"), done.stderr
    tables = (sattcp.load(tmp_path / name / "mine") for name in ("direct", "again"))
    pd.testing.assert_frame_equal(*tables, rtol=1e-9)


def test_export_replaces_no_file_of_the_users(tmp_path):
    (ini := tmp_path / "omnetpp.ini").write_text("[General]\n")
    assert_refused(command("compare", "sack", "--export", ini), "not replaced")
    assert ini.read_text() == "[General]\n"


def test_flag_given_twice_gets_a_warning(embedded):
    done = compare(
        "sack --size 1 --rtt 1s --rtt=2s --per 0 --sweep per=0 --against sack --against sack"
    )
    assert done.stderr.splitlines() == [
        "sattcp: warning: --rtt is given 2 times; the last counts",
        "sattcp: warning: per is both given and swept; the sweep counts",
    ]


def test_setting_need_match_only_one_variant(simulator):
    compare(f"sack sack+arq --size 10kB --set keepsOrder=false --simulator {simulator.name}")


def test_gateways_get_labelled_rows_and_paired_gains(embedded):
    scenario = Scenario(size="500kB", per="1%")
    table = sattcp.sweep("sack", scenario, {"pep": ["none", "hybla"]}, seeds=3)
    times = table.query("metric == 'download_time' and flow.isna()").groupby("pep")["value"]
    gains = 100 * (1 - times.get_group("hybla").to_numpy() / times.get_group("none").to_numpy())
    rows = csv("sack --size 500kB --per 1% --seeds 3 --sweep pep=none,hybla")
    [row] = rows.query("metric == 'download_time_gain'").to_dict("records")
    assert (row["pep"], row["n"], row["mean"]) == ("hybla", 3, pytest.approx(gains.mean()))


def test_options_of_the_variant_and_of_the_gateway_stay_apart(csv_of):
    """Ten segments take three round trips from a first window of three, and one from ten."""

    def seconds(variant, pep):
        rows = csv_of(f"{variant} --size 14600 --delayed-ack off --hosts rfc --pep {pep}")
        return rows.loc[(variant, "last_byte_time"), "mean"]

    assert seconds("sack+iw10", "sack") == pytest.approx(4 * 0.6, abs=0.1)
    assert seconds("sack", "sack+iw10") == pytest.approx(2 * 0.6, abs=0.1)
    assert seconds("sack", "sack+iw10+terminal") == pytest.approx(0.6, abs=0.1)


def test_plot_and_report_fit_the_question(embedded, tmp_path):
    question = "cubic bbr --size 300kB --seeds 3 --sweep per=0,1% --sweep rtt=50ms,600ms"
    page = tmp_path / "a <b>" / "page.html"
    compare(question, "--time-series", "1s", "--plot", tmp_path, "--report", page)
    kinds = ("download_time", "download_time-heatmap", "rtt-cdf", "goodput-scatter", "cwnd-series")
    for kind in kinds:
        assert any(tmp_path.glob(f"compare-{kind}*.pdf")), kind
    text = page.read_text()
    assert text.index("is best") < text.index("<img") < text.index("<table") < text.index("toprule")
    assert "<b>" not in text and "http" not in text.partition("<img")[0]
    shown = text.partition('id="command">')[2].partition("<")[0]
    assert shown.startswith(shlex.join(["sattcp", "compare", *question.split()]))
