"""Puts a missing noun in the place of the model's own word, where attention leaves no doubt which that is.

That spares the forced searches, and keeps the rest of the free translation. Mending then makes it agree.
"""

import dataclasses
import itertools
import string
from collections.abc import Iterable, Sequence

from ssp_jax.language.inflection import is_noun_phrase
from ssp_jax.language.morphology.replacements import Noun, in_french, in_german
from ssp_jax.language.spans import Span, overlap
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
from ssp_jax.translation.strategies.source_grammar import source_classes, source_number

_REPLACE = {"de": in_german, "fr": in_french}


async def swap_nouns(draft: Draft, chosen: Sequence[int], context: Context) -> Draft | None:
    """None unless that meets all the `chosen` terms. The result's best output has no score yet."""
    source, text, judge = draft.segment.text, draft.best.text, Judge(draft, chosen, context)
    if not (_may_swap(draft, context) and judge.faults(draft.best)):
        return None
    missing = _missing_nouns(draft, chosen, context)
    # A search is a second chance for a phrase that was left untranslated.
    if not missing or _neighbours(missing, source) & set(copied_words(text, draft.segment, context)):
        return None
    found = await attention(source, text, context)
    places = (own_words(span, source, text, found, context) for span in missing)
    swaps = {own: term for own, term in zip(places, missing.values(), strict=True) if own}
    if len(swaps) < len(missing) or any(overlap(a, b) for a, b in itertools.combinations(swaps, 2)):
        return None
    for own, term in sorted(swaps.items(), reverse=True):  # From the right, so that the places hold.
        (target,) = term.targets
        noun = Noun(target, source_number(term, source, "en"), dict(term.genders).get(target))
        if not (text := _REPLACE[context.matcher.language](text, own, noun) or ""):
            return None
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


def _neighbours(terms: Iterable[Span], source: str) -> set[str]:
    """The two words on either side of each."""
    sides = (source[:start].split()[-2:] + source[end:].split()[:2] for start, end in terms)
    return {word.strip(string.punctuation) for words in sides for word in words}
