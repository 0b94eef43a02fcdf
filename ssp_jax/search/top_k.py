"""Picks the likeliest tokens out of a large vocabulary."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

TopK: TypeAlias = Callable[[Array, Array, int], Array]  # `likeliest`, or a kernel that does the same.

_BLOCK = 64


def likeliest(
    log_probs: Float[Array, "beams vocab"], allowed: Bool[Array, " vocab"], count: int
) -> Int[Array, "beams count"]:
    """`top_k` of the `allowed` tokens, but faster: the best lie in the blocks with the highest maxima."""
    beams, vocab = log_probs.shape
    log_probs = jnp.where(allowed, log_probs, -jnp.inf)
    if vocab <= count * _BLOCK:
        return jax.lax.top_k(log_probs, min(count, vocab))[1]
    padded = jnp.pad(log_probs, ((0, 0), (0, -vocab % _BLOCK)), constant_values=-jnp.inf)
    blocks = padded.reshape(beams, -1, _BLOCK)
    best_blocks = jax.lax.top_k(blocks.max(-1), count)[1]
    picks = jax.lax.top_k(jnp.take_along_axis(blocks, best_blocks[..., None], 1).reshape(beams, -1), count)[1]
    return jnp.take_along_axis(best_blocks, picks // _BLOCK, 1) * _BLOCK + picks % _BLOCK


class Choices(NamedTuple):
    """The next tokens of one sentence's beams. Masking them only on demand spares a pass over all."""

    log_probs: Float[Array, "beams vocab"]
    allowed: Bool[Array, " vocab"]
    top_k: TopK

    def best(self, count: int, among: Bool[Array, " vocab"] | bool = True) -> Int[Array, "beams count"]:
        return self.top_k(self.log_probs, self.allowed & among, count)

    def of(self, tokens: Int[Array, "beams n"]) -> Float[Array, "beams n"]:
        return jnp.where(self.allowed[tokens], jnp.take_along_axis(self.log_probs, tokens, -1), -jnp.inf)
