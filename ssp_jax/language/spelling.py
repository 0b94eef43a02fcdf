"""Compares spellings, apart from letter case and characters that only look different."""

import re
import unicodedata

_LOOK_ALIKES = {"\u2010": "-", "\u2011": "-", "’": "'", "‘": "'", "\xad": "", "\u2060": ""}
_LOOK_ALIKE = re.compile(rf"[{''.join(_LOOK_ALIKES)}]|\s+")
# These share their capitals with other letters: "MASSE" may be "Maße", but "Masse" is not.
_SHARED_CAPITALS = (("ß", "SS"), ("ı", "I"))


def plain(word: str) -> str:
    """The word with accents composed, one kind of space, hyphen and apostrophe, and nothing invisible."""
    if not word.isalnum():
        word = _LOOK_ALIKE.sub(lambda match: _LOOK_ALIKES.get(match[0], " "), word)
    return unicodedata.normalize("NFC", word)


def fold(word: str) -> str:
    """A key that is equal for all cases of a word. It may be longer than the word."""
    return with_commas_below(plain(word).replace("İ", "i").replace("ı", "i").casefold())


def with_commas_below(word: str) -> str:
    """Romanian "ș" and "ț" are often typed with a cedilla."""
    return word.replace("ş", "ș").replace("ţ", "ț").replace("Ş", "Ș").replace("Ţ", "Ț")


def fold_all(words: list[str]) -> list[str]:
    """Folds the words as one string, which is several times faster than one by one."""
    joined = "\0".join(words)
    keys = fold(joined).split("\0")
    return keys if len(keys) == len(words) else [fold(word) for word in words]


def same_word(a: str, b: str) -> bool:
    """Whether the words differ at most in case."""
    if fold(a) != fold(b):
        return False
    for small, capital in _SHARED_CAPITALS:
        in_a, in_b = small in a.lower(), small in b.lower()
        if in_a != in_b and capital not in (b if in_a else a):
            return False
    return True


def with_capital_of(model: str, text: str) -> str:
    """`text` with a capital at its start, if `model` has one."""
    return text[:1].upper() + text[1:] if model[:1].isupper() else text


def is_acronym(word: str) -> bool:
    return word.isupper() and len(word) > 1


def keeps_capitals(prescribed: str, found: str) -> bool:
    """Whether `found`, a form of the word `prescribed`, has a capital wherever that has one."""
    pairs = zip(plain(prescribed), plain(found), strict=False)
    return found.isupper() or all(b.isupper() for a, b in pairs if a.isupper())
