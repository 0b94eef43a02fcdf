"""The output layer in int8, and picking its best tokens without another pass over all of them."""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int

from ssp_jax.kernels.dense import Rounded, round_weights


class ScreenedLogProbs(NamedTuple):
    """The weighted mean of some models' log-probabilities, which is worked out only where it is asked for.

    It is one of the search's `LogProbs`. Padding has a normaliser of -inf, unwritten logits, and reads as 0.
    """

    logits: tuple[Float[Array, "*batch vocab"], ...]
    shares: Float[Array, "*batch models"]
    peaks: Float[Array, "*batch panels"]  # No mean logit in a panel of 64 tokens is greater.
    normaliser: Float[Array, "*batch"]

    @classmethod
    def mean(
        cls, models: Sequence["ScreenedLogProbs"], shares: Float[Array, " models"]
    ) -> "ScreenedLogProbs":
        logits, own_shares, peaks, normalisers = zip(*models, strict=True)
        return cls(
            sum(logits, ()),
            jnp.concatenate(own_shares, -1) * shares,
            jnp.asarray(sum(map(jnp.multiply, shares, peaks))),
            jnp.asarray(sum(map(jnp.multiply, shares, normalisers))),
        )

    def whole(self) -> Float[Array, "*batch vocab"]:
        return self._normalised(self.logits)

    def at(self, tokens: Int[Array, "*batch n"]) -> Float[Array, "*batch n"]:
        return self._normalised([jnp.take_along_axis(each, tokens, -1) for each in self.logits])

    def likeliest(self, allowed: Bool[Array, " vocab"], count: int) -> Int[Array, "*batch count"]:
        """Under `vmap`, all rows share `allowed`."""
        result = jax.ShapeDtypeStruct((*self.normaliser.shape, count), jnp.int32)
        call = jax.ffi.ffi_call("ssp_likeliest", result, vmap_method="expand_dims")
        return call(allowed, self.shares, self.peaks, *self.logits)

    def _normalised(self, logits: Sequence[Array]) -> Array:
        mean = sum(self.shares[..., i, None] * each for i, each in enumerate(logits))
        normaliser = self.normaliser[..., None]
        return jnp.where(jnp.isneginf(normaliser), 0, mean - normaliser)


def whole(log_probs: Array | ScreenedLogProbs) -> Float[Array, "*batch vocab"]:
    return log_probs.whole() if isinstance(log_probs, ScreenedLogProbs) else log_probs


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class QuantizedTable:
    """The output layer's table, with a copy in int8 that screens the vocabulary."""

    rounded: Rounded
    table: Float[Array, "vocab width"]

    @classmethod
    def of(cls, table: Any) -> "QuantizedTable":
        return cls(round_weights(np.asarray(table)), table)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.table.shape

    def exact(self) -> Float[Array, "vocab width"]:
        return self.table

    def log_probs(
        self, states: Float[Array, "*batch width"], bias: Float[Array, " vocab"]
    ) -> ScreenedLogProbs:
        """The best 8 logits are exact. Other tokens keep their estimates, so a term can still ask for them.

        A state of zeros is taken for padding.
        """
        batch = states.shape[:-1]
        shapes = (*batch, len(self.table)), (*batch, len(self.rounded.values)), batch
        call = jax.ffi.ffi_call("ssp_screened_logits", [jax.ShapeDtypeStruct(s, jnp.float32) for s in shapes])
        logits, peaks, normaliser = call(states, *self.rounded, self.table, bias)
        return ScreenedLogProbs((logits,), jnp.ones((*batch, 1)), peaks, normaliser)
