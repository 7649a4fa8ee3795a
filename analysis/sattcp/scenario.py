"""The link and the traffic that a user describes to `sattcp compare`, as ini settings."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from sattcp import project
from sattcp.errors import SattcpError
from sattcp.simulator import Setup
from sattcp.trace import Trace

TRACE_FILE = "trace.csv"
_THESIS_TERRESTRIAL_RATE = 10e6
_TERRESTRIAL_DELAY = 0.01
_SCHEDULE = "*.satellite.schedule."
_TRACE_FLAGS = {"down_mbps": "down", "up_mbps": "up", "rtt_ms": "rtt", "loss": "per"}

# By ini key: a value, or None for none, and its unit.
_Values = dict[str, tuple[object, str]]


@dataclass(frozen=True)
class Scenario:
    """In bit/s, seconds, bytes and packets. What is None keeps the preset's or the NED default."""

    preset: str | None = None
    down: float | None = None
    up: float | None = None
    rtt: float | None = None
    ber: float | None = None
    per: float | None = None
    buffer: int | None = None
    window: int | None = None
    delayed_ack: bool | None = None
    size: int | None = None
    duration: float | None = None
    flows: int | None = None
    pep: str | None = None  # the variant of a split gateway's satellite leg
    settings: Mapping[str, str] = field(default_factory=dict)
    burst: float | None = None
    outage: float | None = None
    every: float | None = None
    trace: Trace | None = None
    uploads: int | None = None
    up_buffer: int | None = None

    def __post_init__(self) -> None:
        if self.size and self.duration:
            raise SattcpError("give --size or --duration, not both")
        if self.burst and not self.per:
            raise SattcpError("--burst needs --per, the share of packets that the bursts take")
        if self.burst and self.per and self.per > self.burst / (self.burst + 1):
            raise SattcpError("--per is too high for bursts this short: they would have no gaps")
        if self.outage and not (self.every and self.outage < self.every):
            raise SattcpError("--outage needs a longer --every, the time from one to the next")
        if self.trace and self.every:
            raise SattcpError("give --trace or --every, not both")
        for column in self.trace.columns if self.trace else ():
            if getattr(self, _TRACE_FLAGS[column]) is not None:
                raise SattcpError(f"the trace has {column}, so leave out --{_TRACE_FLAGS[column]}")

    def write_trace(self, folder: Path) -> None:
        if self.trace:
            (folder / TRACE_FILE).write_text(self.trace.as_csv())

    def setup(self, options: Mapping[str, str] | None = None, folder: Path | None = None) -> Setup:
        """`options` are a variant's settings, and only `settings` win over them.

        `folder` is that of write_trace().
        """
        values: _Values = {
            "*.downlinkRate": (self.down, "bps"),
            "*.uplinkRate": (self.up, "bps"),
            "*.rtt": (self.rtt, "s"),
            "*.bitErrorRate": (self.ber, ""),
            "*.packetErrorRate": (self.per, ""),
            "*.burstLength": (self.burst, ""),
            "*.gatewayBuffer": (self.buffer, ""),
            "*.uplinkBuffer": (self.up_buffer, ""),
            "*.flows": (self.flows, ""),
            "*.uploads": (self.uploads, ""),
            "**.tcp.advertisedWindow": (self.window, ""),
            "**.tcp.delayedAcksEnabled": (self.delayed_ack, ""),
            "*.client[*].app[0].fileSize": (self.size, "B"),
            "*.client[*].app[0].duration": (self.duration, "s"),
            _SCHEDULE + "changeInterval": (self.every, "s"),
            _SCHEDULE + "outageAtChange": (self.outage, "s"),
        }
        values |= self._over_preset() | self._of_trace()
        flags = {
            key: f"{value}".lower() + unit
            for key, (value, unit) in values.items()
            if value is not None
        }
        if self.trace:
            flags[_SCHEDULE + "trace"] = _ini_string(str((folder or Path()) / TRACE_FILE))
        if self.every:  # as the [Config changing] has it
            flags |= {"num-rngs": "4", _SCHEDULE + "rng-0": "3"}
        if self.pep:
            flags |= {"*.split": "true", "*.gateway.satelliteLeg.tcp.variant": f'"{self.pep}"'}
        setup = Setup(project.INI / "compare.ini", self.preset or "General", flags)
        return setup.with_overrides(options or {}).with_overrides(self.settings)

    def _over_preset(self) -> _Values:
        """What a flag gives is steady, and the preset's terrestrial link gives way to it."""
        if not self.preset:
            return {}
        given = {"DownlinkRate": self.down, "UplinkRate": self.up, "Rtt": self.rtt}
        values: _Values = {
            f"{_SCHEDULE}next{name}": ("nan ", "s" if name == "Rtt" else "bps")
            for name, value in given.items()
            if value
        }
        if (
            peak := max(self.down or 0, self.up or 0)
        ) > _THESIS_TERRESTRIAL_RATE and self.preset == "thesis":
            values["*.terrestrialRate"] = (10 * peak, "bps")
        if self.rtt and self.rtt / 4 < _TERRESTRIAL_DELAY:
            values["*.terrestrialDelay"] = (self.rtt / 4, "s")
        return values

    def _of_trace(self) -> _Values:
        """The means size the buffer, and the extremes the terrestrial links."""
        if not (trace := self.trace):
            return {}
        values: _Values = {_SCHEDULE + "firstChange": (0, "s")}
        rates = {"down_mbps": "*.downlinkRate", "up_mbps": "*.uplinkRate"}
        values |= {
            key: (trace.mean(name), "Mbps") for name, key in rates.items() if name in trace.columns
        }
        if peaks := [1e6 * max(trace.columns[name]) for name in rates if name in trace.columns]:
            ample = (10 * max(*peaks, self.down or 0, self.up or 0), "bps")
            values |= {"*.terrestrialRate": ample, "*.clientRate": ample}
        if "rtt_ms" in trace.columns:
            delay = min(_TERRESTRIAL_DELAY, min(trace.columns["rtt_ms"]) / 4000)
            values |= {"*.rtt": (trace.mean("rtt_ms"), "ms"), "*.terrestrialDelay": (delay, "s")}
        return values


def _ini_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def parse_setting(text: str) -> tuple[str, str]:
    """KEY=VALUE as an ini file has it. A bare parameter name matches in every module."""
    key, separator, value = (part.strip() for part in text.partition("="))
    if not (separator and value and re.fullmatch(r"[\w*?][\w*?.\[\]{}^:-]*", key, re.ASCII)):
        raise ValueError("write KEY=VALUE, such as initialWindow=10 or '**.tcp.mss=536'")
    if not value.isprintable():
        raise ValueError("the value must be one line of text")
    if "${" in value or key == "repeat":
        raise ValueError("compare runs one scenario; --seeds repeats it, and a study can iterate")
    return (f"**.{key}" if re.fullmatch(r"\w+", key) and key != "network" else key), value
