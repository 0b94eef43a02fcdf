"""The best tokens of a large vocabulary, in one pass that copies nothing."""

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int


def likeliest(
    log_probs: Float[Array, "beams vocab"], allowed: Bool[Array, " vocab"], count: int
) -> Int[Array, "beams count"]:
    """As `search.top_k.likeliest`. Under `vmap`, all rows share `allowed`."""
    result = jax.ShapeDtypeStruct((len(log_probs), count), jnp.int32)
    return jax.ffi.ffi_call("ssp_likeliest", result, vmap_method="expand_dims")(log_probs, allowed)
