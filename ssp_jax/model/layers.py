"""The smallest parts. Parameters are float32; a layer computes in the type of its input."""

import functools
from collections.abc import Callable

import jax
import jax.numpy as jnp
from flax import nnx
from jaxtyping import Array, Float, PRNGKeyArray

from ssp_jax.config.model import ModelConfig
from ssp_jax.kernels.dense import QuantizedKernel
from ssp_jax.model.matmul import product

_ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "relu": jax.nn.relu,
    "gelu": functools.partial(jax.nn.gelu, approximate=False),
    "gelu_tanh": functools.partial(jax.nn.gelu, approximate=True),
    "swish": jax.nn.swish,
}


class Linear(nnx.Module):
    def __init__(self, inputs: int, outputs: int, *, bias: bool, gain: float = 1.0, rngs: nnx.Rngs) -> None:
        self.kernel = nnx.Param(gain * nnx.initializers.xavier_uniform()(rngs.params(), (inputs, outputs)))
        self.bias = nnx.Param(jnp.zeros(outputs)) if bias else None

    def __call__(self, x: Float[Array, "*batch inputs"]) -> Float[Array, "*batch outputs"]:
        kernel = self.kernel.get_value()
        if isinstance(kernel, QuantizedKernel):
            y = kernel.multiply(x)
        else:  # As a plain matrix product, the backward pass needs no transposed copies on a CPU.
            y = product("ni,io->no", x.reshape(-1, x.shape[-1]), kernel.astype(x.dtype), x.dtype)
        if self.bias is not None:  # In float32, in which a CPU also sums its gradient faster.
            y = (y + self.bias[...].astype(jnp.float32)).astype(x.dtype)
        return y.reshape(*x.shape[:-1], -1)


class Norm(nnx.Module):
    """Layer norm, or T5's RMS norm, which neither centres nor shifts."""

    def __init__(self, config: ModelConfig) -> None:
        self.epsilon = config.norm_epsilon
        self.scale = nnx.Param(jnp.ones(config.width))
        self.bias = nnx.Param(jnp.zeros(config.width)) if config.norm == "layer" else None

    def __call__(self, x: Float[Array, "*batch width"]) -> Float[Array, "*batch width"]:
        y = x.astype(jnp.float32)
        if self.bias is not None:
            y -= y.mean(-1, keepdims=True)
        y = y * jax.lax.rsqrt(jnp.square(y).mean(-1, keepdims=True) + self.epsilon) * self.scale[...]
        if self.bias is not None:
            y += self.bias[...]
        return y.astype(x.dtype)


class FeedForward(nnx.Module):
    def __init__(self, config: ModelConfig, rngs: nnx.Rngs) -> None:
        linear = functools.partial(Linear, bias=config.bias, rngs=rngs)
        self.activation = config.activation
        self.gate = linear(config.width, config.ffn_width) if config.gated else None
        self.up = linear(config.width, config.ffn_width)
        self.down = linear(config.ffn_width, config.width)

    def __call__(self, x: Float[Array, "*batch width"]) -> Float[Array, "*batch width"]:
        activate, flat = _ACTIVATIONS[self.activation], x.reshape(-1, x.shape[-1])
        hidden = activate(self.up(flat)) if self.gate is None else activate(self.gate(flat)) * self.up(flat)
        return self.down(hidden).reshape(x.shape)


def dropout(x: Float[Array, "*batch width"], rate: float, key: PRNGKeyArray | None) -> Array:
    """Without a key, does nothing. Each random word decides four values, so `rate` is rounded to n/256."""
    threshold = min(round(rate * 256), 255)
    if key is None or threshold == 0:
        return x
    words = jax.random.bits(key, (*x.shape[:-1], x.shape[-1] // 4), jnp.uint32)
    keep = jax.lax.bitcast_convert_type(words, jnp.uint8).reshape(x.shape) >= threshold
    return jnp.where(keep, x * (256 / (256 - threshold)), 0)


def split_key(key: PRNGKeyArray | None, count: int) -> list[PRNGKeyArray | None]:
    return [None] * count if key is None else list(jax.random.split(key, count))
