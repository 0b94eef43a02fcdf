"""Gives each term of a sentence an occurrence of its own in the translation."""

import collections
import itertools
from collections.abc import Sequence

from ssp_jax.language.spans import Span, contains, overlap
from ssp_jax.language.spelling import fold
from ssp_jax.terms.term import Term

# The search is exponential at worst. It takes dozens of rivals for the same words to get this far.
_MOST_STEPS = 300_000


def may_share(a: Term, b: Term, *, in_compounds: bool = False) -> bool:
    """Whether both terms may come from the same source words, so that one occurrence can meet both."""
    if a.span and b.span:
        return overlap(a.span, b.span)
    first, second = fold(a.source), fold(b.source)
    if first == second or not in_compounds or a.targets == b.targets:
        return first != second
    # "Zapfventil" for "tap" is no "Ventil" for "valve", but for "tap valve" it may be.
    return any(word in second for word in first.split()) or any(word in first for word in second.split())


def assign(
    terms: Sequence[Term], options: Sequence[Sequence[Span]], *, in_compounds: bool = False
) -> list[Span | None]:
    """Picks an occurrence for each term from its `options`. Required, longer and earlier terms go first.

    It takes linear time if terms with equal options are given the same list.
    """
    return _Assignment(terms, options, in_compounds).solve()


class _Assignment:
    def __init__(self, terms: Sequence[Term], options: Sequence[Sequence[Span]], in_compounds: bool) -> None:
        self._terms, self._options, self._in_compounds = terms, options, in_compounds
        self._chosen: dict[int, Span] = {}
        self._holders: dict[int, set[int]] = collections.defaultdict(
            set
        )  # The terms ever placed on a character.
        self._tried: dict[int, int] = {}  # How far each list of options has been gone through.
        self._steps = 0

    def solve(self) -> list[Span | None]:
        lists = {id(spans): spans for spans in self._options if spans}
        longest = {key: max(end - start for start, end in spans) for key, spans in lists.items()}

        def priority(i: int) -> tuple[bool, int, Span]:
            term = self._terms[i]
            return term.strength != "required", -longest[id(self._options[i])], term.span or (0, 0)

        for term in sorted((i for i, spans in enumerate(self._options) if spans), key=priority):
            span = self._first_free(term)
            for placed, place in ({term: span} if span else self._rearranged(term)).items():
                self._chosen[placed] = place
                for offset in range(*place):
                    self._holders[offset].add(placed)
        return [self._chosen.get(term) for term in range(len(self._terms))]

    def _first_free(self, term: int) -> Span | None:
        """With no steps left, it no longer goes back to occurrences that an earlier term found taken."""
        spans = self._options[term]
        for number in range(0 if self._steps < _MOST_STEPS else self._tried.get(id(spans), 0), len(spans)):
            self._tried[id(spans)] = number
            self._steps += spans[number][1] - spans[number][0]
            near = {
                i: self._chosen[i] for offset in range(*spans[number]) for i in self._holders.get(offset, ())
            }
            if self._is_free(term, spans[number], near):
                return spans[number]
        return None

    def _rearranged(self, term: int) -> dict[int, Span]:
        """New places for `term` and its rivals, or none."""
        rivals = self._rivals(term)
        self._steps += len(rivals) ** 2
        return (self._steps < _MOST_STEPS and self._search(self._alike(rivals), {})) or {}

    def _may_share(self, a: int, b: int) -> bool:
        return a != b and may_share(self._terms[a], self._terms[b], in_compounds=self._in_compounds)

    def _nested(self, a: Span, b: Span) -> bool:
        self._steps += 1
        return contains(a, b) or contains(b, a)

    def _is_free(self, term: int, span: Span, chosen: dict[int, Span]) -> bool:
        return all(not self._nested(span, taken) or self._may_share(term, i) for i, taken in chosen.items())

    def _rivals(self, term: int) -> list[int]:
        """`term` and the placed terms that may have to move for it, directly or in a chain."""
        rivals = [term]
        others = set(self._chosen) if self._steps < _MOST_STEPS else set()
        for rival in rivals:
            for other in sorted(others):
                if self._steps >= _MOST_STEPS:
                    return rivals
                pairs = itertools.islice(
                    ((a, b) for a in self._options[rival] for b in self._options[other]), _MOST_STEPS
                )
                if not self._may_share(rival, other) and any(itertools.starmap(self._nested, pairs)):
                    others.remove(other)
                    rivals.append(other)
        return rivals

    def _alike(self, terms: list[int]) -> list[list[int]]:
        """Groups the terms that could swap places, so that the search does not try their permutations."""
        groups = collections.defaultdict(list)
        for term in sorted(terms):
            sharers = tuple(other for other in terms if self._may_share(term, other))
            groups[tuple(self._options[term]), sharers].append(term)
        return sorted(groups.values(), key=lambda group: len(self._options[group[0]]) - len(group))

    def _search(self, groups: list[list[int]], chosen: dict[int, Span]) -> dict[int, Span] | None:
        if not groups:
            return chosen
        group, *rest = groups
        free = (span for span in self._options[group[0]] if self._is_free(group[0], span, chosen))
        for spans in itertools.combinations(free, len(group)):
            self._steps += 1
            if self._steps >= _MOST_STEPS:
                return None
            if any(itertools.starmap(self._nested, itertools.combinations(spans, 2))):
                continue
            if found := self._search(rest, chosen | dict(zip(group, spans, strict=True))):
                return found
        return None
