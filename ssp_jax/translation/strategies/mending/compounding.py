"""Joins a forced German noun to the noun beside it, where the two translate an English compound.

A model that copies a term keeps the source's space: "Compliance Bewertungen". A hyphen is right there.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ssp_jax.language.dictionary import is_content_word, is_foreign, listed_lemma
from ssp_jax.language.inflection import is_countable, word_class
from ssp_jax.language.morphology.english import is_mostly_adjective, is_past
from ssp_jax.language.spans import Span
from ssp_jax.language.tagging import possible_parts_of_speech
from ssp_jax.language.tags import base_language
from ssp_jax.markup.alignment import SegmentAttention
from ssp_jax.terms.term import Term
from ssp_jax.translation.aligning import attention
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.segments import Segment
from ssp_jax.translation.strategies.constrained import forced_places
from ssp_jax.translation.strategies.rewording import with_text
from ssp_jax.translation.strategies.source_grammar import is_last_part

_WORD_BEFORE = re.compile(r"(?:(?<![\w'’])([^\W\d]\w+) )?\Z")
_WORD_AFTER = re.compile(r"(?: ([^\W\d]\w+)\b)?")
_ADJECTIVE_SUFFIX = re.compile(r"...(?:bar|isch|lich|sam)e[mnrs]?\Z")
_NUMERAL = re.compile(r"[IVX]+(?![\w-])")  # "Phase II", but "Faktor-VIII-Mangel".
_LEAST_SHARE = 0.5  # Of the attention that the likeliest source of a word gets.


class _Joint(NamedTuple):
    """A space beside a term, with the word beyond it and the word on the same side of the term's source."""

    space: int
    german: Span
    english: Span
    term: Span


async def join_compounds(draft: Draft, context: Context) -> Draft:
    """A noun that comes from another word stays apart, as in "der Dialog Eintrag bearbeiten"."""
    terms, text = draft.segment.terms, draft.best.text
    if draft.best == draft.free or tuple(map(base_language, context.models.languages)) != ("en", "de"):
        return draft
    places = forced_places(draft, context)
    joints = [joint for i, place in places.items() for joint in _joints(terms[i], place, draft)]
    if joints:
        weights = await attention(draft.segment.text, text, context)
        for joint in filter(lambda each: _is_aligned(each, weights), joints):
            text = text[: joint.space] + "-" + text[joint.space + 1 :]
    for i, (start, _) in places.items():  # The small letter of a last part has let "gemcitabin-Lösung" pass.
        if all(target.istitle() for target in terms[i].targets) and text[start - 1 : start] in " (":
            text = text[:start] + text[start].upper() + text[start + 1 :]
    return with_text(draft, text, context)


def _joints(term: Term, place: Span, draft: Draft) -> Iterator[_Joint]:
    """Those that have a noun beyond them, and in the source a word that may be a part of a compound."""
    source, text, target = draft.segment.text, draft.best.text, term.targets[0]
    is_noun = word_class(target, "de") == "noun" and not _is_adjective(term, source)
    if term.span is None or not is_noun or " " in target:
        return
    is_genitive = text[slice(*place)] in (f"{target}s", f"{target}es")
    is_amount = source[: term.span[0]].rstrip()[-1:].isdigit()  # "12 million IU"
    spaces = place[0] - 1, place[1]
    for space, german, english in zip(
        spaces, _neighbours(text, place), _neighbours(source, term.span), strict=True
    ):
        is_unit = is_amount and source[slice(*english)].isupper()
        ends_phrase = space == place[1] and (is_genitive or is_unit or _NUMERAL.match(text, german[0]))
        if not ends_phrase and _is_noun(german, text) and _may_be_part(english, draft.segment):
            yield _Joint(space, german, english, term.span)


def _is_adjective(term: Term, source: str) -> bool:
    """Whether its capital is only that of a name or a heading: "Gemeinsame Erklärung"."""
    target, english = term.targets[0], term.source.lower()
    if word_class(target.lower(), "de") != "adjective" or is_last_part(term, source, "en"):
        return False
    may_be_noun = (listed_lemma(target, "de") or "").istitle() and not _ADJECTIVE_SUFFIX.search(target)
    return is_mostly_adjective(english) or is_past(english) or not may_be_noun


def _is_aligned(joint: _Joint, found: SegmentAttention) -> bool:
    """By the half of the word that is nearer to the term. The term's own source draws attention anyway."""
    sources = np.array(found.source_offsets)
    rows = found.weights[np.array(found.target_offsets) == joint.german[0]]
    nearer, _ = np.array_split(rows if joint.german[0] > joint.space else rows[::-1], 2)
    weights = nearer.sum(0) * ((sources < joint.term[0]) | (sources >= joint.term[1]))
    shares = np.bincount(sources, weights, minlength=joint.english[0] + 1)
    return bool(shares[joint.english[0]] >= _LEAST_SHARE * shares.max())


def _neighbours(text: str, span: Span) -> tuple[Span, Span]:
    """The words one space before and after it. Where there is none, the span is empty."""
    before, after = _WORD_BEFORE.findall(text, 0, span[0])[0], _WORD_AFTER.findall(text, span[1])[0]
    return (span[0] - 1 - len(before), span[0] - 1), (span[1] + 1, span[1] + 1 + len(after))


def _may_be_part(word: Span, segment: Segment) -> bool:
    written = segment.text[slice(*word)]
    if not written or any(segment.terms[i].span == word for i in segment.stand_ins):
        return False
    return is_content_word(written, "en") and possible_parts_of_speech(segment.text, word, "en") != {"verb"}


def _is_noun(span: Span, text: str) -> bool:
    """Any word has a capital at the start of a sentence, and so may an adjective in a name."""
    word = text[slice(*span)]
    if not word[:1].isupper() or word.isupper():
        return word.isupper()
    small = word.lower()
    if is_foreign(small, "de", "en"):
        is_english_noun = is_countable(listed_lemma(small, "en") or small) or small.endswith(("ing", "ness"))
        # With capitals on both sides, it is in a name that the model has left untranslated.
        return is_english_noun and not all(
            text[slice(*each)][:1].isupper() for each in _neighbours(text, span)
        )
    if not is_content_word(small, "de") or word in ("Sie", "Ihnen") or word.startswith("Ihr"):
        return False
    is_listed = (listed_lemma(word, "de") or small)[0].isupper()
    if is_listed and not listed_lemma(small, "de"):
        return True
    kind = word_class(small, "de")
    may_be_adjective = kind == "adjective" or (small.endswith("en") and not is_listed)
    is_first = not any(map(str.isalpha, text[: span[0]]))
    return not may_be_adjective and not (is_first and (kind or listed_lemma(small, "de")))
