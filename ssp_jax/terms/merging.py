"""Merges the entries for one source: within a glossary as equals, across glossaries by priority."""

import collections
import dataclasses
import functools
import itertools
from collections.abc import Hashable, Iterable, Sequence

from ssp_jax.language.morphology.features import Gender
from ssp_jax.terms.term import Strength, Term, entry_key


def merge_repeats(terms: Iterable[Term]) -> list[Term]:
    """One term for each `entry_key`, in order of first appearance. What any entry allows is not forbidden."""
    merged: dict[Hashable, Term] = {}
    repeats: dict[Hashable, list[Term]] = {}
    for term in terms:
        if (key := entry_key(term)) in merged:
            repeats.setdefault(key, [merged[key]]).append(term)
        else:
            merged[key] = term if term.span is None else dataclasses.replace(term, span=None)
    for key, group in repeats.items():
        targets = _unique(term.targets for term in group)
        forbidden = _without(_unique(term.forbidden for term in group), targets)
        strengths = {term.strength for term in group if term.targets}
        strength: Strength = "suggested" if strengths == {"suggested"} else "required"
        forms = _without(_unique(term.forms for term in group), forbidden)
        genders = genders_among(targets, (pair for term in group for pair in term.genders))
        merged[key] = dataclasses.replace(
            merged[key], targets=targets, forbidden=forbidden, strength=strength, forms=forms, genders=genders
        )
    return list(merged.values())


def stack(higher: Sequence[Term], lower: Sequence[Term]) -> list[Term]:
    """Both glossaries as one. Where they share a source, `higher` decides its translation."""
    below = collections.defaultdict(list)
    for term in lower:
        below[_key(term)].append(term)
    overriding = []
    decided: set[Hashable] = set()
    for term in higher:
        covered = [low for low in below.get(_key(term), ()) if _covers(term, low)]
        overriding.append(functools.reduce(_override, covered, term))
        decided.update(map(entry_key, covered))
    return overriding + [term for term in lower if entry_key(term) not in decided]


def genders_among(
    targets: Sequence[str], stated: Iterable[tuple[str, Gender | None]]
) -> tuple[tuple[str, Gender], ...]:
    """A `Term`'s genders. A target that is given two, as "der" and "das Filter" may be, keeps neither."""
    distinct = {(text, gender) for text, gender in stated if gender}
    pairs = ([pair for pair in distinct if pair[0] == target] for target in targets if distinct)
    return tuple(own[0] for own in pairs if len(own) == 1)


def _covers(high: Term, low: Term) -> bool:
    """Whether `high` applies wherever `low` does, given that their sources match the same text."""
    same_case = not high.case_sensitive or (low.case_sensitive and high.source == low.source)
    return same_case and high.part_of_speech in (None, low.part_of_speech)


def _key(term: Term) -> str:
    """Equal for sources that match the same text: any case does, except that an acronym needs capitals."""
    return term.source if term.source.isupper() else term.source.lower()


def _override(high: Term, low: Term) -> Term:
    targets = high.targets or _without(low.targets, high.forbidden)
    forbidden = _without(_unique([high.forbidden, low.forbidden]), targets)
    # Forms do not say whose they are, so those of `low` hold only if all its targets do.
    forms = _unique([high.forms, low.forms]) if set(low.targets) <= set(targets) else high.forms
    strength = high.strength if high.targets else low.strength
    forms = _without(forms, forbidden)
    genders = genders_among(targets, (dict(low.genders) | dict(high.genders)).items())
    return dataclasses.replace(
        high, targets=targets, forbidden=forbidden, strength=strength, forms=forms, genders=genders
    )


def _unique(groups: Iterable[Sequence[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(itertools.chain.from_iterable(groups)))


def _without(texts: Sequence[str], unwanted: Sequence[str]) -> tuple[str, ...]:
    return tuple(text for text in texts if text not in unwanted)
