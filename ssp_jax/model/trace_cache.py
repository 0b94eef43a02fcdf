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
from typing import Any, TypeVar

import jax
from jax.experimental import serialize_executable
from jax.stages import Compiled, Lowered

from ssp_jax.kernels.library import cpu_features
from ssp_jax.user_cache import cached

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
_changing_settings = threading.Lock()


def load_or_trace(key: object, trace: Callable[[], T]) -> T:
    """What `trace` returns. The `repr` of `key` must tell that from all other results."""
    if not (folder := _folder()):
        return trace()
    return pickle.loads(cached(folder, repr((key, _versions())), lambda: pickle.dumps(trace())))


def load_or_compile(key: object, devices: Sequence[jax.Device], lower: Callable[[], Lowered]) -> Compiled:
    """The program that `lower` gives, compiled for `devices`. It must never be compiled in another way."""
    built = []

    def serialized() -> tuple[bytes, Any, Any]:
        built.append(_compile(lower()))
        return serialize_executable.serialize(built[0])

    if not _folder() or jax.process_count() > 1:  # Hosts may wait for each other as they compile.
        return _compile(lower())
    stored = load_or_trace((key, _machine(devices)), serialized)
    return (
        built[0] if built else serialize_executable.deserialize_and_load(*stored, execution_devices=devices)
    )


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
def _versions() -> tuple[object, ...]:
    sources = [file.read_bytes() for pattern in _TRACED_SOURCE for file in sorted(_PACKAGE.glob(pattern))]
    return sys.version, *map(importlib.metadata.version, ("jax", "jaxlib", "flax")), sources
