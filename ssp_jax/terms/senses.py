"""Keeps the entries whose sense fits the sentence, and says why the others were set aside."""

import collections
import dataclasses
from collections.abc import Sequence

from ssp_jax.language.dictionary import listed_lemma
from ssp_jax.language.idioms import idiom_around
from ssp_jax.language.inflection import is_also_noun, is_noun_phrase, word_class
from ssp_jax.language.morphology.english import is_mostly_verb
from ssp_jax.language.morphology.german_genders import is_noun_of_its_own
from ssp_jax.language.tagging import possible_parts_of_speech
from ssp_jax.language.tags import base_language
from ssp_jax.terms.merging import merge_repeats
from ssp_jax.terms.term import Term


@dataclasses.dataclass(frozen=True, slots=True)
class Declined:
    """An entry whose source is in the sentence, but does not apply there."""

    term: Term
    reason: str


def choose_entries(
    line: str, language: str, matches: Sequence[Term], tgt_lang: str | None = None
) -> tuple[list[Term], list[Declined]]:
    """As `choose_senses`, for the matches of a glossary, which also finds its words in set phrases.

    With a `tgt_lang`, an entry that is plainly for a noun counts as having that part of speech.
    """
    plausible, by_chance = [], []
    for term in matches:
        if reason := _in_set_phrase(term, line, language):
            by_chance.append(Declined(term, reason))
        elif tgt_lang and (reason := _noun_for_no_noun(term, line, language, tgt_lang)):
            by_chance.append(Declined(term, reason))
            if term.forbidden:  # These may well be verbs.
                plausible.append(dataclasses.replace(term, targets=(), forms=(), genders=()))
        else:
            plausible.append(with_sure_noun(term, line, language, tgt_lang) if tgt_lang else term)
    applied, declined = choose_senses(line, language, plausible)
    return applied, [*declined, *by_chance]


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


def with_sure_noun(term: Term, line: str, src_lang: str, tgt_lang: str) -> Term:
    """A target such as "avoir" is a verb too. Where the source has a noun, "ils ont" must not meet it."""
    may_be_verb = term.targets and all(is_also_noun(target, tgt_lang) for target in term.targets)
    if term.part_of_speech or not (may_be_verb and term.span):
        return term
    is_noun = possible_parts_of_speech(line, term.span, src_lang) == {"noun"}
    return dataclasses.replace(term, part_of_speech="noun") if is_noun else term


def fits(part_of_speech: str | None, possible: frozenset[str]) -> bool:
    return part_of_speech is None or part_of_speech.removeprefix("proper ") in possible


def misfit(term: Term, line: str, src_lang: str, tgt_lang: str) -> str | None:
    """Why an entry without a part of speech does not suit the word, if its targets show their class."""
    classes = {word_class(target, tgt_lang) for target in term.targets}
    if term.part_of_speech or not term.span or classes not in ({"noun"}, {"verb"}):
        return None
    (kind,), possible = classes, possible_parts_of_speech(line, term.span, src_lang)
    if kind in possible or ("noun" in possible and is_also_noun(term.targets[0], tgt_lang)):
        return None
    return f'"{term.targets[0]}" is a {kind}, and "{line[slice(*term.span)]}" is {_named(possible)} here.'


def _in_set_phrase(term: Term, line: str, language: str) -> str | None:
    if term.span and (idiom := idiom_around(line, term.span, language)):
        return f'"{line[slice(*term.span)]}" is only a part of the phrase "{idiom}" here.'
    return None


def _noun_for_no_noun(term: Term, line: str, src_lang: str, tgt_lang: str) -> str | None:
    """As "Bär" would be for "shall bear". A verb for a noun is no such case: "das Hochladen" will do."""
    if term.part_of_speech or term.case_sensitive or not (term.span and term.targets):
        return None
    word, possible = line[slice(*term.span)], possible_parts_of_speech(line, term.span, src_lang)
    is_name = word[0].isupper() and line[: term.span[0]].rstrip()[-1:].isalpha()
    if "noun" in possible or is_name or not word.isalpha():
        return None
    if base_language(src_lang) == "de":  # In careless text, a noun may merely lack its capital.
        is_other_word = listed_lemma(word, "de") is not None and not line.islower()
        is_verb = word_class(term.targets[0], tgt_lang) == "verb" or is_mostly_verb(term.targets[0])
        is_sure = is_other_word and is_noun_of_its_own(term.source) and not is_verb
    else:
        is_sure = len(possible) == 1 and all(is_noun_phrase(target, tgt_lang) for target in term.targets)
    return f'The entry is for a noun, and "{word}" is {_named(possible)} here.' if is_sure else None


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
