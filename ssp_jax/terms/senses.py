"""Keeps the entries whose sense fits the sentence, and says why the others were set aside."""

import collections
import dataclasses
from collections.abc import Sequence

from ssp_jax.language.idioms import idiom_around
from ssp_jax.language.inflection import word_class
from ssp_jax.language.tagging import possible_parts_of_speech
from ssp_jax.terms.merging import merge_repeats
from ssp_jax.terms.term import Term


@dataclasses.dataclass(frozen=True, slots=True)
class Declined:
    """An entry whose source is in the sentence, but does not apply there."""

    term: Term
    reason: str


def choose_entries(line: str, language: str, matches: Sequence[Term]) -> tuple[list[Term], list[Declined]]:
    """As `choose_senses`, for the matches of a glossary, which also finds its words in set phrases."""
    literal, figurative = [], []
    for term in matches:
        if term.span and (idiom := idiom_around(line, term.span, language)):
            reason = f'"{line[slice(*term.span)]}" is only a part of the phrase "{idiom}" here.'
            figurative.append(Declined(term, reason))
        else:
            literal.append(term)
    applied, declined = choose_senses(line, language, literal)
    return applied, [*declined, *figurative]


def choose_senses(line: str, language: str, terms: Sequence[Term]) -> tuple[list[Term], list[Declined]]:
    """The `terms` that apply in `line`, in their order, and those that do not.

    In doubt an entry applies. If several for the same words may, they become one that any of their targets
    meets. An entry with no part of speech gives way to an earlier one for the same words that fits.
    """
    if not any(term.part_of_speech for term in terms):
        return list(terms), []
    rivals = collections.defaultdict(list)
    contested = {term.span for term in terms if term.part_of_speech and term.span}
    for number, term in enumerate(terms):
        rivals[term.span if term.span in contested else number].append(term)
    applied, declined = [], []
    for group in rivals.values():
        kept, set_aside = _choose(line, language, group)
        applied += kept
        declined += set_aside
    return applied, declined


def fits(part_of_speech: str | None, possible: frozenset[str]) -> bool:
    return part_of_speech is None or part_of_speech.removeprefix("proper ") in possible


def misfit(term: Term, line: str, src_lang: str, tgt_lang: str) -> str | None:
    """Why an entry without a part of speech does not suit the word, if its targets show their class."""
    classes = {word_class(target, tgt_lang) for target in term.targets}
    if term.part_of_speech or not term.span or classes not in ({"noun"}, {"verb"}):
        return None
    (kind,), possible = classes, possible_parts_of_speech(line, term.span, src_lang)
    if kind in possible:
        return None
    return f'"{term.targets[0]}" is a {kind}, and "{line[slice(*term.span)]}" is {_named(possible)} here.'


def _choose(line: str, language: str, rivals: list[Term]) -> tuple[list[Term], list[Declined]]:
    span = rivals[0].span
    if span is None or not any(term.part_of_speech for term in rivals):
        return rivals, []
    possible = possible_parts_of_speech(line, span, language)
    fitting = [term for term in rivals if fits(term.part_of_speech, possible)]
    words = line[slice(*span)]
    declined = [
        Declined(
            term, f'The entry is for the {term.part_of_speech}, and "{words}" is {_named(possible)} here.'
        )
        for term in rivals
        if term not in fitting
    ]
    if len(fitting) < 2 or (len(possible) == 1 and fitting[0].part_of_speech):
        return fitting[:1], declined
    source = fitting[0].source
    [either] = merge_repeats(
        dataclasses.replace(term, source=source, part_of_speech=None, case_sensitive=False)
        for term in fitting
    )
    return [dataclasses.replace(either, span=span)], declined


def _named(possible: frozenset[str]) -> str:
    if len(possible) == 1:
        return f"{'an' if possible <= {'adjective', 'adverb'} else 'a'} {min(possible)}"
    return "no noun" if "verb" in possible else "no verb"
