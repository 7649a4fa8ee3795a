"""Times loading 10,000 runs, against reading the same files with omnetpp.scave alone."""

import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import sattcp
from sattcp.campaign.rounds import Campaign, LocalExecutor
from sattcp.catalog import studies
from sattcp.outputs import checksum
from sattcp.results import store
from sattcp.toolchain import scave
from sattcp.toolchain.opp_run import Simulator

RUNS = 10_000


def _fill(folder: Path) -> None:
    """Runs one seed of a study, and copies its files under further seeds."""
    simulator = Simulator.ready()
    Campaign(simulator, folder.parent, print, seeds=1).run(
        studies.select([folder.name]), LocalExecutor(simulator, 2)
    )
    originals = store.record_files(folder)
    for file in originals:
        record, text = store.read_record(file), file.with_suffix(".sca").read_text()
        assert record
        for seed in range(1, RUNS // len(originals)):
            copy = folder / store.record_name(record.variables, seed)
            renamed = text.replace("\nrun ", f"\nrun {seed}-")
            copy.with_suffix(".sca").write_text(
                renamed.replace("repetition 0", f"repetition {seed}")
            )
            checksums = {".sca": checksum(copy.with_suffix(".sca"))}
            store.write_record(copy, replace(record, seed=seed, checksums=checksums))


def _with_sattcp(folder: Path) -> int:
    table = sattcp.load(folder)
    return int(((table["metric"] == "finished") & table["flow"].isna()).sum())


def _with_scave(folder: Path) -> int:
    return int(scave.results_module().read_result_files(f"{folder}/*.sca")["runID"].nunique())


def _measure(read: Callable[[Path], int], folder: Path) -> tuple[int, float, float]:
    start = time.perf_counter()
    runs = read(folder)
    return (
        runs,
        time.perf_counter() - start,
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3,
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name) / "demo"
        _fill(folder)
        seconds = []
        for title, read in (("sattcp.load", _with_sattcp), ("omnetpp.scave alone", _with_scave)):
            with multiprocessing.get_context("spawn").Pool(1) as pool:  # for its own peak memory
                runs, elapsed, megabytes = pool.apply(_measure, (read, folder))
            print(f"{title:20} {runs} runs  {elapsed:5.1f} s  {megabytes:5.0f} MB")
            seconds.append(elapsed)
        print(f"sattcp.load takes {seconds[0] / seconds[1]:.2f} times as long")


if __name__ == "__main__":
    main()
