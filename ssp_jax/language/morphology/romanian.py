"""Declines Romanian nouns with their enclitic article and their adjectives, and conjugates verbs."""

import re

from ssp_jax.language.dictionary import by_frequency, listed_forms, listed_lemma
from ssp_jax.language.spelling import with_commas_below

# For a noun that the dictionary lacks: its ending, and those of its other forms.
_BY_ENDING = (
    ("ie", "ia iei ii iile iilor"),
    ("are", "area ării ări ările ărilor"),
    ("ă", "a ei e ele elor"),
    ("e", "ea ei i ile ilor"),
    ("u", "ul ului uri urile urilor"),
    ("", "ul ului e uri ele urile elor urilor i ii ilor"),
)
# Vocatives, negated gerunds, forms that need a clitic, and the literary past tenses.
_UNUSUAL = re.compile(r".+(ule|o|ndu|[ts]u|[ai]se(m|și)?|ră(m|ți)?|ași|ai|e?am)|ne.+nd")
_GERUND = re.compile(".+[âi]nd")
_PARTICIPLE = re.compile(".+([aiuâ]t|[ps]t|s)")
_PREPOSITIONS = frozenset({"al", "cu", "de", "din", "fără", "la", "pe", "pentru", "prin", "în", "și"})


def forms(phrase: str, part_of_speech: str | None) -> list[tuple[str, ...]]:
    first, *rest = phrase.removeprefix("a ").split(" ")
    head = with_commas_below(first.lower())
    if part_of_speech in ("proper noun", "adverb") or head in _PREPOSITIONS or first[1:] != first[1:].lower():
        return []
    listed = by_frequency(map(with_commas_below, listed_forms(head, "ro")), "ro")
    usual = [form for form in listed if not _UNUSUAL.fullmatch(form)]
    if part_of_speech != "noun" and any(map(_GERUND.fullmatch, listed)):
        found = [[form, *rest] for form in [head, *_with_participles(usual)]]
    else:
        found = [[form, *_agreeing(rest, head, form)] for form in usual or _guessed(head)]
    return [(first[0] + " ".join(words)[1:],) for words in found]


def _with_participles(verb_forms: list[str]) -> list[str]:
    """The dictionary gives a participle's own forms to other lemmas."""
    participle = next((form for form in verb_forms if _PARTICIPLE.fullmatch(form)), "")
    masculine_plural = re.sub("st$", "șt", re.sub("(?<!s)t$", "ț", re.sub("s$", "ș", participle))) + "i"
    declined = [participle, participle + "ă", participle + "e", masculine_plural] if participle else []
    polite = [form for form in verb_forms if form.endswith("ți")]
    return [*declined, *polite, *verb_forms]


def _guessed(noun: str) -> list[str]:
    if not noun.isalpha() or listed_lemma(noun, "ro") not in (None, noun):
        return []  # It is inflected already.
    ending, others = next(rule for rule in _BY_ENDING if noun.endswith(rule[0]))
    return by_frequency((noun.removesuffix(ending) + other for other in others.split()), "ro")


def _agreeing(words: list[str], noun: str, form: str) -> list[str]:
    """The adjectives that follow a noun change only in the plural, and in the genitive of a feminine."""
    is_feminine = noun.endswith(("ă", "e", "ea"))
    is_singular = form == noun or form.endswith(("a",) if is_feminine else ("ul", "ului"))
    if is_singular:
        return words
    is_masculine = not is_feminine and bool(re.search("(?<!ur)i(i|lor)?$", form))
    count = next((i for i, word in enumerate(words) if word in _PREPOSITIONS), len(words))
    return [*(_plural(word, is_masculine) for word in words[:count]), *words[count:]]


def _plural(adjective: str, is_masculine: bool) -> str:
    """A word without the forms of an adjective stays."""
    listed = sorted(listed_forms(listed_lemma(adjective.lower(), "ro") or "", "ro"), key=len)
    endings = ("i",) if is_masculine else ("e", "i")
    found = (form for ending in endings for form in listed if form.endswith(ending))
    return adjective[0] + with_commas_below(next(found, adjective))[1:]
