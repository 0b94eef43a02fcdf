"""Multi-head attention, with keys and values as an explicit argument so that they can be reused."""

import functools

import jax
from flax import nnx
from jaxtyping import Array, Float

from ssp_jax.config.model import ModelConfig
from ssp_jax.kernels import attention as cpu
from ssp_jax.model.activations import Ancestors, KeysValues, LayerCache
from ssp_jax.model.layers import Linear
from ssp_jax.model.matmul import AttentionKernel, fused_attention, product


class Attention(nnx.Module):
    def __init__(self, config: ModelConfig, rngs: nnx.Rngs) -> None:
        linear = functools.partial(Linear, bias=config.bias, rngs=rngs)
        self.heads = config.heads
        self.kernel: AttentionKernel = "plain"
        self.scale = (config.attention_width // config.heads) ** -0.5 if config.scale_attention else 1.0
        # The gain makes these three start as one fused matrix would, which post-norm training relies on.
        self.query, self.key, self.value = (
            linear(config.width, config.attention_width, gain=0.5**0.5) for _ in range(3)
        )
        self.out = linear(config.attention_width, config.width)

    def project(self, x: Float[Array, "rows keys width"]) -> KeysValues:
        return KeysValues(self._split_heads(self.key(x)).mT, self._split_heads(self.value(x)))

    def __call__(
        self,
        x: Float[Array, "rows queries width"],
        context: KeysValues,
        bias: Float[Array, "rows #heads #queries keys"],
    ) -> tuple[Float[Array, "rows queries width"], Float[Array, "rows heads queries keys"]]:
        """Returns the output, and the attention weights in float32."""
        queries = self.query(x) * self.scale
        if self.kernel == "cpu":
            mixed, weights = cpu.attention(queries, *context, bias)
            return self.out(mixed), weights
        queries = self._split_heads(queries)
        weights = jax.nn.softmax(product("rhqd,rhdk->rhqk", queries, context.keys) + bias)
        if self.kernel == "plain":
            mixed = product("rhqk,rhkd->rhqd", weights.astype(x.dtype), context.values, x.dtype)
        else:  # XLA drops `weights` unless the caller uses them.
            mixed = fused_attention(queries, context.keys, context.values, bias)
        return self.out(mixed.swapaxes(1, 2).reshape(*x.shape[:2], -1)), weights

    def to_past(
        self, x: Float[Array, "rows queries width"], past: LayerCache, sight: Array | Ancestors
    ) -> Float[Array, "rows queries width"]:
        """A decoder's self-attention, to either kind of cache."""
        if isinstance(sight, Ancestors):
            queries = self.query(x) * self.scale
            return self.out(cpu.attention_to_ancestors(queries, past.keys, past.values, *sight))
        assert isinstance(past, KeysValues)
        return self(x, past, sight)[0]

    def _split_heads(self, x: Array) -> Array:
        return x.reshape(*x.shape[:2], self.heads, -1).swapaxes(1, 2)
