"""What the entries of one run say about each module."""

from collections.abc import Sequence

from sattcp.errors import NotCoveredError, SattcpError
from sattcp.language import expressions, patterns, values
from sattcp.language.ini import Entry

_READ = {"network", "num-rngs", "sim-time-limit", "seed-set", "repeat", "constraint", "extends"}
_WITHOUT_EFFECT = (
    "description",
    "measurement-label",
    "futureeventset-class",
    "cmdenv-",
    "qtenv-",
    "param-recording",
)
# Parameters of OMNeT++'s channels and of INET's Tcp that only OMNeT++ reads.
_FOREIGN = {"ber", "per", "delay", "datarate", "disabled", "mode", "crcMode", "dctcpGamma"}
_FOREIGN |= {"stopOperationExtraTime", "stopOperationTimeout"}
_STATISTIC = "statistic-recording"


def is_read(key: str) -> bool:
    modules, _, name = key.rpartition(".")
    if not modules:
        return name in _READ
    return (name.isidentifier() and name not in _FOREIGN) or name in ("rng-0", _STATISTIC)


class Settings:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._options: dict[str, str] = {}
        self._by_name: dict[str, list[tuple[str, str]]] = {}  # the modules' pattern and the value
        for key, value, _ in entries:
            modules, _, name = key.rpartition(".")
            if name.startswith(_WITHOUT_EFFECT):
                continue
            if not is_read(key):
                raise NotCoveredError(f"the setting {key}")
            if modules:
                self._by_name.setdefault(name, []).append((modules, value))
            else:
                self._options.setdefault(name, value)
        self.streams = int(self.number("num-rngs", "1", ""))

    def option(self, name: str, default: str) -> str:
        return self._options.get(name, default)

    def number(self, name: str, default: str, unit: str) -> float:
        try:
            return values.quantity(expressions.constant(self.option(name, default))).to(unit)
        except NotCoveredError:
            raise
        except SattcpError as error:
            raise SattcpError(f"{name}: {error}") from error

    def names(self) -> set[str]:
        return set(self._by_name)

    def find(self, path: str, name: str) -> str | None:
        for modules, value in self._by_name.get(name, ()):
            if patterns.matcher(modules)(path):
                return value
        return None

    def stream(self, path: str) -> int:
        chosen = self.find(path, "rng-0") or "0"
        if not (chosen.isdigit() and int(chosen) < self.streams):
            raise NotCoveredError(f"rng-0 = {chosen} with num-rngs = {self.streams}")
        return int(chosen)

    def records_nothing(self) -> bool:
        return self._by_name.get(_STATISTIC, [])[:1] == [("**", "false")]

    def records(self, path: str, statistic: str) -> bool:
        return self.find(f"{path}.{statistic}", _STATISTIC) != "false"
