"""Conjugates Romanian verbs. The dictionary has their stems, and a verb that it lacks follows its class."""

import functools
import re
from typing import NamedTuple

from ssp_jax.language.dictionary import by_frequency, frequency, listed_forms, listed_lemma
from ssp_jax.language.morphology import romanian_adjectives
from ssp_jax.language.morphology.features import Tense
from ssp_jax.language.spelling import with_commas_below

# The ending of an infinitive, and those of the fields of `Conjugation` in the class that takes new verbs.
_CLASSES = (
    ("ia", "iat", "iază", "ieze", "iați", "iem"),
    ("ea", "ut", "e", "ă", "eți", "em"),
    ("a", "at", "ează", "eze", "ați", "ăm"),
    ("ui", "uit", "uiește", "uiască", "uiți", "uim"),
    ("i", "it", "ește", "ească", "iți", "im"),
    ("î", "ât", "ăște", "ască", "âți", "âm"),
    ("e", "ut", "e", "ă", "eți", "em"),
)
_THIRD_VOWELS = {"a": "ă", "e": "e", "ea": "e"}
_SHORTEST_PREFIX, _SHORTEST_TAIL = 2, 6
_GERUND = re.compile(".+[âi]nd")
_PARTICIPLE = re.compile(".+([aiuâ]t|[ps]t|s)")
_LITERARY_PAST = re.compile(".+([aiuâ]se|[aiuâ]ră|seră)")


class Conjugation(NamedTuple):
    participle: str
    third: str
    subjunctive: str
    polite: str
    first_plural: str


def is_verb(word: str) -> bool:
    if listed := set(listed_forms(word, "ro")):
        return any(map(_GERUND.fullmatch, listed - {word}))
    if not re.search("[^aeio][ai]$|ia$", word):
        return False
    # A noun's lemma hardly ends so, but its plural and its form with an article may.
    is_known = listed_lemma(word, "ro") or any(frequency(word[:-1] + end, "ro") for end in ("", "ă", "e"))
    may_be_noun = is_known or _ends_in_inflected_word(word)
    return not may_be_noun or frequency(conjugation(word).third, "ro") > 0


def _ends_in_inflected_word(word: str) -> bool:
    """Whether a word that the dictionary lacks has a listed form after a prefix: "macro|comenzi"."""
    tails = (word[cut:] for cut in range(_SHORTEST_PREFIX, len(word) - _SHORTEST_TAIL + 1))
    return next((listed_lemma(tail, "ro") != tail for tail in tails if listed_lemma(tail, "ro")), False)


@functools.lru_cache(maxsize=2**12)
def conjugation(verb: str) -> Conjugation:
    own, *endings = next((row for row in _CLASSES if verb.endswith(row[0])), ("", *_CLASSES[-1][1:]))
    regular = Conjugation(*(verb.removesuffix(own) + ending for ending in endings))
    listed = by_frequency(map(with_commas_below, listed_forms(verb, "ro")), "ro")
    participle = next(filter(_PARTICIPLE.fullmatch, listed), regular.participle)
    others = romanian_adjectives.declined(participle)
    present = [form for form in listed if form not in others and not _LITERARY_PAST.fullmatch(form)]
    if own == "ui" and frequency(f"{verb}e", "ro") > frequency(regular.third, "ro"):
        return regular._replace(third=f"{verb}e", subjunctive=f"{verb}e")
    has_suffix = own not in ("e", "ea") and (regular.third in listed or frequency(regular.third, "ro") > 0)
    # Without one the stem may change, and the two moods swap their vowels: "încalcă", "să încalce".
    moods = list({form[-1]: form for form in reversed(present) if form.endswith(("ă", "e"))}.values())
    if has_suffix or len(moods) < 2:
        return regular._replace(participle=participle)
    third, subjunctive = sorted(
        moods, key=lambda form: (form[-1] != _THIRD_VOWELS.get(own), present.index(form))
    )
    return regular._replace(participle=participle, third=third, subjunctive=subjunctive)


def usual_forms(verb: str) -> list[str]:
    forms = conjugation(verb)
    return [*romanian_adjectives.declined(forms.participle), *forms[1:]]


def forms_in_tense(verb: str, tense: Tense) -> list[str]:
    """There are none where the rules do not know them all."""
    forms = conjugation(verb)
    by_tense = {
        "present": [forms.third, forms.subjunctive],
        "first plural": [forms.first_plural],
        "past": [*romanian_adjectives.declined(forms.participle)],
        "active past": [forms.participle],
    }
    return by_tense.get(tense, [])
