"""Replaces a German noun or adjective in its sentence by another, in the same form.

The words around it are left as they are. Each function gives None where those could not be made to agree.
"""

import re

from ssp_jax.language.dictionary import by_frequency, listed_lemma
from ssp_jax.language.inflection import is_noun_phrase, plural_forms
from ssp_jax.language.lemmas import compound_heads
from ssp_jax.language.morphology import german, german_plurals
from ssp_jax.language.morphology.features import Noun, Number
from ssp_jax.language.morphology.german_declension import ADJECTIVE_ENDING, GOVERNED
from ssp_jax.language.morphology.german_genders import genders_of, is_dictionary_form
from ssp_jax.language.morphology.german_links import as_first_part
from ssp_jax.language.morphology.german_phrases import MORE_NOUN, opening_of
from ssp_jax.language.morphology.german_verbs import is_verb, participle_of
from ssp_jax.language.spans import Span
from ssp_jax.language.spelling import with_capital_of
from ssp_jax.language.words import rest_of_word, start_of_word

_POSSESSIVE = re.compile(r"\b(?:dessen|deren|(?:sein|ihr)(?:e[mnrs]?)?) \w")
_BEFORE_NOUN = re.compile(r"(?:(?:,| und| oder)? [a-zäöüß]+e[mnrs]?)* (?!Sie\b)[A-ZÄÖÜ]")


def with_noun(text: str, own: Span, new: Noun) -> str | None:
    """A part of a compound is joined to the others by a hyphen."""
    (start, end), (noun, number, gender) = own, new
    lead, rest = start_of_word(text, start), rest_of_word(text, end)
    words = (lead + text[start:end] + rest).rstrip("-").split(" ")
    if len(words) > 2 or not (_ends_in_its_noun(words) and _ends_in_its_noun(noun.split(" "))):
        return None
    is_one_word = len(words) == 1 and " " not in noun
    # It must not end in "Querformatformat".
    others = (part.strip("-s").removesuffix("n").lower() for part in (lead, rest) if len(part) > 2)
    is_doubled = any(part in noun.lower() for part in others)
    if (lead or rest) and (is_doubled or not is_one_word):
        return None
    before = text[:start] + "-" * (lead[-1:] not in ("", "-"))
    if rest:
        after = text[end:] if rest[0] == "-" else f"-{rest[0].upper()}{text[end + 1 :]}"
        return before + as_first_part(noun, rare=1 / 2) + after
    written, lemma = _last_noun(words[-1])
    has_case = _opening_shows_case(text, start - len(lead)) and not MORE_NOUN.match(text, end)
    if len(genders_of(lemma) | ({gender} if gender else genders_of(noun.split(" ")[-1]))) == 1:
        may_agree = has_case or is_one_word
    else:
        may_agree = has_case and not _POSSESSIVE.search(text, end)
    form = _declined_like(written, lemma, noun, number, has_case=has_case) if may_agree else None
    return form and before + (form[0].upper() + form[1:] if start == 0 else form) + text[end:]


def with_adjective(text: str, own: Span, new: str) -> str | None:
    """A verb stands for its participle, which replaces only an attribute."""
    (start, end), word = own, text[slice(*own)]
    adjective = participle_of(new) if is_verb(new) else new
    stem = german.adjective_stem(adjective.rpartition(" ")[2])
    if not stem or start_of_word(text, start) or rest_of_word(text, end) or (start and not word.islower()):
        return None
    if german.declined_stem(word.lower()) and _BEFORE_NOUN.match(text, end):
        form = re.sub("[^ ]+$", stem + ADJECTIVE_ENDING.findall(word)[0], adjective)
    elif german.is_adverb(word) and not (is_verb(new) or is_verb(listed_lemma(word, "de") or "")):
        form = adjective
    else:
        return None
    return text[:start] + with_capital_of(word, form) + text[end:]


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
    needs_case = german_plurals.may_be_weak(head) or (written != lemma and written.endswith("s"))
    if not may_be_singular or (needs_case and not has_case):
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
