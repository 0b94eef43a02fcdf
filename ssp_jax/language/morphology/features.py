"""Grammatical features, and how termbases spell a gender."""

import re
from typing import Literal, NamedTuple, TypeAlias

Gender: TypeAlias = Literal["masculine", "feminine", "neuter"]
Degree: TypeAlias = Literal["comparative", "superlative"]
Number: TypeAlias = Literal["singular", "plural"]
# An "active past" has its subject and is no attribute, as "sent" is in "the files sent".
Tense: TypeAlias = Literal["present", "first plural", "third plural", "past", "active past"]

GENDERS: tuple[Gender, ...] = "masculine", "feminine", "neuter"

_SPELLINGS = (
    "m|mas[ck](ulin(e|o|um)?)?|maschile|männlich|der|le",
    "f|w|f[eé]m(m?[ie]nin(e|o|um)?)?|femminile|weiblich|die|la",
    "n|nt|neut(er|r|ral|re|ro|rum)?|sächlich|das",
)


class Noun(NamedTuple):
    phrase: str
    number: Number | None  # That of its source.
    gender: Gender | None  # As the glossary states it.


def parse_gender(text: str) -> Gender | None:
    """Reads "m.", "Femininum", "das" and the like. Gives None for anything else, such as "m/n"."""
    spelling = text.lower().strip(" .(){}[]")
    return next(
        (g for g, known in zip(GENDERS, _SPELLINGS, strict=True) if re.fullmatch(known, spelling)), None
    )
