"""Traces that repeat, and the preset that is fitted to traces."""

import numpy as np
import pytest
import sattcp
from sattcp.errors import SattcpError
from sattcp.traces import formats
from support import FRAME_BITS, saturating

VERDICTS = {"*.satellite.downlink.frameCorrupted.statistic-recording": True}
HOP = 0.02


def with_trace(tmp_path, text):
    (file := tmp_path / "trace.csv").write_text(text)
    return {"*.satellite.schedule.trace": f'"{file}"'}


def test_mahimahi_trace_sends_in_its_milliseconds_lap_after_lap(simulate, tmp_path):
    """One chance in each of the first 30 ms of 70, and one in the last."""
    (file := tmp_path / "link.down").write_text("\n".join(map(str, [*range(1, 31), 70])))
    settings = with_trace(tmp_path, formats.read([str(file)]).as_csv()) | VERDICTS
    run = simulate(*saturating(6, settings))
    sent = np.array(run.events("frameCorrupted", "satellite.downlink"))[:, 0] - HOP
    sent = sent[(sent > 2.1) & (sent <= 5.6)]
    assert len(sent) == pytest.approx(50 * 31 * 1500 * 8 / FRAME_BITS, abs=1)
    assert not ((sent % 0.07 > 0.030001) & (sent % 0.07 < 0.069)).any()
    assert run["link_throughput"] / run["utilization"] == pytest.approx(12e6 * 31 / 70, rel=0.01)


def test_loss_repeats_too(simulate, tmp_path):
    settings = with_trace(tmp_path, "time_s,loss,repeat_s\n0,0,1.5\n1.49,1,\n") | VERDICTS
    run = simulate(*saturating(5, settings))
    times, lost = np.array(run.events("frameCorrupted", "satellite.downlink"))[5:].T
    assert (lost == ((times - HOP - FRAME_BITS / 10e6) % 1.5 >= 1.49)).all()
    assert len(set(times[lost == 1] // 1.5)) == 3


def test_row_beyond_the_period_is_refused(simulate, tmp_path):
    with pytest.raises(SattcpError, match="line 3: time_s must stay below repeat_s"):
        simulate("sack", with_trace(tmp_path, "time_s,loss,repeat_s\n0,0,1\n1,0,\n"))


def test_starlink_has_the_measured_median_rtt_and_mean_rate(embedded):
    """The figures are those of the measurements in docs/traces.md."""
    idle = sattcp.Scenario(preset="starlink", ping=True, window=1460, duration=1500)
    how = {"seeds": 1, "simulator": embedded.name, "jobs": 1}
    run = sattcp.run("cubic", idle, **how).query("flow.isna()").set_index("metric")["value"]
    assert run["ping_time_p50"] == pytest.approx(0.033, abs=0.001)
    assert run["link_throughput"] / run["utilization"] == pytest.approx(271e6, rel=0.1)
