"""Declines German nouns and adjectives, and makes the words of a phrase agree."""

import re

from ssp_jax.language.dictionary import by_frequency, listed_forms, listed_lemma
from ssp_jax.language.lemmas import compound_heads
from ssp_jax.language.morphology.features import Degree
from ssp_jax.language.morphology.german_nouns import FEMININE_SUFFIX, declined_noun
from ssp_jax.language.morphology.german_verbs import is_verb, is_verb_phrase, verb_forms

_ENDINGS = "e", "en", "er", "es", "em"
_DECLINED = re.compile("(.{3,})(e[nrsm]?)")
_COMPARED = re.compile(".{2,}(er|[sß]t)e[nrsm]?")
_ORDINAL = re.compile("(ers|drit|vier|fünf|sechs|letz|vorletz)te[nrsm]?")
_ADJECTIVE = re.compile(
    ".{2,}(ig|isch|lich|bar|sam|los|haft|iv|al|(?<!mod)ell|[ae]nt|är|ös|iert|end|frei|weit)"
)
# The endings of an adjective before a singular noun, by its ending in the nominative: the noun's gender.
_SINGULAR = {"er": ("e", "en", "em"), "es": ("e", "en", "em"), "e": ("en", "er")}
STRONG_ENDINGS = {"der": "er", "die": "e", "das": "es"}
_PLURAL = "en", "e", "er"
WEAK_MASCULINE = re.compile(
    "(?i)(an[dt]|en[dt]|ist|[aeio]t|o[gmp]h?|a(f|ph)|ekt|mensch|her[rz]|held|bär|narr|prinz|fürst)$"
)


def forms(phrase: str, part_of_speech: str | None) -> list[tuple[str, ...]]:
    """The spelling shows the word class, so `part_of_speech` only marks names."""
    *before, last = words = phrase.split(" ")
    if is_verb_phrase(phrase):
        return verb_forms(phrase)
    if words[0] in STRONG_ENDINGS and before:  # An article declines, and merges with a preposition: "im".
        rest = words[1:]
        if len(rest) > 1 and (stem := declined_stem(rest[0].lower())):
            rest[0] = rest[0][: len(stem)] + STRONG_ENDINGS[words[0]]
        return [(" ".join(rest),), *forms(" ".join(rest), part_of_speech)]
    nouns, head = _nouns(words), head_of(words)
    if head is None:
        stem = adjective_stem(last) or declined_stem(last)
        return [(" ".join([*before, stem + ending]),) for ending in _ENDINGS if stem]
    start = head
    while start - 1 in nouns:
        start -= 1
    noun = words[head]
    inflected = [] if part_of_speech == "proper noun" else noun_forms(noun)
    if (
        start < head
        and inflected == [noun + "n"]
        and listed_lemma(words[start], "de") is None
        and words[start].istitle()
    ):
        inflected = [noun + "s"]  # Nouns with a space between them are English: "Knowledge Base".
    stems = {i: stem for i in range(start) if (stem := declined_stem(words[i].lower()))}
    # An adverb may stand before an adjective. After a preposition the case is fixed: "in Kraft".
    leading = [word for word in words[: min(stems, default=start)] if word.islower()]
    if not all(stems and (adjective_stem(word) or word == "nicht") for word in leading):
        return []
    given = words[max(stems)][len(stems[max(stems)]) :] if stems else ""

    def agreeing(form: str, ending: str) -> tuple[str]:
        changed = {i: words[i][: len(stem)] + ending for i, stem in stems.items()} | {head: form}
        return (" ".join(changed.get(i, word) for i, word in enumerate(words)),)

    return [agreeing(form, ending) for form, ending in _agreements(noun, inflected, given)]


def head_of(words: list[str]) -> int | None:
    """Which word of a phrase is its noun: the last of "Data Provider", and the first of "Rat der Union"."""
    nouns = _nouns(words)
    return next((i for i in nouns if i + 1 not in nouns), None)


def _nouns(words: list[str]) -> list[int]:
    found = [i for i, word in enumerate(words) if not word.islower() and word[-1].isalpha()]
    return [i for i in found if i + 1 == len(words) or not _is_attribute(words[i], words[i + 1])]


def word_class(word: str) -> str | None:
    if is_verb(word):
        return "verb"
    if word[0].isupper():
        return "noun"
    return "adjective" if adjective_stem(word) or declined_stem(word) else None


def is_adjectival(noun: str) -> bool:
    """Whether a noun declines as an adjective does: "ein Betroffener", "der Betroffene"."""
    word = noun.rpartition("-")[2]
    if not re.search("(end|t|en|lich|ig)er$", word) or word + "s" in listed_forms(word, "de"):
        return False
    heads = (word[cut:].capitalize() for cut in compound_heads(word, "de"))
    return (word.endswith("igender") or declined_stem(word.lower()) is not None) and not any(
        head + "s" in listed_forms(head, "de") for head in heads
    )


def is_declined_adjective(word: str) -> bool:
    """It may be compared, or an ordinal: "größere", "nächste", "erste"."""
    if declined_stem(word) or _ORDINAL.fullmatch(word):
        return True
    lemma = listed_lemma(word, "de") if _COMPARED.fullmatch(word) else None
    return lemma is not None and lemma.islower() and adjective_stem(lemma) is not None and not is_verb(lemma)


def compared_forms(adjective: str, degree: Degree) -> list[str]:
    """The dictionary has those with an umlaut or another stem: "kürzer", "beste". Other words have none."""
    if not (stem := adjective_stem(adjective)):
        return []
    endings = ("ere",) if degree == "comparative" else ("ste", "ßte")
    spelt_alike = (form for form in listed_forms(adjective, "de") if ("ß" in form) == ("ß" in adjective))
    listed = (form for form in spelt_alike if form.endswith(endings) and form != f"{stem}e")
    regular = (
        stem + "er"
        if degree == "comparative"
        else re.sub("(?<=[sßxz])$|(?<=[^er]t)$|(?<=wert)$", "e", adjective) + "st"
    )
    compared = next((form[:-1] for form in by_frequency(listed, "de")), regular)
    return [compared] * (degree == "comparative") + [compared + each for each in _ENDINGS]


def is_adverb(word: str) -> bool:
    """Whether it may qualify an adjective: "gemeinsam genutzte"."""
    return word in ("nicht", "sehr") or (adjective_stem(word) is not None and not declined_stem(word))


def is_feminine(noun: str) -> bool | None:
    """Whether a noun is feminine. None if its forms leave doubt, or it may be a plural."""
    word = noun.rpartition("-")[2].capitalize()
    if FEMININE_SUFFIX.search(word):
        return True
    inflected = noun_forms(word)
    if inflected == [word + "en"] and not WEAK_MASCULINE.search(word):
        return True if listed_forms(word, "de") else None
    # The dictionary also lists the linking form "Arbeits", and loans have a plural in -s.
    has_genitive = any(f.endswith("s") for f in inflected) and not set(inflected) <= {word + "s", word + "en"}
    return False if has_genitive and not word.endswith(("e", "er", "el", "en", "lein")) else None


def _agreements(noun: str, inflected: list[str], given: str) -> list[tuple[str, str]]:
    """Each form of the noun with each adjective ending that may stand before it."""
    pairs = [(noun, ending) for ending in _SINGULAR.get(given, ())]
    genitives = [form for form in inflected if form[-1] == "s"]
    may_be_plural = bool(genitives) or listed_lemma(noun, "de") not in (None, noun)
    for form in inflected:
        is_dative = form[-1] == "n" and (form[:-1] in inflected or (form[:-1] == noun and may_be_plural))
        is_genitive = form in genitives and len(inflected) > 1  # A loan's only form is its plural too.
        pairs += [(form, ending) for ending in (["en"] if is_dative or is_genitive else _PLURAL)]
    return pairs


def noun_forms(noun: str) -> list[str]:
    lead, hyphen, word = noun.rpartition("-")
    if not (word.isalpha() and word.istitle() and len(word) > 1):
        return []  # An acronym, or a name such as "PowerPoint".
    if is_adjectival(word):
        return [noun[:-2] + ending for ending in ("e", "en", "em")]
    return [lead + hyphen + form for form in declined_noun(word)]


def genitives(noun: str) -> list[str]:
    """Those of its forms in -s."""
    return [form for form in noun_forms(noun) if form.startswith(noun) and form.endswith("s")]


def _is_attribute(word: str, following: str) -> bool:
    """Whether a word with a capital is the adjective of a name, as in "Europäische Union"."""
    is_before_noun = not following.islower() or bool(declined_stem(following))
    return is_before_noun and word.istitle() and bool(declined_stem(word.lower()))


def adjective_stem(word: str) -> str | None:
    """What an undeclined adjective or participle adds its endings to: "hoch" has "hoh"."""
    lead, hyphen, last = word.rpartition("-")
    if not (last.isalpha() and last.islower()):
        return None
    for cut in (0, *compound_heads(last, "de")):
        head = last[cut:]
        listed = listed_forms(head, "de")
        stems = [form[:-2] for form in listed if form.endswith("em") and form[:2] == head[:2]]
        if stems and len(min(stems, key=len)) <= len(head):
            stems = by_frequency((stem + "e" for stem in stems if len(stem) <= len(head)), "de")
            return lead + hyphen + last[:cut] + stems[0][:-1]
        # A participle may be listed as a word of its own, and only its declined forms under the verb.
        for verb in filter(None, {listed_lemma(form, "de") for form in (head, f"{head}e")} - {head}):
            if is_verb(verb) and (head == verb + "d" or (head + "em",) in verb_forms(verb)):
                return word
    return word if _ADJECTIVE.fullmatch(last) else None


def declined_stem(word: str) -> str | None:
    """The stem of an adjective that has an ending."""
    match = _DECLINED.fullmatch(word)
    if not match or word in ("einer", "eines", "einem", "einen", "eine"):
        return None
    lemma = listed_lemma(word, "de") or ""
    return match[1] if match[1] in (adjective_stem(match[1]), adjective_stem(lemma)) else None
