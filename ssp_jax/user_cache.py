"""The user's cache, for what is slow to make and can always be made again."""

import contextlib
import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from etils import epath

from ssp_jax.errors import UserError
from ssp_jax.storage import PathLike, whole_file

_DIGEST_SIZE = hashlib.sha1().digest_size


def cache_folder(name: str) -> epath.Path | None:
    """A folder that only the user can read or write. A read-only home has none, which only costs time."""
    folder = epath.Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "ssp_jax", name)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return None
    return folder


def cached(folder: PathLike | None, key: str, make: Callable[[], bytes]) -> bytes:
    """The entry for `key`, which is made if it is missing or damaged. Processes can share the folder."""
    if folder is None:
        return make()
    name = entry_name(key)
    if (content := read_entry(folder, name)) is None:
        content = make()
        write_entry(folder, name, content)
    return content


def entry_name(key: str) -> str:
    return _digest(key.encode(errors="replace")).hex()


def read_entry(folder: PathLike, name: str) -> bytes | None:
    with contextlib.suppress(OSError):
        with epath.Path(folder, name).open("rb") as file:
            digest, content = file.read(_DIGEST_SIZE), file.read()
        if digest == _digest(content):
            with contextlib.suppress(OSError):
                os.utime(epath.Path(folder, name))  # For `evict`.
            return content
    return None


def write_entry(folder: PathLike, name: str, content: bytes) -> None:
    with contextlib.suppress(OSError, UserError), whole_file(epath.Path(folder, name), "wb") as file:
        file.write(_digest(content) + content)


def evict(folder: PathLike, most_bytes: int) -> None:
    """Deletes the entries that have gone unused for longest, until the rest fit. Other files stay."""
    with contextlib.suppress(OSError):
        entries = [(path.stat(), path) for path in Path(folder).glob("[0-9a-f]" * 2 * _DIGEST_SIZE)]
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
            most_bytes -= status.st_size
            if most_bytes < 0:
                path.unlink()


def _digest(content: bytes) -> bytes:
    return hashlib.sha1(content, usedforsecurity=False).digest()
