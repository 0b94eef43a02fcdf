"""Puts a missing noun or adjective in the place of the model's own word, where attention shows which that is.

That spares the forced searches, and keeps the rest of the free translation. Mending then makes it agree.
"""

import dataclasses
import itertools
import string
from collections.abc import Callable, Sequence
from typing import TypeAlias

from ssp_jax.language.inflection import is_noun_phrase, word_class
from ssp_jax.language.morphology import french_replacements, german_replacements, romanian_replacements
from ssp_jax.language.morphology.features import Noun
from ssp_jax.language.morphology.romanian_adjectives import adjective_of
from ssp_jax.language.spans import Span, overlap
from ssp_jax.language.spelling import fold
from ssp_jax.language.tags import base_language
from ssp_jax.terms.mentions import as_terms
from ssp_jax.terms.term import Term
from ssp_jax.translation.aligning import attention
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.copying import copied_words
from ssp_jax.translation.strategies.judging import Judge
from ssp_jax.translation.strategies.own_words import own_words
from ssp_jax.translation.strategies.requirements import without_implied
from ssp_jax.translation.strategies.rewording import with_text
from ssp_jax.translation.strategies.source_grammar import (
    source_classes,
    source_degree,
    source_number,
    source_tense,
)

# Gives a text with a term in the place of some words.
_Replace: TypeAlias = Callable[[str, Span], str | None]

_RULES = {"de": german_replacements, "fr": french_replacements, "ro": romanian_replacements}


async def swap_terms(draft: Draft, chosen: Sequence[int], context: Context) -> Draft:
    """Swaps in those of the `chosen` terms for which that is safe. A new best output has no score yet."""
    source, text, judge = draft.segment.text, draft.best.text, Judge(draft, chosen, context)
    if not (_may_swap(draft, context) and judge.faults(draft.best)):
        return draft
    # A search is a second chance for a phrase that was left untranslated.
    copied = set(copied_words(text, draft.segment, context))
    missing = {
        term.span: replace
        for term in _missing_terms(draft, chosen, context)
        if term.span
        and copied.isdisjoint(_neighbours(term.span, source))
        and (replace := _replacement(term, source, context.matcher.language))
    }
    if not missing:
        return draft
    found = await attention(source, text, context)
    places = {span: own for span in missing if (own := own_words(span, source, text, found, context))}
    if any(overlap(a, b) for a, b in itertools.combinations(places.values(), 2)):
        return draft
    for span in sorted(places, key=places.__getitem__, reverse=True):  # From the right, so the places hold.
        text = missing[span](text, places[span]) or text
    swapped = with_text(draft, text, context)
    if judge.faults(swapped.best) >= judge.faults(draft.best) or judge.is_damaged(swapped.best):
        return draft
    return dataclasses.replace(swapped, candidates=[swapped.best])


def _may_swap(draft: Draft, context: Context) -> bool:
    has_rules = base_language(context.models.languages[0]) == "en" and context.matcher.language in _RULES
    is_allowed = context.models.search.shortcuts and context.may_retry and context.options.n_best == 1
    return has_rules and is_allowed and not draft.is_hinted


def _missing_terms(draft: Draft, chosen: Sequence[int], context: Context) -> list[Term]:
    """One for each occurrence that the output lacks."""
    segment, matcher = draft.segment, context.matcher
    repeats = [each for each in segment.mentions if each.term in chosen and segment.terms[each.term].span]
    terms = [*(segment.terms[i] for i in chosen), *as_terms(repeats, segment.terms)]
    places = matcher.locate(terms, draft.best.text)
    longest_first = sorted(range(len(terms)), key=lambda i: -len(terms[i].targets[0]))
    return [terms[i] for i in without_implied(terms, longest_first, matcher) if not places[i]]


def _replacement(term: Term, source: str, language: str) -> _Replace | None:
    """None for a term with a choice of targets, and for a verb unless the source has its participle."""
    if len(term.targets) > 1:
        return None
    (target,), kinds, rules = term.targets, source_classes(term, source, "en"), _RULES[language]
    number = source_number(term, source, "en")
    if language == "ro":  # Its spelling does not show a noun, and "asociat" is a participle too.
        is_noun = number == "plural" or not adjective_of(fold(target))
    else:
        is_noun = is_noun_phrase(target, language)
    if "noun" in kinds and is_noun:
        noun = Noun(target, number, dict(term.genders).get(target))
        return lambda text, own: rules.with_noun(text, own, noun)
    if word_class(target, language) == "verb":
        is_adjective = source_tense(term, source, "en") == "past"
    else:
        is_adjective = "adjective" in kinds and not source_degree(term, source, "en")
    return (lambda text, own: rules.with_adjective(text, own, target)) if is_adjective else None


def _neighbours(term: Span, source: str) -> set[str]:
    """The two words on either side."""
    words = source[: term[0]].split()[-2:] + source[term[1] :].split()[:2]
    return {word.strip(string.punctuation) for word in words}
