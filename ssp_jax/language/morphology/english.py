"""Inflects English nouns and verbs."""

import functools
import re

from ssp_jax.language.dictionary import by_frequency, frequency, listed_forms, listed_lemma
from ssp_jax.language.morphology.features import Degree

_LINK = re.compile("against|at|by|for|from|in|of|on|per|to|under|with|without")
PARTICLES = frozenset(["back", "down", "in", "off", "on", "out", "over", "up"])
# Plurals that mean something else than their singular.
_OTHER_WORDS = frozenset(["customs", "economics", "goods", "means", "news", "odds", "politics", "premises"])
# The dictionary has these as words of their own.
_IRREGULAR_PLURALS = {"leaf": "leaves", "life": "lives", "basis": "bases", "axis": "axes"}
OTHER_PASTS = {
    "bent": "bend",
    "bound": "bind",
    "broke": "break",
    "gone": "go",
    "grew": "grow",
    "grown": "grow",
    "shook": "shake",
    "swore": "swear",
    "sworn": "swear",
    "won": "win",
}
_VOWEL_SOUND = re.compile(
    "(?!e[uw]|onc?e\\b|u[bkrstv][aeiou]|uni(?![dmn])|unanim|uk)[aeiou]|hour|hono|hones|heir"
)
_RARE = 1 / 200  # Of the lemma's frequency.
_COMMON = 1e-5  # The list of frequencies has every form of a word this common.


def forms(phrase: str, part_of_speech: str | None) -> list[tuple[str, ...]]:
    words = phrase.split(" ")
    found: list[tuple[str, ...]] = []

    def changed(position: int, word: str) -> tuple[str]:
        return (" ".join([*words[:position], word, *words[position + 1 :]]),)

    if words[0] == "be" and words[1:]:
        return [changed(0, form) for form in ("is", "are", "was", "were", "been", "being")]
    is_phrasal = len(words) == 2 and words[1] in PARTICLES
    if part_of_speech in (None, "noun") and not (is_phrasal and part_of_speech is None):
        head = next((i - 1 for i in range(1, len(words) - 1) if _LINK.fullmatch(words[i])), len(words) - 1)
        found += [changed(head, form) for form in _plurals(words[head])]
    if part_of_speech == "verb" or (part_of_speech is None and (len(words) == 1 or is_phrasal)):
        conjugated = _conjugate(words[0], part_of_speech == "verb")
        found += [changed(0, form) for form in conjugated]
        found += [(form, words[1]) for form in (words[0], *conjugated) if is_phrasal]
    return found


def indefinite_article(word: str) -> str | None:
    """None where the spelling does not show the sound: a number, or capitals that may be read as a word."""
    if not word[:1].isalpha() or (
        word.isupper() and re.match("[FHLMNRSX].*[AEIOU].", word) and len(word) > 3
    ):
        return None
    if word[:2].isupper() or len(word) == 1:
        return "an" if word[0].upper() in "AEFHILMNORSX" else "a"
    return "an" if _VOWEL_SOUND.match(word.lower()) else "a"


def degree_of(word: str, adjective: str) -> Degree | None:
    """Whether `word` compares `adjective`. A "user" does not compare "use", which has no superlative."""
    for stem in adjective.removesuffix("e"), re.sub("y$", "i", adjective), adjective + adjective[-1:]:
        if word in (f"{stem}er", f"{stem}est") and frequency(f"{stem}est", "en") > _RARE / 10 * frequency(
            adjective, "en"
        ):
            return "comparative" if word.endswith("er") else "superlative"
    return None


def is_mostly_verb(word: str) -> bool:
    """Whether the past tense is common beside the word itself, as for "deploy" but not for "market"."""
    past = [form for form in _conjugate(word, False) if not form.endswith(("s", "ing"))]
    return any(frequency(form, "en") >= frequency(word, "en") / 4 for form in past)


def is_mostly_adjective(word: str) -> bool:
    """Whether it has a common adverb but a rare plural, as "national" has."""
    plain_form, adverb, plural = (frequency(word + ending, "en") for ending in ("", "ly", "s"))
    return 20 * plural < plain_form < 100 * adverb


def is_conjugable(word: str) -> bool:
    """Whether it may be a form of a verb. A word too rare to tell may."""
    lemma = listed_lemma(word, "en") or word
    return frequency(lemma, "en") < _COMMON / 10 or bool(_conjugate(word, False) or _conjugate(lemma, False))


def is_verb_form(word: str, verb: str) -> bool:
    return word in _conjugate(verb, True)


def is_past(word: str) -> bool:
    """Whether it is the past tense or participle of a verb, regular or not."""
    verb = OTHER_PASTS.get(word) or listed_lemma(word, "en") or word
    return (
        verb != word
        and not word.endswith(("s", "ing"))
        and (word.endswith("ed") or word in _conjugate(verb, False))
    )


def is_noun_in_ing(word: str, verb: str) -> bool:
    """Whether a form of `verb` has become a noun of its own, as "meeting" and "training" have."""
    count = frequency(word, "en")
    return word.endswith("ing") and (
        frequency(word + "s", "en") > count / 20 or count > 1.5 * frequency(verb, "en")
    )


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search("(s|x|z|ch|sh)$", word) else "s")


def _plurals(noun: str) -> list[str]:
    lead, hyphen, word = noun.rpartition("-")
    lower = word.lower()
    if not word.isalpha() or len(word) < 2 or word[1:] != lower[1:]:
        return []
    is_known = listed_lemma(lower, "en") is not None
    if (word != lower and not is_known) or (
        re.search("[^siu]s$", word) and listed_lemma(lower + "es", "en") is None
    ):
        return []  # A name, or a plural.
    irregular = re.compile("(?<!i)(ves|ices|men|ren|eet|eeth|ice|ia|ena|oes|ses|[^s]i)$")
    candidates = [
        _with_s(lower),
        _IRREGULAR_PLURALS.get(lower, lower),
        *filter(irregular.search, listed_forms(lower, "en")),
    ]
    found = by_frequency(candidates, "en", max(_RARE * frequency(lower, "en"), 1e-9))
    found = [form for form in found if form != lower]
    found = [
        form for form in found if frequency(form, "en") >= frequency(found[0], "en") / 20
    ]  # Not "childs".
    if not found and frequency(lower, "en") < _COMMON:
        found = candidates[:1]
    return [lead + hyphen + word[0] + form[1:] for form in found if form not in _OTHER_WORDS]


@functools.lru_cache(maxsize=2**12)
def _conjugate(verb: str, is_expected: bool) -> list[str]:
    if not (verb.isalpha() and verb.islower()) or verb == "be":
        return []
    stems = [verb.removesuffix("e"), re.sub("(?<=[^aeiou])y$", "i", verb)]
    stems += [verb + verb[-1]] if re.search("[^aeiou][aeiou][^aeiouwxy]$", verb) else []
    regular = [stem + ending for stem in stems for ending in ("ed", "ing")]
    # "hoped" belongs to "hope" and not to "hop", and "news" to no verb.
    regular = [form for form in regular if listed_lemma(form, "en") in (None, form, verb, verb + verb[-1])]
    listed = [form for form in listed_forms(verb, "en") if not re.search("(er|est|s)$", form)]
    listed += [past for past, own in OTHER_PASTS.items() if own == verb]
    found = by_frequency([*regular, *listed], "en", max(_RARE * frequency(verb, "en"), 1e-9))
    found = [form for form in found if form != verb and form not in _plurals(verb)]
    if is_expected and frequency(verb, "en") < _COMMON and len(found) < 2:
        found += [stems[1].removesuffix("e") + "ed", stems[0] + "ing"]
    third = verb + "es" if verb in ("do", "go", "undo", "redo") else _with_s(verb)
    return by_frequency([third, *found], "en") if is_expected or any(f.endswith("ing") for f in found) else []
