"""A sender: a variant with the options that a plus sign adds to it, as in cubic+rack."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sattcp.catalog import variants
from sattcp.errors import SattcpError, unknown

HOSTS = ("linux", "tuned", "rfc")
HANDOVER_SIGNAL = "handover-signal"
QUIC = "quic"
QUIC_STACKS = ("quinn", "chromium", "firefox", "quiche", "quic-go", "picoquic", "tuned")
_ANY_TCP = "**.tcp."


@dataclass(frozen=True)
class Option:
    summary: str
    entries: Mapping[str, str]  # of an ini file
    job: str = ""  # two options with the same job exclude each other
    needs_sack: bool = False
    needs_slow_start: bool = False
    is_part_of_linux: bool = False
    is_at_both_ends: bool = False
    needs_quic: bool = False

    @property
    def is_of_path(self) -> bool:
        return not all(key.startswith(_ANY_TCP) for key in self.entries)


def _tcp(**parameters: object) -> dict[str, str]:
    return {_ANY_TCP + name: str(value).lower() for name, value in parameters.items()}


OPTIONS = {
    "linux": Option(
        "Run on Linux 6.12 as it ships, whatever --hosts says", _tcp(hosts='"linux"'), job="hosts"
    ),
    "tuned": Option(
        "Run on Linux 6.12 with large socket buffers", _tcp(hosts='"tuned"'), job="hosts"
    ),
    "rfc": Option(
        "Run only what the variant's paper or RFC specifies", _tcp(hosts='"rfc"'), job="hosts"
    ),
    "hystart": Option(
        "End slow start when the RTT rises: HyStart++, RFC 9406",
        _tcp(useHyStart=True),
        job="end of slow start",
    ),
    "search": Option(
        "End slow start when the delivery rate stops growing: SEARCH 4.1",
        _tcp(useSearch=True),
        job="end of slow start",
        needs_slow_start=True,
    ),
    "resume": Option(
        "Jump towards the last connection's rate: Careful Resume, RFC 9959",
        _tcp(useCarefulResume=True),
        needs_slow_start=True,
        is_at_both_ends=True,
    ),
    "prr": Option(
        "Reduce the window gradually in a recovery: PRR, RFC 9937",
        _tcp(usePrr=True),
        is_part_of_linux=True,
    ),
    "rack": Option(
        "Detect losses by time, and probe for a lost tail: RACK-TLP, RFC 8985",
        _tcp(useRackTlp=True),
        job="loss detection",
        needs_sack=True,
        is_part_of_linux=True,
    ),
    "fack": Option(
        "Count every hole below the highest SACK as lost: forward acknowledgment",
        _tcp(useFack=True),
        job="loss detection",
        needs_sack=True,
    ),
    "dsack": Option(
        "Report duplicates, and undo a needless recovery: RFC 2883 and 3708",
        _tcp(useDsack=True),
        needs_sack=True,
        is_part_of_linux=True,
        is_at_both_ends=True,
    ),
    "ecn": Option(
        "Back off for a queue's mark as for a loss: ECN, RFC 3168",
        _tcp(ecnWillingness=True),
        is_at_both_ends=True,
    ),
    "iw10": Option(
        "Start with a window of ten segments",
        _tcp(initialWindow=10),
        job="initial window",
        is_part_of_linux=True,
    ),
    "thesis-start": Option(
        "Start as in the ADaLR thesis: two segments, and an ssthresh of 64 KB",
        _tcp(initialWindow=2, initialSsthresh=65535),
        job="initial window",
    ),
    "abc": Option(
        "Grow by acknowledged bytes, up to two segments per ACK: RFC 3465",
        _tcp(byteCountingLimit=2),
    ),
    "quick-acks": Option(
        "Delay ACKs only after slow start", _tcp(quickAcksInSlowStart=True), is_at_both_ends=True
    ),
    "fast-open": Option(
        "Send the request in the SYN: Fast Open, RFC 7413",
        _tcp(useFastOpen=True),
        is_at_both_ends=True,
    ),
    "snoop": Option("Retransmit the downlink's losses from the gateway", {"*.snoop": "true"}),
    "freeze": Option("Close the window during an outage, as M-TCP does", {"*.freeze": "true"}),
    "header-compression": Option(
        "Compress headers on the link: RFC 1144", {"*.headerCompression": "true"}
    ),
    "ack-filter": Option("Drop older ACKs from the uplink's queue", {"*.ackFiltering": "true"}),
    "acks-first": Option("Queue ACKs ahead of data on the link", {"*.acksFirst": "true"}),
    "arq": Option("Retransmit on the link, up to three times", {"*.arqRetries": "3"}),
    "fec": Option(
        "Correct errors with the Reed-Solomon code (255, 223)",
        {"*.satellite.*.fecCodeRate": "223 / 255"},
    ),
    "adaptive-fec": Option(
        "Correct errors with a code that follows their rate", {"*.satellite.*.fecAdaptive": "true"}
    ),
    HANDOVER_SIGNAL: Option(
        "Tell the congestion control of each change of the path, half a second ahead",
        _tcp(useHandoverSignal=True),
    ),
    QUIC: Option(
        "Run over QUIC in place of TCP: RFC 9000 and 9002",
        _tcp(useQuic=True, likeLinux=False),
        is_at_both_ends=True,
    ),
    "0rtt": Option(
        "Over QUIC, send the request with the first packet to a known server",
        _tcp(quicZeroRtt=True),
        is_at_both_ends=True,
        needs_quic=True,
    ),
    "ack-frequency": Option(
        "Over QUIC, ask for one ACK in ten packets",
        _tcp(quicPacketsPerAck=10),
        is_at_both_ends=True,
        needs_quic=True,
    ),
}
_NOT_OVER_QUIC = {
    **dict.fromkeys(("prr", "rack", "fack", "dsack"), "QUIC has its own loss recovery"),
    **dict.fromkeys(("linux", "tuned"), "QUIC's ends are set by --quic-client and --quic-server"),
    "thesis-start": "QUIC starts as its --quic-server does, or with +iw10",
    "abc": "QUIC always counts bytes",
    "quick-acks": "QUIC acknowledges as its --quic-client does",
    "fast-open": "QUIC has +0rtt",
}
_READING_TCP = ("snoop", "freeze", "header-compression", "ack-filter", "acks-first")


def is_over_quic(sender: str) -> bool:
    return QUIC in sender.split("+")[1:]


def over_tcp(sender: str) -> str:
    """Without the options that only QUIC has."""
    name, *added = sender.split("+")
    return "+".join([name, *(o for o in added if o != QUIC and not OPTIONS[o].needs_quic)])


def check_over_quic(sender: str) -> None:
    name, *added = sender.split("+")
    if name == "newreno":
        raise SattcpError("newreno is TCP without SACK; QUIC's NewReno is sack+quic")
    if not variants.variant(name).runs_over_quic:
        raise SattcpError(f"{name} changes TCP's header or repair, so it cannot run over QUIC")
    for option in added:
        if option in _NOT_OVER_QUIC:
            raise SattcpError(f"{option} is only for TCP: {_NOT_OVER_QUIC[option]}")


def normalized(text: str) -> str:
    """A variant and its options, checked and in lower case."""
    first, *added = (part.strip().lower() for part in text.split("+"))
    name = variants.variant(first).name
    if QUIC in added:
        check_over_quic("+".join([name, *added]))
    for option in added:
        if option not in OPTIONS:
            raise unknown("option", option, OPTIONS)
        if OPTIONS[option].needs_sack and variants.variant(name).has_own_repair:
            raise SattcpError(f"{option} changes how losses are found, and {name} has its own way")
        if OPTIONS[option].needs_sack and not variants.variant(name).offers_sack:
            raise SattcpError(f"{option} needs SACK, which {name} does not use")
        takes_it = variants.variant(name).has_slow_start or (
            option == "resume" and variants.variant(name).resumes
        )
        if OPTIONS[option].needs_slow_start and not takes_it:
            raise SattcpError(f"{option} changes slow start, which {name} does not use")
    for job in sorted({OPTIONS[option].job for option in added} - {""}):
        if len(both := {option for option in added if OPTIONS[option].job == job}) > 1:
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
    """The hosts that one of its options names, if any does."""
    return next((option for option in sender.split("+")[1:] if option in HOSTS), None)


def is_told_of_handovers(sender: str) -> bool:
    return HANDOVER_SIGNAL in sender.split("+")[1:]


def part_of_linux(sender: str) -> list[str]:
    added = [] if is_over_quic(sender) else sender.split("+")[1:]
    return [option for option in added if OPTIONS[option].is_part_of_linux]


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
    if not variant.has_fast_recovery:
        causes["prr"] = "it has no fast recovery"
    if variant.is_model_based:
        causes |= dict.fromkeys(("rack", "fack"), "it always has RACK-TLP")
        causes["prr"] = "it sets its own window in a recovery"
    if variant.is_uncontrolled:
        causes |= dict.fromkeys(("iw10", "thesis-start"), "it has no congestion control")
    if not variant.may_hear_handovers:
        causes[HANDOVER_SIGNAL] = "it does not listen for handovers"
    if QUIC in added:
        causes |= dict.fromkeys(_READING_TCP, "it reads TCP's header, and lets QUIC pass")
    return {option: causes[option] for option in added if option in causes}


def settings_at(text: str, hosts: Sequence[str], receivers: Sequence[str] = ()) -> dict[str, str]:
    """The entries of a sender's options, for `hosts` and, if both ends need one, `receivers`."""
    entries: dict[str, str] = {}
    for name in text.split("+")[1:]:
        option = OPTIONS[name]
        nodes = [*hosts, *(receivers if option.is_at_both_ends else ())]
        entries |= option.entries if option.is_of_path else _at(nodes, option.entries)
    return entries | (quic_settings_at(text, hosts) if is_over_quic(text) else {})


def quic_settings_at(text: str, hosts: Sequence[str]) -> dict[str, str]:
    """Those of its entries that only a QUIC connection heeds."""
    entries: dict[str, str] = {}
    for name in text.split("+")[1:]:
        entries |= OPTIONS[name].entries if OPTIONS[name].needs_quic else {}
        entries |= _tcp(quicInitialWindow=10) if name == "iw10" else {}
    return _at(hosts, entries)


def _at(nodes: Sequence[str], entries: Mapping[str, str]) -> dict[str, str]:
    return {
        f"*.{node}.tcp.{key.removeprefix(_ANY_TCP)}": value
        for key, value in entries.items()
        for node in nodes
    }
