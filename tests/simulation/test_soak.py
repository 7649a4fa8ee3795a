"""A slice of `make soak`, and proof that each of its laws can fail."""

import os
import subprocess
import sys

import pytest
from sattcp.toolchain import build
from soak import physics
from soak.__main__ import transfer
from support import HERE


@pytest.mark.parametrize("arguments", ["1500", "200 --first 1500 --sanitized"])
def test_random_transfers_obey_physics(arguments):
    environment = {**os.environ, "PYTHONPATH": str(HERE)}
    command = [sys.executable, "-m", "soak", *arguments.split()]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.endswith("obeyed every law, and 0 did not\n")
    if "--sanitized" in arguments:
        symbols = build.runner_file(sanitized=True).read_bytes()
        assert b"__asan_report_load" in symbols and b"__ubsan_handle" in symbols


@pytest.fixture(scope="module")
def clean_seed(embedded):
    """The first download that loses nothing, on a short path that holds no packet back."""
    return next(
        seed
        for seed, run in enumerate(map(transfer, range(1000)))
        if run.losses == 0 and run["download_time"] and run.rtt.most < 0.1 and not run.options
        if run.grants == "free" and not (run.lateness or run.radio_delay or run.scenario.uploads)
    )


@pytest.mark.parametrize(
    ("law", "metric", "change"),
    [
        (physics.every_byte_arrives, "delivered", lambda old: old - 1),
        (physics.every_byte_arrives, "finished", lambda _: 0),
        (physics.nothing_outruns_the_link, "utilization", lambda _: 1.001),
        (physics.nothing_outruns_light, "handshake_time", lambda old: old / 1000),
        (physics.no_load_outruns_its_path, "ping_time", lambda _: 1e-4),
        (physics.no_load_outruns_its_path, "rtt_p50", lambda _: 1e4),
        (physics.no_packet_vanishes, "queue_drops", lambda old: old + 1),
        (physics.queues_stay_within_their_buffers, "max_queueing_delay", lambda _: 1e4),
        (physics.nothing_is_resent_without_a_cause, "timeouts", lambda _: 1),
        (physics.nothing_is_resent_without_a_cause, "retransmissions", lambda _: 1),
    ],
)
def test_law_notices_a_wrong_metric(clean_seed, law, metric, change):
    clean_run = transfer(clean_seed)
    assert not any(law(clean_run))
    clean_run.metrics[metric] = change(clean_run[metric])
    assert any(law(clean_run))


def test_bound_on_the_time_notices_a_hundredfold_slowdown(embedded):
    runs = [transfer(seed) for seed in range(100)]
    for run in runs:
        run.seconds *= 100
    assert sum(any(physics.it_takes_no_longer_than_reno_must(run)) for run in runs) >= 80
