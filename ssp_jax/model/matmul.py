"""Matrix products that keep to the type of their operands, on every kind of device.

Left to itself, an accelerator rounds float32 operands (a GPU to TF32, a TPU to bfloat16), and takes the
gradient of a bfloat16 product with a float32 result in float32, at a fraction of the speed.
"""

from typing import Literal, TypeAlias

import jax
import jax.numpy as jnp
from jax.typing import DTypeLike
from jaxtyping import Array, Float

from ssp_jax.model.cpu_bfloat16 import bfloat16_product

AttentionKernel: TypeAlias = Literal["plain", "cudnn", "cpu"]

_FIRST_WITH_BFLOAT16 = 8.0  # NVIDIA's compute capability of the A100. A T4 has 7.5, and a V100 7.0.


def product(equation: str, left: Array, right: Array, result: DTypeLike = jnp.float32) -> Array:
    """`jnp.einsum` in the type of `left`, summed in float32."""
    if jax.default_backend() == "cpu":
        if left.dtype == right.dtype == jnp.bfloat16:
            return bfloat16_product(equation, left, right).astype(result)
        return jnp.einsum(equation, left, right, preferred_element_type=jnp.float32).astype(result)
    precision: jax.lax.PrecisionLike = None
    if left.dtype == jnp.float32:
        precision = jax.lax.Precision.HIGHEST
    elif result == jnp.float32:
        precision = jax.lax.DotAlgorithmPreset.BF16_BF16_F32
    return jnp.einsum(equation, left, right, precision=precision, preferred_element_type=result)


def fused_attention(
    queries: Float[Array, "rows heads queries head_width"],
    keys: Float[Array, "rows heads head_width keys"],
    values: Float[Array, "rows heads keys head_width"],
    bias: Float[Array, "rows #heads #queries keys"],
) -> Float[Array, "rows heads queries head_width"]:
    """Attention in one cuDNN kernel, which never holds the weights. `queries` are scaled already."""
    whole_bias = jnp.broadcast_to(bias, (*queries.shape[:3], keys.shape[3])).astype(queries.dtype)
    by_position = queries.swapaxes(1, 2), keys.mT.swapaxes(1, 2), values.swapaxes(1, 2)
    mixed = jax.nn.dot_product_attention(*by_position, whole_bias, scale=1.0, implementation="cudnn")
    return mixed.swapaxes(1, 2)


def has_bfloat16(device: jax.Device) -> bool:
    """Whether the device is an accelerator that multiplies bfloat16 in hardware."""
    capability = str(getattr(device, "compute_capability", ""))  # AMD's are names, such as gfx90a.
    is_older_nvidia = capability[:1].isdecimal() and float(capability) < _FIRST_WITH_BFLOAT16
    return device.platform != "cpu" and not is_older_nvidia
