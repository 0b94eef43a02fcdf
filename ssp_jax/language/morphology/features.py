"""Grammatical features."""

from typing import Literal, TypeAlias

Gender: TypeAlias = Literal["masculine", "feminine", "neuter"]
Number: TypeAlias = Literal["singular", "plural"]
Tense: TypeAlias = Literal["present", "past"]

GENDERS: tuple[Gender, ...] = "masculine", "feminine", "neuter"
