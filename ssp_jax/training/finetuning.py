"""Fits a trained model's parameters to a new run's architecture, so that it starts out behaving as it did."""

import itertools
from collections.abc import Sequence

import jax
import numpy as np
from jaxtyping import Array

from ssp_jax.checkpoints.model_folder import Model, ModelCard
from ssp_jax.model.architecture import Params
from ssp_jax.vocab.vocabulary import Vocabulary

_BY_PIECE = "embedding", "source_embedding", "output_embedding", "output_bias"  # A row for each.
_NEW_ROW_SPREAD = 0.3  # Of the spread of the existing embeddings.
_OPEN_GATE = 4.0  # A new pointer starts by copying 2% of the time.


def new_pieces(before: Vocabulary, now: Vocabulary) -> list[int]:
    """The ids that `covering` added, be they appended or spare ones that now hold a character."""
    return [i for i, (old, new) in enumerate(itertools.zip_longest(before.pieces, now.pieces)) if old != new]


def adapted_params(start: Model, card: ModelCard, seed: int) -> dict[str, np.ndarray]:
    """Gives new characters embeddings, and adds or leaves out the parts that hints need."""
    params, architecture, rng = start.params, card.architecture(), np.random.RandomState(seed)
    new = new_pieces(start.card.vocabulary, card.vocabulary)
    spellings = [_old_spelling(card.vocabulary.pieces[i], start.card.vocabulary) for i in new]

    def rows_like(table: np.ndarray, count: int) -> np.ndarray:
        return _NEW_ROW_SPREAD * table.std(0) * rng.standard_normal((count, *table.shape[1:]))

    def adapted(name: str, shape: tuple[int, ...]) -> np.ndarray:
        if name in params:
            old = np.asarray(params[name])
            if name not in _BY_PIECE:
                return old
            table = np.resize(old, shape)
            for i, spelling, noise in zip(new, spellings, rows_like(old, len(new)), strict=True):
                table[i] = np.median(old) if name == "output_bias" else old[spelling].mean(0) + noise
            return table
        if name == "segment_embedding":  # The sentence's own segment adds nothing.
            scale = architecture.config.width**0.5 if architecture.config.scale_embeddings else 1
            return np.pad(scale * rows_like(np.asarray(params["embedding"]), shape[0] - 1), ((1, 0), (0, 0)))
        return np.full(shape, {"pointer.gate.kernel": 0.0, "pointer.gate.bias": _OPEN_GATE}[name])

    return {
        name: np.asarray(adapted(name, leaf.shape), np.float32) for name, leaf in architecture.shapes.items()
    }


def with_frozen_embeddings(grads: Params, trained_rows: Sequence[int]) -> Params:
    """Keeps only these pieces' gradients in the tables.

    Adam would otherwise move each word that the corpus lacks steadily out of the softmax's reach.
    """

    def masked(table: Array) -> Array:
        return (table.T * np.isin(np.arange(len(table)), trained_rows)).T

    return {name: masked(grad) if name in _BY_PIECE else grad for name, grad in grads.items()}


def blended(params: Params, start: Params, share: float) -> Params:
    """Takes the layers back towards `start` by its `share` (Wortsman et al., 2022).

    That undoes more of what a model forgot than of what it learnt. Tables stay: new pieces have no start.
    """

    def mixed(tuned: Array, original: Array) -> Array:
        placed = jax.make_array_from_callback(tuned.shape, tuned.sharding, np.asarray(original).__getitem__)
        return tuned + share * (placed - tuned)

    shared = params.keys() & start.keys() - set(_BY_PIECE)
    return {name: mixed(array, start[name]) if name in shared else array for name, array in params.items()}


def _old_spelling(piece: bytes, vocabulary: Vocabulary) -> list[int]:
    """The ids that stood for a piece so far, which the model already expects in its place.

    For t5-small that is "2" for "²", and the unknown symbol for "Ä".
    """
    ids = vocabulary.encode(piece.decode(errors="replace"), "en", "target").ids
    return [i for i in ids if vocabulary.pieces[i] != b" "] or [vocabulary.symbols.unknown]
