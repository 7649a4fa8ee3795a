"""The ini entries for a scenario's traffic: which host runs which load, and with which TCP."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

from sattcp.catalog import options, variants
from sattcp.language import values as ned_values
from sattcp.scenario import other_senders
from sattcp.scenario.flags import FlagValues
from sattcp.scenario.ini_values import Values, as_entries, of_flag, of_flags
from sattcp.toolchain.embedded import modules

_LOAD_SECONDS = 120.0
_ENDLESS = "2000000s"
_SHORT_MSL = "5s"  # with many short flows, TIME-WAIT would else hold all of a host's ports
_HOSTS_OF_LEGS = "*.*.*Leg.tcp.hosts"
_CLIENTS = {
    "web": "WebClient",
    "video": "VideoClient",
    "short": "ShortFlowClient",
    "ping": "PingClient",
}


@dataclass(frozen=True)
class Layout:
    """The pairs of hosts of each kind. The network deals a range out to the households in turn."""

    tested: dict[str, range]
    rivals: list[range]
    uploads: range

    @classmethod
    def of(cls, scenario: FlagValues) -> "Layout":
        homes = scenario.households or 1
        downloads = int(bool(scenario.size) or not scenario.has_loads)
        each = {
            "download": downloads if scenario.flows is None else scenario.flows,
            "web": scenario.web or 0,
            "video": scenario.video or 0,
            "short": int(bool(scenario.short_flows)),
            "ping": int(bool(scenario.ping)),
        }
        counts = [homes * count for count in each.values()]
        counts += [*(rival.count for rival in rivals(scenario)), homes * (scenario.uploads or 0)]
        ranges = [range(*ends) for ends in itertools.pairwise([0, *itertools.accumulate(counts)])]
        return cls(dict(zip(each, ranges, strict=False)), ranges[len(each) : -1], ranges[-1])

    @property
    def flows(self) -> range:
        return range(self.tested["ping"].stop)

    @property
    def pairs(self) -> int:
        return self.uploads.stop

    def hosts_of_tested(self) -> list[str]:
        """The uploads' hosts count among them."""
        if not self.rivals:
            return ["server[*]", "client[*]"]
        return _hosts(filter(None, [self.flows, self.uploads]))


def _indices(pairs: range) -> str:
    return f"[{pairs[0]}..{pairs[-1]}]" if len(pairs) > 1 else f"[{pairs[0]}]"


def _hosts(groups: Iterable[range]) -> list[str]:
    return [end + _indices(pairs) for pairs in groups for end in ("server", "client")]


def _default(client: str, parameter: str) -> float:
    return ned_values.quantity(modules.constants(client)[parameter]).number


def duration(scenario: FlagValues) -> float | None:
    return scenario.duration or (_LOAD_SECONDS if scenario.has_loads else None)


def rivals(scenario: FlagValues) -> list[other_senders.Rival]:
    """Those that start before a run of fixed length has ended."""
    end = None if scenario.size else duration(scenario)
    return [rival for rival in scenario.against if end is None or rival.start < end]


def of(scenario: FlagValues) -> dict[str, str]:
    layout = Layout.of(scenario)
    is_plain = len(layout.flows) == 1 and scenario.flows is None
    general: Values = {
        "*.flows": (None if is_plain else len(layout.flows), ""),
        "*.uploads": (None if scenario.uploads is None else len(layout.uploads), ""),
        **of_flag("households", scenario.households or (1 if scenario.cap else None)),
        **of_flags(scenario, "cap", "warm_up", "size", "reconnects"),
        **of_flag("duration", None if scenario.size else duration(scenario)),
    }
    if len(layout.flows) == 2 and len(layout.tested["ping"]) == 1 and not layout.rivals:
        general["*.startSpread"] = (0, "s")  # a ping cannot fall into step with a flow
    specific = _of_loads(scenario, layout) | _of_rivals(scenario, layout)
    return specific | as_entries(general) | _of_gateway(scenario, layout)


def _of_loads(scenario: FlagValues, layout: Layout) -> dict[str, str]:
    stop = duration(scenario) or 0
    page_interval = _default("WebClient", "pageInterval")
    parameters: dict[str, Values] = {
        "web": {
            "startTime": (f"uniform(0s, {min(page_interval, stop)}s)", ""),
            "pageInterval": (f"exponential({page_interval}s)", ""),
            **_page(scenario.page_size),
        },
        "video": {"bitRate": (scenario.video_rate, "bps")},
        "short": {
            "arrivalInterval": (f"exponential({1 / (scenario.short_flows or 1)}s)", ""),
            "flowSize": (scenario.short_size, "B"),
        },
    }
    entries: dict[str, str] = {}
    for kind, client in _CLIENTS.items():
        if pairs := layout.tested[kind]:
            own = as_entries(parameters[kind] | {"stopTime": (stop, "s")}) if kind != "ping" else {}
            own = {"typename": f'"{client}"', **own}
            entries |= {f"*.client{_indices(pairs)}.app[0].{k}": v for k, v in own.items()}
    if pairs := layout.tested["short"]:
        entries |= {f"*.{host}.tcp.msl": _SHORT_MSL for host in _hosts([pairs])}
    if scenario.has_loads:  # a stream of their own, so that a seed gives each variant the same
        entries["*.client[*].app[0].rng-0"] = "4"
    return entries


def _page(size: int | None) -> Values:
    """In the proportions of the default page."""
    if size is None:
        return {}
    main, count, each = (
        _default("WebClient", n) for n in ("mainSize", "objectCount", "objectSize")
    )
    each = int(size * each / (main + count * each))
    return {"mainSize": (int(size - count * each), "B"), "objectSize": (each, "B")}


def _of_rivals(scenario: FlagValues, layout: Layout) -> dict[str, str]:
    if not layout.rivals:
        return {}
    entries = {"*.rivals": str(sum(map(len, layout.rivals)))}
    rtts = [rival.rtt or 0 for rival in rivals(scenario) for _ in range(rival.count)]
    if any(rtts):
        entries["*.rivalRtts"] = '"' + " ".join(f"{1000 * rtt:.12g}" for rtt in rtts) + '"'
        entries["*.leastRivalRtt"] = f"{min(filter(None, rtts))}s"
    for rival, pairs in zip(rivals(scenario), layout.rivals, strict=True):
        hosts = server, client = _hosts([pairs])
        entries[f"*.{server}.tcp.variant"] = _variant(rival.sender)
        entries |= options.settings_at(rival.sender, hosts)
        entries[f"*.{client}.app[0].duration"] = _ENDLESS
        if rival.start:
            entries[f"*.{client}.app[0].lateBy"] = f"{rival.start}s"
    return entries


def _of_gateway(scenario: FlagValues, layout: Layout) -> dict[str, str]:
    if not scenario.pep:
        return {}
    sender, splits_terminal = other_senders.gateway_parts(scenario.pep)
    leg = "*.satelliteLeg" if splits_terminal else "gateway.satelliteLeg"
    entries = {"*.split": "true", f"*.{leg}.tcp.variant": _variant(sender)}
    if splits_terminal:
        entries["*.splitTerminal"] = "true"
    if layout.tested["short"]:
        entries["*.*.*Leg.tcp.msl"] = _SHORT_MSL
    entries |= options.settings_at(sender, [leg], [] if splits_terminal else ["client[*]"])
    if kind := options.hosts_of(sender):
        del entries[f"*.{leg}.tcp.hosts"]
        entries[_HOSTS_OF_LEGS] = f'"{kind}"'
    return entries


def _variant(sender: str) -> str:
    return f'"{sender.partition("+")[0]}"'


def of_tested(scenario: FlagValues, sender: str) -> dict[str, str]:
    layout = Layout.of(scenario)
    hosts = layout.hosts_of_tested()
    senders = [host for host in hosts if host.startswith("server")]
    senders += [f"client{_indices(layout.uploads)}"] if layout.uploads else []
    entries = {f"*.{host}.tcp.variant": _variant(sender) for host in senders}
    entries |= _of_agreed_rates(scenario, layout, sender)
    if not scenario.pep:
        return entries | options.settings_at(sender, hosts)
    # The clients receive from a proxy, so how they acknowledge is its option and not the server's.
    entries |= options.settings_at(sender, senders, ["gateway.terrestrialLeg"])
    if kind := options.hosts_of(sender):
        entries |= {f"*.{host}.tcp.hosts": f'"{kind}"' for host in hosts}
        if not options.hosts_of(scenario.pep):  # a real gateway has large buffers
            entries[_HOSTS_OF_LEGS] = '"rfc"' if kind == "rfc" else '"tuned"'
    return entries


def _of_agreed_rates(scenario: FlagValues, layout: Layout, sender: str) -> dict[str, str]:
    """How many flows divide the link among them. A ping takes no share."""

    def agrees(each: str) -> bool:
        """Behind a gateway, it is the gateway that sends over the link."""
        return variants.variant((scenario.pep or each).partition("+")[0]).has_agreed_rate

    tested = layout.tested["ping"].start if agrees(sender) else 0
    flows = tested + sum(rival.count for rival in rivals(scenario) if agrees(rival.sender))
    at_home = tested // (scenario.households or 1)
    return {"*.agreedFlows": str(flows), "*.agreedFlowsAtHome": str(at_home)} if flows else {}
