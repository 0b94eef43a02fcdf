"""Turns a transformers model into one of ours, tensor by tensor, so that it is never in memory twice."""

import dataclasses
import logging
import os
import re
from collections.abc import Iterator
from typing import Any, TypeAlias

import jax.numpy as jnp
import numpy as np

from ssp_jax.checkpoints.model_folder import Model, ModelCard
from ssp_jax.config.model import NEVER, ModelConfig
from ssp_jax.convert.weight_files import StoredTensor, open_weights
from ssp_jax.errors import UserError, require
from ssp_jax.families.table import Family, family_of
from ssp_jax.formats.hub import CONFIG, ModelFiles
from ssp_jax.kernels.dense import aligned_array
from ssp_jax.model.placement import place, prepare_for
from ssp_jax.model.sinusoids import sinusoids
from ssp_jax.storage import PathLike
from ssp_jax.vocab.pretrained import PretrainedVocabulary

logger = logging.getLogger(__name__)

Weights: TypeAlias = dict[str, StoredTensor]

_COPIES_OF_EMBEDDING = re.compile(r"(model\.)?(shared|(en|de)coder\.embed_tokens)\.weight")
# Positions are computed, a tied output is a copy, and transformers itself skips this bias of T5's.
_UNUSED = re.compile(r"embed_positions|EncDecAttention\.relative_attention_bias|lm_head\.weight")
_TABLES = ("embedding", "source_embedding", "output_embedding", "output_bias")  # With a row for each id.
_SAMPLED_ROWS = 8192


def import_model(source: PathLike) -> Model:
    """Converts the pretrained model at `hf:OWNER/NAME`, or in a folder that transformers wrote."""
    return convert_model(source, "float32")


def convert_model(source: PathLike, dtype: str | None) -> Model:
    """The model on a device, ready for inference in `dtype`. Without one, it is in float32 on the host."""
    files = ModelFiles(os.fspath(source))
    family, settings = family_of(files), files.json(CONFIG)
    try:
        config = family.model_config(settings)
    except (UserError, TypeError) as error:
        raise UserError(f"{files.source} cannot be imported: in its {CONFIG}, {error}.") from None
    vocabulary = PretrainedVocabulary(family.read_tokenizer(files))
    card = ModelCard(config, vocabulary, tuple(family.directions(files, vocabulary)))
    prepare_for(files.source, card.architecture(), dtype)  # Before any weights are downloaded.

    weights = open_weights(files)
    embedding = _take_embedding(weights, config, files.source)
    config = dataclasses.replace(
        _with_stored_positions(config, weights, files.source),
        # Where the config says tied, a stored output layer is ignored: that of OPUS-MT's tc-big is stale.
        tie_output=config.tie_output or weights.get("lm_head.weight", embedding).equals(embedding),
        mute_symbols=config.mute_symbols or (len(vocabulary) > embedding.shape[0] and not config.output_bias),
    )
    card = dataclasses.replace(card, config=config)
    stored = {"embedding": embedding} | _under_our_names(weights, card, family, files.source)
    params: dict[str, Any] = {
        name: place(name, array, config, dtype) if dtype else array
        for name, array in _read(stored, card, family, files)
    }
    return Model(card, params)


def _take_embedding(weights: Weights, config: ModelConfig, source: str) -> StoredTensor:
    """Removes the decoder's embedding from `weights`, where it may be stored under up to three names."""
    names = [name for name in weights if _COPIES_OF_EMBEDDING.fullmatch(name)]
    copies = [weights.pop(name) for name in names if config.tie_source or "decoder" in name]
    if not copies and "lm_head.weight" in weights:
        return weights["lm_head.weight"]
    if not copies or not all(copy.equals(copies[0]) for copy in copies):
        raise UserError(f"{source} cannot be imported: its encoder and decoder do not share one embedding.")
    return copies[0]


def _with_stored_positions(config: ModelConfig, weights: Weights, source: str) -> ModelConfig:
    """Picks the sinusoids that fit the position tables in the file, which our own exports have."""
    tables = [table.read() for name, table in weights.items() if name.endswith("embed_positions.weight")]
    for candidate in config, dataclasses.replace(config, positions="sinusoidal"):
        if all(np.allclose(t, sinusoids(jnp.arange(len(t)), candidate), atol=0.01) for t in tables):
            return candidate
    raise UserError(f"{source} cannot be imported: its position embeddings are learned, not sinusoidal.")


def _under_our_names(weights: Weights, card: ModelCard, family: Family, source: str) -> Weights:
    names = {family.weight_name(n, card.config): n for n in card.architecture().shapes if n != "embedding"}
    if missing := sorted(
        theirs for theirs in names.keys() - weights.keys() if names[theirs] != "output_bias"
    ):
        raise UserError(
            f"The weights of {source} lack {missing[0]}, which its {CONFIG} calls for. "
            "Save the whole encoder-decoder model again."
        )
    if extra := sorted(name for name in weights.keys() - names.keys() if not _UNUSED.search(name)):
        logger.warning("%s has %d weights that are not used, such as %s", source, len(extra), extra[0])
    return {name: weights.pop(theirs) for theirs, name in names.items() if theirs in weights}


def _read(
    stored: Weights, card: ModelCard, family: Family, files: ModelFiles
) -> Iterator[tuple[str, np.ndarray]]:
    """Empties `stored`, which lets go of each tensor that had to be loaded with its file."""
    size, written = len(card.vocabulary), stored["embedding"].shape[0]
    require(
        written <= size, f"The weights of {files.source} have more tokens than its {CONFIG} and tokenizer."
    )
    tables = {}
    if card.config.output_bias:
        bias = (
            stored.pop("output_bias").read().ravel()
            if "output_bias" in stored
            else np.zeros(written, np.float32)
        )
        tables["output_bias"] = np.append(bias, np.full(size - written, NEVER, np.float32))
    tables |= {name: _read_table(stored.pop(name), size) for name in _TABLES if name in stored}
    family.mend_tables(tables, files, card.vocabulary)
    while tables:
        yield tables.popitem()
    for name in list(stored):
        array = stored.pop(name).read()
        yield name, array.T if name.endswith(".kernel") else array


def _read_table(tensor: StoredTensor, size: int) -> np.ndarray:
    """Appends rows for the ids that the model lacks, with noise for the encoder to tell them apart."""
    rows, width = tensor.shape
    table = aligned_array((max(size, rows), width))
    sample = tensor.read(table[:rows])[:: rows // _SAMPLED_ROWS + 1]
    if size > rows:
        noise = np.random.default_rng(0).standard_normal((size - rows, width), np.float32)
        table[rows:] = sample.mean(0) + sample.std(0) * noise
    return table
