"""Loads the programs that a model needed last time ahead of their use, the first while its weights are read.

For one line, loading programs takes as long as reading the model, and it does not hold the GIL.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

from ssp_jax.storage import PathLike
from ssp_jax.user_cache import read_entry, write_entry

T = TypeVar("T")

_AHEAD = 5  # A line with terms needs the encoder, up to three kinds of search, and scoring.
_MOST_LISTED = 40


class Preloader(Generic[T]):
    """Keeps their list in the cache. `load` gets an entry's name, and runs on another thread."""

    def __init__(self, folder: PathLike, list_name: str, load: Callable[[str], T | None]) -> None:
        self._folder, self._list, self._load = folder, list_name, load
        self._expected = (read_entry(folder, list_name) or b"").decode().split()
        self._needed: list[str] = []
        self._thread = ThreadPoolExecutor(1, "preloader")
        self._loading: dict[str, Future[T | None]] = {}
        self._start(self._expected[:_AHEAD])

    def take(self, name: str) -> T | None:
        """The program, if it was expected. Those that are asked for are expected next time."""
        loading = self._loading.pop(name, None)
        if len(self._needed) < _MOST_LISTED:
            self._needed.append(name)
            if self._needed != self._expected[: len(self._needed)]:
                write_entry(self._folder, self._list, " ".join(self._needed).encode())
        else:
            self._loading.clear()
        if len(self._needed) >= _AHEAD and name in self._expected:  # A short run would load them in vain.
            self._start(self._expected[self._expected.index(name) + 1 :][:2])
        # It may call kernels that were not registered yet. The caller then loads it itself.
        return loading.result() if loading and not loading.exception() else None

    def _start(self, names: list[str]) -> None:
        for name in names:
            if name not in self._loading and name not in self._needed:
                self._loading[name] = self._thread.submit(self._load, name)
