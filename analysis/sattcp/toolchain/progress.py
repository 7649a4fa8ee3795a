"""How a run that is under way tells how far it has come, and learns that it must stop."""

import contextlib
import threading
from collections.abc import Callable, Iterator

from sattcp.errors import OutOfMemoryError, RunInterruptedError

_LEAST_FREE_BYTES = 200_000_000
_current = threading.local()


class Watch:
    """Follows the runs of several threads."""

    def __init__(self, tell: Callable[[float], object] = lambda _: None) -> None:
        self._tell = tell
        self._shares: dict[int, float] = {}  # by thread
        self._enders: set[Callable[[], object]] = set()
        self._is_stopped = False

    def follow_this_thread(self) -> None:
        """Called again, it takes the thread's last run as ended."""
        _current.watch = self
        self._shares[threading.get_ident()] = 0

    def under_way(self) -> float:
        """The sum of the shares that are done of the unfinished runs."""
        return sum(self._shares.copy().values())

    def stop(self) -> None:
        self._is_stopped = True
        for end in self._enders.copy():
            end()


def _watch() -> Watch:
    return getattr(_current, "watch", None) or Watch()


def report(share: float) -> None:
    """Raises if the run must stop. Linux would kill a process sooner than refuse it memory."""
    import psutil  # a short run never comes here

    watch = _watch()
    watch._shares[threading.get_ident()] = share
    watch._tell(share)
    if watch._is_stopped:
        raise RunInterruptedError("the run was interrupted")
    if psutil.virtual_memory().available < _LEAST_FREE_BYTES:
        raise OutOfMemoryError


@contextlib.contextmanager
def stopped_by(end: Callable[[], object]) -> Iterator[None]:
    """For a run in another process, which `end` ends."""
    watch = _watch()
    watch._enders.add(end)
    try:
        if watch._is_stopped:
            end()
        yield
    finally:
        watch._enders.discard(end)
