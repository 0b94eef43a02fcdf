"""Makes two entries of "European Central Bank (ECB)" for "Europäische Zentralbank (EZB)"."""

import re

from ssp_jax.language.morphology.features import GENDERS
from ssp_jax.language.morphology.french_lexicon import noun_features
from ssp_jax.language.morphology.german import head_of
from ssp_jax.language.morphology.german_genders import may_have_gender
from ssp_jax.terms.readers.concepts import Concept, ConceptTerm

_BRACKETED = re.compile(r"([^()（]+?) ?[(（]([^()）]+)[)）]")
_ABBREVIATION = re.compile(r"(?=(?:\S*[A-ZÄÖÜÉ]){2})\S{2,10}")


def split_at_abbreviations(concept: Concept) -> list[Concept]:
    """A target that has no abbreviation serves for both. "Council (EU)" has none, and stays whole."""
    abbreviations = [
        term.reworded(parts[1])
        for term in concept.sources
        if (parts := _name_and_abbreviation(term)) and _shortens(parts[1].lower(), parts[0].lower())
    ]
    if not abbreviations:
        return [concept]
    short = concept._replace(sources=abbreviations, forms=())
    return [concept.map_terms(_name), short.map_terms(_abbreviation)]


def _name(term: ConceptTerm) -> ConceptTerm:
    return term.reworded(parts[0]) if (parts := _name_and_abbreviation(term)) else term


def _abbreviation(term: ConceptTerm) -> ConceptTerm:
    """It takes the gender of its name, which nothing else would show."""
    if not (parts := _name_and_abbreviation(term)):
        return term
    words, genders = parts[0].split(), []
    if term.base_language == "de" and (head := head_of(words)) is not None:
        genders = [gender for gender in GENDERS if may_have_gender(words[head], gender)]
    elif term.base_language == "fr":
        genders = [each.gender for each in noun_features(words[0]) if each.number == "singular"]
    return term.reworded(parts[1], gender=genders[0] if len(genders) == 1 else None)


def _name_and_abbreviation(term: ConceptTerm) -> tuple[str, str] | None:
    if not (found := _BRACKETED.fullmatch(term.text)):
        return None
    name, short = found.groups() if _ABBREVIATION.fullmatch(found[2]) else reversed(found.groups())
    return (name, short) if _ABBREVIATION.fullmatch(short) else None


def _shortens(short: str, name: str) -> bool:
    """Whether its letters come from the name in their order, and it has the initials of the long words."""
    letters, initials = iter(name), [word[0] for word in name.split() if len(word) > 3]
    has_initials = set(initials) <= set(short) and (len(initials) > 1 or len(short) > 2)
    return has_initials and all(letter in letters for letter in short if letter.isalpha())
