"""Finds the model's own words for a term in its translation, by where it looks as it writes each letter."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from ssp_jax.language.dictionary import is_content_word
from ssp_jax.language.lemmas import can_lead, compound_heads
from ssp_jax.language.spans import Span, overlap
from ssp_jax.language.tags import base_language
from ssp_jax.language.words import word_spans
from ssp_jax.markup.alignment import SegmentAttention
from ssp_jax.translation.context import Context

# All were chosen with t5-small on software help.
_LEAST_SHARE = 0.4  # Of a word's attention, what must rest on the term.
_NOTICEABLE = 0.25  # Of a letter's attention, what shows that a source word is translated.
_PURE = 0.8  # Of a word's letters, the share that must look at the term more than at any other word.
_CLEAR_CUT = 0.6  # The least difference in that share between two parts of a compound.


class _Part(NamedTuple):
    """A word of the translation, or a part of a compound."""

    span: Span
    weights: Float[np.ndarray, "letters sources"]  # On the term, and then on each other content word.

    @property
    def share(self) -> float:
        return float(self.weights[:, 0].mean())

    @property
    def purity(self) -> float:
        return float(np.mean(self.weights.argmax(-1) == 0))

    @property
    def sources(self) -> set[int]:
        return set(self.weights.argmax(-1)[self.weights.max(-1) > _NOTICEABLE].tolist())

    def cut(self, letters: int) -> tuple["_Part", "_Part"]:
        start, end = self.span
        first = _Part((start, start + letters), self.weights[:letters])
        return first, _Part((start + letters, end), self.weights[letters:])


def own_words(term: Span, source: str, text: str, found: SegmentAttention, context: Context) -> Span | None:
    """The stretch of `text` that translates the `term` of `source`. None if it translates more, too."""
    src_lang, tgt_lang = map(base_language, context.models.languages)
    words = (word for word in _words(source, src_lang) if is_content_word(source[slice(*word)], src_lang))
    others = [word for word in words if not overlap(word, term)]
    offsets = np.array(found.source_offsets)
    columns = np.array([(start <= offsets) & (offsets < end) for start, end in (term, *others)])
    weights = (found.weights / (found.weights.sum(-1, keepdims=True) + 1e-6)) @ columns.T
    parts = list(_parts(text, weights, found.target_offsets, context))

    content = [part for part in parts if is_content_word(text[slice(*part.span)], tgt_lang)]
    own = [part for part in content if part.share > _LEAST_SHARE and part.purity > 0]
    if not 0 < len(own) <= len(source[slice(*term)].split()) or any(part.purity < _PURE for part in own):
        return None
    span = own[0].span[0], own[-1].span[1]
    is_unbroken = sum(overlap(span, part.span) for part in content) == len(own)
    # A neighbour that nothing else translates may lie in the same word: "Kontraktkonto".
    neighbours = {i for i, (start, end) in enumerate(others, 1) if end + 1 == term[0] or start - 1 == term[1]}
    translated = {i for part in parts if not overlap(span, part.span) for i in part.sources}
    return span if is_unbroken and neighbours <= translated else None


def _parts(
    text: str, weights: Float[np.ndarray, "target sources"], offsets: Sequence[int], context: Context
) -> Iterator[_Part]:
    """A compound comes in two parts if only one of them looks at the term, and a part may meet a term."""
    language, vocabulary = context.matcher.language, context.models.vocabulary
    pieces = (vocabulary.pieces[i] for i in context.encoder.encode_target(text))
    sizes = np.array([len(piece.strip()) if piece else 1 for piece in pieces], int)
    starts = np.array(offsets)
    for start, end in _words(text, language):
        rows, word = starts == start, text[start:end].lower()
        if not len(by_byte := np.repeat(weights[rows], sizes[rows], axis=0)):
            continue
        whole = _Part((start, end), by_byte[np.arange(end - start) * len(by_byte) // (end - start)])
        is_mixed = context.matcher.mode == "compound" and 0 < whole.purity < 1
        cuts = compound_heads(word, language) if is_mixed else ()
        pairs = (whole.cut(cut) for cut in cuts if can_lead(word[:cut], language))
        yield from next(((a, b) for a, b in pairs if abs(a.purity - b.purity) > _CLEAR_CUT), (whole,))


def _words(text: str, language: str) -> list[Span]:
    return [span for span in word_spans(text, language) if text[span[0]].isalnum()]
