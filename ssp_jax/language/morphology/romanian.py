"""Inflects Romanian terms: a verb with its complement, or a noun with its adjectives."""

import re

from ssp_jax.language.dictionary import by_frequency, listed_forms, listed_lemma
from ssp_jax.language.morphology.features import Gender, Tense
from ssp_jax.language.morphology.romanian_adjectives import adjective_of
from ssp_jax.language.morphology.romanian_nouns import Cell, Declension, declensions
from ssp_jax.language.morphology.romanian_verbs import conjugation, forms_in_tense, is_verb, usual_forms
from ssp_jax.language.spelling import with_commas_below

# Vocatives, negated gerunds, forms that need a clitic, and the literary past tenses.
_UNUSUAL = re.compile(r".+(ule|o|ndu|[ts]u|[ai]se(m|și)?|ră(m|ți)?|ași|ai|e?am)|ne.+nd")
_INFLECTED = re.compile("..(tatea|[aei]rea|iunea|nzi|[rțn]i)$")  # With an article, or a plural.
_GENITIVE = re.compile(".+(lui|ei|lor)")
_PREPOSITIONS = frozenset({"a", "al", "cu", "de", "din", "fără", "la", "pe", "pentru", "prin", "în", "și"})


def forms(phrase: str, part_of_speech: str | None) -> list[tuple[str, ...]]:
    first, *rest = _without_particles(phrase).split(" ")
    head = with_commas_below(first.lower())
    if part_of_speech in ("proper noun", "adverb") or not _inflects(first):
        return []
    listed = by_frequency(map(with_commas_below, listed_forms(head, "ro")), "ro")
    usual = [form for form in listed if not _UNUSUAL.fullmatch(form)]
    if part_of_speech != "noun" and is_verb(head):
        found = [" ".join([form, *rest]) for form in [head, *usual_forms(head), *usual]]
    else:
        found = [form for each in declined(phrase) for form in each.forms.values()]
        found += [] if rest else [*(adjective_of(head) or ()), *usual]
    return [(first[0] + form[1:],) for form in found]


def declined(phrase: str) -> list[Declension]:
    """A noun and the adjectives after it. Its first word must be a noun's lemma, or its bare plural."""
    first, *rest = phrase.split(" ")
    head = with_commas_below(first.lower())
    is_lemma = listed_forms(head, "ro") or not (listed_lemma(head, "ro") or _INFLECTED.search(head))
    if not (_inflects(first) and head.isalpha()) or is_verb(head):
        return []
    if not is_lemma:
        return _in_plural(head, phrase)

    def written(form: str, gender: Gender, cell: Cell) -> str:
        return " ".join([first[0] + form[1:], *_agreeing(rest, gender, cell)])

    return [
        Declension(gender, {cell: written(form, gender, cell) for cell, form in own.items()})
        for gender, own in declensions(head)
    ]


def tense_forms(phrase: str, tense: Tense) -> list[tuple[str, ...]]:
    """Of a verb, the forms that may translate this tense."""
    verb, *rest = with_commas_below(_without_particles(phrase)).split(" ")
    return [(" ".join([form, *rest]),) for form in forms_in_tense(verb, tense)] if is_verb(verb) else []


def polite_imperative(phrase: str, *, is_negated: bool = False) -> str | None:
    """As it opens a sentence. None for anything but a single verb, which may be reflexive."""
    verb = with_commas_below(_without_particles(phrase))
    if not (verb.isalpha() and is_verb(verb)):
        return None
    finite, is_reflexive = conjugation(verb).polite, "se" in phrase.split(" ")
    return f"Nu {'vă ' * is_reflexive}{finite}" if is_negated else finite.capitalize() + "-vă" * is_reflexive


def _without_particles(verb: str) -> str:
    """Without the "a" of its infinitive and a reflexive "se", which changes with the subject."""
    return verb.removeprefix("a ").removeprefix("se ")


def _in_plural(plural: str, phrase: str) -> list[Declension]:
    """A phrase that is listed in the plural has no singular, but its articles: "condițiile generale"."""
    lemma = listed_lemma(plural, "ro")
    found = declensions(lemma) if lemma and not is_verb(lemma) else ()
    return [
        Declension(
            gender,
            {c: phrase[0] + f[1:] + phrase[len(plural) :] for c, f in own.items() if c.number == "plural"},
        )
        for gender, own in found
        if own[Cell("plural")] == plural
    ]


def _inflects(word: str) -> bool:
    return with_commas_below(word.lower()) not in _PREPOSITIONS and word[1:] == word[1:].lower()


def _agreeing(words: list[str], gender: Gender, cell: Cell) -> list[str]:
    """The adjectives that follow a noun change only in the plural, and in the genitive of a feminine."""
    if cell.number == "singular" and not (cell.is_oblique and gender == "feminine"):
        return words
    count = next((i for i, word in enumerate(words) if word in _PREPOSITIONS), len(words))
    return [*(_plural(word, gender) for word in words[:count]), *words[count:]]


def _plural(adjective: str, gender: Gender) -> str:
    """A word without the forms of an adjective stays, such as the genitive in "protecția datelor"."""
    if _GENITIVE.fullmatch(adjective):
        return adjective
    if regular := adjective_of(with_commas_below(adjective.lower())):
        return adjective[0] + regular.form(gender, is_plural=True)[1:]
    listed = sorted(listed_forms(listed_lemma(adjective.lower(), "ro") or "", "ro"), key=len)
    endings = ("i",) if gender == "masculine" else ("e", "i")
    found = (form for ending in endings for form in listed if form.endswith(ending))
    return adjective[0] + with_commas_below(next(found, adjective))[1:]
