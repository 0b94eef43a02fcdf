"""Puts a missing noun in the place of the model's own word, where attention leaves no doubt which that is.

That spares the forced searches, and keeps the rest of the free translation. Mending then makes it agree.
"""

import dataclasses
import itertools
import string
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from ssp_jax.language.dictionary import is_content_word
from ssp_jax.language.inflection import is_noun_phrase
from ssp_jax.language.lemmas import COMPOUNDING, can_lead, compound_heads
from ssp_jax.language.morphology import replacements
from ssp_jax.language.spans import Span, overlap
from ssp_jax.language.tags import base_language
from ssp_jax.language.words import word_spans
from ssp_jax.markup.alignment import SegmentAttention
from ssp_jax.terms.mentions import as_terms
from ssp_jax.terms.term import Term
from ssp_jax.translation.aligning import attention
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.copying import copied_words
from ssp_jax.translation.strategies.judging import Judge
from ssp_jax.translation.strategies.requirements import without_implied
from ssp_jax.translation.strategies.rewording import with_text
from ssp_jax.translation.strategies.source_grammar import source_classes, source_number

_REPLACE = {"de": replacements.in_german, "fr": replacements.in_french}
# All were chosen with t5-small on software help.
_LEAST_SHARE = 0.4  # Of a word's attention, what must rest on the term.
_NOTICEABLE = 0.25
_PURE = 0.8  # Of its letters, the share that must look at the term more than at any other word.
_CLEAR_CUT = 0.6  # The least difference in that share between two parts of a compound.


class _Part(NamedTuple):
    """A word of the translation, or a part of a compound."""

    span: Span
    weights: Float[np.ndarray, "letters sources"]  # On the term, and then on each other content word.

    @property
    def share(self) -> float:
        return float(self.weights[:, 0].mean())

    @property
    def sources(self) -> set[int]:
        """Those that one of its letters clearly looks at."""
        return set(self.weights.argmax(-1)[self.weights.max(-1) > _NOTICEABLE].tolist())

    @property
    def purity(self) -> float:
        return float(np.mean(self.weights.argmax(-1) == 0))


async def swap_nouns(draft: Draft, chosen: Sequence[int], context: Context) -> Draft | None:
    """None unless that meets all the `chosen` terms. The result's best output has no score yet."""
    source, text, judge = draft.segment.text, draft.best.text, Judge(draft, chosen, context)
    if not (_may_swap(draft, context) and judge.faults(draft.best)):
        return None
    missing = _missing_nouns(draft, chosen, context)
    if not missing or any(_is_beside_copy(span, draft, context) for span in missing):
        return None
    found = await attention(source, text, context)
    swaps = {own: term for span, term in missing.items() if (own := _own_words(span, draft, found, context))}
    if any(overlap(a, b) for a, b in itertools.combinations(swaps, 2)):
        return None
    for own, term in sorted(swaps.items(), reverse=True):
        number = source_number(term, source, "en")
        text = _REPLACE[context.matcher.language](text, own, term.targets[0], number) or text
    swapped = with_text(draft, text, context)
    is_faulty = judge.faults(swapped.best) or judge.misses_repeat(swapped.best)
    if is_faulty or judge.is_damaged(swapped.best):
        return None
    return dataclasses.replace(swapped, candidates=[swapped.best])


def _may_swap(draft: Draft, context: Context) -> bool:
    has_rules = base_language(context.models.languages[0]) == "en" and context.matcher.language in _REPLACE
    is_allowed = context.models.search.shortcuts and context.may_retry and context.options.n_best == 1
    return has_rules and is_allowed and not draft.is_hinted


def _missing_nouns(draft: Draft, chosen: Sequence[int], context: Context) -> dict[Span, Term]:
    """Each occurrence that the output lacks. There are none if one is no noun, or has a choice of targets."""
    segment, matcher = draft.segment, context.matcher
    repeats = [each for each in segment.mentions if each.term in chosen and segment.terms[each.term].span]
    terms = [*(segment.terms[i] for i in chosen), *as_terms(repeats, segment.terms)]
    places = matcher.locate(terms, draft.best.text)
    longest_first = sorted(range(len(terms)), key=lambda i: -len(terms[i].targets[0]))
    missing = [terms[i] for i in without_implied(terms, longest_first, matcher) if not places[i]]
    nouns = {
        term.span: term
        for term in missing
        if term.span
        and len(term.targets) == 1
        and is_noun_phrase(term.targets[0], matcher.language)
        and "noun" in source_classes(term, segment.text, "en")
    }
    return nouns if len(nouns) == len(missing) else {}


def _is_beside_copy(term: Span, draft: Draft, context: Context) -> bool:
    """A search is a second chance for a phrase that was left untranslated."""
    before, after = draft.segment.text[: term[0]].split()[-2:], draft.segment.text[term[1] :].split()[:2]
    neighbours = {word.strip(string.punctuation) for word in (*before, *after)}
    return not neighbours.isdisjoint(copied_words(draft.best.text, draft.segment, context))


def _own_words(term: Span, draft: Draft, found: SegmentAttention, context: Context) -> Span | None:
    """Where the output translates the term, if those words translate nothing else."""
    source, text = draft.segment.text, draft.best.text
    words = (word for word in _words(source, "en") if is_content_word(source[slice(*word)], "en"))
    others = [word for word in words if not overlap(word, term)]
    offsets = np.array(found.source_offsets)
    columns = np.array([(start <= offsets) & (offsets < end) for start, end in (term, *others)])
    weights = (found.weights / (found.weights.sum(-1, keepdims=True) + 1e-6)) @ columns.T
    parts = list(_parts(text, weights, found.target_offsets, context))
    content = [part for part in parts if is_content_word(text[slice(*part.span)], context.matcher.language)]
    own = [part for part in content if part.share > _LEAST_SHARE and part.purity > 0]
    if not 0 < len(own) <= len(source[slice(*term)].split()) or any(part.purity < _PURE for part in own):
        return None
    span = own[0].span[0], own[-1].span[1]
    if sum(overlap(span, part.span) for part in content) > len(own):
        return None
    # A neighbour that nothing else translates may lie in the same word: "Kontraktkonto".
    neighbours = {i for i, (start, end) in enumerate(others, 1) if end + 1 == term[0] or start - 1 == term[1]}
    rest = (part for part in parts if not overlap(span, part.span))
    return span if neighbours <= {i for part in rest for i in part.sources} else None


def _parts(
    text: str, weights: Float[np.ndarray, "target sources"], offsets: Sequence[int], context: Context
) -> Iterator[_Part]:
    """A compound comes in two parts if only one of them looks at the term."""
    language, pieces = context.matcher.language, context.models.vocabulary.pieces
    sizes = np.array([max(len(pieces[i]), 1) for i in context.encoder.encode_target(text)])
    for start, end in _words(text, language):
        rows = np.array(offsets) == start
        if not rows.any():
            continue
        by_byte = np.repeat(weights[rows], sizes[rows], axis=0)[int(start > 0 and text[start - 1] == " ") :]
        whole = _Part((start, end), by_byte[np.arange(end - start) * len(by_byte) // (end - start)])
        word = text[start:end].lower()
        cuts = compound_heads(word, language) if language in COMPOUNDING and 0 < whole.purity < 1 else ()
        pairs = (_cut(whole, cut) for cut in cuts if can_lead(word[:cut], language))
        yield from next(((a, b) for a, b in pairs if abs(a.purity - b.purity) > _CLEAR_CUT), (whole,))


def _cut(word: _Part, letters: int) -> tuple[_Part, _Part]:
    (start, end), weights = word
    return _Part((start, start + letters), weights[:letters]), _Part(
        (start + letters, end), weights[letters:]
    )


def _words(text: str, language: str) -> list[Span]:
    return [span for span in word_spans(text, language) if text[span[0]].isalnum()]
