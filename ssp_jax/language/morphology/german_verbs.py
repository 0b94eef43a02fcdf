"""Conjugates German verbs, with a separable one also in two parts."""

import dataclasses
import functools
import re

from ssp_jax.language.dictionary import frequency, listed_forms, listed_lemma
from ssp_jax.language.morphology.features import Tense
from ssp_jax.language.morphology.german_verb_list import IRREGULAR

_EITHER_WAY = {"durch", "um", "unter", "über", "wider", "wieder"}  # Umsetzen separates, umfassen not.
_PARTICLES = re.compile(
    "ab|an|auf|aus|bei|ein|mit|nach|vor|zu|um|durch|über|unter|wider|wieder(her)?|dar|fest|fort|frei|hoch|los"
    "|weg|weiter|zurück|zusammen|bereit|statt|teil|sicher|fehl|fertig|voraus|voran|vorbei|entgegen|gegenüber"
    "|überein|nieder|offen|zwischen|trocken|leer|warm|(her|hin)(ab|an|auf|aus|bei|ein|über|unter|vor|zu)?"
    "|bekannt|dicht|empor|fern|gegen|gleich|heim|herum|hinweg|klar|kurz|preis|stand|still|wahr|zurecht"
)
_GOVERNED = re.compile("als|an|auf|aus|bei|durch|für|gegen|in|mit|nach|über|um|unter|von|vor|zu|zwischen")
_UNSTRESSED = re.compile("(be|emp|ent|er|ge|miss|ver|zer|über|unter|hinter)...+|.+ieren")
_PREFIX = re.compile("^(?:be|durch|emp|ent|er|ge|hinter|miss|über|um|unter|ver|voll|wider|zer)?")
_IRREGULAR = {verb: forms for verb, *forms in map(str.split, IRREGULAR.split(","))}
_ATTRIBUTIVE_ENDINGS = "e", "en", "er", "es", "em"


@dataclasses.dataclass(frozen=True)
class _Conjugation:
    third: str  # Er lädt.
    participle: str
    pasts: tuple[str, str]  # Er lud, sie luden.
    persons: tuple[str, str]  # Ich lade, du lädst.

    @property
    def others(self) -> tuple[str, ...]:
        """The finite forms besides the third person and the plural, the commonest first."""
        return *self.pasts, *self.persons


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
    return any(word in (verb, _conjugate(verb).third, *_conjugate(verb).others) for verb in _verbs_of(word))


def in_plural(word: str) -> str:
    """A finite verb in the third person singular, in the plural. Another word stays."""
    for verb in _verbs_of(word) if listed_lemma(word, "de") != word else ():  # "Fast" is no verb.
        forms = _conjugate(verb)
        if plural := {forms.third: verb, forms.pasts[0]: forms.pasts[1]}.get(word):
            return plural
    return word


def without_preposition(phrase: str) -> str:
    """A verb without the preposition that it governs: "teilnehmen" for "teilnehmen an"."""
    verb, _, last = phrase.rpartition(" ")
    return verb if _GOVERNED.fullmatch(last) and _ends_in_verb(verb) else phrase


def is_verb_phrase(phrase: str) -> bool:
    return _ends_in_verb(without_preposition(phrase))


def verb_forms(verb: str) -> list[tuple[str, ...]]:
    """The forms of a verb, which may have a complement: "zur Verfügung stellen"."""
    lead, base = _lead_and_base(verb)
    forms = _conjugate(base, lead)
    found = [(lead + base,), *_finite(lead, base), *_finite(lead, forms.third), (lead + forms.participle,)]
    if lead:
        found.append((zu_infinitive(verb),))
    found += [(lead + forms.participle + ending,) for ending in _ATTRIBUTIVE_ENDINGS]
    return found + [form for word in forms.others for form in _finite(lead, word)]


def main_clause_forms(verb: str) -> tuple[str, str, str]:
    """The finite plural, the third person singular, and any particle: laden, lädt, hoch."""
    lead, base = _lead_and_base(verb)
    return base, _conjugate(base).third, _apart(lead)


def forms_in_tense(verb: str, tense: Tense) -> list[tuple[str, ...]]:
    """The forms of a verb and its complement that may translate this tense."""
    lead, base = _lead_and_base(verb)
    forms = _conjugate(base, lead)
    if tense == "present":
        return _finite(lead, forms.third)
    if tense in ("first plural", "third plural"):
        return _finite(lead, "sind" if base == "sein" else base)
    endings = ("", *_ATTRIBUTIVE_ENDINGS) if tense == "past" else ("",)
    participles = [(lead + forms.participle + ending,) for ending in endings]
    return [*participles, *(form for word in forms.pasts for form in _finite(lead, word))]


def separated(verb: str, written: str) -> tuple[str, str] | None:
    """The two parts of a finite form that is written in one, as it is at the end of a subordinate clause."""
    lead, base = _lead_and_base(verb)
    forms, finite = _conjugate(base), written.removeprefix(lead)
    is_joined = lead and written.startswith(lead) and finite in (base, forms.third, *forms.others)
    return (finite, _apart(lead)) if is_joined else None


def participle_of(verb: str) -> str:
    lead, base = _lead_and_base(verb)
    return lead + _conjugate(base, lead).participle


def past_forms(verb: str) -> list[tuple[str, str]]:
    """The singular and the plural, each with any particle."""
    lead, base = _lead_and_base(verb)
    return [(form, _apart(lead)) for form in _conjugate(base).pasts]


def zu_infinitive(verb: str) -> str:
    lead, base = _lead_and_base(verb)
    return f"{lead}zu{base}" if lead[-1:].isalpha() else f"{lead}zu {base}"


def is_particle(word: str) -> bool:
    return _PARTICLES.fullmatch(word) is not None


def _verbs_of(form: str) -> list[str]:
    """The dictionary has a participle that is also a third person as an adjective: "entrichtet"."""
    lemmas = listed_lemma(form, "de"), listed_lemma(re.sub("e?t$", "en", form), "de")
    return [lemma for lemma in lemmas if lemma and is_verb(lemma)]


def _ends_in_verb(phrase: str) -> bool:
    """Alone, "sein" is more often "his"."""
    return is_verb(phrase.rpartition(" ")[2]) or phrase.endswith(" sein")


def _lead_and_base(verb: str) -> tuple[str, str]:
    """What stands before the part of a verb that is conjugated, and that part."""
    *complement, last = (word for word in without_preposition(verb).split() if word != "sich")
    particle, base = _separate(last)
    return " ".join([*complement, particle]), base


def _finite(lead: str, word: str) -> list[tuple[str, ...]]:
    """In a main clause the finite verb comes first, and the rest at the end."""
    return [(word, _apart(lead)), (lead + word,)] if lead else [(word,)]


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
        if particle not in _EITHER_WAY and frequency(f"{particle}zu{base}", "de"):
            return particle, base
        if (
            listed_lemma(base, "de") is None
            or not is_verb(base)
            or (base.endswith("ieren") and not frequency(base, "de"))
        ):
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
def _conjugate(verb: str, lead: str = "") -> _Conjugation:
    """`lead` is a particle, with which a rare verb may be common: "aufgefrischt"."""
    if verb == "sein":
        return _Conjugation("ist", "gewesen", ("war", "waren"), ("sind", "bin"))
    stem = verb.removesuffix("n").removesuffix("e")
    weak = stem + ("et" if re.search("([dt]|[^aeiouäöülrmnh][mn]|ch[mn])$", stem) else "t")
    first = re.sub("el$", "l", stem) + "e" if verb.endswith("eln") else stem + "e"
    listed = listed_forms(verb, "de")
    prefix = _PREFIX.findall(verb)[0]
    if verb in _IRREGULAR:
        third, past, participle = _IRREGULAR[verb]
    elif verb[len(prefix) :] in _IRREGULAR and not _is_weak(weak, listed):  # "Begleiten" is no "gleiten".
        third, past, participle = _IRREGULAR[verb[len(prefix) :]]
        third, past, participle = prefix + third, prefix + past, prefix + participle.removeprefix("ge")
    else:
        third, past, participle = weak, weak + "e", weak if _UNSTRESSED.fullmatch(verb) else "ge" + weak
        if "ge" + weak in listed:
            participle = max("ge" + weak, participle, key=lambda word: frequency(word, "de"))
        elif (past in listed or _PARTICLES.match(verb)) and not any(
            frequency(each + "ge" + weak, "de") for each in ("", lead)
        ):
            participle = weak
    second = third if stem[-1] in "sßxz" else third.removesuffix("t") + "st"
    return _Conjugation(third, participle, (past, past.removesuffix("e") + "en"), (first, second))


def _is_weak(weak: str, listed: tuple[str, ...]) -> bool:
    return weak + "e" in listed and frequency(weak + "e", "de") > 0
