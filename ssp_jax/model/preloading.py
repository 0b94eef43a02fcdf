"""Loads the programs that a model needed first last time, while its weights are still being read.

For one line, loading programs takes as long as reading the model, and it does not hold the GIL.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

from ssp_jax.storage import PathLike
from ssp_jax.user_cache import read_entry, write_entry

T = TypeVar("T")

_PROGRAMS = 5  # A line with terms needs the encoder, up to three kinds of search, and scoring.


class Preloader(Generic[T]):
    """Keeps their list in the cache. `load` gets an entry's name, and runs on another thread."""

    def __init__(self, folder: PathLike, list_name: str, load: Callable[[str], T | None]) -> None:
        self._folder, self._list = folder, list_name
        self._expected = (read_entry(folder, list_name) or b"").decode().split()
        self._needed: list[str] = []
        thread = ThreadPoolExecutor(1, "preloader")
        self._loading = {name: thread.submit(load, name) for name in self._expected}
        thread.shutdown(wait=False)

    def take(self, name: str) -> T | None:
        """The program, if it was expected. The first ones that are asked for are expected next time."""
        loading = self._loading.pop(name, None)
        if len(self._needed) < _PROGRAMS:
            self._needed.append(name)
            if self._needed != self._expected[: len(self._needed)]:
                write_entry(self._folder, self._list, " ".join(self._needed).encode())
        else:
            self._loading.clear()
        # It may call kernels that were not registered yet. The caller then loads it itself.
        return loading.result() if loading and not loading.exception() else None
