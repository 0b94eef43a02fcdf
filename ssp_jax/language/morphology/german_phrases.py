"""Finds the words before a German noun that belong to it: its preposition, determiner and adjectives."""

import re
from typing import NamedTuple

from ssp_jax.language.dictionary import listed_lemma
from ssp_jax.language.morphology import german
from ssp_jax.language.morphology.german_declension import (
    ADJECTIVE_ENDING,
    CONTRACTIONS,
    GOVERNED,
    is_determiner,
)

_WORDS_BEFORE = re.compile(r"(?<![\w-])(?:[\w-]+,? ){0,6}\Z")
JOINTS = "und", "oder", "aber"
# Right after a noun, it shows that the noun may not be the head of its phrase.
MORE_NOUN = re.compile(r"(?<=-)|/| (?!Ihr|Sie\b)[A-ZÄÖÜ]")
_LABEL_START = re.compile(r"(?:^|[:(„]|: )\Z")
_NO_ADJECTIVE = re.compile(".*(einander|jenige[nrsm]?|selbe[nrsm]?)")
# In "die von ihr geprüfte Liste" and "die am besten geeignete Dosis", the article stands further off.
_QUALIFIES_ADJECTIVE = re.compile(r"\b(?:(?:von|mit|bei) ihr|am \w+sten) \w+\Z")
# "Jede 15 mg Tablette". After "die", the article may be that of the amount.
_MEASURE = re.compile(r"(?:[Jj]ede[mnrs]?|[Ee]in(?:e[mnrs]?)?) \d+ (?:[kmµ]?g|[mµ]?l|[cm]?m[2²]?|V|W|GB)")
_PLAIN_ADVERB = re.compile(
    "da(r(auf|aus|in|über|unter)|bei|durch|für|mit|von|zu)"
    "|bereits|derzeit|dort|hier|jeweils|noch|oben|unten|zuletzt|zuvor"
)
_REACH = 120  # In characters before a noun.


class Opening(NamedTuple):
    """The words before a noun that belong to it."""

    start: int
    preposition: str
    determiner: str  # In small letters, and taken out of a contraction.
    adverbs: list[str]
    adjectives: list[str]


def opening_of(text: str, noun: int) -> Opening | None:
    """None if the determiner may stand further off, as in "die vom Leiter gewünschte Lösung"."""
    before = _WORDS_BEFORE.search(text, max(noun - _REACH, 0), noun)
    given = before[0].split() if before else []
    words, adjectives, adverbs = [*given], list[str](), list[str]()
    while count := _next_attribute(words, adjectives):
        adjectives[:0], words = words[-count:], words[:-count]
    if commas := [i for i, word in enumerate(words) if word.endswith(",")]:
        given, words = given[commas[-1] + 1 :], words[commas[-1] + 1 :]
    if words[-1:] in (["beiden"], ["jeden"]) and is_determiner("".join(words[-2:-1]).lower()):
        adjectives.insert(0, words.pop())
    may_qualify_next = adjectives[1:] and adjectives[0].endswith("er") and adjectives[1] not in JOINTS
    if may_qualify_next and not adjectives[-1].endswith("er"):
        adverbs.append(adjectives.pop(0))  # "Die später gesendete".
    elif adjectives and words and _is_adverb(words[-1]):
        adverbs.append(words.pop())
    if _MEASURE.fullmatch(" ".join(words[-3:])):
        adverbs[:0], words = words[-2:], words[:-2]
    if any(map(_NO_ADJECTIVE.fullmatch, adjectives)):
        return None
    preposition = determiner = ""
    if words and words[-1].lower() in CONTRACTIONS:
        preposition, determiner = CONTRACTIONS[words.pop().lower()].split()
    elif words and is_determiner(words[-1].lower()):
        determiner = words.pop().lower()
    if not preposition and words and words[-1].lower() in GOVERNED:
        preposition = words.pop().lower()
    is_gerundive = preposition == "zu" and adjectives and re.search("nde[nrsm]?$", adjectives[0])
    is_label = _LABEL_START.search(text, 0, noun - len(" ".join([*given, ""]))) and not any(
        map(_is_function_word, words)
    )
    if (
        is_gerundive
        or _QUALIFIES_ADJECTIVE.search(" ".join(given))
        or not (determiner or preposition or is_label or words[-1:] == ["Sie"])
    ):
        return None
    start = noun - sum(len(word) + 1 for word in given[len(words) :])
    return Opening(start, preposition, determiner, adverbs, adjectives)


def _next_attribute(words: list[str], adjectives: list[str]) -> int:
    """How many of the last `words` go before these `adjectives`. Those in a row have the same ending."""
    count = 1 + bool(adjectives and words and words[-1] in JOINTS)
    word = "".join(words[-count:][:1]).removesuffix(",") if len(words) >= count else ""
    if not word or not _is_adjective(word, is_first=len(words) == count):
        return 0
    is_in_row = count > 1 or word != words[-1]
    has_same_ending = ADJECTIVE_ENDING.findall(word) == ADJECTIVE_ENDING.findall("".join(adjectives[:1]))
    return count if has_same_ending or not is_in_row else 0


def _is_adjective(word: str, *, is_first: bool) -> bool:
    """Inside a sentence, a capital may be that of a name, or of a noun such as "Kontrolle"."""
    is_noun = word[0].isupper() and not is_first and listed_lemma(word, "de") not in (None, word.lower())
    has_ending = ADJECTIVE_ENDING.search(word) is not None  # Not in capitals.
    return (
        has_ending and german.is_declined_adjective(word.lower()) and not (is_noun or _is_function_word(word))
    )


def _is_adverb(word: str) -> bool:
    return bool(_PLAIN_ADVERB.fullmatch(word)) or (german.is_adverb(word) and not _is_function_word(word))


def _is_function_word(word: str) -> bool:
    word = word.lower()
    return word in GOVERNED or word in CONTRACTIONS or is_determiner(word)
