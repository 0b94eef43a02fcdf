"""Tells the weights that the kernels read from plain arrays."""

from collections.abc import Mapping
from typing import Any

from jaxtyping import Array

from ssp_jax.kernels.dense import QuantizedKernel
from ssp_jax.kernels.vocabulary import QuantizedTable

Quantized = QuantizedKernel | QuantizedTable


def is_quantized(params: Mapping[str, Any]) -> bool:
    return any(isinstance(weights, Quantized) for weights in params.values())


def exact(weights: Array | Quantized) -> Array:
    return weights.exact() if isinstance(weights, Quantized) else weights
