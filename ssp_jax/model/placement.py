"""Puts parameters on a device one at a time, after a check that all of them will fit."""

import pathlib
from typing import Any

import jax
import numpy as np
import psutil
from rich.filesize import decimal

from ssp_jax.config.model import ModelConfig
from ssp_jax.errors import UserError, option
from ssp_jax.kernels.dense import QuantizedKernel, can_quantize
from ssp_jax.kernels.vocabulary import QuantizedTable
from ssp_jax.kernels.weights import Quantized
from ssp_jax.model.architecture import Architecture, compute_type
from ssp_jax.model.trace_cache import preload_programs

_CONTAINER_LIMIT = pathlib.Path("/sys/fs/cgroup/memory.max")


def prepare_for(name: str, architecture: Architecture, dtype: str | None) -> None:
    """Comes before a model's weights are read, into `dtype` on a device or, without one, onto the host."""
    _require_room(name, architecture, dtype)
    if dtype:  # A program can only be loaded after the kernels that it calls.
        preload_programs((architecture, dtype, gets_cpu_kernels(architecture.config, dtype)))


def _require_room(name: str, architecture: Architecture, dtype: str | None) -> None:
    """Refuses a model that is too large for a device in `dtype` or, without one, for the host in float32."""

    def size(dtype: str) -> int:
        shapes = architecture.shapes.items()
        return sum(leaf.size * np.dtype(_inference_type(key, dtype)).itemsize for key, leaf in shapes)

    place, free = (dtype and _device_memory()) or ("this machine", _host_memory())
    if (needed := size(dtype or "float32")) <= free:
        return
    remedy = "Choose a smaller model, or a machine with more memory."
    if dtype and size("bfloat16") <= free:
        remedy = f"With {option('precision', 'bfloat16')} they take {decimal(size('bfloat16'))}."
    raise UserError(
        f"The weights of {name} take {decimal(needed)}, and {place} has {decimal(free)} free. {remedy}"
    )


def search_type(precision: str, shortcuts: bool) -> str:
    """The type to place weights in. With "int8", those that no kernel would speed up stay float32."""
    is_int8 = shortcuts and precision == "auto" and jax.default_backend() == "cpu"
    return "int8" if is_int8 else compute_type(precision)


def gets_cpu_kernels(config: ModelConfig, dtype: str) -> bool:
    return dtype == "int8" and can_quantize(config.width)


def place(name: str, array: Any, config: ModelConfig, dtype: str) -> Any:
    """The parameter on the first device, in the form that inference in `dtype` keeps it in."""
    if isinstance(array, Quantized):
        return array
    if dtype == "int8" and _is_layer_matrix(name) and can_quantize(*array.shape):
        array = QuantizedKernel.of(np.asarray(array))
    elif not isinstance(array, jax.Array) or array.dtype != _inference_type(name, dtype):
        array = np.asarray(array, _inference_type(name, dtype), order="C")
    is_output = name == ("embedding" if config.tie_output else "output_embedding")
    if is_output and gets_cpu_kernels(config, dtype):
        array = QuantizedTable.of(array)
    return jax.block_until_ready(jax.device_put(array, jax.local_devices()[0], may_alias=True))


def _is_layer_matrix(name: str) -> bool:
    return name.endswith(".kernel") and not name.startswith("pointer.")


def _inference_type(name: str, dtype: str) -> str:
    """Rounds the stacks' matrices once, which each layer would otherwise do at every step."""
    return "bfloat16" if dtype == "bfloat16" and _is_layer_matrix(name) else "float32"


def _device_memory() -> tuple[str, int] | None:
    device = jax.local_devices()[0]
    stats = device.memory_stats() or {}
    return (
        (f"the {device.device_kind}", stats["bytes_limit"] - stats["bytes_in_use"])
        if "bytes_limit" in stats
        else None
    )


def _host_memory() -> int:
    free = psutil.virtual_memory().available + psutil.swap_memory().free
    limit = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.exists() else ""
    return min(free, int(limit)) if limit.isdecimal() else free
