"""Attention in float32, at the cost of the keys that are visible rather than of all."""

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Float16, Int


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


def attention_to_ancestors(
    queries: Float[Array, "rows beams heads*head_width"],
    keys: Float16[Array, "rows slots heads head_width"],
    values: Float16[Array, "rows slots heads head_width"],
    slots: Int[Array, "rows beams times"],
    counts: Int[Array, "rows beams"],
    bias: Float[Array, "rows #heads times"],
) -> Float[Array, "rows beams heads*head_width"]:
    """Each beam reads the first `counts` of its `slots`. One that reads none gets zeros."""
    result = jax.ShapeDtypeStruct(queries.shape, jnp.float32)
    return jax.ffi.ffi_call("ssp_attention_to_ancestors", result)(queries, keys, values, slots, counts, bias)
