"""A sender: a variant with the options that a plus sign adds to it, as in cubic+rack."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sattcp.catalog import variants
from sattcp.errors import SattcpError, unknown

HOSTS = ("linux", "tuned", "rfc")
_ANY_TCP = "**.tcp."
_HOSTS_KEY = _ANY_TCP + "hosts"


@dataclass(frozen=True)
class Option:
    summary: str
    key: str
    value: str = "true"
    more: Mapping[str, str] = field(default_factory=dict)  # further keys of its kind

    @property
    def entries(self) -> dict[str, str]:
        return {self.key: self.value, **self.more}

    @property
    def is_of_path(self) -> bool:
        return not self.key.startswith(_ANY_TCP)


OPTIONS = {
    "linux": Option("On Linux 6.12 as it ships, whatever --hosts says", _HOSTS_KEY, '"linux"'),
    "tuned": Option("On Linux 6.12 with large socket buffers", _HOSTS_KEY, '"tuned"'),
    "rfc": Option("As its paper or RFC has it", _HOSTS_KEY, '"rfc"'),
    "hystart": Option("HyStart++, RFC 9406", "**.tcp.useHyStart"),
    "search": Option("SEARCH ends slow start", "**.tcp.useSearch"),
    "resume": Option("Careful Resume, RFC 9959, for --reconnects", "**.tcp.useCarefulResume"),
    "prr": Option("Proportional rate reduction, RFC 9937", "**.tcp.usePrr"),
    "rack": Option("RACK-TLP, RFC 8985", "**.tcp.useRackTlp"),
    "fack": Option("Forward acknowledgment", "**.tcp.useFack"),
    "dsack": Option("D-SACK, and undoing needless recoveries", "**.tcp.useDsack"),
    "ecn": Option("ECN, RFC 3168; a queue marks once half full", "**.tcp.ecnWillingness"),
    "iw10": Option("An initial window of ten segments", "**.tcp.initialWindow", "10"),
    "thesis-start": Option(
        "ADaLR's own start: two segments, and an ssthresh of 64 KB",
        "**.tcp.initialWindow",
        "2",
        {"**.tcp.initialSsthresh": "65535"},
    ),
    "abc": Option("Byte counting with L = 2, RFC 3465", "**.tcp.byteCountingLimit", "2"),
    "quick-acks": Option("Delayed ACKs only after slow start", "**.tcp.quickAcksInSlowStart"),
    "fast-open": Option("The request rides on the SYN, RFC 7413", "**.tcp.useFastOpen"),
    "snoop": Option("A Snoop agent at the gateway", "*.snoop"),
    "freeze": Option("The gateway closes the window during an outage, as in M-TCP", "*.freeze"),
    "header-compression": Option("RFC 1144 on the link", "*.headerCompression"),
    "ack-filter": Option("ACK filtering on the uplink", "*.ackFiltering"),
    "acks-first": Option("ACKs go ahead of data in the link's queues", "*.acksFirst"),
    "arq": Option("Link ARQ with three retries", "*.arqRetries", "3"),
    "fec": Option("The Reed-Solomon code (255, 223)", "*.satellite.*.fecCodeRate", "223 / 255"),
    "adaptive-fec": Option("A code that follows the errors", "*.satellite.*.fecAdaptive"),
}
_RIVALS = ({"rack", "fack"}, {"iw10", "thesis-start"}, {"hystart", "search"}, set(HOSTS))
_PART_OF_LINUX = ("rack", "prr", "dsack", "iw10")
_NEED_SACK = {"rack", "fack", "dsack"}
_NEED_SLOW_START = {"search", "resume"}
_AT_THE_RECEIVER_TOO = {"quick-acks", "dsack", "ecn", "resume", "fast-open"}


def normalized(text: str) -> str:
    """A variant and its options, checked and in lower case."""
    first, *added = (part.strip().lower() for part in text.split("+"))
    name = variants.variant(first).name
    for option in added:
        if option not in OPTIONS:
            raise unknown("option", option, OPTIONS)
        if option in _NEED_SACK and name.endswith("newreno"):
            raise SattcpError(f"{option} needs SACK, which {name} does not use")
        if option in _NEED_SACK and variants.variant(name).has_own_repair:
            raise SattcpError(f"{option} changes how losses are found, and {name} has its own way")
        if option in _NEED_SLOW_START and not variants.variant(name).has_slow_start:
            raise SattcpError(f"{option} changes slow start, which {name} does not use")
    for rivals in _RIVALS:
        if len(both := rivals & set(added)) > 1:
            raise SattcpError(f"{' and '.join(sorted(both))} do the same job: choose one")
    return "+".join([name, *dict.fromkeys(added)])


def of_tcp_alone(text: str) -> str:
    """As `normalized`, for a gateway or a rival, which cannot change the path of all."""
    sender = normalized(text)
    for option in sender.split("+")[1:]:
        if OPTIONS[option].is_of_path:
            raise SattcpError(
                f"{option} changes the link for all: add it to the variant under test"
            )
    return sender


def hosts_of(sender: str) -> str | None:
    """Those that it names itself."""
    return next((option for option in sender.split("+")[1:] if option in HOSTS), None)


def part_of_linux(sender: str) -> list[str]:
    return [option for option in sender.split("+")[1:] if option in _PART_OF_LINUX]


def of_no_use(sender: str) -> dict[str, str]:
    """The options that its variant cannot use on any host, and why."""
    name, *added = sender.split("+")
    variant = variants.variant(name)
    causes: dict[str, str] = {}
    if variant.has_own_repair:
        causes |= dict.fromkeys(
            ("prr", "hystart", "abc", "quick-acks"), "it has its own ACKs and repair"
        )
    if not variant.has_slow_start:
        causes |= dict.fromkeys(("hystart", "abc"), "it has no slow start")
    if variant.is_model_based:
        causes |= dict.fromkeys(("rack", "fack"), "it always has RACK-TLP")
        causes["prr"] = "it sets its own window in a recovery"
    if variant.is_uncontrolled:
        causes |= dict.fromkeys(("iw10", "thesis-start"), "it has no congestion control")
    return {option: causes[option] for option in added if option in causes}


def settings(text: str) -> dict[str, str]:
    """The ini entries for what `normalized` gave, for every TCP of a network."""
    name, *added = text.split("+")
    chosen = {key: value for each in added for key, value in OPTIONS[each].entries.items()}
    return {"*.server[*].tcp.variant": f'"{name}"', **chosen}


def settings_at(text: str, hosts: Sequence[str], receivers: Sequence[str] = ()) -> dict[str, str]:
    """The entries of a sender's options, for these nodes only. `receivers` get what they must."""
    entries: dict[str, str] = {}
    for name in text.split("+")[1:]:
        option = OPTIONS[name]
        nodes = [*hosts, *(receivers if name in _AT_THE_RECEIVER_TOO else ())]
        for key, value in option.entries.items():
            keys = [f"*.{node}.tcp.{key.removeprefix(_ANY_TCP)}" for node in nodes]
            entries |= dict.fromkeys([key] if option.is_of_path else keys, value)
    return entries
