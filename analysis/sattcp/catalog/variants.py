"""The TCP variants, read from SatTcp.ned's generated list and from the user's own types."""

from collections.abc import Sequence
from dataclasses import dataclass

from sattcp.errors import SattcpError, unknown
from sattcp.language import ned
from sattcp.toolchain.linux import kernel


@dataclass(frozen=True)
class Variant:
    name: str
    label: str
    summary: str
    baseline: str | None
    is_model_based: bool = False
    has_agreed_rate: bool = False
    is_uncontrolled: bool = False  # it has no congestion control
    has_own_repair: bool = False  # the options that detect losses do not reach it
    has_slow_start: bool = True
    offers_sack: bool = True
    has_fast_recovery: bool = True
    needs_handover_signal: bool = False
    may_hear_handovers: bool = True  # as a user's own may
    runs_over_quic: bool = True
    resumes: bool = False  # its own start has Careful Resume

    @property
    def listed(self) -> str:
        return self.summary + (". No congestion control" if self.is_uncontrolled else "")


def all_variants() -> dict[str, Variant]:
    ours = ned.variant_properties(only_ours=True)
    return {
        name: Variant(
            name,
            keys.get("label", name),
            keys.get("summary", ""),
            keys.get("baseline"),
            "modelBased" in keys,
            "agreedRate" in keys,
            "uncontrolled" in keys,
            "ownRepair" in keys,
            not keys.keys() & {"modelBased", "uncontrolled", "ownStart"},
            "withoutSack" not in keys,
            "withoutFastRecovery" not in keys,
            "hearsHandovers" in keys,
            "hearsHandovers" in keys or name not in ours,
            not keys.keys() & {"tcpOnly", "ownRepair", "withoutSack"},
            "resumes" in keys,
        )
        for name, keys in ned.variant_properties().items()
    }


def variant(name: str) -> Variant:
    variants = all_variants()
    if name.lower() == "quic" and "quic" not in variants:
        raise SattcpError(
            "QUIC is a transport, and needs a congestion control: type cubic+quic, or bbr3+quic"
        )
    if name.lower() not in variants:
        if name.lower() in kernel.known_laws():
            return Variant(name.lower(), name.lower(), "Only with --simulator linux", None)
        raise unknown("variant", name, variants)
    return variants[name.lower()]


def label(name: str) -> str:
    """The name for a legend, with any options. A name that is no variant's stands for itself."""
    first, plus, added = name.partition("+")
    return ned.variant_properties().get(first, {}).get("label", first) + plus + added


def baseline_among(text: str, names: Sequence[str]) -> str:
    """The one of `names` that a user means, in any case and with its options in any order."""

    def parts(name: str) -> tuple[str, set[str]]:
        first, *added = (part.strip().lower() for part in name.split("+"))
        return first, set(added)

    if not names:
        raise SattcpError(f"these runs have no variants, so {text!r} cannot be their baseline")
    if not (found := [name for name in names if parts(name) == parts(text)]):
        raise unknown("baseline", text, names)
    if len(names) == 1:
        raise SattcpError(f"the baseline {names[0]} is the only variant: name another beside it")
    return text if text in found else found[0]


def baselines() -> dict[str, str]:
    return {each.name: each.baseline for each in all_variants().values() if each.baseline}
