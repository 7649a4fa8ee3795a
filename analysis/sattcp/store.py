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
from dataclasses import asdict, dataclass, field
from pathlib import Path

from sattcp.errors import SattcpError

STORE_FORMAT = 1
RESULT_SUFFIXES = (".sca", ".vec", ".vci")
_MAX_NAME = 200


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


def record_name(variables: str, seed: int) -> str:
    """From the iteration variables and the seed, since run numbers change with `repeat`."""
    plain = re.sub(r'[$"]', "", variables).replace(", ", ",")
    name = re.sub(r"[^\w=,.+-]", "_", plain)
    if name != plain or len(name) > _MAX_NAME:
        name = f"{name[:_MAX_NAME]}-{hashlib.sha256(plain.encode()).hexdigest()[:8]}"
    return f"{name}{',' if name else ''}seed={seed}.json"


def record_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.glob("*seed=*.json") if not file.name.startswith("."))


def checksum(file: Path) -> str:
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def read_record(file: Path) -> Record | None:
    """None if there is none, or if it is damaged."""
    try:
        content = json.loads(file.read_text(encoding="utf-8"))
        if content.pop("format") > STORE_FORMAT:
            raise SattcpError(f"{file} was written by a newer sattcp")
        return Record(**content)
    except (FileNotFoundError, ValueError, TypeError, KeyError, AttributeError):
        return None


def is_intact(file: Path, record: Record) -> bool:
    """Whether the result files are those that the run wrote."""
    results = {file.with_suffix(suffix): value for suffix, value in record.checksums.items()}
    return all(path.exists() and checksum(path) == value for path, value in results.items())


def write_record(file: Path, record: Record) -> None:
    write_json(file, {"format": STORE_FORMAT, **asdict(record)})


def write_json(file: Path, content: object) -> None:
    """Whole or not at all."""
    with _replacing(file) as draft:
        draft.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")


@contextlib.contextmanager
def _replacing(file: Path) -> Iterator[Path]:
    draft = file.with_name(f".draft-{uuid.uuid4().hex}")
    try:
        yield draft
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def set_aside(files: list[Path]) -> Path:
    """Moves runs of one study to a new folder under superseded/, and returns it."""
    study = files[0].parent
    places = (study.parent / "superseded" / f"{study.name}-{n}" for n in itertools.count(1))
    place = next(place for place in places if not place.exists())
    place.mkdir(parents=True)
    for file in files:
        for part in (*(file.with_suffix(suffix) for suffix in RESULT_SUFFIXES), file):
            if part.exists():
                part.rename(place / part.name)
    return place
