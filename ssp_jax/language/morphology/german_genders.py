"""The gender of a German noun, from the last part of the compound, its suffix, or its forms.

Small models often mistake it: t5-small finds "das Bestand" likelier than "der Bestand".
"""

import functools
import itertools
import re
from collections.abc import Iterator

from ssp_jax.language.dictionary import frequency, listed_forms, listed_lemma
from ssp_jax.language.lemmas import compound_heads
from ssp_jax.language.morphology import german_noun_list
from ssp_jax.language.morphology.features import GENDERS, Gender
from ssp_jax.language.morphology.german import is_adjectival, is_feminine, word_class
from ssp_jax.language.morphology.german_nouns import FEMININE_SUFFIX
from ssp_jax.language.spelling import fold

_LISTS = german_noun_list.MASCULINE, german_noun_list.FEMININE, german_noun_list.NEUTER
_BY_NOUN = {noun: gender for gender, nouns in zip(GENDERS, _LISTS, strict=True) for noun in nouns.split()}
_IN_DOUBT = frozenset(f"{german_noun_list.SEVERAL} {german_noun_list.ONLY_PLURAL}".split())
_BY_SUFFIX: dict[Gender, re.Pattern[str]] = {
    "masculine": re.compile(
        ".(ismus|[aeiku]tor|[ns]sor|eur|iker|[tf]rag|schlag|schluss|satz|gang|fall|zug|griff"
        "|lauf|flug|wurf|stieg|schuss|bau)$"
    ),
    "feminine": re.compile(
        "...([^w]anz|enz|tur|dur|[mnst]ik|[^bnp]ie|[eo]nie|[^es]sis|itis|[^z]ose|e[lr]ei|thek|[st]ive|häre)$"
        "|..(ette|erin|zahl|zeit|schau|weite|breite|tiefe)$"
    ),
    "neuter": re.compile(
        "..((?<!a)um|[aeiu]ment|gramm|lein|[bst]nis|[^aeilorsu]chen)$|[äöü].?[ls]chen$|[aeiou].*[^dl]ing$"
        "|...([mrx]id|yl|zol|[cx]in|zeug|skop)$"
    ),
}
_AGENT = re.compile("(.+[^iu])er")
_RARE_GENITIVE = 0.01  # Of the frequency of the word, which counts the verb too.
_SURE_HEAD = 5  # A listed noun this long seldom ends another by chance.


@functools.lru_cache(maxsize=2**14)
def genders_of(noun: str) -> frozenset[Gender]:
    """The genders that a noun in the singular may have."""
    word = noun.rpartition("-")[2].capitalize()
    heads = [word[cut:].capitalize() for cut in itertools.islice(compound_heads(word, "de"), 1)]
    if (
        heads
        and heads[0].startswith("S")
        and heads[0] not in _BY_NOUN
        and heads[0][1:].capitalize() in _BY_NOUN
    ):
        heads = [heads[0][1:].capitalize()]  # That was a link: an "Aufsichtsamt" is no "Samt".
    if word not in _BY_NOUN and {word, *heads} & _IN_DOUBT:
        return frozenset(GENDERS)
    if gender := next(filter(None, _clues(word, heads)), None):
        return frozenset({gender})
    feminine = is_feminine(word)
    return frozenset(each for each in GENDERS if feminine in (None, each == "feminine"))


def is_dictionary_form(noun: str) -> bool:
    """Whether a noun is no plural or case of another. The dictionary has "Quelle" as one of "Quell"."""
    lemma = listed_lemma(noun, "de") or noun
    return noun in _BY_NOUN or not lemma.istitle() or fold(lemma) == fold(noun) or is_adjectival(noun)


def may_have_gender(noun: str, gender: Gender) -> bool:
    """Whether it may be a singular of this gender. No feminine one ends in -en."""
    is_plural = not is_dictionary_form(noun) or (gender == "feminine" and noun.endswith("en"))
    return not is_plural and gender in genders_of(noun)


def is_noun_of_its_own(word: str) -> bool:
    """Whether it is more than a verb or an adjective with a capital: "Abkommen", but not "Hochladen"."""
    genitives = frequency(word + "s", "de") / (frequency(word, "de") or 1) if word.endswith("en") else 0
    return word in _BY_NOUN or word in _IN_DOUBT or genitives > _RARE_GENITIVE


def _clues(word: str, heads: list[str]) -> Iterator[Gender | None]:
    """The surest first. A short last part may be chance: "Motor" is no "Tor", nor "Kleber" a "Leber"."""
    yield _BY_NOUN.get(word)
    listed = [head for head in heads if head in _BY_NOUN]
    if (FEMININE_SUFFIX.search(word) and not listed) or word.endswith("eurin"):
        yield "feminine"
    if _is_agent(word) and all(len(head) <= _SURE_HEAD for head in listed):
        yield "masculine"
    tails = (word[cut:].capitalize() for cut in range(1, len(word) - _SURE_HEAD + 1))
    yield from (_BY_NOUN.get(tail) for tail in (*listed, *tails) if len(tail) > 3)
    yield from (gender for gender, suffix in _BY_SUFFIX.items() if suffix.search(word))
    yield from map(_BY_NOUN.get, listed)
    yield from map(_by_derivation, (word, *heads))


def _by_derivation(noun: str) -> Gender | None:
    small, lemma = noun.lower(), listed_lemma(noun, "de")
    if _is_usual_verb(small):
        return "neuter"
    if lemma != noun:
        return None
    if re.fullmatch("Ge.+e", noun):
        return "neuter" if noun + "s" in listed_forms(noun, "de") else None
    has_female_counterpart = listed_lemma(noun.removesuffix("e") + "innen", "de")
    if has_female_counterpart or _is_agent(noun):
        return "masculine"
    forms = listed_forms(noun, "de")
    is_female = noun.endswith("in") and noun + "nen" in forms
    is_plain_e = noun.endswith("e") and forms == (noun, noun + "n") and word_class(small) != "adjective"
    return "feminine" if is_female or is_plain_e else None


def _is_agent(noun: str) -> bool:
    """Whether it names a person or a tool by what they do: "Behandler", "Aufkleber"."""
    match = _AGENT.fullmatch(noun.lower())
    return bool(
        match
        and listed_lemma(noun, "de") in (noun, None)
        and _is_usual_verb(re.sub("(?<=[^aeilouh])len$", "eln", match[1] + "en"))
    )


def _is_usual_verb(word: str) -> bool:
    """The dictionary also has verbs that nobody uses."""
    forms = listed_forms(word, "de") if word.endswith("n") else ()
    return any(form.endswith("t") and frequency(form, "de") for form in forms)
