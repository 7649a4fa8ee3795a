"""Calls functions in parallel, with a progress bar."""

import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import NoReturn, TypeVar

from tqdm import tqdm

from sattcp.errors import SattcpError

Key = TypeVar("Key")


def progress_bar(total: int, title: str, *, quiet: bool = False) -> "tqdm[NoReturn]":
    """If `quiet`, it shows on a terminal only, and leaves no trace."""
    return tqdm(
        desc=title,
        total=total,
        unit="run",
        mininterval=0.2 if sys.stderr.isatty() else 30,  # a log file needs few updates
        maxinterval=60,
        leave=not quiet,
        disable=None if quiet else False,
    )


def run_all(
    tasks: Mapping[Key, Callable[[], object]], workers: int, title: str, *, quiet: bool = False
) -> dict[Key, str]:
    """Returns the cause of each failure."""
    failures: dict[Key, str] = {}
    if not tasks:
        return failures
    pool = ThreadPoolExecutor(workers)
    try:
        futures = {pool.submit(task): key for key, task in tasks.items()}
        with progress_bar(len(tasks), title, quiet=quiet) as bar:
            for future in as_completed(futures):
                try:
                    future.result()
                except SattcpError as error:
                    failures[futures[future]] = str(error)
                bar.update()
    finally:
        pool.shutdown(cancel_futures=True)
    return failures
