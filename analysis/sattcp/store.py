"""A results folder: one subfolder per study, and one scalar file per run."""

import hashlib
import itertools
import json
import re
from dataclasses import dataclass
from pathlib import Path

from sattcp import build, project
from sattcp.errors import SattcpError
from sattcp.simulator import Run
from sattcp.studies import Study

STORE_FORMAT = 1
_MANIFEST = "study.json"
_MAX_NAME = 200


@dataclass(frozen=True)
class StudyFolder:
    path: Path
    sample_interval: float | None
    superseded: Path | None  # where results of another model or other settings were moved to

    def file_of(self, run: Run) -> Path:
        """Named for the iteration variables and the seed: run numbers change with `repeat`."""
        plain = re.sub(r'[$"]', "", run.variables).replace(", ", ",")
        name = re.sub(r"[^\w=,.+-]", "_", plain)
        if name != plain or len(name) > _MAX_NAME:
            name = f"{name[:_MAX_NAME]}-{hashlib.sha256(plain.encode()).hexdigest()[:8]}"
        return self.path / f"{name}{',' if name else ''}seed={run.seed}.sca"


def model_digest(study: Study) -> str:
    """Changes with anything that could change the study's results."""
    inputs = [
        build.LIBRARY,
        *sorted(project.NED.rglob("*.ned")),
        *sorted(project.INI.glob("*.ini")),
        *sorted(study.ini.parent.glob("*.ini")),
    ]
    digest = hashlib.sha256()
    for file in inputs:
        digest.update(file.read_bytes())
    return digest.hexdigest()


def read_manifest(folder: Path) -> dict[str, object]:
    """The manifest, or nothing for a folder without one, such as opp_runall leaves."""
    file = folder / _MANIFEST
    if not file.exists():
        return {}
    try:
        manifest = dict(json.loads(file.read_text(encoding="utf-8")))
        version = int(manifest["format"])
    except (ValueError, TypeError, KeyError) as error:
        raise SattcpError(f"{file} is damaged; delete it to keep the results beside it") from error
    if version > STORE_FORMAT:
        raise SattcpError(f"{folder} was written by a newer sattcp (format {version})")
    return manifest


def prepare(results: Path, study: Study, sample_interval: float | None) -> StudyFolder:
    """The folder for a study's runs. Results that would not mix with new ones are moved aside."""
    folder = results / study.name
    old = read_manifest(folder)
    model = model_digest(study)
    interval = old.get("sample_interval")
    if old.get("model") == model and sample_interval in (None, interval):
        return StudyFolder(folder, interval if isinstance(interval, float) else None, None)

    superseded = None
    if any(folder.glob("*.sca")):
        places = (results / "superseded" / f"{study.name}-{n}" for n in itertools.count(1))
        superseded = next(place for place in places if not place.exists())
        superseded.parent.mkdir(exist_ok=True)
        folder.rename(superseded)
    folder.mkdir(parents=True, exist_ok=True)
    manifest = {"format": STORE_FORMAT, "model": model, "sample_interval": sample_interval}
    (folder / _MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    return StudyFolder(folder, sample_interval, superseded)
