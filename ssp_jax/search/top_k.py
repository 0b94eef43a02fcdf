"""Picks the likeliest tokens out of a large vocabulary."""

from typing import NamedTuple, Protocol

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

_BLOCK = 64


class LogProbs(Protocol):
    """A pytree with the next token's log-probabilities for each beam. A search reads few of them."""

    def whole(self) -> Float[Array, "beams vocab"]: ...

    def at(self, tokens: Int[Array, "beams n"]) -> Float[Array, "beams n"]: ...

    def likeliest(self, allowed: Bool[Array, " vocab"], count: int) -> Int[Array, "beams count"]: ...


class DenseLogProbs(NamedTuple):
    values: Float[Array, "*rows beams vocab"]

    def whole(self) -> Float[Array, "beams vocab"]:
        return self.values

    def at(self, tokens: Int[Array, "beams n"]) -> Float[Array, "beams n"]:
        return jnp.take_along_axis(self.values, tokens, -1)

    def likeliest(self, allowed: Bool[Array, " vocab"], count: int) -> Int[Array, "beams count"]:
        """`top_k`, but faster: the best tokens lie in the blocks with the highest maxima."""
        beams, vocab = self.values.shape
        log_probs = jnp.where(allowed, self.values, -jnp.inf)
        if vocab <= count * _BLOCK:
            return jax.lax.top_k(log_probs, min(count, vocab))[1]
        padded = jnp.pad(log_probs, ((0, 0), (0, -vocab % _BLOCK)), constant_values=-jnp.inf)
        blocks = padded.reshape(beams, -1, _BLOCK)
        best_blocks = jax.lax.top_k(blocks.max(-1), count)[1]
        candidates = jnp.take_along_axis(blocks, best_blocks[..., None], 1).reshape(beams, -1)
        picks = jax.lax.top_k(candidates, count)[1]
        return jnp.take_along_axis(best_blocks, picks // _BLOCK, 1) * _BLOCK + picks % _BLOCK


class Choices(NamedTuple):
    """The next tokens of one sentence's beams. Masking them only on demand spares a pass over all."""

    log_probs: LogProbs
    allowed: Bool[Array, " vocab"]

    def best(self, count: int, among: Bool[Array, " vocab"] | bool = True) -> Int[Array, "beams count"]:
        return self.log_probs.likeliest(self.allowed & among, count)

    def of(self, tokens: Int[Array, "beams n"]) -> Float[Array, "beams n"]:
        return jnp.where(self.allowed[tokens], self.log_probs.at(tokens), -jnp.inf)
