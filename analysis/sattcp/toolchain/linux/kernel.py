"""Finds QEMU, and a Linux kernel that is installed or unpacked."""

import gzip
import lzma
import os
import platform
import re
import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from sattcp.errors import NotInstalledError, SattcpError
from sattcp.toolchain import installation

VARIABLE = "SATTCP_KERNEL"
# Linux 6.12's congestion controls, by its names for them.
USUAL_LAWS = (
    *("reno", "cubic", "bbr", "bic", "cdg", "dctcp", "highspeed", "htcp", "hybla", "illinois"),
    *("lp", "nv", "scalable", "vegas", "veno", "westwood", "yeah"),
)
_NO_LAWS = ("diag", "sigpool", "ao")  # other modules that are named tcp_*
_OLDEST = [6, 7]  # whose TCP_INFO counts timeouts
_QEMU = "qemu-system-x86_64"
_HOW_TO_GET = (
    "Unpack Debian's package of Linux 6.12 with `dpkg -x`, and run "
    "`sattcp configure --kernel DIR`; docs/linux.md has the commands"
)
_UNPACKERS: dict[str, Callable[[bytes], bytes]] = {
    ".ko": bytes,
    ".xz": lzma.decompress,
    ".gz": gzip.decompress,
}


@dataclass(frozen=True)
class Kernel:
    image: Path  # ROOT/boot/vmlinuz-RELEASE

    @property
    def release(self) -> str:
        return self.image.name.removeprefix("vmlinuz-")

    @property
    def _folder(self) -> Path:
        root = self.image.parents[1]
        usual, merged = (root / each / "modules" / self.release for each in ("lib", "usr/lib"))
        return usual if usual.is_dir() else merged

    def _linked(self, name: str) -> Path:
        """A package's absolute link is meant for the root into which it was unpacked."""
        link = self._folder / name
        target = link.readlink() if link.is_symlink() else link
        if target != link and target.is_absolute():
            return self.image.parents[1] / target.relative_to("/")
        return link

    def headers(self) -> tuple[Path, Path]:
        """The folder of those that are configured, and that of those which all flavours share."""
        configured, common = self._linked("build"), self._linked("source")
        if not (self._folder / "source").is_symlink():
            common = configured
        needed = (configured / "Module.symvers", configured / "scripts/mod", common / "Makefile")
        if not all(each.exists() for each in needed):
            version = self.release.removesuffix("-amd64")
            raise NotInstalledError(
                f"{self.image.parents[1]} lacks the headers of Linux {self.release}. Unpack "
                f"Debian's linux-headers-{self.release}, linux-headers-{version}-common and "
                f"linux-kbuild-{version} there with `dpkg -x`; docs/linux.md has the commands"
            )
        return configured, common

    def _listed(self, name: str) -> dict[str, str]:
        """The paths of the modules in one of the kernel's lists, by their names."""
        paths = (self._folder / name).read_text().split()
        return {Path(path).stem.replace("-", "_"): path for path in paths}

    def laws(self) -> list[str]:
        every = self._listed("modules.builtin") | self._listed("modules.order")
        found = (name[4:] for name, path in every.items() if "/net/ipv4/tcp_" in path)
        return ["reno", *sorted(name for name in found if name not in _NO_LAWS)]

    def modules(self, names: Iterable[str]) -> list[bytes]:
        """Those that are not built in, unpacked, and each after those that it needs."""
        built_in, loadable = self._listed("modules.builtin"), self._listed("modules.order")
        found: dict[str, bytes] = {}

        def add(name: str) -> None:
            if name in found or name in built_in:
                return
            path = self._folder / loadable.get(name, f"{name}.ko")
            files = (f for f in path.parent.glob(f"{path.name}*") if f.suffix in _UNPACKERS)
            if not (file := next(files, None)):
                raise SattcpError(f"{self._folder} has no module {name}, plain or as .xz or .gz")
            content = _UNPACKERS[file.suffix](file.read_bytes())
            for needed in b",".join(re.findall(rb"\0depends=([\w,-]+)", content)).split(b","):
                if needed:
                    add(needed.decode().replace("-", "_"))
            found[name] = content

        for name in names:
            add(name)
        return list(found.values())


def _numbers(image: Path) -> list[int]:
    return [int(each) for each in re.findall(r"\d+", image.name)]


def in_folder(found: installation.Found) -> Kernel:
    """The newest, but any 6.12 first, since that is the one that our models follow."""
    where = f"{found.root} (from {found.origin})" if found.origin else "this machine"
    images = [each for each in found.root.glob("boot/vmlinuz-*") if _numbers(each) >= _OLDEST]
    if not images:
        raise NotInstalledError(f"{where} has no boot/vmlinuz-* of 6.7 or later. {_HOW_TO_GET}")
    kernel = Kernel(max(images, key=lambda each: (_numbers(each)[:2] == [6, 12], _numbers(each))))
    if not os.access(kernel.image, os.R_OK):
        raise NotInstalledError(f"{kernel.image} may not be read. {_HOW_TO_GET}")
    try:
        kernel.laws()
    except OSError as error:
        cause = f"{where} lacks the modules of Linux {kernel.release}"
        raise NotInstalledError(f"{cause}. {_HOW_TO_GET}") from error
    return kernel


def locate() -> installation.Found:
    if root := os.environ.get(VARIABLE):
        return installation.Found(Path(root).resolve(), VARIABLE)
    return installation.setting("kernel") or installation.Found(Path("/"), "")


def find() -> Kernel:
    found = locate()
    try:
        return in_folder(found)
    except NotInstalledError as error:
        if not found.origin:
            raise
        raise SattcpError(str(error)) from error  # a folder that the user named


def known_laws() -> list[str]:
    """Also without a kernel, so that a name is understood and the lack is reported."""
    try:
        return list(dict.fromkeys([*USUAL_LAWS, *find().laws()]))
    except SattcpError:
        return list(USUAL_LAWS)


def find_qemu() -> Path:
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        raise NotInstalledError("--simulator linux needs Linux on x86-64")
    if not (program := shutil.which(_QEMU)):
        raise NotInstalledError(f"{_QEMU} is not on the PATH: install the package qemu-system-x86")
    return Path(program)
