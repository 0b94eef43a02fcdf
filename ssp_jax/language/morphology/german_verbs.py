"""Conjugates German verbs, with a separable one also in two parts."""

import dataclasses
import functools
import re

from ssp_jax.language.dictionary import by_frequency, frequency, listed_forms, listed_lemma

_EITHER_WAY = {"durch", "um", "unter", "über", "wider", "wieder"}  # Umsetzen separates, umfassen not.
_PARTICLES = re.compile(
    "ab|an|auf|aus|bei|ein|mit|nach|vor|zu|um|durch|über|unter|wider|wieder(her)?|dar|fest|fort|frei|hoch|los"
    "|weg|weiter|zurück|zusammen|bereit|statt|teil|sicher|fehl|fertig|voraus|voran|vorbei|entgegen|gegenüber"
    "|überein|nieder|offen|zwischen|(her|hin)(ab|an|auf|aus|bei|ein|über|unter|vor|zu)?"
)
_UNSTRESSED = re.compile("(be|emp|ent|er|ge|miss|ver|zer|über|unter|hinter)...+|.+ieren")
_ATTRIBUTIVE_ENDINGS = "e", "en", "er", "es", "em"


@dataclasses.dataclass(frozen=True)
class _Conjugation:
    third: str  # Er lädt.
    participle: str
    others: tuple[str, ...]  # The other finite forms, the commonest first.


def is_verb(word: str) -> bool:
    """Whether `word` is an infinitive, by the dictionary or else by its ending."""
    if not (word.islower() and word.isalpha() and word.endswith(("en", "ern", "eln", "tun"))):
        return False
    if forms := set(listed_forms(word, "de")) - {word}:
        return any(form.endswith(("t", "end")) or form.replace("zu", "", 1) == word for form in forms)
    lemma = listed_lemma(word, "de")
    return lemma is None or _is_separable(word) or (lemma == word and word.endswith("ieren"))


@functools.lru_cache(maxsize=2**14)
def is_finite(word: str) -> bool:
    """Whether `word` may be the finite verb of a clause."""
    lemma = listed_lemma(word, "de")
    if not (lemma and is_verb(lemma)):
        return False
    forms = _conjugate(lemma)
    return word in (lemma, forms.third, *forms.others)


def verb_forms(verb: str, complement: str = "") -> list[tuple[str, ...]]:
    """The forms of `verb` with the words that stand before its infinitive, such as "zur Verfügung"."""
    particle, base = _separate(verb)
    forms = _conjugate(base)
    lead = f"{complement} {particle}".lstrip()
    # In a main clause the finite verb comes first, and the rest at the end.
    rest = _apart(lead)

    def finite(word: str) -> list[tuple[str, ...]]:
        return [(word, rest), (lead + word,)] if rest else [(word,)]

    found = [(lead + base,), *finite(base), *finite(forms.third), (lead + forms.participle,)]
    if particle or complement:
        found.append((f"{lead}zu{'' if particle else ' '}{base}",))
    found += [(lead + forms.participle + ending,) for ending in _ATTRIBUTIVE_ENDINGS]
    return found + [form for word in forms.others for form in finite(word)]


def main_clause_forms(verb: str) -> tuple[str, str, str]:
    """The finite plural, the third person singular, and any particle: laden, lädt, hoch."""
    particle, base = _separate(verb)
    return base, _conjugate(base).third, _apart(particle)


def is_particle(word: str) -> bool:
    return _PARTICLES.fullmatch(word) is not None


def _apart(lead: str) -> str:
    """What stands before an infinitive, as it is written at the end of a main clause."""
    return lead.replace("wiederher", "wieder her").strip()


def _is_separable(verb: str) -> bool:
    return bool(_separate(verb)[0])


def _separate(verb: str) -> tuple[str, str]:
    """The particle, which is empty if the verb has none, and the verb without it."""
    listed = listed_forms(verb, "de")
    for cut in range(len(verb) - 3, 1, -1):
        particle, base = verb[:cut], verb[cut:]
        if not (is_particle(particle) or f"{particle}zu{base}" in listed):
            continue
        if listed_lemma(base, "de") is None or not is_verb(base):
            continue
        participle = _conjugate(base).participle
        if particle not in _EITHER_WAY or not listed:
            return particle, base
        joined = particle + participle.removeprefix("ge")
        is_usual = frequency(particle + participle, "de") >= frequency(joined, "de")
        if is_usual and f"{particle}zu{base}" in listed:
            return particle, base
    return "", verb


@functools.lru_cache(maxsize=2**12)
def _conjugate(verb: str) -> _Conjugation:
    stem = verb.removesuffix("n").removesuffix("e")
    weak = stem + ("et" if re.search("([dt]|[^aeiouäöülrmnh][mn]|ch[mn])$", stem) else "t")
    listed = set(listed_forms(verb, "de"))
    is_mixed = any(form.endswith("annte") for form in listed - {weak + "e"})  # Kennen, kannte.
    if (weak + "e" in listed and not is_mixed) or len(listed) < 6:
        regular = weak if _UNSTRESSED.fullmatch(verb) else "ge" + weak
        if "ge" + weak in listed:
            regular = max("ge" + weak, regular, key=lambda word: frequency(word, "de"))
        elif weak + "e" in listed and not frequency("ge" + weak, "de"):
            regular = weak
        second = weak if stem[-1] in "sßxz" else weak[:-1] + "st"
        first = re.sub("el$", "l", stem) + "e" if verb.endswith("eln") else stem + "e"
        return _Conjugation(weak, regular, (weak + "e", weak + "en", first, second))
    participle = _strong_participle(verb, listed)
    least = max(frequency(verb, "de") / 300, 1e-9)
    finite = by_frequency(sorted(listed - {verb, stem, verb + "d"}), "de", least)
    finite = [word for word in finite if not word.startswith(participle) or word == weak]
    # A past tense in -t has a plural in -ten, as trat has traten.
    present = (word for word in finite if word.endswith("t") and word + "en" not in listed)
    third = weak if is_mixed else next(present, weak)
    if stem[-1] not in "sßxzdt":  # The dictionary may have only the second person: "gefällst".
        third = re.sub("st$", "t", third)
    return _Conjugation(third, participle, tuple(word for word in finite if word != third))


def _strong_participle(verb: str, listed: set[str]) -> str:
    # Other forms in -en are plurals, whose singular is listed too.
    found = [word for word in listed if word.endswith("en") and listed.isdisjoint({word[:-1], word[:-2]})]
    if not found:  # Gebracht, erkannt.
        found = [word for word in listed if word.endswith("t") and word[:2] == "ge" != verb[:2]]
        found = found or [word for word in listed if word.endswith(("annt", "acht", "andt"))]
    return next(iter(by_frequency(sorted(found), "de")), verb)
