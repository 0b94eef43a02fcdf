"""The gender of a Romanian noun, and its form for each number, case and article."""

import functools
import re
from typing import NamedTuple

from ssp_jax.language.dictionary import by_frequency, listed_forms
from ssp_jax.language.morphology.features import Gender, Number
from ssp_jax.language.spelling import with_commas_below

# For a noun that the dictionary lacks: its ending, and those that its plural may have, the usual one first.
_PLURALS = (
    ("(?<=[aeiou])ie", "i"),
    ("ie", "ii"),
    ("(?<!o)are", "ări"),
    ("ate", "ăți"),
    ("ea", "ele"),
    ("(?<=[cg])ă|(?<=ur)ă", "i e"),
    ("ă", "e i"),
    ("e", "i"),
    ("iu", "ii"),
    ("(?<=[aeo])u", "uri e"),
    ("(?<=[^aeio])u", "e i"),
    ("or", "oare ori"),
    ("(?<=i)st", "ști"),
    ("(?<=an)t", "ți te"),
    ("(?<=en|.a)t", "te ți"),
    ("(?<=a[jlr])", "e i"),
    ("", "uri e"),
)
_LEAST_FREQUENCY = 1e-9  # Any word of the list of frequencies has more.
_FEMININE_ARTICLE = ("ă", "a"), ("ie", "ia"), ("e", "ea"), ("a", "aua"), ("", "ua")
_MASCULINE_ARTICLE = ("u", "ul"), ("e", "ele"), ("ă", "ăl"), ("", "ul")


class Cell(NamedTuple):
    number: Number
    is_definite: bool = False
    is_oblique: bool = False  # The genitive and the dative are one form.

    def takes_feminine(self, gender: Gender) -> bool:
        """A neuter is masculine in the singular, and feminine in the plural."""
        return gender == "feminine" or (gender == "neuter" and self.number == "plural")


class Declension(NamedTuple):
    gender: Gender
    forms: dict[Cell, str]


@functools.lru_cache(maxsize=2**12)
def declensions(noun: str) -> tuple[Declension, ...]:
    """For a dictionary form in small letters, one for each plural that it may have, the commonest first."""
    listed = set(map(with_commas_below, listed_forms(noun, "ro")))
    return tuple(_declension(noun, plural, listed) for plural in _plurals(noun, listed))


def _declension(noun: str, plural: str, listed: set[str]) -> Declension:
    """The plural shows the gender, and gives most other forms."""
    is_feminine = not any(form.endswith("lui") for form in listed) and noun.endswith(("ă", "a", "e", "zi"))
    is_neuter = f"{plural}le" in listed if listed else noun.endswith("iu")  # "Serviciile", but "fiii".
    is_masculine = not (is_feminine or is_neuter) and bool(re.search("(?<!ur)i$", plural))
    definite = _with_ending(noun, _FEMININE_ARTICLE if is_feminine else _MASCULINE_ARTICLE)
    oblique = _feminine_oblique(noun, plural, listed) if is_feminine else noun
    if is_feminine:
        definite_oblique = (noun if re.search("[^aeiou]ie$", noun) else oblique) + "i"
    else:
        definite_oblique = re.sub("le?$", "lui", definite)
    forms = {
        Cell("singular"): noun,
        Cell("singular", is_definite=True): definite,
        Cell("plural"): plural,
        Cell("plural", is_definite=True): plural + ("i" if is_masculine else "le"),
        Cell("singular", is_definite=True, is_oblique=True): definite_oblique,
        Cell("plural", is_definite=True, is_oblique=True): f"{plural}lor",
        Cell("singular", is_oblique=True): oblique,
        Cell("plural", is_oblique=True): plural,
    }
    return Declension("feminine" if is_feminine else "masculine" if is_masculine else "neuter", forms)


def _plurals(noun: str, listed: set[str]) -> list[str]:
    """A noun may have one for people and one for things: "membri", "membre"."""
    plurals = sorted(form.removesuffix("lor") for form in listed if form.endswith("lor"))
    if not plurals:
        ending, others = next(rule for rule in _PLURALS if re.search(f"(?:{rule[0]})$", noun))
        plurals = [re.sub(f"(?:{ending})$", other, noun, count=1) for other in others.split()]
    return by_frequency(plurals, "ro", _LEAST_FREQUENCY) or plurals[:1]


def _feminine_oblique(noun: str, plural: str, listed: set[str]) -> str:
    """It looks like the plural, unless that ends in "-uri" for a mass noun: "mărfuri", but "unei mărfi"."""
    if not plural.endswith("uri") or "ur" in noun[-3:]:
        return plural
    return next((form[:-1] for form in sorted(listed) if form.endswith(("ii", "ei"))), plural[:-3] + "i")


def _with_ending(noun: str, endings: tuple[tuple[str, str], ...]) -> str:
    return next(noun.removesuffix(own) + new for own, new in endings if noun.endswith(own))
