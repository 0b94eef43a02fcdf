"""Where the words of a text are, in languages with and without spaces."""

import functools
import re
from collections.abc import Callable, Iterable

import regex

from ssp_jax.errors import import_extra
from ssp_jax.language import korean
from ssp_jax.language.spans import Span
from ssp_jax.language.tags import base_language

# Character classes, for patterns compiled with regex.V1.
UNSPACED = r"[[\p{L}\p{Nl}]&&[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]--\u02bc]"
# Soft hyphens and joiners are invisible, and stand inside words.
WORD_CHARACTER = rf"[[\p{{L}}\p{{N}}\p{{M}}\xad\u200c\u200d\u2060]--{UNSPACED}--\p{{Variation_Selector}}]"

_WORD_CHARACTER = regex.compile(WORD_CHARACTER, regex.V1)
_WORD = regex.compile(rf"{WORD_CHARACTER}+|{UNSPACED}+|\S", regex.V1)
_CHINESE_WORD = regex.compile(rf"({UNSPACED}+)|{WORD_CHARACTER}+|\S", regex.V1)
_KOREAN_WORD = regex.compile(rf"(\p{{Hangul}}+)|[{WORD_CHARACTER}--\p{{Hangul}}]+|{UNSPACED}+|\S", regex.V1)
_START_OF_WORD = re.compile(r"[\w-]*\Z")
_REST_OF_WORD = re.compile(r"[\w-]*")


@functools.cache
def is_word_character(char: str) -> bool:
    """Whether `char` glues to a neighbouring letter. Spaces, punctuation, Han and kana do not."""
    return _WORD_CHARACTER.fullmatch(char) is not None


def word_spans(text: str, language: str) -> list[Span]:
    """The words and single punctuation marks of `text`. Together they cover all but its white space."""
    language = base_language(language)
    if language == "zh":
        return _segmented(text, _CHINESE_WORD, _jieba())
    if language == "ko":
        return _segmented(text, _KOREAN_WORD, korean.morphemes)
    return [match.span() for match in _WORD.finditer(text)]


def count_words(term: str, language: str) -> int:
    """The length of a term: its space-separated words or, in Chinese, its words without punctuation."""
    if base_language(language) != "zh":
        return len(term.split())
    spans = word_spans(term, language)
    return sum(term[start].isalnum() for start, _ in spans) or min(len(spans), 1)


def _segmented(text: str, pattern: regex.Pattern[str], segment: Callable[[str], Iterable[str]]) -> list[Span]:
    """Only runs of the language's own script go to its segmenter, which would cut "über" in two."""
    spans = []
    for match in pattern.finditer(text):
        start = match.start()
        for word in segment(match[1]) if match[1] else (match[0],):
            spans.append((start, start + len(word)))
            start += len(word)
    return spans


@functools.cache
def _jieba() -> Callable[[str], list[str]]:
    return import_extra("rjieba", "zh", "Finding Chinese words").cut


def rest_of_word(text: str, start: int) -> str:
    """The letters, digits and hyphens from `start` on."""
    return _REST_OF_WORD.findall(text, start)[0]


def start_of_word(text: str, end: int) -> str:
    """The letters, digits and hyphens up to `end`."""
    return _START_OF_WORD.findall(text, 0, end)[0]
