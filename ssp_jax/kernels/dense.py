"""Weights in int8, and products with them. Each also keeps what restores it for exact work."""

import ctypes
import dataclasses
import functools
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int8, Int16, Int32

from ssp_jax.kernels.library import load_kernels

# As in source/dense.h.
_PANEL, _GROUP, _REMAINDER_STEPS = 64, 128, 65534
_LEAST_SIDE = 384  # A narrower model spends its time elsewhere.
_ALIGNMENT = 64  # In bytes. On a CPU, JAX takes over an array that is aligned so, and copies any other.
# Each group of inputs is rotated by it before it is rounded, and so are their weights.
_HADAMARD = functools.reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32)] * (_GROUP.bit_length() - 1))


class Rounded(NamedTuple):
    """A matrix in the order in which the kernel reads it: panels of 64 outputs, four inputs at a time."""

    values: Int8[Array, "panels inputs/4 64 4"]
    offsets: Int32[Array, "panels stretches 64"]  # They cancel the shift that makes inputs unsigned.
    scales: Float[Array, " padded_outputs"]
    # Each input is multiplied by the root of its weights' size, and they are divided by it. That evens out
    # both sides before they are rounded, as in SmoothQuant (Xiao et al., 2023).
    gains: Float[Array, " inputs"]


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class QuantizedKernel:
    """A dense layer's matrix, in three bytes a weight. With the remainders it is as good as float32."""

    rounded: Rounded
    remainders: Int16[Array, "outputs inputs"]

    @classmethod
    def of(cls, kernel: Float[np.ndarray, "inputs outputs"]) -> "QuantizedKernel":
        remainders: Any = aligned_array(kernel.shape[::-1], np.int16)
        return cls(round_weights(kernel.T, remainders), remainders)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.remainders.shape[::-1]

    def exact(self) -> Float[Array, "inputs outputs"]:
        steps = self.rounded.values.swapaxes(1, 2).reshape(self.remainders.shape)
        rotated = (steps + self.remainders / _REMAINDER_STEPS).reshape(-1, _GROUP)
        return ((rotated @ _HADAMARD).reshape(steps.shape) * self.rounded.gains).T * self.rounded.scales

    def multiply(self, x: Float[Array, "*batch inputs"]) -> Float[Array, "*batch outputs"]:
        """Rounds `x` too. Rows of zeros cost nothing."""
        result = jax.ShapeDtypeStruct((*x.shape[:-1], self.shape[1]), jnp.float32)
        return jax.ffi.ffi_call("ssp_dense", result)(x, *self.rounded)


def can_quantize(*sides: int) -> bool:
    """Whether the kernels are there, and would speed up a matrix with these sides."""
    return all(side >= _LEAST_SIDE and side % _GROUP == 0 for side in sides) and load_kernels() is not None


def aligned_array(shape: tuple[int, ...], dtype: type = np.float32) -> np.ndarray:
    """Zeros that JAX need not copy to put them on a CPU."""
    size = np.dtype(dtype).itemsize * int(np.prod(shape))
    memory = np.zeros(size + _ALIGNMENT, np.uint8)
    start = -memory.ctypes.data % _ALIGNMENT
    return memory[start : start + size].view(dtype).reshape(shape)


def round_weights(
    matrix: Float[np.ndarray, "outputs inputs"], remainders: np.ndarray | None = None
) -> Rounded:
    matrix = np.ascontiguousarray(matrix, np.float32)
    library = load_kernels()
    assert library is not None
    panels, inputs = -(-len(matrix) // _PANEL), matrix.shape[1]
    stretches = inputs // ctypes.c_int.in_dll(library, "inputs_per_offset").value
    parts: list[Any] = [
        aligned_array((panels, inputs // 4, _PANEL, 4), np.int8),
        aligned_array((panels, stretches, _PANEL), np.int32),
        aligned_array((panels * _PANEL,)),
        aligned_array((inputs,)),
    ]
    results = (None if array is None else array.ctypes for array in (*parts, remainders))
    library.round_weights(matrix.ctypes, *map(ctypes.c_int64, matrix.shape), *results)
    return Rounded(*parts)
