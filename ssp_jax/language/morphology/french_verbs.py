"""Conjugates French verbs, which may have a pronoun and a complement: "se mettre à jour"."""

import re
from collections.abc import Iterable

from ssp_jax.language.dictionary import frequency, listed_forms
from ssp_jax.language.morphology.features import Tense
from ssp_jax.language.morphology.french_lexicon import VERB_CELLS, conjugation, is_listed_verb, is_noun

_PRONOUN = re.compile("^(?:se |s['’])")
_PREFIX = re.compile("^(?:télé|auto|pré|dés?|ré?|re|sur|sous-|co)(?=.{6})")
_PARTICIPLES = "participle", "feminine participle", "plural participle", "feminine plural participle"
_IMPERFECTS = "imperfect", "plural imperfect"
# What may translate each English tense.
_CELLS: dict[Tense, tuple[str, ...]] = {
    "present": ("third", "third plural", "gerund", *_IMPERFECTS, "conditional", "subjunctive"),
    "first plural": ("first plural",),
    "third plural": ("third plural",),
    "past": (*_PARTICIPLES, *_IMPERFECTS),
    "active past": (*_PARTICIPLES, *_IMPERFECTS),
}


def infinitive_of(phrase: str) -> str:
    """Its first word but for a reflexive pronoun."""
    return _PRONOUN.sub("", phrase).partition(" ")[0]


def is_verb(word: str, *, is_expected: bool = False) -> bool:
    """Whether `word` is an infinitive. A noun such as "officier" counts only if it is often conjugated."""
    if not (word.islower() and word.endswith(("er", "ir", "re"))):
        return False
    if is_expected or any(form.endswith(("ez", "ons", "ait")) for form in listed_forms(word, "fr")):
        return True
    if not is_noun(word) and (is_listed_verb(word) or is_listed_verb(_PREFIX.sub("", word))):
        return True
    return word.endswith(("iser", "ifier")) or (word.endswith("er") and frequency(word[:-2] + "ée", "fr") > 0)


def verb_forms(phrase: str) -> list[tuple[str, ...]]:
    """The usual forms, the commonest first. The pronoun is left off, since it changes with the subject."""
    return _in_cells(phrase, ("infinitive", *VERB_CELLS))


def forms_in_tense(phrase: str, tense: Tense) -> list[tuple[str, ...]]:
    return _in_cells(phrase, _CELLS[tense])


def imperative_of(phrase: str) -> str | None:
    return conjugation(infinitive_of(phrase)).get("second plural")


def is_participle(word: str, phrase: str) -> bool:
    """Whether it can only be the past participle of this verb: "dit" may be its present too."""
    cells = {cell for cell, form in conjugation(infinitive_of(phrase)).items() if form == word.lower()}
    return bool(cells) and cells <= set(_PARTICIPLES)


def _in_cells(phrase: str, cells: Iterable[str]) -> list[tuple[str, ...]]:
    verb, _, complement = _PRONOUN.sub("", phrase).partition(" ")
    forms = {"infinitive": verb, **conjugation(verb)}
    words = list(dict.fromkeys(filter(None, map(forms.get, cells))))
    joined: list[tuple[str, ...]] = [(f"{word} {complement}".strip(),) for word in words]
    return joined + [
        (word, complement) for word in words if complement[:1].isalnum()
    ]  # Ne mettez pas à jour.
