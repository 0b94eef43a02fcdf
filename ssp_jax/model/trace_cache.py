"""Keeps what comes of tracing a model, its shapes and compiled programs, so that a second run traces nothing.

JAX's own cache finds a program by its text, and tracing to get that text takes seconds. Here the key is what
the text follows from: the arguments, the numerical source, the libraries and the machine. Entries lie in
JAX's cache folder and, like its own, hold machine code: whoever can write there is trusted.
"""

import functools
import importlib.metadata
import math
import os
import pickle
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import jax
from jax.experimental import serialize_executable
from jax.stages import Compiled, Lowered

from ssp_jax.kernels.library import cpu_features
from ssp_jax.model.preloading import Preloader
from ssp_jax.user_cache import cached, entry_name, evict, read_entry, write_entry

T = TypeVar("T")

_PACKAGE = Path(__file__).parent.parent
_TRACED_SOURCE = (
    "config/model.py",
    "terms/hints.py",
    "vocab/vocabulary.py",
    "inference/*.py",
    "kernels/*.py",
    "model/*.py",
    "search/*.py",
)
_LEAST_TIME = "jax_persistent_cache_min_compile_time_secs"
_MOST_BYTES = 1 << 30  # Some 500 programs.
_changing_settings = threading.Lock()
_preloader: Preloader[Compiled] | None = None  # That of the model which was opened last.


def load_or_trace(key: object, trace: Callable[[], T]) -> T:
    """What `trace` returns. The `repr` of `key` must tell that from all other results."""
    if not (folder := _folder()):
        return trace()
    return pickle.loads(cached(folder, repr((key, _versions())), lambda: pickle.dumps(trace())))


def load_or_compile(key: object, devices: Sequence[jax.Device], lower: Callable[[], Lowered]) -> Compiled:
    """The program that `lower` gives, compiled for `devices`. It must never be compiled in another way."""
    if not (folder := _folder()) or jax.process_count() > 1:  # Hosts may wait for each other as they compile.
        return _compile(lower())
    name = _entry_name(key, devices)
    program = (_preloader and _preloader.take(name)) or _load(folder, devices, name)
    if program is None:
        program = _compile(lower())
        write_entry(folder, name, pickle.dumps(serialize_executable.serialize(program)))
        evict(folder, _MOST_BYTES)
    return program


def preload_programs(model: object) -> None:
    """Starts to load the programs that followed this call last time, if there is one device."""
    global _preloader
    if (folder := _folder()) and len(devices := jax.devices()) == 1:
        load = functools.partial(_load, folder, devices)
        _preloader = Preloader(folder, _entry_name(("first programs", model), devices), load)


def _entry_name(key: object, devices: Sequence[jax.Device]) -> str:
    return entry_name(repr((key, _machine(devices), _versions())))


def _load(folder: str, devices: Sequence[jax.Device], name: str) -> Compiled | None:
    if (stored := read_entry(folder, name)) is None:
        return None
    code, inputs, outputs = pickle.loads(stored)
    return serialize_executable.deserialize_and_load(code, inputs, outputs, execution_devices=devices)


def _compile(lowered: Lowered) -> Compiled:
    """Bypasses JAX's own cache. A CPU program that was loaded from there serialises without its code."""
    with _changing_settings:
        least_time = jax.config.values[_LEAST_TIME]
        jax.config.update(_LEAST_TIME, math.inf)
        try:
            return lowered.compile()
        finally:
            jax.config.update(_LEAST_TIME, least_time)


def _folder() -> str | None:
    settings = jax.config.values
    return settings["jax_compilation_cache_dir"] if settings["jax_enable_compilation_cache"] else None


def _machine(devices: Sequence[jax.Device]) -> tuple[object, ...]:
    return (
        [devices, devices[0].device_kind, devices[0].client.platform_version, sorted(cpu_features())],
        [os.environ.get(name) for name in ("XLA_FLAGS", "LIBTPU_INIT_ARGS")],
        sorted(setting for setting in jax.config.values.items() if setting[0] != _LEAST_TIME),
    )


@functools.cache
def _versions() -> str:
    sources = [file.read_bytes() for pattern in _TRACED_SOURCE for file in sorted(_PACKAGE.glob(pattern))]
    return entry_name(
        repr((sys.version, *map(importlib.metadata.version, ("jax", "jaxlib", "flax")), sources))
    )
