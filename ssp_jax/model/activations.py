"""What passes between the network's parts: keys and values, masks, and the encoder's and decoder's output.

A cached program takes and returns these, and runs without importing Flax.
"""

import functools
from typing import NamedTuple, TypeAlias

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

from ssp_jax.model.rows import Source

# Finite, so that a query on padding, which may see nothing, still gets finite weights.
_HIDDEN = -1e9


class KeysValues(NamedTuple):
    """Both are laid out as the right side of their matrix product, which spares a transposition."""

    keys: Float[Array, "rows heads head_width keys"]
    values: Float[Array, "rows heads keys head_width"]

    def updated(self, new: "KeysValues", slots: Int[Array, " rows"]) -> "KeysValues":
        """With `new` written into each row from its own slot on."""

        def write(old: Array, new: Array, axis: int) -> Array:
            update = functools.partial(jax.lax.dynamic_update_slice_in_dim, axis=axis)
            return jax.vmap(update)(old, new.astype(old.dtype), slots)

        return KeysValues(write(self.keys, new.keys, 2), write(self.values, new.values, 1))


class KeysValuesBySlot(NamedTuple):
    """A cache in which each token lies in one piece, for the CPU's kernel to pick out."""

    keys: Float[Array, "rows slots heads head_width"]
    values: Float[Array, "rows slots heads head_width"]

    def updated(self, new: KeysValues, slots: Int[Array, " rows"]) -> "KeysValuesBySlot":
        write = jax.vmap(functools.partial(jax.lax.dynamic_update_slice_in_dim, axis=0))
        keys, values = (x.swapaxes(1, 2).astype(self.keys.dtype) for x in (new.keys.mT, new.values))
        return KeysValuesBySlot(write(self.keys, keys, slots), write(self.values, values, slots))


LayerCache: TypeAlias = KeysValues | KeysValuesBySlot


class Ancestors(NamedTuple):
    """What each beam sees of a `KeysValuesBySlot`. It takes the place of a bias over all slots."""

    slots: Int[Array, "rows beams times"]
    counts: Int[Array, "rows beams"]  # How many of its slots are written. 0 for an idle beam.
    bias: Float[Array, "rows #heads times"]


class Memory(NamedTuple):
    """An encoded source. Every decoder pass, beam and step shares it."""

    source: Source
    states: Float[Array, "rows source width"]
    keys_values: list[KeysValues]  # For each decoder layer's cross-attention.


class Decoded(NamedTuple):
    states: Float[Array, "rows queries width"]
    attention: Float[Array, "rows queries source"]  # The last layer's cross-attention, averaged over heads.
    alignment: Float[Array, "rows queries source"]  # That of the upper half, which tracks the words best.
    input_alignment: Float[Array, "rows queries source"]  # That of the lower half: the word just read.
    sentence_ids: Int[Array, "rows queries"]

    @classmethod
    def of(
        cls, states: Array, attention: list[Float[Array, "rows heads queries source"]], sentences: Array
    ) -> "Decoded":
        upper = jnp.stack(attention[len(attention) // 2 :])
        lower = jnp.stack(attention[: max(len(attention) // 2, 1)])
        return cls(states, attention[-1].mean(1), upper.mean((0, 2)), lower.mean((0, 2)), sentences)


def same_sentence(
    queries: Int[Array, "rows queries"], keys: Int[Array, "rows keys"]
) -> Bool[Array, "rows queries keys"]:
    return queries[:, :, None] == keys[:, None, :]


def visibility_bias(visible: Bool[Array, "rows queries keys"]) -> Float[Array, "rows 1 queries keys"]:
    return jnp.where(visible, 0.0, _HIDDEN)[:, None]
