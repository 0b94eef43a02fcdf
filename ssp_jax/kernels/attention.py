"""Attention in float32, at the cost of the keys that are visible rather than of all."""

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float


def attention(
    queries: Float[Array, "rows queries heads*head_width"],
    keys: Float[Array, "rows heads head_width keys"],
    values: Float[Array, "rows heads keys head_width"],
    bias: Float[Array, "rows #heads #queries keys"],
) -> tuple[Float[Array, "rows queries heads*head_width"], Float[Array, "rows heads queries keys"]]:
    """The mixed values and the weights, both zeros for a query whose bias hides every key.

    Keys and values are both float32, or both float16.
    """
    assert keys.dtype == values.dtype in (jnp.float32, jnp.float16)
    (rows, count, _), (_, heads, _, slots) = queries.shape, keys.shape
    results = [
        jax.ShapeDtypeStruct(shape, jnp.float32) for shape in (queries.shape, (rows, heads, count, slots))
    ]
    bias = jnp.broadcast_to(bias, (rows, bias.shape[1], count, slots))
    mixed, weights = jax.ffi.ffi_call("ssp_attention", results)(queries, keys, values, bias)
    return mixed, weights
