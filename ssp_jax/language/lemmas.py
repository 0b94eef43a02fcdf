"""Inflected forms and compounds, judged with simplemma's dictionaries. Languages are base codes."""

import functools
import re
from collections.abc import Iterator, Set

from ssp_jax.errors import UserError
from ssp_jax.language.dictionary import has_dictionary, is_known, lemmatize, listed_lemma
from ssp_jax.language.morphology.english import OTHER_PASTS
from ssp_jax.language.spans import Span
from ssp_jax.language.spelling import fold, is_acronym, plain, same_word, with_commas_below

COMPOUNDING = frozenset({"da", "de", "et", "fi", "hu", "is", "lb", "nb", "nl", "nn", "no", "sv"})
UNINFLECTED = frozenset({"ja", "ko", "zh"})  # Their nouns keep one form.
WITH_RULES = frozenset({"de", "en", "fr"})  # The languages whose source terms match by `morphology`.

_SHORTEST_PART = 3
_SHORT_LEAD = "de", "öl"  # The one shorter word that often opens a compound.
_SURE_PART = 6  # A word this long does not end another by chance.
_LONGEST_COMPOUND = 64
_LINKS = ("", "s", "es", "n", "en", "e", "er")  # Arbeit-s-markt, Tag-e-buch.
# Dictionaries list some of these as words, but a Ver-ordnung is no Ordnung and a Wirt-schaft no Wirt.
_GERMAN_PREFIXES = "auf|aus|bei|ein|ent|mit|miss|nach|ver|vor|zer|über|unter"
_GERMAN_SUFFIXES = (
    "bar|chen|haft|heit|innen|isch|keit|lein|lich|los|nis|sam|schaft|ten|tum|ung|ende|eren|elle|ellen|eien"
)
_AFFIXES = {"de": frozenset(f"{_GERMAN_PREFIXES}|{_GERMAN_SUFFIXES}".split("|"))}
_GERMAN_LEAD = re.compile(".{4,}(ung|ion|heit|keit|ität|schaft)s")  # A noun, whether it is listed or not.
_ENGLISH_PLURAL = re.compile(r"[a-z]{3,}[^s]s", re.IGNORECASE)
_ENDINGS = re.compile("(?<=...)(?:ed|ing|[aeimnorstuxyz])+$")
_WITHOUT_ACCENTS = str.maketrans("äöüéè", "aouee")
_SHORTENED = re.compile(
    r"\b(?P<lead>\w{2,64})-(?=(?:, \w{2,64}-){0,5}"
    r" (?:und|oder|bzw\.|sowie|en|of|og|och|eller|ja) (?P<full>\w+))"
)
_CACHE_SIZE = 2**18


def require_lemmas(language: str) -> None:
    if not has_dictionary(language):
        raise UserError(f"There is no dictionary of inflected forms for {language!r}. Use exact matching.")


@functools.lru_cache(maxsize=_CACHE_SIZE)
def lemmas(word: str, language: str) -> frozenset[str]:
    """The folded word and the dictionary forms it may have. Its capitals may be those of a heading."""
    word = plain(word)
    spellings = {word, word.lower(), word.capitalize() if word.isupper() else word}
    forms = {fold(word), *(fold(_lemma(spelling, language)) for spelling in spellings)}
    if language == "en" and _ENGLISH_PLURAL.fullmatch(word):  # The dictionary has "sales" as its own word.
        forms.add(fold(word[:-1]))
    return frozenset(forms)


@functools.lru_cache(maxsize=_CACHE_SIZE)
def root(word: str, language: str) -> str:
    """One key for all forms of a word, which other words may have too.

    Two steps bring "meetings" to where "meeting" goes in one.
    """
    word = plain(word)
    if language not in WITH_RULES or len(word) > _LONGEST_COMPOUND:
        word = _lemma(word.capitalize() if word.isupper() else word, language)
        return fold(_lemma(_lemma(word.lower(), language).lower(), language))
    # Cutting endings off is many times faster than analysing each unknown word of a large glossary.
    word = word[:-1] if word.endswith("s") and is_acronym(word[:-1]) else word
    if language == "de":
        word = listed_lemma(word.capitalize(), language) or word
    word = OTHER_PASTS.get(word.lower(), word) if language == "en" else word
    for _ in range(2):
        word = listed_lemma(word.lower(), language) or word
    # The dictionary has "cancelled" under "cancell", and "bigger" under "bigg".
    return _ENDINGS.sub("", fold(word).translate(_WITHOUT_ACCENTS)).replace("ll", "l").replace("gg", "g")


def is_form_of(word: str, term_word: str, language: str, *, in_phrase: bool) -> bool:
    """Whether `word` is `term_word`, inflected or not.

    Within a phrase, words agree with each other, so any form of the same lemma will do. A term of one word
    that is not a dictionary form was chosen as it is: "Daten" is not met by "Datum", nor "meeting" by "met".
    """
    key, term_key = fold(word), fold(term_word)
    if key == term_key:
        return same_word(word, term_word)
    is_noun = language == "de" and not in_phrase and term_word.istitle()
    if is_noun and key.endswith(("t", "te", "ten")) and "t" not in term_key[-3:]:
        return False  # "Verweist" shares a lemma with "Verweis", but only verbs add a t.
    forms = lemmas(word, language)
    if term_key in forms:
        return True
    if forms.isdisjoint(lemmas(term_word, language)):
        return False
    shorter, longer = sorted((key, term_key), key=len)
    return in_phrase or (longer.startswith(shorter) and len(longer) - len(shorter) <= 2)


def compound_parts(
    word: str, term_word: str, language: str, forms: Set[str], *, is_open: bool
) -> Iterator[Span]:
    """Where `term_word` is a part of the compound `word`. The rest must be words: Apparat holds no Rat.

    Args:
        forms: Folded forms of `term_word`, which the dictionary may lack.
        is_open: Whether a hyphen follows, so that `word` may end in a linking letter: "Prüfungs- und".
    """
    key = fold(term_word)
    if len(key) < _SHORTEST_PART or len(word) > _LONGEST_COMPOUND:
        return
    # A plural noun may lead a compound (Bücherregal), but a verb is in none by its other forms (Tragetasche).
    forms = forms if term_word[0].isupper() else frozenset()
    for start, end in _possible_parts(word, language) + (((0, len(word)),) if is_open else ()):
        part = word[start:end].capitalize()
        is_last = end == len(word)
        is_leading = (is_open or not is_last) and key in _stems(fold(part))
        if (
            is_leading
            or fold(part) in forms
            or (is_last and is_form_of(part, term_word, language, in_phrase=False))
        ):
            yield start, end


@functools.lru_cache(maxsize=_CACHE_SIZE)
def compound_keys(word: str, language: str) -> frozenset[str]:
    """The `lemmas` of `word`, and every folded word that `compound_parts` may find in it."""
    keys = {*lemmas(word, language), *_stems(fold(word))}
    for start, end in _possible_parts(word, language) if len(word) <= _LONGEST_COMPOUND else ():
        keys.update(_stems(fold(word[start:end])))
        if end == len(word):
            keys.update(lemmas(word[start:].capitalize(), language))
    return frozenset(keys)


def shortened_compounds(text: str, language: str) -> Iterator[tuple[Span, str]]:
    """What each shortened word may stand for: "Start- und Enddatum" has a "Startdatum"."""
    for match in _SHORTENED.finditer(text):
        for cut in compound_heads(match["full"], language):
            yield match.span(), match["lead"] + match["full"][cut:]


def compound_heads(word: str, language: str) -> Iterator[int]:
    """Where a last part that is a word may begin, the longest first. A long one may follow anything."""
    if len(word) <= _LONGEST_COMPOUND:
        for cut in _cuts(word, language):
            head = word[cut:].lower()
            if _is_word(head, language) and (
                len(head) >= _SURE_PART or can_lead(word[:cut].lower(), language)
            ):
                yield cut


@functools.lru_cache(maxsize=_CACHE_SIZE)
def _possible_parts(word: str, language: str) -> tuple[tuple[int, int], ...]:
    """Every stretch of `word` that has only words before and after it, the shortest from each start first."""
    cuts = _cuts(word, language)
    starts = [0, *(cut for cut in cuts if can_lead(word[:cut].lower(), language))]
    ends = [*(cut for cut in cuts if _can_end(word[cut:].lower(), language)), len(word)]
    return tuple((i, j) for i in starts for j in ends if _SHORTEST_PART <= j - i < len(word))


def _cuts(word: str, language: str) -> range:
    first = 2 if (language, word[:2].lower()) == _SHORT_LEAD else _SHORTEST_PART
    return range(first, len(word) - _SHORTEST_PART + 1)


def _stems(part: str) -> list[str]:
    """The words that may take the shape `part` before another: Arbeits- is Arbeit, Schul- is Schule."""
    return [part + "e", *(part.removesuffix(link) for link in _LINKS if part.endswith(link))]


@functools.lru_cache(maxsize=_CACHE_SIZE)
def can_lead(text: str, language: str) -> bool:
    """Whether `text`, in small letters, is made of words as they stand in a compound before its last part."""
    if text in _AFFIXES.get(language, ()):
        return False
    if (language, text) == _SHORT_LEAD or (language == "de" and _GERMAN_LEAD.fullmatch(text)):
        return True
    return any(_is_word(stem, language) for stem in _stems(text)) or any(
        can_lead(text[:cut], language) and can_lead(text[cut:], language) for cut in _inner_cuts(text)
    )


@functools.lru_cache(maxsize=_CACHE_SIZE)
def _can_end(text: str, language: str) -> bool:
    return _is_word(text, language) or any(
        _can_end(text[cut:], language) and can_lead(text[:cut], language) for cut in _inner_cuts(text)
    )


def _inner_cuts(text: str) -> range:
    """Cuts that leave four letters a side. With three, nearly anything falls into words."""
    return range(_SHORTEST_PART + 1, len(text) - _SHORTEST_PART)


def _is_word(text: str, language: str) -> bool:
    if len(text) < _SHORTEST_PART or not is_known(text, language):
        return False
    return _AFFIXES.get(language, frozenset()).isdisjoint({text, fold(_lemma(text, language))})


def _lemma(word: str, language: str) -> str:
    if word.endswith("s") and is_acronym(word[:-1]):
        return word[:-1]
    if language == "ro" and not is_known(word, language):
        word = with_commas_below(word)
    if not word.isalpha() or len(word) > _LONGEST_COMPOUND:
        return word
    if language in COMPOUNDING and not is_known(word, language):
        for cut in _inner_cuts(word):  # No dictionary lists every compound, but it inflects as its last part.
            last = word[cut:].capitalize() if word[0].isupper() else word[cut:]
            if is_known(last, language) and can_lead(word[:cut].lower(), language):
                return word[:cut] + lemmatize(last, language).lower()
    return lemmatize(word, language)
