"""Makes two entries of "European Central Bank (ECB)" for "Europäische Zentralbank (EZB)"."""

import re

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
    return [concept.map_terms(lambda term: _part(term, 0)), short.map_terms(lambda term: _part(term, 1))]


def _part(term: ConceptTerm, number: int) -> ConceptTerm:
    return term.reworded(parts[number]) if (parts := _name_and_abbreviation(term)) else term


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
