"""The one Transformer. Baselines, SSP, hinted, Levenshtein and imported models differ only in settings."""

import jax
import jax.numpy as jnp
from flax import nnx
from jax.typing import DTypeLike
from jaxtyping import Array, Bool, Float, Int, PRNGKeyArray

from ssp_jax.config.model import NEVER, ModelConfig
from ssp_jax.kernels.vocabulary import QuantizedTable, ScreenedLogProbs, whole
from ssp_jax.kernels.weights import exact
from ssp_jax.model.activations import Decoded, Memory, same_sentence, visibility_bias
from ssp_jax.model.edit_heads import EditHeads
from ssp_jax.model.layers import dropout, split_key
from ssp_jax.model.matmul import product
from ssp_jax.model.pointer import Mixture, Pointer
from ssp_jax.model.rows import Source, Target
from ssp_jax.model.sinusoids import sinusoids
from ssp_jax.model.stacks import Decoder, Encoder, Live
from ssp_jax.terms.hints import SEGMENTS
from ssp_jax.vocab.vocabulary import Symbols


class Transformer(nnx.Module):
    def __init__(
        self,
        config: ModelConfig,
        vocab_size: int,
        symbols: Symbols,
        *,
        dtype: DTypeLike = jnp.float32,
        remat: bool = False,
        target_token: int | None = None,
        rngs: nnx.Rngs,
    ) -> None:
        def table(rows: int) -> nnx.Param:
            return nnx.Param(config.width**-0.5 * jax.random.normal(rngs.params(), (rows, config.width)))

        self.config, self.vocab_size, self.symbols, self.dtype = config, vocab_size, symbols, dtype
        self.target_token = target_token
        self.has_cpu_kernels = False
        self.embedding = table(vocab_size)
        self.segment_embedding = table(SEGMENTS) if config.segments else None
        self.encoder = Encoder(config, remat=remat, rngs=rngs)
        self.decoder = Decoder(config, remat=remat, rngs=rngs)
        self.output_embedding = None if config.tie_output else table(vocab_size)
        self.output_bias = nnx.Param(jnp.zeros(vocab_size)) if config.output_bias else None
        self.pointer = Pointer(config.width, rngs) if config.pointer else None
        self.edit_heads = EditHeads(config.width, rngs) if config.edits else None
        self.source_embedding = None if config.tie_source else table(vocab_size)

    def embed(
        self, ids: Int[Array, "*batch"], positions: Int[Array, "*batch"], table: nnx.Param | None = None
    ) -> Float[Array, "*batch width"]:
        x = exact((self.embedding if table is None else table).get_value())[ids]
        if self.config.scale_embeddings:
            x *= self.config.width**0.5
        if self.config.positions != "relative":
            x += sinusoids(positions, self.config)
        return x.astype(self.dtype)

    def live(self, sentence_ids: Int[Array, "rows positions"]) -> Live:
        return sentence_ids > 0 if self.has_cpu_kernels else None

    def encode(self, source: Source, key: PRNGKeyArray | None = None) -> Memory:
        """Dropout is on if there is a `key`."""
        embedding_key, stack_key = split_key(key, 2)
        x = self.embed(source.ids, source.positions, self.source_embedding)
        if self.segment_embedding is not None:
            x += self.segment_embedding[...][source.segments].astype(self.dtype)
        visible = same_sentence(source.sentence_ids, source.sentence_ids)
        bias = self.encoder.self_bias(visible, source.positions, source.positions)
        x = dropout(x, self.config.dropout, embedding_key)
        states = self.encoder(x, bias, self.live(source.sentence_ids), stack_key)
        keys_values = [layer.cross_attention.project(states) for layer in self.decoder.layers]
        if self.has_cpu_kernels:  # Every step reads them all from memory.
            keys_values = jax.tree.map(lambda x: x.astype(jnp.float16), keys_values)
        return Memory(source, states, keys_values)

    def decode(self, memory: Memory, target: Target, key: PRNGKeyArray | None = None) -> Decoded:
        """Teacher forcing: position t sees the tokens of its sentence before t, and predicts token t.

        A Levenshtein decoder sees the whole sentence as it stands.
        """
        embedding_key, stack_key = split_key(key, 2)
        ids, visible = target.ids, same_sentence(target.sentence_ids, target.sentence_ids)
        if not self.config.edits:
            ids = jnp.where(target.positions == 0, self.symbols.start, jnp.roll(ids, 1, axis=1))
            if self.target_token is not None:  # Even where span prediction has hidden it.
                ids = jnp.where(target.positions == 1, self.target_token, ids)
            visible = jnp.tril(visible)
        x = dropout(self.embed(ids, target.positions), self.config.dropout, embedding_key)
        states, attention, _ = self.decoder(
            x,
            self.decoder.self_bias(visible, target.positions, target.positions),
            memory.keys_values,
            visibility_bias(same_sentence(target.sentence_ids, memory.source.sentence_ids)),
            self.live(target.sentence_ids),
            key=stack_key,
        )
        return Decoded.of(states, attention, target.sentence_ids)

    def logits(self, states: Float[Array, "*batch width"]) -> Float[Array, "*batch vocab"]:
        states, table, bias = self._output_layer(states)
        logits = product("nd,vd->nv", states.reshape(-1, states.shape[-1]), table)
        is_biased = self.output_bias is not None or self.config.mute_symbols
        return (logits + bias if is_biased else logits).reshape(*states.shape[:-1], -1)

    def log_probs(self, memory: Memory, decoded: Decoded) -> Float[Array, "rows queries vocab"]:
        return whole(self.lazy_log_probs(memory, decoded))

    def lazy_log_probs(
        self, memory: Memory, decoded: Decoded
    ) -> Float[Array, "rows queries vocab"] | ScreenedLogProbs:
        """As `log_probs`, but those of the CPU's kernel are left as they come."""
        generated: Array | ScreenedLogProbs
        if isinstance(self._output_table, QuantizedTable):
            states, _, bias = self._output_layer(decoded.states)
            generated = self._output_table.log_probs(states, bias)
        else:
            generated = jax.nn.log_softmax(self.logits(decoded.states))
        if (mixture := self._mixture(memory, decoded)) is None:
            return generated
        return mixture.log_probs(whole(generated), mixture.copied_onto(self.vocab_size, memory.source.ids))

    def label_log_probs(
        self, memory: Memory, decoded: Decoded, labels: Int[Array, "rows queries"]
    ) -> tuple[Float[Array, "rows queries"], Float[Array, "rows queries"]]:
        """For a smoothed loss, the value of `log_probs` at the labels and its mean over the vocabulary.

        Both are 0 at a language token, which the decoder is given.
        """
        if isinstance(self._output_table, QuantizedTable):
            log_probs = self.log_probs(memory, decoded)
            at_labels, mean = (
                jnp.take_along_axis(log_probs, labels[..., None], -1)[..., 0],
                log_probs.mean(-1),
            )
        else:
            at_labels, mean = self._label_log_probs(memory, decoded, labels)
        if self.target_token is None:
            return at_labels, mean
        is_predicted = labels != self.target_token
        return at_labels * is_predicted, mean * is_predicted

    def _label_log_probs(
        self, memory: Memory, decoded: Decoded, labels: Int[Array, "rows queries"]
    ) -> tuple[Float[Array, "rows queries"], Float[Array, "rows queries"]]:
        """Computes them so that only the softmax's normaliser touches a vocabulary-sized array."""
        states, table, bias = self._output_layer(decoded.states)
        states, table = states.astype(jnp.float32), table.astype(jnp.float32)
        normaliser = jax.nn.logsumexp(self.logits(decoded.states.reshape(labels.size, -1)), -1)
        normaliser = normaliser.reshape(labels.shape)
        at_labels = (states * table[labels]).sum(-1) + bias[labels] - normaliser
        mean = (states * table.mean(0)).sum(-1) + bias.mean() - normaliser
        if (mixture := self._mixture(memory, decoded)) is None:
            return at_labels, mean

        ids, sentences = memory.source.ids, memory.source.sentence_ids
        copied = jnp.where(labels[..., None] == ids[:, None], mixture.copied, 0).sum(-1, keepdims=True)
        at_labels = mixture.log_probs(at_labels[..., None], copied)[..., 0]
        # The gate scales every token alike, except that those of the source sentence also gain copied mass.
        twins: Bool[Array, "rows source source"] = same_sentence(sentences, sentences) & (
            ids[..., None] == ids[:, None]
        )
        generated = product("rqd,rsd->rqs", states, table[ids]) + bias[ids][:, None] - normaliser[..., None]
        copied = product("rqs,rst->rqt", mixture.copied, twins)
        gain = mixture.log_probs(generated, copied) - (mixture.log_gate + generated)
        gain = jnp.where(same_sentence(decoded.sentence_ids, sentences), gain / twins.sum(-1)[:, None], 0)
        return at_labels, mean + mixture.log_gate[..., 0] + gain.sum(-1) / self.vocab_size

    def _output_layer(
        self, states: Array
    ) -> tuple[Array, Float[Array, "vocab width"], Float[Array, " vocab"]]:
        if self.config.scale_output:
            states *= self.config.width**-0.5
        bias = jnp.zeros(self.vocab_size) if self.output_bias is None else self.output_bias[...]
        if self.config.mute_symbols:
            bias = bias.at[jnp.array(self.symbols.inputs_only)].set(NEVER)
        return states, exact(self._output_table).astype(states.dtype), bias

    @property
    def _output_table(self) -> Float[Array, "vocab width"] | QuantizedTable:
        return (self.embedding if self.output_embedding is None else self.output_embedding).get_value()

    def _mixture(self, memory: Memory, decoded: Decoded) -> Mixture | None:
        if self.pointer is None:
            return None
        copyable = ~jnp.isin(memory.source.ids, jnp.array(self.symbols.ids))
        return self.pointer(decoded.states, decoded.attention, memory.states, copyable)
