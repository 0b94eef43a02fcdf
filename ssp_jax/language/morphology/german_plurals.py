"""Tells a German noun's plurals from its other forms."""

import re

from ssp_jax.language.morphology import german
from ssp_jax.language.morphology.german_genders import genders_of
from ssp_jax.language.morphology.german_nouns import has_plural_in_s, is_common

_WITHOUT_ENDING = re.compile(
    "(?i)([aeiouäöüy].*([^ie]e[lnr]|[^t]ier)|eier|yer|lein|(^|...)ge[^aeiou].*[aeiouäöü].*e)$"
)
_BEFORE_S = re.compile("([^aeä]u|[^e]i|[aoyé]|ee|ing|ment)$")


def plurals(phrase: str, inflected: list[str]) -> list[str]:
    """Those of a noun phrase's `inflected` forms that may be plurals. None if the singular may be one too."""
    noun = phrase.split(" ")[-1]
    if is_same_in_plural(noun):
        return []
    changed = [form for form in inflected if form.split(" ")[-1] != noun]
    takes_s = _BEFORE_S.search(noun) or has_plural_in_s(noun)
    others = [form for form in changed if not form.endswith("s") or form.endswith(("izes", "tches"))]
    return others or [form for form in changed if takes_s and form.endswith(noun + "s")]


def nominative(plural: str, plurals: list[str]) -> str:
    """One of a noun's `plurals` without the n of a dative. "Tumoren" is as right as "Tumore"."""
    is_dative = plural.endswith("n") and plural[:-1] in plurals and not plural.endswith("oren")
    return plural[:-1] if is_dative else plural


def is_same_in_plural(noun: str) -> bool:
    """As "Schalter" and "Gebäude" are, but not "Regel", "Mangel", "Hotel" or "Gedanke"."""
    if not _WITHOUT_ENDING.search(noun) or german.is_adjectival(noun) or genders_of(noun) == {"feminine"}:
        return False
    forms = german.noun_forms(noun)
    if noun.endswith("e"):
        return genders_of(noun) == {"neuter"} or noun + "s" in forms
    if forms == [noun + "s"] and not noun.endswith("n"):
        return not (is_common(noun + "s", noun) or noun.endswith("ier"))
    takes_e = noun + "e" in forms and (noun.endswith("ier") or is_common(noun + "e", noun))
    return all(form.startswith(noun) for form in forms) and not takes_e


def may_be_singular(form: str, noun: str) -> bool:
    """Whether a plural of `noun` is also one of its singular cases: "des Kunden", "des Accounts"."""
    is_weak = form in (f"{noun}n", f"{noun}en") and may_be_weak(noun)
    return form.endswith("s") or is_weak or german.is_adjectival(noun)


def may_be_weak(noun: str) -> bool:
    """Whether it may take -n in every case but the nominative."""
    return bool(noun.endswith("e") or german.WEAK_MASCULINE.search(noun)) and "masculine" in genders_of(noun)
