"""Keeps a network's structure apart from its parameters, which travel as one flat dictionary."""

import dataclasses
import functools
import importlib
from types import ModuleType
from typing import TYPE_CHECKING, TypeAlias

import jax
from jaxtyping import Array, PRNGKeyArray

from ssp_jax.config.model import ModelConfig
from ssp_jax.model.matmul import has_bfloat16
from ssp_jax.model.trace_cache import load_or_trace
from ssp_jax.vocab.vocabulary import Symbols

if TYPE_CHECKING:
    from ssp_jax.model.transformer import Transformer

# Named by their path in the module, as in "decoder.layers.0.ffn.up.kernel". Kernels are (inputs, outputs).
Params: TypeAlias = dict[str, Array]


@dataclasses.dataclass(frozen=True)
class Architecture:
    """Hashable, so that it can be a static argument of a jitted function."""

    config: ModelConfig
    vocab_size: int
    symbols: Symbols
    dtype: str = "float32"
    remat: bool = False
    target_token: int | None = None  # The language token that the decoder is given after its start symbol.

    @property
    def opening(self) -> list[int]:
        """The labels before a sentence's own, which the decoder is given and does not predict."""
        if self.config.edits:
            return [self.symbols.start]
        return [] if self.target_token is None else [self.target_token]

    def init(self, key: PRNGKeyArray) -> Params:
        return _binding().initial_params(self, key)

    @functools.cached_property
    def shapes(self) -> dict[str, jax.ShapeDtypeStruct]:
        plain = Architecture(self.config, self.vocab_size, self.symbols)  # Only these decide the shapes.
        shapes = load_or_trace(plain, lambda: _binding().param_shapes(plain))
        return {name: jax.ShapeDtypeStruct(shape, "float32") for name, shape in shapes.items()}

    def bind(self, params: Params) -> "Transformer":
        """The network with these parameters. Call it inside a jitted function, where it costs nothing."""
        return _binding().bound(self, params)


def _binding() -> ModuleType:
    """Flax is slow to import, and a run whose programs are all cached never needs it."""
    return importlib.import_module("ssp_jax.model.binding")


def compute_type(precision: str) -> str:
    if precision != "auto":
        return precision
    return "bfloat16" if has_bfloat16(jax.local_devices()[0]) else "float32"
