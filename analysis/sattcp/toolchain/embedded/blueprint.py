"""Turns the entries of a run into the network that the compiled runner builds."""

from collections.abc import Sequence
from types import ModuleType
from typing import Any

from sattcp.errors import NotCoveredError, SattcpError
from sattcp.language import ned, values
from sattcp.language.ini import Entry
from sattcp.language.values import Quantity, Random, Value
from sattcp.toolchain.embedded import modules
from sattcp.toolchain.embedded.modules import Module
from sattcp.toolchain.embedded.settings import Settings

_WITHOUT_MODEL = ("LeanIp", "Dashboard")  # one is wiring, and the other is for Qtenv
_LONGEST_RUN = "4000000s"  # the models take 2^62 ps for never


class Blueprint:
    def __init__(self, runner: ModuleType, entries: Sequence[Entry], *, with_vectors: bool) -> None:
        """Statistics that are switched on are refused, unless `with_vectors` records those."""
        self._runner = runner
        self._with_vectors = with_vectors
        self._settings = settings = Settings(entries)
        self._modules: list[Any] = []
        self._draws: list[Any] = []
        self._values: list[dict[str, Any]] = []
        self._places: dict[str, int] = {}  # in _values

        name = settings.option("network", "")
        package, _, self.name = name.rpartition(".")
        if (
            package != "sattcp.networks"
            or not (kind := ned.find(self.name))
            or not kind.connections
        ):
            raise NotCoveredError(f"the network {name}")
        if (limit := settings.option("sim-time-limit", "")) == "" or not (
            0
            <= (seconds := settings.number("sim-time-limit", limit, "s"))
            <= float(_LONGEST_RUN[:-1])
        ):
            raise NotCoveredError(f"a run without a sim-time-limit of at most {_LONGEST_RUN}")
        self.network = Module(self.name, kind, settings)
        self.network.add_submodules()
        channels = [runner.Channel(*link) for link in modules.connect(self.network)]
        self._add(self.network)
        folders = list(dict.fromkeys(str(e.folder) for e in entries if e.key.endswith(".trace")))
        self.compiled = runner.Blueprint(
            self.name,
            self._modules,
            self._values,
            channels,
            self._draws,
            settings.streams,
            seconds,
            folders,
        )

    def _add(self, module: Module) -> None:
        own = module.own_values()
        if class_name := module.type.class_name:
            if class_name == "Capture":
                raise NotCoveredError("a PCAP capture")
            if class_name not in _WITHOUT_MODEL:
                path = module.path.partition(".")[2]
                place = self._place(module, own)
                self._modules.append(
                    self._runner.Module(
                        path, class_name, place, module.stream, self._vectors(module)
                    )
                )
            return
        for name, value in own.items():
            if isinstance(value, Random):
                raise NotCoveredError(f"a random {name}")
        if module is not self.network:
            module.add_submodules()
        for child in module.children.values():
            self._add(child)

    def _place(self, module: Module, own: dict[str, Value]) -> int:
        """Modules with equal parameters share one table of them."""
        if "connectAddress" in own and own["connectAddress"] not in self.network.children:
            raise NotCoveredError(f"the connectAddress {own['connectAddress']}")
        is_random = any(isinstance(value, Random) for value in own.values())
        key = module.path if is_random else f"{module.type.name} {own}"
        if key not in self._places:
            every = modules.constants(module.type.name) | own
            if module.type.class_name == "SatTcp":
                every["tcpAlgorithmClass"] = self._algorithm_class(every, module.type.variants)
            self._places[key] = len(self._values)
            self._values.append(
                {
                    name: self._plain(every[name], declared)
                    for name, declared in module.type.declarations.items()
                }
            )
        return self._places[key]

    def _plain(self, value: Value, declared: ned.Declaration) -> object:
        if isinstance(value, Quantity):
            return float(value.number)
        if not isinstance(value, Random):
            return value
        scale = values.conversion(value.unit, declared.unit)
        draw = self._runner.Draw(
            value.is_exponential, value.first, value.second, value.stream, *scale
        )
        if declared.is_volatile:
            return draw
        self._draws.append(draw)
        return self._runner.Drawn(len(self._draws) - 1)

    def _algorithm_class(self, tcp: dict[str, Value], known: dict[str, dict[str, str]]) -> str:
        name = str(tcp["tcpAlgorithmClass"])
        if not name and tcp["variant"] not in known:
            raise SattcpError(
                f'Unknown variant "{tcp["variant"]}"; the variants are {", ".join(known)}'
            )
        name = name or known[str(tcp["variant"])]["class"]
        if name.removeprefix("sattcp::") not in self._runner.algorithm_classes():
            raise NotCoveredError(f"the class {name}")
        return name.removeprefix("sattcp::")

    def _vectors(self, module: Module) -> dict[str, str]:
        if self._settings.records_nothing():
            return {}
        path, kind = module.path, module.type
        if kind.class_name == "SatTcp":
            path, kind = f"{path}.conn-0", ned.find("SatTcpConnection") or kind
        recorded = [name for name in kind.statistics if self._settings.records(path, name)]
        if recorded and not self._with_vectors:
            raise NotCoveredError(f"recording the statistic {recorded[0]}")
        return {kind.statistics[name]: f"{name}:vector" for name in recorded}
