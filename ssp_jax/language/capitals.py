"""Takes a sentence out of capitals, which models translate badly, and puts its translation into them."""

from collections.abc import Sequence

import regex

from ssp_jax.language.dictionary import has_dictionary, listed_lemma
from ssp_jax.language.spans import Span, contains
from ssp_jax.language.tags import base_language

_WORD = regex.compile(r"\w+(?:['’]\p{L}+)?")
# Even a sign in capitals writes "5 mg" or "3 kW" so.
_UNIT = regex.compile(r"(?<=\b\d+\s?)(?=\p{L}{0,2}\p{Ll})\p{L}{1,3}\b")
_SMALL_LETTER = regex.compile(r"\p{Ll}")
_WITHOUT_VOWEL = regex.compile(r"[B-DF-HJ-NP-TV-XZ]{2,}")
_POLITE = regex.compile(r"I(?:['’]\w+)?|Sie|Ihnen|Ihr\w*")  # Pronouns that keep their capital.
_LONGEST_ACRONYM = 4


def in_normal_case(sentence: str, language: str, acronyms: Sequence[Span] = ()) -> str:
    """A sentence in capitals as it would usually be written, at the same length. Any other is unchanged."""
    if not _has_only_capitals(sentence):
        return sentence
    words = list(_WORD.finditer(sentence))
    if len(words) == 1 and len(words[0][0]) < _LONGEST_ACRONYM:  # "IT" or "RAM", with no context to tell.
        return sentence
    characters = list(sentence)
    for word in words:
        if not any(contains(span, word.span()) for span in acronyms):
            usual = _usual_spelling(word[0], base_language(language))
            characters[slice(*word.span())] = word[0][0] + usual[1:] if word is words[0] else usual
    return "".join(characters)


def in_capitals(translation: str, source: str, language: str) -> str:
    """The translation in capitals, but for the units that its source has in small letters."""
    units = set(_UNIT.findall(source))
    if base_language(language) in ("az", "tr"):
        translation = translation.replace("i", "İ")
    return regex.sub(r"\p{L}+", lambda word: word[0] if word[0] in units else word[0].upper(), translation)


def inside_sentence(text: str, language: str) -> str:
    """`text` with a small first letter, unless its first word has a capital of its own, or is unknown."""
    word, language = _WORD.match(text), base_language(language)
    if not word or not word[0].istitle() or not has_dictionary(language) or _POLITE.fullmatch(word[0]):
        return text
    lemma = listed_lemma(word[0], language) or listed_lemma(word[0].lower(), language)
    return text[0].lower() + text[1:] if lemma and lemma.islower() else text


def _has_only_capitals(sentence: str) -> bool:
    small = _SMALL_LETTER.finditer(sentence)
    return all(letter[0] == "ß" or _is_in_unit(letter) for letter in small) and sentence != sentence.lower()


def _is_in_unit(letter: regex.Match[str]) -> bool:
    return any(_UNIT.match(letter.string, max(letter.start() - back, 0)) for back in range(3))


def _usual_spelling(word: str, language: str) -> str:
    """The dictionary tells words from acronyms, and knows which of them take a capital."""
    small = "".join(character.lower()[0] for character in word)
    stem = regex.split("['’]", small)[0]
    if not stem.isalpha() or _WITHOUT_VOWEL.fullmatch(word) or not word.replace("ß", "").isupper():
        return word
    if not has_dictionary(language):
        return small
    lemma = listed_lemma(stem, language) or listed_lemma(stem.capitalize(), language)
    if lemma is None and stem == small:
        return word if len(word) <= _LONGEST_ACRONYM else word[0] + small[1:]
    if lemma and lemma.lower() == small and lemma.isupper():
        return word
    is_name = lemma and lemma[0].isupper() and (lemma != "I" or stem == "i")
    return word[0] + small[1:] if is_name else small
