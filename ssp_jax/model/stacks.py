"""The encoder and decoder stacks."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import jax
import jax.numpy as jnp
from flax import nnx
from jaxtyping import Array, Bool, Float, Int, PRNGKeyArray

from ssp_jax.config.model import ModelConfig
from ssp_jax.model.activations import Ancestors, KeysValues, LayerCache, visibility_bias
from ssp_jax.model.attention import Attention
from ssp_jax.model.layers import FeedForward, Norm, dropout, split_key
from ssp_jax.model.positions import RelativeBias

# Where it is given, the other positions reach the dense layers as zeros, which the CPU's kernels skip.
Live: TypeAlias = Bool[Array, "rows positions"] | None


def _zeroed(x: Float[Array, "rows positions width"], live: Live) -> Array:
    return x if live is None else jnp.where(live[..., None], x, 0)


class Residual(Norm):
    """The norm around a sublayer, on its way in (pre-norm) or on its way out (post-norm)."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        self.pre, self.rate = config.norm_position == "pre", config.dropout

    def enter(self, x: Array, live: Live) -> Array:
        return _zeroed(self(x) if self.pre else x, live)

    def leave(self, x: Array, update: Array, key: PRNGKeyArray | None) -> Array:
        x += dropout(update, self.rate, key)
        return x if self.pre else self(x)


class EncoderLayer(nnx.Module):
    def __init__(self, config: ModelConfig, rngs: nnx.Rngs) -> None:
        self.self_attention, self.self_norm = Attention(config, rngs), Residual(config)
        self.ffn, self.ffn_norm = FeedForward(config, rngs), Residual(config)

    def __call__(
        self, x: Float[Array, "rows source width"], bias: Array, live: Live, key: PRNGKeyArray | None
    ) -> Array:
        self_key, ffn_key = split_key(key, 2)
        h = self.self_norm.enter(x, live)
        x = self.self_norm.leave(x, self.self_attention(h, self.self_attention.project(h), bias)[0], self_key)
        return self.ffn_norm.leave(x, self.ffn(self.ffn_norm.enter(x, live)), ffn_key)


class DecoderLayer(nnx.Module):
    def __init__(self, config: ModelConfig, rngs: nnx.Rngs) -> None:
        self.self_attention, self.self_norm = Attention(config, rngs), Residual(config)
        self.cross_attention, self.cross_norm = Attention(config, rngs), Residual(config)
        self.ffn, self.ffn_norm = FeedForward(config, rngs), Residual(config)

    def __call__(
        self,
        x: Float[Array, "rows queries width"],
        sight: Array | Ancestors,
        source: KeysValues,
        source_bias: Array,
        past: LayerCache | None,
        slots: Int[Array, " rows"] | None,
        live: Live,
        key: PRNGKeyArray | None,
    ) -> tuple[Array, Float[Array, "rows heads queries source"], LayerCache]:
        """Returns the output, the cross-attention, and `past` with this call's keys written at `slots`."""
        self_key, cross_key, ffn_key = split_key(key, 3)
        h = self.self_norm.enter(x, live)
        new = self.self_attention.project(h)
        own = new if past is None or slots is None else past.updated(new, slots)
        x = self.self_norm.leave(x, self.self_attention.to_past(h, own, sight), self_key)
        update, attention = self.cross_attention(self.cross_norm.enter(x, live), source, source_bias)
        x = self.cross_norm.leave(x, update, cross_key)
        return self.ffn_norm.leave(x, self.ffn(self.ffn_norm.enter(x, live)), ffn_key), attention, own


class _Stack(nnx.Module):
    def __init__(self, config: ModelConfig, *, causal: bool, remat: bool, rngs: nnx.Rngs) -> None:
        self.remat = remat
        relative = config.positions == "relative"
        self.relative_bias = RelativeBias(config, causal=causal, rngs=rngs) if relative else None
        self.final_norm = Norm(config) if config.norm_position == "pre" else None

    def self_bias(
        self,
        visible: Bool[Array, "rows queries keys"],
        query_positions: Int[Array, "#rows #queries"],
        key_positions: Int[Array, "#rows keys"],
    ) -> Float[Array, "rows #heads queries keys"]:
        bias = visibility_bias(visible)
        return (
            bias if self.relative_bias is None else bias + self.relative_bias(query_positions, key_positions)
        )

    def _apply(self, layer: Callable[..., Any], *arguments: Any) -> Any:
        return jax.checkpoint(lambda *a: layer(*a))(*arguments) if self.remat else layer(*arguments)

    def _finish(self, x: Array, live: Live) -> Array:
        return _zeroed(x if self.final_norm is None else self.final_norm(x), live)


class Encoder(_Stack):
    def __init__(self, config: ModelConfig, *, remat: bool, rngs: nnx.Rngs) -> None:
        super().__init__(config, causal=False, remat=remat, rngs=rngs)
        self.layers = nnx.List([EncoderLayer(config, rngs) for _ in range(config.encoder_layers)])

    def __call__(
        self, x: Float[Array, "rows source width"], bias: Array, live: Live, key: PRNGKeyArray | None
    ) -> Array:
        for layer, layer_key in zip(self.layers, split_key(key, len(self.layers)), strict=True):
            x = self._apply(layer, x, bias, live, layer_key)
        return self._finish(x, live)


class Decoder(_Stack):
    def __init__(self, config: ModelConfig, *, remat: bool, rngs: nnx.Rngs) -> None:
        super().__init__(config, causal=not config.edits, remat=remat, rngs=rngs)
        self.layers = nnx.List([DecoderLayer(config, rngs) for _ in range(config.decoder_layers)])

    def __call__(
        self,
        x: Float[Array, "rows queries width"],
        sight: Array | Ancestors,
        source: Sequence[KeysValues],
        source_bias: Array,
        live: Live,
        *,
        past: Sequence[LayerCache] | None = None,
        slots: Int[Array, " rows"] | None = None,
        key: PRNGKeyArray | None = None,
    ) -> tuple[Array, list[Float[Array, "rows heads queries source"]], list[LayerCache]]:
        """Returns the states, and for each layer its cross-attention and its own keys and values."""
        attentions, present = [], []
        for i, layer_key in enumerate(split_key(key, len(self.layers))):
            x, attention, own = self._apply(
                self.layers[i],
                x,
                sight,
                source[i],
                source_bias,
                past[i] if past else None,
                slots,
                live,
                layer_key,
            )
            attentions.append(attention)
            present.append(own)
        return self._finish(x, live), attentions, present
