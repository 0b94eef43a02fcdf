"""Searches again, under constraints, for a segment whose translation breaks a term.

The matcher has the last word: an output counts only if its final text meets the terms. No term is spliced in.
"""

import collections
import dataclasses
import math
import re
from collections.abc import Sequence

from ssp_jax.inference.backend import Candidate
from ssp_jax.inference.tasks import gather
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.matching import without_demands
from ssp_jax.translation.reranking import damage, soundest_first
from ssp_jax.translation.strategies.agreement import make_articles_agree
from ssp_jax.translation.strategies.compounding import join_compounds
from ssp_jax.translation.strategies.constrained import ConstrainedSearch, scored
from ssp_jax.translation.strategies.hyphens import close_compounds
from ssp_jax.translation.strategies.linking import link_compounds
from ssp_jax.translation.strategies.opening_verbs import mend_opening_verb
from ssp_jax.translation.strategies.spellings import Freedom

# In nats. A term that the model finds this much less likely than its own words has often pushed the sentence
# out of shape. Chosen with t5-small on software help.
_SUSPECT_COST = 7.0
_LIST_OF_TERMS = 6  # With so many, the search is apt to get them over with, in any order.
_STEM = re.compile(r"\b(\w{4,5})")


async def force_terms(draft: Draft, context: Context) -> Draft:
    """Forces the required terms, and then each suggested one that costs less than the margin."""
    terms = draft.segment.terms
    draft = await _force(draft, [i for i, term in enumerate(terms) if term.strength == "required"], context)
    for suggested in (i for i, term in enumerate(terms) if term.strength == "suggested"):
        met = [i for i, place in enumerate(context.matcher.locate(terms, draft.best.text)) if place]
        if suggested not in met:
            draft = await _force(draft, sorted([*met, suggested]), context, context.options.margin)
    for mend in mend_opening_verb, join_compounds, link_compounds, close_compounds, make_articles_agree:
        draft = await mend(draft, context)
    return draft


async def force_stand_ins(draft: Draft, context: Context) -> Draft:
    """Forces only the stand-ins of placeholders, which every term mode keeps."""
    segment = draft.segment
    terms = tuple(
        term if i in segment.stand_ins else without_demands(term) for i, term in enumerate(segment.terms)
    )
    reduced = dataclasses.replace(draft, segment=dataclasses.replace(segment, terms=terms))
    return dataclasses.replace(await _force(reduced, sorted(segment.stand_ins), context), segment=segment)


async def _force(draft: Draft, chosen: Sequence[int], context: Context, margin: float = math.inf) -> Draft:
    """Searches with less and less freedom until the `chosen` terms are met, at a cost under `margin`."""
    chosen = [i for i in chosen if draft.segment.terms[i].targets]
    judge = _Judge(draft, chosen, context)
    forced = draft
    for freedom in sorted(Freedom, reverse=True):
        if not judge.faults(forced.best):
            break
        search = ConstrainedSearch(forced, chosen, freedom, context)
        found = judge.best_of(await search.on_true_source())
        if margin > _SUSPECT_COST and search.can_switch and (not found or judge.is_suspect(found[0])):
            found = judge.best_of([*await search.on_both_sources(), *found])
            if not found or len(chosen) >= _LIST_OF_TERMS or judge.is_damaged(found[0]):
                found = judge.best_of(
                    [*await search.by_copying(), *await search.on_switched_source(), *found]
                )
            found = await gather(scored(each, draft, context) for each in found[: context.options.n_best])
        if found and judge.faults(found[0]) < judge.faults(forced.best):
            forced = dataclasses.replace(draft, candidates=found)
    return forced if judge.cost(forced.best) < margin else draft


@dataclasses.dataclass(frozen=True)
class _Judge:
    """Compares forced candidates with the `draft` that they are to replace."""

    draft: Draft
    chosen: Sequence[int]
    context: Context

    def faults(self, candidate: Candidate) -> int:
        """The chosen terms that it lacks, and the terms whose ban it breaks."""
        terms, matcher = self.draft.segment.terms, self.context.matcher
        missing = matcher.locate([terms[i] for i in self.chosen], candidate.text).count(None)
        return missing + sum(map(bool, matcher.violations(terms, candidate.text)))

    def best_of(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Those with the fewest faults, in their order unless the first fails a check."""
        if candidates and self.context.options.n_best == 1 and self._is_sound(candidates[0]):
            return [candidates[0]]
        counts = list(map(self.faults, candidates))
        best = [
            candidate for candidate, count in zip(candidates, counts, strict=True) if count == min(counts)
        ]
        return soundest_first(best, self.draft.segment.text, self.context)

    def cost(self, candidate: Candidate) -> float:
        return self.context.log_probability(self.draft.best) - self.context.log_probability(candidate)

    def is_damaged(self, candidate: Candidate) -> bool:
        before, after = (
            damage(c, self.draft.segment.text, self.context) for c in (self.draft.best, candidate)
        )
        return after > before

    def is_suspect(self, candidate: Candidate) -> bool:
        """Whether the terms did harm, or replaced no word and so stand beside the model's own."""
        before, after = (
            collections.Counter(_STEM.findall(c.text.lower())) for c in (self.draft.best, candidate)
        )
        is_costly = self.cost(candidate) > _SUSPECT_COST
        is_faulty = self.faults(candidate) or self._misses_repeat(candidate)
        return bool(is_costly or before < after or is_faulty or self.is_damaged(candidate))

    def _is_sound(self, candidate: Candidate) -> bool:
        return not (self.faults(candidate) or damage(candidate, self.draft.segment.text, self.context))

    def _misses_repeat(self, candidate: Candidate) -> bool:
        segment = self.draft.segment
        repeats = [dataclasses.replace(segment.terms[i], span=span) for i, span in segment.mentions]
        placed = [term for term in [*segment.terms, *repeats] if term.span and term.targets]
        return bool(repeats) and not all(self.context.matcher.locate(placed, candidate.text))
