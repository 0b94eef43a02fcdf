"""Finds English entries in another spelling: "side-effects", "healthcare", "organization"."""

import collections
import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ssp_jax.language.dictionary import common_words, frequency, is_content_word
from ssp_jax.language.morphology.english import PARTICLES
from ssp_jax.language.spans import Span
from ssp_jax.language.spelling import fold, is_acronym
from ssp_jax.terms.term import Term

_MOST_WORDS = 4
_COMMON = 4e-4
_OBJECT = re.compile(r" (?:the|an?|your) ")
_WORD = re.compile(r"[^\W_]+")
_GAP = re.compile("([ \u2010\u2011-])")
_PARTICLES = PARTICLES | {"around", "aside", "away", "how", "through"}
# Both sides are respelt, so a rule only must not make one word of two. "Metre" and "tyre" would.
_AMERICAN = tuple(
    (re.compile(british), american)
    for british, american in (
        (r"(?<=...[iy])s(?=e[dr]?s?$|ing|ation|able)", "z"),
        (r"(?<=..)(?<!sc)our(?!n)", "or"),
        (r"(?<!^me)(?<!^tim)([bt])re(?=s?$)", r"\1er"),
        (r"(?<=lic|def|off)ence", "ense"),
        (r"(?<=..)ae(?=[cdmos])|(?<=^[fhp])ae|(?:^|(?<=^f)|(?<=rh|pn))oe", "e"),
        (r"(?<=log)ue(?=s?$)|(?<=gram)me(?=s?$)|(?<=judg)e(?=ment)|(?<=^ag)e(?=ing)", ""),
        (r"sulph", "sulf"),
        (r"^artefact", "artifact"),
        (r"^mould", "mold"),
    )
)
_MAY_BE_BRITISH = re.compile("[iy]s[aei]|ou[rl]|[bt]re|ence|[ao]e|gue|mme|ge[mi]|sulph|tef")
# What a form adds to its entry, and what it takes off.
_ENDINGS = ("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e")


class Variant(NamedTuple):
    number: int  # Of the entry.
    span: Span
    spelling: str  # Of those words, as the entry would have them.


class VariantIndex:
    """Its key for a phrase is the same in British and American spelling, and with or without hyphens."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self._terms = terms
        self._numbers = collections.defaultdict(list)
        for number, term in enumerate(terms):
            if not term.case_sensitive and len(pieces := _GAP.split(term.source.lower())) < 2 * _MOST_WORDS:
                self._numbers[_key(pieces)].append(number)

    def find(self, text: str) -> Iterator[Variant]:
        """Whether a spelling with an ending is truly a form of its entry is left to the caller."""
        for span, key in _phrases(text):
            for ending, dropped in _ENDINGS:
                if key.endswith(ending):
                    for number in self._numbers.get(key.removesuffix(ending) + dropped, ()):
                        source, written = self._terms[number].source, text[slice(*span)]
                        spelling = source.removesuffix(dropped) + ending
                        is_other = fold(spelling) != fold(written) and _has_capitals(source, written)
                        if is_other and (written.count(" ") <= source.count(" ") or _is_one_term(text, span)):
                            yield Variant(number, span, spelling)


def _phrases(text: str) -> Iterator[tuple[Span, str]]:
    words = list(_WORD.finditer(text))
    for first, opening in enumerate(words):
        pieces = [opening[0].lower()]
        yield opening.span(), _key(pieces)
        for before, word in itertools.pairwise(words[first : first + _MOST_WORDS]):
            if not _GAP.fullmatch(gap := text[before.end() : word.start()]):
                break
            pieces += gap, word[0].lower()
            yield (opening.start(), word.end()), _key(pieces)


def _key(pieces: Sequence[str]) -> str:
    """`pieces` are words in small letters, and the gaps between them."""
    key = _american(pieces[0])
    for i in range(2, len(pieces), 2):
        key += " " * _keeps_apart(*pieces[i - 2 : i + 1]) + _american(pieces[i])
    return key


def _keeps_apart(before: str, gap: str, after: str) -> bool:
    """A gap tells "set up" from "set-up", "no table" from "notable", and "re-sign" from "resign"."""
    if before in _PARTICLES or after in _PARTICLES:
        return gap == " "
    is_number = before[-1:].isdigit() and after[:1].isdigit()
    return is_number or before == "re" or not _function_words().isdisjoint((before, after))


@functools.cache
def _function_words() -> frozenset[str]:
    return frozenset(word for word in common_words("en", 200) if not is_content_word(word, "en"))


@functools.lru_cache(maxsize=2**16)
def _american(word: str) -> str:
    for british, american in _AMERICAN if _MAY_BE_BRITISH.search(word) else ():
        word = british.sub(american, word)
    return word


def _is_one_term(text: str, span: Span) -> bool:
    """Common words meet by chance: "read only the title", "every day", "the user names the file"."""
    words = [word for word in text[slice(*span)].split() if word != "of"]
    return all(frequency(word, "en") < _COMMON for word in words) and not _OBJECT.match(text, span[1])


def _has_capitals(source: str, written: str) -> bool:
    """An acronym needs its capitals: "COVID 19" is "COVID-19", but "it" is no "I-T"."""
    return all(word in _GAP.sub("", written) for word in _WORD.findall(source) if is_acronym(word))
