"""The files that a guest starts with, as an archive that is the same every time."""

import re
import shutil
import stat
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from sattcp.errors import NotInstalledError

_MOUNT_POINTS = ("dev", "proc", "sys", "run")


def numbered(modules: Iterable[bytes]) -> dict[str, bytes]:
    """By the names under which sattcp-agent loads them."""
    return {f"{number:02}.ko": content for number, content in enumerate(modules)}


def program(name: str) -> dict[str, bytes]:
    """One of this machine's, with its libraries, for a guest that runs a script."""
    if not (file := shutil.which(name)):
        raise NotInstalledError(f"{name} is not on the PATH")
    linked = subprocess.run(["ldd", file], capture_output=True, text=True).stdout
    libraries = {path: Path("/", path).read_bytes() for path in re.findall(r"/(\S+) \(", linked)}
    return {f"bin/{Path(name).name}": Path(file).read_bytes(), **libraries}


def of(files: Mapping[str, bytes]) -> bytes:
    """In cpio's format "newc". The paths are relative, and every file is executable."""
    folders = {str(each) for name in files for each in PurePosixPath(name).parents} - {"."}
    entries = [(name, stat.S_IFDIR, b"") for name in sorted({*folders, *_MOUNT_POINTS})]
    entries += [(name, stat.S_IFREG, content) for name, content in sorted(files.items())]
    archive = bytearray()
    for number, (name, kind, content) in enumerate([*entries, ("TRAILER!!!", 0, b"")], 1):
        path = name.encode() + b"\0"
        fields = (number, kind | 0o755, 0, 0, 1, 0, len(content), 0, 0, 0, 0, len(path), 0)
        for part in (b"070701" + b"".join(b"%08x" % each for each in fields) + path, content):
            archive += part + bytes(-len(part) % 4)
    return bytes(archive)
