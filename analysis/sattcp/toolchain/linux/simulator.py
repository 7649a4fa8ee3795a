"""Makes runs with sattcp-kernel, each in a guest of its own."""

import subprocess
from collections.abc import Generator, Sequence
from pathlib import Path

from sattcp.errors import NotCoveredError, SattcpError
from sattcp.language import ini
from sattcp.toolchain import build, listing, progress, result_files
from sattcp.toolchain.embedded import blueprint, blueprint_text
from sattcp.toolchain.embedded import simulator as embedded
from sattcp.toolchain.embedded.settings import Settings
from sattcp.toolchain.linux import apogee, hosts, kernel
from sattcp.toolchain.linux.machine import Machine
from sattcp.toolchain.runs import LINUX, SCALAR_FILE, TRACE_KEYS, Run, Setup

_FIRST_ADDRESS = 0x0A000001


class LinuxSimulator:
    name = LINUX

    def __init__(self, library: Path, qemu: Path, image: Path) -> None:
        """`library` is sattcp-kernel."""
        self.library = library
        self.machine = Machine(qemu, kernel.Kernel(image), library)
        self.origin = {"simulator": LINUX, "kernel": self.machine.kernel.release}
        self.other_parts: Sequence[Path] = (
            *self.machine.parts,
            Path(hosts.__file__),
            *apogee.SOURCES,
        )

    @classmethod
    def ready(cls, setups: Sequence[Setup] = (), only: str = "") -> "LinuxSimulator":
        """Refuses what it cannot run of those points whose label has `only` in it.

        Then it builds and boots what is out of date.
        """
        qemu, found = kernel.find_qemu(), kernel.find()
        for config in map(_read_config, setups):
            for label, run in {run.label(): run for run in config.runs}.items():
                if only in label:
                    _blueprint(config.entries(run), found)
        simulator = cls(build.ensure_kernel_program(), qemu, found.image)
        simulator.machine.boot()
        return simulator

    def list_runs(self, setup: Setup, *, paired: bool = False) -> list[Run]:
        _read_config(setup)
        return listing.list_runs(setup, paired=paired)

    def execute(self, run: Run, folder: Path) -> str:
        """Leaves SCALAR_FILE and any VECTOR_FILE in `folder`."""
        self._make(run, folder / SCALAR_FILE)
        return ""

    def execute_all(self, runs: Sequence[Run], folder: Path) -> Generator[Path, None, None]:
        for run in runs:
            self._make(run, file := folder / f"{run.number}.sca")
            yield file

    def _make(self, run: Run, file: Path) -> None:
        entries, header = embedded.entries_and_header(_read_config(run.setup), run.number)
        plan, results = file.with_suffix(".blueprint"), file.with_suffix(".tsv")
        plan.write_text(_blueprint(entries, self.machine.kernel), errors="surrogateescape")
        with self.machine.restored() as guest:
            _follow([self.library, plan, header.seed % 2**32, results, *guest], guest)
        _write(results, file, header)


def _follow(command: Sequence[object], descriptors: Sequence[int]) -> None:
    with subprocess.Popen(
        list(map(str, command)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        pass_fds=descriptors,
        start_new_session=True,  # Ctrl-C is for us
        text=True,
        errors="replace",
    ) as process:
        try:
            with progress.stopped_by(process.kill):
                for share in process.stdout or ():
                    progress.report(float(share))
                cause = process.communicate()[1].strip()
        finally:
            process.kill()
    if process.returncode != 0:
        progress.report(0)  # which raises if we have ended it
        raise SattcpError(cause or f"sattcp-kernel ended with status {process.returncode}")


def _write(results: Path, file: Path, header: result_files.Header) -> None:
    scalars, vectors = [], []
    samples: dict[str, str] = {}
    for line in results.read_text().splitlines():
        kind, module, name, unit, *rest = line.split("\t")
        if kind == "vector":
            numbers = list(map(float, rest))
            vectors.append((module, name, unit, numbers[::2], numbers[1::2]))
        else:
            scalars.append((module, name, float(rest[0]), unit))
            samples |= {name: rest[1]} if rest[1] else {}
    result_files.write(file, header, scalars, samples, vectors)


def _read_config(setup: Setup) -> ini.Config:
    if setup.ned or setup.libraries:
        raise hosts.refusal("--law, --ned or --library")
    return embedded.read_config(setup)


def _blueprint(entries: Sequence[ini.Entry], found: kernel.Kernel) -> str:
    folders = dict.fromkeys(str(each.folder) for each in entries if each.key.endswith(TRACE_KEYS))
    try:
        network = blueprint.Network(Settings([e for e in entries if e.key != "seed-set"]))
        hosts.check(network, [*found.laws(), apogee.LAW])
        name, modules, tables, *rest = blueprint_text.fields(network, list(folders))
    except NotCoveredError as gap:
        raise SattcpError(f"{gap}, and so cannot run on Linux") from gap
    tcps = {path: tables[place] for path, kind, place, *_ in modules if kind == "SatTcp"}
    has_apogee = any(hosts.law_of(tcp) == apogee.LAW for tcp in tcps.values())
    module = str(apogee.module_file(found)) if has_apogee else ""
    for index, (path, kind, place, *more) in enumerate(modules):
        if kind == "SatTcp":
            node, _, number = path.partition("[")
            peer = f"{'client' if node == 'server' else 'server'}[{number}"
            tables.append(hosts.of_kernel(tcps[path], tcps[peer]) | {"module": module})
            modules[index] = (path, kind, len(tables) - 1, *more)
        elif kind == "Capture":  # datagrams get the addresses that the kernel's segments have
            nodes = dict.fromkeys(m[0].partition(".")[0] for m in modules if m[1] == "LeanPpp")
            addresses = enumerate(nodes, _FIRST_ADDRESS)
            tables[place] |= {f"address {node}": float(address) for address, node in addresses}
        elif kind == "Meter":  # so that further seeds are run
            tables[place]["priorDraws"] += any(
                hosts.is_random(hosts.law_of(t)) for t in tcps.values()
            )
    return blueprint_text.text_of(name, modules, tables, *rest)
