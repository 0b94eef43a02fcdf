"""Compiles the kernels for this CPU and this JAX when they are first needed, and keeps them in the cache."""

import ctypes
import functools
import logging
import os
import platform
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

import jax

from ssp_jax.user_cache import cache_folder, cached

logger = logging.getLogger(__name__)

_SOURCE = Path(__file__).parent / "source"
_FLAGS = "-std=c++17", "-O3", "-march=native", "-shared", "-fPIC"
_HANDLERS = (
    "ssp_attention",
    "ssp_attention_to_ancestors",
    "ssp_dense",
    "ssp_likeliest",
    "ssp_screened_logits",
)
_CPU_INFO = Path("/proc/cpuinfo")


@functools.cache
def cpu_features() -> frozenset[str]:
    """The architecture and, on Linux, the names of its instruction sets."""
    text = _CPU_INFO.read_text() if _CPU_INFO.exists() else ""
    listed = re.search(r"^(?:flags|Features)\s*:(.*)", text, re.MULTILINE)
    return frozenset([platform.machine(), *(listed[1].split() if listed else ())])


@functools.cache
def load_kernels() -> ctypes.CDLL | None:
    """Registers the kernels with XLA. None on other devices and CPUs, or without a C++ compiler."""
    if jax.default_backend() != "cpu" or not {"avx2", "fma", "f16c"} <= cpu_features():
        return None
    command = [*shlex.split(os.environ.get("CXX") or "c++"), *_FLAGS, *shlex.split(os.getenv("CXXFLAGS", ""))]
    sources = [file.read_bytes() for file in sorted(_SOURCE.iterdir())]
    key = repr((command, sources, jax.__version__, sorted(cpu_features()), platform.libc_ver()))
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "kernels.so")
            path.write_bytes(cached(cache_folder("kernels"), key, lambda: _compiled(command, path)))
            library = ctypes.CDLL(str(path))
    except (OSError, subprocess.CalledProcessError) as error:
        logger.info("With a C++ compiler such as g++, this would run several times as fast. (%s)", error)
        return None
    for name in _HANDLERS:
        jax.ffi.register_ffi_target(name, jax.ffi.pycapsule(getattr(library, name)), platform="cpu")
    return library


def _compiled(command: list[str], path: Path) -> bytes:
    files = f"-I{jax.ffi.include_dir()}", str(_SOURCE / "handlers.cc"), "-o", str(path)
    subprocess.run([*command, *files], check=True, capture_output=True)
    return path.read_bytes()
