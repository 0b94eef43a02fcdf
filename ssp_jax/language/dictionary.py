"""Looks words up: their lemmas and forms in simplemma's dictionaries, and their frequencies in wordfreq."""

import functools
import itertools
import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import simplemma
    from simplemma.strategies import DictionaryLookupStrategy

    from ssp_jax.language.word_table import WordTable

_FOREIGN = 10
_FUNCTION_WORD_FREQUENCY = 1.5e-3
_DICTIONARY_CODES = {"bs": "hbs", "hr": "hbs", "no": "nb", "sr": "hbs"}
_FREQUENCY_CODES = {"bs": "sh", "hbs": "sh", "hr": "sh", "no": "nb", "sr": "sh", "tl": "fil"}


def has_dictionary(language: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return _dictionary_code(language) in SUPPORTED_LANGUAGES


def is_known(word: str, language: str) -> bool:
    """Whether the dictionary lists the word, with or without a capital."""
    return _lookup().get_lemma(unicodedata.normalize("NFC", word), _dictionary_code(language)) is not None


def lemmatize(word: str, language: str) -> str:
    """The word's lemma by the dictionary or by simplemma's rules, and failing both the word."""
    return _lemmatizer().lemmatize(word, _dictionary_code(language))


def listed_lemma(word: str, language: str) -> str | None:
    """The one lemma that the dictionary gives for exactly this spelling."""
    return _lemmas(_dictionary_code(language)).get(word)


@functools.lru_cache(maxsize=2**14)
def listed_forms(lemma: str, language: str) -> tuple[str, ...]:
    """The words that the dictionary gives this lemma for. Some are archaic, and some are wrong."""
    found = _lemmas(_dictionary_code(language)).words_with(lemma)
    return tuple(word for word in found if word.isalpha() and word[0].isupper() == lemma[0].isupper())


def lemmas_starting_with(prefix: str, language: str) -> list[str]:
    table = _lemmas(_dictionary_code(language))
    return [word for word in table.starting_with(prefix) if table[word] == word]


def frequency(word: str, language: str) -> float:
    """The word's share of running text, in any case. It is 0 for a rare word, or without a list."""
    return float(_frequencies(language).get(word.casefold()) or 0)


def is_content_word(word: str, language: str) -> bool:
    return frequency(word, language) <= _FUNCTION_WORD_FREQUENCY


def is_foreign(word: str, language: str, origin: str) -> bool:
    """Whether a word is so much commoner in `origin` that in `language` it looks untranslated."""
    return frequency(word, origin) > _FOREIGN * frequency(word, language)


def by_frequency(words: Iterable[str], language: str, least: float = 0.0) -> list[str]:
    """The distinct words that have at least the frequency `least`, the commonest first."""
    common = (word for word in dict.fromkeys(words) if frequency(word, language) >= least)
    return sorted(common, key=lambda word: -frequency(word, language))


def common_words(language: str, count: int) -> list[str]:
    """The commonest words first, case-folded. There are none without a list."""
    return list(itertools.islice(_frequencies(language), count))


def _dictionary_code(language: str) -> str:
    return _DICTIONARY_CODES.get(language, language)


@functools.cache
def _frequencies(language: str) -> "WordTable":
    from ssp_jax.language.word_table import WordTable

    def load() -> dict[str, str]:
        import wordfreq

        # For a language that it lacks, wordfreq would answer with the nearest one.
        shares = wordfreq.get_frequency_dict(code) if code in wordfreq.available_languages() else {}
        return {word: repr(share) for word, share in shares.items()}

    code = _FREQUENCY_CODES.get(language, language)
    return WordTable("wordfreq", code, load)


@functools.cache
def _lemmas(code: str) -> "WordTable":
    from simplemma.strategies import DefaultDictionaryFactory

    from ssp_jax.language.word_table import WordTable

    return WordTable("simplemma", code, lambda: DefaultDictionaryFactory().get_dictionary(code))


class _DictionaryFactory:
    """Gives simplemma our tables. Its own are not written atomically, and cannot list a lemma's forms."""

    def get_dictionary(self, lang: str) -> "WordTable":
        return _lemmas(lang)


@functools.cache
def _lookup() -> "DictionaryLookupStrategy":
    from simplemma.strategies import DictionaryLookupStrategy

    return DictionaryLookupStrategy(_DictionaryFactory())


@functools.cache
def _lemmatizer() -> "simplemma.Lemmatizer":
    import simplemma
    from simplemma.strategies import DefaultStrategy

    return simplemma.Lemmatizer(lemmatization_strategy=DefaultStrategy(False, _DictionaryFactory()))
