"""The user's own laws, NED files and libraries, for a question or a study."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sattcp.errors import SattcpError
from sattcp.model.studies import Study
from sattcp.toolchain.language import ned
from sattcp.toolchain.runs import holds_laws


@dataclass(frozen=True)
class OwnModels:
    ned: tuple[Path, ...] = ()
    libraries: tuple[Path, ...] = ()
    tcp_type: str = ""  # the user's own subtype of SatTcp

    @classmethod
    def load(
        cls, laws: Iterable[Path], folders: Iterable[Path], libraries: Iterable[Path]
    ) -> "OwnModels":
        """From here on their variants and parameters are known.

        Without `folders`, the NED files beside the libraries count.
        """
        libraries = tuple(libraries)
        beside = (each.parent for each in libraries if any(each.parent.glob("*.ned")))
        folders = tuple(dict.fromkeys(tuple(folders) or beside))
        tcp_type = _tcp_type(folders)
        return cls((*folders, *_folder_of_laws(laws, tcp_type)), libraries, tcp_type)


def with_laws(study: Study, laws: Sequence[Path]) -> Study:
    """These take the place of any that it had. From here on its variants are known."""
    if not laws:
        ned.learn(study.ned)
        return study
    folders = [folder for folder in study.ned if not holds_laws(folder)]
    return replace(study, ned=(*folders, *_folder_of_laws(laws, _tcp_type(folders))))


def _folder_of_laws(files: Iterable[Path], tcp_type: str) -> tuple[Path, ...]:
    """One folder of NED, or none without files."""
    if not (files := list(files)):
        return ()
    from sattcp.toolchain import laws

    ned.learn([folder := laws.folder_of(files, tcp_type)])
    return (folder,)


def _tcp_type(folders: Iterable[Path]) -> str:
    """The one that has the variants of all the others."""
    types = ned.learn(folders)
    every = {name for kind in types.values() for name in kind.variants}
    complete = [name for name, kind in types.items() if kind.variants.keys() == every]
    if types and not complete:
        raise SattcpError(f"of the types {', '.join(types)}, let one extend the others")
    return complete[-1] if complete else ""
