"""A results folder: a subfolder per study, with each run's result files and its record.

The record, a JSON file, is written last and at once. A run without a sound one does not exist.
"""

import contextlib
import hashlib
import itertools
import json
import re
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import msgspec

from sattcp.errors import SattcpError
from sattcp.outputs import checksum
from sattcp.toolchain import result_files

STORE_FORMAT = 2
RESULT_SUFFIXES = (".sca", ".vec", ".vci")
_MAX_NAME = 200
_SUPERSEDED = "superseded"

Stored = TypeVar("Stored")


@dataclass(frozen=True)
class Record:
    """What a run was, and what it left. A failed run has a `failure` and no files."""

    variables: str
    seed: int
    configuration: str  # a digest of every ini entry that applies
    build: str  # a digest of the libraries and the NED files
    sample_interval: float | None = None
    checksums: dict[str, str] = field(default_factory=dict)  # by suffix
    failure: str | None = None
    seconds: float = 0
    origin: dict[str, str] = field(default_factory=dict)
    repeat: dict[str, str] = field(default_factory=dict)  # a command for each user interface
    finished: bool = True
    is_random: bool = True  # false only where the meter saw that it drew no random number
    has_series: bool = False  # the meter's; a study may record other vectors


@dataclass(frozen=True)
class _Versioned:
    format: int


def with_facts(record: Record, scalar_file: Path) -> Record:
    """With the three fields that come from the run's result files."""
    scalars = result_files.scalars(scalar_file)
    meter = {each.name: each.value for each in scalars if each.module.endswith(".meter")}
    vectors = scalar_file.with_suffix(".vec")
    modules = result_files.vector_modules(vectors) if vectors.exists() else ()
    return replace(
        record,
        finished=meter.get("finished") != 0,
        is_random=meter.get("random_draws") != 0,
        has_series=any(module.endswith(".meter") for module in modules),
    )


def record_name(variables: str, seed: int) -> str:
    """From the iteration variables and the seed, since run numbers change with `repeat`."""
    plain = re.sub(r'[$"]', "", variables).replace(", ", ",")
    name = re.sub(r"[^\w=,.+-]", "_", plain)
    if name != plain or len(name) > _MAX_NAME:
        name = f"{name[:_MAX_NAME]}-{hashlib.sha256(plain.encode()).hexdigest()[:8]}"
    return f"{name}{',' if name else ''}seed={seed}.json"


def record_files(folder: Path) -> list[Path]:
    is_name = re.compile(r"([\w=,.+-]+,)?seed=\d+\.json").fullmatch
    return sorted(f for f in folder.glob("*seed=*.json") if is_name(f.name) and f.name[0] != ".")


def records(folder: Path) -> dict[Path, Record | None]:
    """None for one that is damaged. A copy under another name is no run, and is left out."""
    found = ((file, read_record(file)) for file in record_files(folder))
    return {f: r for f, r in found if r is None or f.name == record_name(r.variables, r.seed)}


def read_json(file: Path, kind: type[Stored], newest: int) -> tuple[Stored, int] | None:
    """With its format. None if there is no such file, or if it is damaged."""
    try:
        version = msgspec.json.decode(content := file.read_bytes(), type=_Versioned).format
        if version > newest:
            raise SattcpError(f"{file} was written by a newer sattcp")
        return msgspec.json.decode(content, type=kind), version
    except (FileNotFoundError, msgspec.DecodeError, UnicodeError):
        return None


def read_record(file: Path) -> Record | None:
    """None if there is none, or if it is damaged."""
    record, version = read_json(file, Record, STORE_FORMAT) or (None, 0)
    if record and version == 1 and (scalars := file.with_suffix(".sca")).exists():
        return with_facts(record, scalars)
    return record


def is_intact(file: Path, record: Record) -> bool:
    """Whether the result files are those that the run wrote."""
    results = {file.with_suffix(suffix): value for suffix, value in record.checksums.items()}
    return all(path.exists() and checksum(path) == value for path, value in results.items())


def write_record(file: Path, record: Record) -> None:
    write_json(file, {"format": STORE_FORMAT, **vars(record)})


def write_json(file: Path, content: object) -> None:
    """Whole or not at all."""
    with _replacing(file) as draft:
        draft.write_text(msgspec.json.format(json.dumps(content)) + "\n", encoding="utf-8")


@contextlib.contextmanager
def _replacing(file: Path) -> Iterator[Path]:
    draft = file.with_name(f".draft-{uuid.uuid4().hex}")
    try:
        yield draft
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def result_files_of(file: Path) -> list[Path]:
    """Those that a run with this record may have."""
    return [file.with_suffix(suffix) for suffix in RESULT_SUFFIXES]


def move(file: Path, folder: Path) -> None:
    """A run's record and its results."""
    for part in (*result_files_of(file), file):
        if part.exists():
            part.rename(folder / part.name)


def set_aside(files: list[Path]) -> Path:
    """Moves runs of one study to a new folder under superseded/, and returns it."""
    study = files[0].parent
    places = (study.parent / _SUPERSEDED / f"{study.name}-{n}" for n in itertools.count(1))
    place = next(place for place in places if not place.exists())
    place.mkdir(parents=True)
    for file in files:
        move(file, place)
    return place


def superseded(folder: Path) -> list[Path]:
    """The records that were set aside from a study's folder."""
    places = (folder.parent / _SUPERSEDED).glob("*-*")
    own = (place for place in places if place.name.rpartition("-")[0] == folder.name)
    return [file for place in own for file in record_files(place)]
