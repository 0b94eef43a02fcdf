"""Replaces a noun of a German or French sentence by another, in its number and its case.

The words around it are left as they are. Each function gives None where those could not be made to agree.
"""

import re
from typing import NamedTuple

from ssp_jax.language.dictionary import by_frequency, listed_lemma
from ssp_jax.language.inflection import is_noun_phrase, plural_forms
from ssp_jax.language.lemmas import compound_heads
from ssp_jax.language.morphology import german, german_plurals
from ssp_jax.language.morphology.features import Gender, Number
from ssp_jax.language.morphology.french_lexicon import is_noun, noun_features
from ssp_jax.language.morphology.german_declension import GOVERNED
from ssp_jax.language.morphology.german_genders import genders_of, is_dictionary_form
from ssp_jax.language.morphology.german_links import as_first_part
from ssp_jax.language.morphology.german_phrases import opening_of
from ssp_jax.language.spans import Span
from ssp_jax.language.words import rest_of_word, start_of_word

_POSSESSIVE = re.compile(r"\b(?:dessen|deren|(?:sein|ihr)(?:e[mnrs]?)?) \w")
_NAME = re.compile(r"/| (?!Ihr|Sie\b)[A-ZÄÖÜ]")


class Noun(NamedTuple):
    phrase: str
    number: Number | None  # That of its source.
    gender: Gender | None  # As the glossary states it.


def in_french(text: str, own: Span, new: Noun) -> str | None:
    """Only for the same gender, since adjectives and participles show it anywhere in the sentence."""
    (start, end), head = own, rest_of_word(text, own[0])
    if not is_noun(head) or text.endswith("-", 0, start) or text.startswith("-", end):
        return None
    features = {each for each in noun_features(head) if new.number in (None, each.number)}
    for form in new.phrase, *plural_forms(new.phrase, "fr"):
        listed = noun_features(rest_of_word(form, 0))
        fitting = {each._replace(gender=new.gender or each.gender) for each in listed}
        if len({each.gender for each in features | fitting}) == 1 and features & fitting:
            return text[:start] + (form[0].upper() + form[1:] if head.istitle() else form) + text[end:]
    return None


def in_german(text: str, own: Span, new: Noun) -> str | None:
    """A part of a compound is joined to the others by a hyphen."""
    (start, end), (noun, number, gender) = own, new
    lead, rest = start_of_word(text, start), rest_of_word(text, end)
    words = (lead + text[start:end] + rest).rstrip("-").split(" ")
    if len(words) > 2 or not (_ends_in_its_noun(words) and _ends_in_its_noun(noun.split(" "))):
        return None
    is_one_word = len(words) == 1 and " " not in noun
    # It must not end in "Querformatformat".
    is_doubled = any(len(part) > 2 and part.strip("-s").lower() in noun.lower() for part in (lead, rest))
    if (lead or rest) and (is_doubled or not is_one_word):
        return None
    before = text[:start] + "-" * (lead[-1:] not in ("", "-"))
    if rest:
        after = text[end:] if rest[0] == "-" else f"-{rest[0].upper()}{text[end + 1 :]}"
        return before + as_first_part(noun, rare=1 / 2) + after
    written, lemma = _last_noun(words[-1])
    has_case = _opening_shows_case(text, start - len(lead)) and not _NAME.match(text, end)
    if len(genders_of(lemma) | ({gender} if gender else genders_of(noun.split(" ")[-1]))) == 1:
        may_agree = has_case or is_one_word
    else:
        may_agree = has_case and not _POSSESSIVE.search(text, end)
    form = _declined_like(written, lemma, noun, number, has_case=has_case) if may_agree else None
    return form and before + (form[0].upper() + form[1:] if start == 0 else form) + text[end:]


def _ends_in_its_noun(words: list[str]) -> bool:
    return is_noun_phrase(" ".join(words), "de") and german.head_of(words) == len(words) - 1


def _opening_shows_case(text: str, noun: int) -> bool:
    """Whether the words before a noun are known, and are more than a preposition with two cases."""
    opening = opening_of(text, noun)
    return opening is not None and bool(
        opening.determiner or opening.adjectives or len(GOVERNED.get(opening.preposition, ())) < 2
    )


def _last_noun(word: str) -> tuple[str, str]:
    """The last part of a word that the dictionary lists, and its lemma."""
    word = word.rpartition("-")[2].capitalize()
    parts = (word[cut:].capitalize() for cut in (0, *compound_heads(word, "de")))
    part = next((each for each in parts if listed_lemma(each, "de")), word)
    return part, part if is_dictionary_form(part) else listed_lemma(part, "de") or part


def _declined_like(
    written: str, lemma: str, noun: str, number: Number | None, *, has_case: bool
) -> str | None:
    """Where the `written` form of `lemma` does not show the case, the words of its phrase must."""
    head = noun.split(" ")[-1]
    if len(set(_last_noun(head))) > 1:  # It is listed in some inflected form, which stays.
        is_alike = written != lemma and written.endswith("s") == head.endswith("s")
        return noun if is_alike and head == noun else None
    if number == "plural":
        may_be_plural = german_plurals.is_same_in_plural(lemma) or written in plural_forms(lemma, "de")
        plurals = _plurals(noun) if may_be_plural else []
        shows_case = len(_plurals(lemma)) > 1
        if not plurals or not (shows_case or has_case or len(plurals) == 1):
            return None
        return plurals[-1] if shows_case and written.endswith("n") else plurals[0]
    may_be_singular = written == lemma or german_plurals.may_be_singular(written, lemma)
    if not may_be_singular or (german_plurals.may_be_weak(head) and not has_case):
        return None
    if written == lemma or not written.endswith("s") or genders_of(head) == {"feminine"}:
        return noun
    return noun.removesuffix(head) + next(iter(german.genitives(head)), head)


def _plurals(noun: str) -> list[str]:
    """The nominative, and the dative if that differs."""
    head = noun.split(" ")[-1]
    listed = [head] if german_plurals.is_same_in_plural(head) else plural_forms(head, "de")
    forms = [german_plurals.nominative(form, listed) for form in by_frequency(listed, "de")[:1]]
    forms += [f"{form}n" for form in forms if f"{form}n" in german.noun_forms(head)]
    return [noun.removesuffix(head) + form for form in forms]
