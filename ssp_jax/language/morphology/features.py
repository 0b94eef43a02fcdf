"""The features in which the words of a noun phrase agree."""

from typing import Literal, TypeAlias

Gender: TypeAlias = Literal["masculine", "feminine", "neuter"]
Number: TypeAlias = Literal["singular", "plural"]

GENDERS: tuple[Gender, ...] = "masculine", "feminine", "neuter"
