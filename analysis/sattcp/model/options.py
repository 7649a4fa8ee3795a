"""A sender: a variant with the options that a plus sign adds to it, as in cubic+rack."""

from collections.abc import Sequence
from dataclasses import dataclass

from sattcp.errors import SattcpError, unknown
from sattcp.model import variants

_ANY_TCP = "**.tcp."


@dataclass(frozen=True)
class Option:
    summary: str
    key: str
    value: str = "true"

    @property
    def is_of_path(self) -> bool:
        return not self.key.startswith(_ANY_TCP)


OPTIONS = {
    "hystart": Option("HyStart++, RFC 9406", "**.tcp.useHyStart"),
    "prr": Option("Proportional rate reduction, RFC 6937", "**.tcp.usePrr"),
    "rack": Option("RACK-TLP, RFC 8985", "**.tcp.useRackTlp"),
    "fack": Option("Forward acknowledgment", "**.tcp.useFack"),
    "iw10": Option("An initial window of ten segments", "**.tcp.initialWindow", "10"),
    "abc": Option("Byte counting with L = 2, RFC 3465", "**.tcp.byteCountingLimit", "2"),
    "quick-acks": Option("Delayed ACKs only after slow start", "**.tcp.quickAcksInSlowStart"),
    "snoop": Option("A Snoop agent at the gateway", "*.snoop"),
    "ack-filter": Option("ACK filtering on the uplink", "*.ackFiltering"),
    "acks-first": Option("ACKs go ahead of data in the link's queues", "*.acksFirst"),
    "arq": Option("Link ARQ with three retries", "*.arqRetries", "3"),
    "fec": Option("The Reed-Solomon code (255, 223)", "*.satellite.*.fecCodeRate", "223 / 255"),
    "adaptive-fec": Option("A code that follows the errors", "*.satellite.*.fecAdaptive"),
}
_RIVALS = ({"rack", "fack"}, {"snoop", "arq"})
_NEED_SACK = {"rack", "fack"}
_AT_THE_RECEIVER_TOO = {"quick-acks"}


def normalized(text: str) -> str:
    """A variant and its options, checked and in lower case."""
    first, *added = (part.strip().lower() for part in text.split("+"))
    name = variants.variant(first).name
    for option in added:
        if option not in OPTIONS:
            raise unknown("option", option, OPTIONS)
        if option in _NEED_SACK and name.endswith("newreno"):
            raise SattcpError(f"{option} needs SACK, which {name} does not use")
    for pair in _RIVALS:
        if pair <= set(added):
            raise SattcpError(f"{' and '.join(sorted(pair))} do the same job: choose one")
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


def settings(text: str) -> dict[str, str]:
    """The ini entries for what `normalized` gave, for every TCP of a network."""
    name, *added = text.split("+")
    chosen = {OPTIONS[option].key: OPTIONS[option].value for option in added}
    return {"*.server[*].tcp.variant": f'"{name}"', **chosen}


def settings_at(text: str, hosts: Sequence[str], receivers: Sequence[str] = ()) -> dict[str, str]:
    """The entries of a sender's options, for these nodes only. `receivers` get what they must."""
    entries: dict[str, str] = {}
    for name in text.split("+")[1:]:
        option = OPTIONS[name]
        nodes = [*hosts, *(receivers if name in _AT_THE_RECEIVER_TOO else ())]
        keys = [f"*.{node}.tcp.{option.key.removeprefix(_ANY_TCP)}" for node in nodes]
        entries |= dict.fromkeys([option.key] if option.is_of_path else keys, option.value)
    return entries
