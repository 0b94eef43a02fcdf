"""Process-wide settings that make compiled programs start and run faster. They yield to the user's own."""

import ctypes
import functools
import importlib.util
import os
import platform

import jax
from jax.experimental.compilation_cache import compilation_cache

from ssp_jax.user_cache import cache_folder

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # From glibc's malloc.h.
_LARGEST_KEPT = 32 << 20, 256 << 20  # In bytes. glibc before 2.35 refuses the second, and keeps the first.


@functools.cache
def tune_runtime() -> None:
    if not has_accelerator_package():
        _keep_freed_memory()
    _cache_compilations()


def has_accelerator_package() -> bool:
    """Whether JAX can use a TPU or GPU. Asking JAX for its devices would start its threads."""
    return any(map(importlib.util.find_spec, ("libtpu", "jax_plugins")))


def _keep_freed_memory() -> None:
    """glibc hands large blocks back to the kernel, so on a CPU every step would fault in its buffers again.

    Only its main arena can keep them, which threads use if they start after this call. The largest blocks
    still go back: a freed aligned block is often not reused, so the heap grows to several times its size.
    """
    if platform.libc_ver()[0] == "glibc" and not any(name.startswith("MALLOC_") for name in os.environ):
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_TRIM_THRESHOLD, -1)
        for size in _LARGEST_KEPT:
            mallopt(_M_MMAP_THRESHOLD, size)


def _cache_compilations() -> None:
    if jax.config.values["jax_compilation_cache_dir"] is not None or not (folder := cache_folder("compiled")):
        return
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.2)
    compilation_cache.set_cache_dir(str(folder))
    compilation_cache.reset_cache()  # JAX decides at its first compilation whether there is a cache.
