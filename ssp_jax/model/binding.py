"""Makes an NNX module of a flat dictionary of parameters, and the reverse."""

import functools
from typing import TYPE_CHECKING

import jax
from flax import nnx
from jaxtyping import Array, PRNGKeyArray

from ssp_jax.kernels.weights import is_quantized
from ssp_jax.model.attention import Attention
from ssp_jax.model.transformer import Transformer

if TYPE_CHECKING:
    from ssp_jax.model.architecture import Architecture


def initial_params(architecture: "Architecture", key: PRNGKeyArray) -> dict[str, Array]:
    state = nnx.state(_build(architecture, key))
    return {_name(path): param[...] for path, param in nnx.to_flat_state(state)}


def param_shapes(architecture: "Architecture") -> dict[str, tuple[int, ...]]:
    return {_name(path): param.shape for path, param in nnx.to_flat_state(_abstract(architecture)[1])}


def bound(architecture: "Architecture", params: dict[str, Array]) -> Transformer:
    graph, state = _abstract(architecture)
    model = nnx.merge(graph, nnx.map_state(lambda path, _: nnx.Param(params[_name(path)]), state))
    if is_quantized(params):
        model.set_attributes(Attention, kernel="cpu")
        model.has_cpu_kernels = True
    return model


def _build(architecture: "Architecture", key: PRNGKeyArray) -> Transformer:
    return Transformer(
        architecture.config,
        architecture.vocab_size,
        architecture.symbols,
        dtype=architecture.dtype,
        remat=architecture.remat,
        target_token=architecture.target_token,
        rngs=nnx.Rngs(key),
    )


@functools.lru_cache(maxsize=64)  # Tracing a deep model takes seconds, and opening one asks several times.
def _abstract(architecture: "Architecture") -> tuple[nnx.GraphDef, nnx.State]:
    return nnx.split(nnx.eval_shape(lambda: _build(architecture, jax.random.key(0))))


def _name(path: tuple[object, ...]) -> str:
    return ".".join(map(str, path))
