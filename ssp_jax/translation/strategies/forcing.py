"""Searches again, under constraints, for a segment whose translation breaks a term that no swap puts in.

The matcher has the last word: an output counts only if its final text meets the terms.
"""

import dataclasses
import math
from collections.abc import Sequence

from ssp_jax.inference.backend import Candidate
from ssp_jax.inference.tasks import gather
from ssp_jax.terms.mentions import as_terms
from ssp_jax.terms.term import Term
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.matching import without_demands
from ssp_jax.translation.strategies.constrained import ConstrainedSearch, forced_places, met_terms
from ssp_jax.translation.strategies.copying import copied_words
from ssp_jax.translation.strategies.hinting import plain_draft, with_further_terms
from ssp_jax.translation.strategies.judging import COSTLY, SUSPECT_COST, Judge
from ssp_jax.translation.strategies.light_verbs import stray_nouns, with_light_verb
from ssp_jax.translation.strategies.mending.stage import mend
from ssp_jax.translation.strategies.omissions import lost_words
from ssp_jax.translation.strategies.rewording import scored, with_score, with_text
from ssp_jax.translation.strategies.spellings import Freedom
from ssp_jax.translation.strategies.swapping import swap_terms

_LIST_OF_TERMS = 6  # With so many, the search is apt to get them over with, in any order.
_CLEAR_GAIN = 2.0  # In nats.
_COST_OF_WORDS = 10.0  # The most that the lost words of a segment may cost.


async def force_terms(draft: Draft, context: Context) -> Draft:
    return await with_score(await _with_nouns_in_place(await _forced(draft, context), context), context)


async def _with_nouns_in_place(forced: Draft, context: Context) -> Draft:
    """If a noun has been forced in the place of a verb, a reworded source gets a try."""
    strays = stray_nouns(forced, context) if context.may_retry else []
    if not (reworded := strays and with_light_verb(forced.segment, strays[0])):
        return forced
    retried = await _forced(await plain_draft(reworded, context), context)
    result = with_text(dataclasses.replace(forced, lost=retried.lost), retried.best.text, context)
    is_better = len(stray_nouns(result, context)) < len(strays)
    return result if is_better and not Judge(forced, (), context).is_damaged(result.best) else forced


async def _forced(draft: Draft, context: Context) -> Draft:
    """Forces the required terms, and then each suggested one that costs less than the margin."""
    terms = draft.segment.terms
    required = [i for i, term in enumerate(terms) if term.strength == "required" and term.targets]
    swapped = await _swapped(draft, required, context)
    draft = swapped or await _force(draft, required, context)
    for suggested in (i for i, term in enumerate(terms) if term.strength == "suggested"):
        met = met_terms(draft, context)
        if suggested not in met:
            draft = await with_score(draft, context)
            draft = await _force(draft, sorted([*met, suggested]), context, context.options.margin)
    was_searched = draft.best.text != (swapped.best if swapped else draft.free).text
    if was_searched and not draft.is_hinted:
        draft = await _without_losses(await _with_repeats(draft, context), context)
    return await mend(draft, context)


async def _swapped(draft: Draft, chosen: Sequence[int], context: Context) -> Draft | None:
    """None unless swaps meet all the `chosen` terms, if need be after a search for those that none can meet.

    A search for fewer unlikely words keeps the sentence in better shape.
    """
    judge = Judge(draft, chosen, context)

    def is_complete(swapped: Draft) -> bool:
        return not (judge.faults(swapped.best) or judge.misses_repeat(swapped.best))

    swapped = await swap_terms(draft, chosen, context)
    if swapped is draft:
        return None
    if is_complete(swapped):
        return swapped
    swappable = set(met_terms(swapped, context)) - set(met_terms(draft, context))
    if not judge.faults(swapped.best) or not swappable:
        return None
    searched = await _force(draft, [i for i in chosen if i not in swappable], context)
    searched = await mend(await _without_losses(searched, context), context)
    swapped = await swap_terms(searched, chosen, context)
    return swapped if is_complete(swapped) else None


async def force_stand_ins(draft: Draft, context: Context) -> Draft:
    """Forces only the stand-ins of placeholders, which every term mode keeps."""
    segment = draft.segment
    terms = tuple(
        term if i in segment.stand_ins else without_demands(term) for i, term in enumerate(segment.terms)
    )
    reduced = dataclasses.replace(draft, segment=dataclasses.replace(segment, terms=terms))
    return dataclasses.replace(await _force(reduced, sorted(segment.stand_ins), context), segment=segment)


async def _with_repeats(draft: Draft, context: Context) -> Draft:
    """Forces a term that was listed once for its line at its other occurrences too, unless that does harm."""
    segment, judge = draft.segment, Judge(draft, (), context)
    if not (context.may_retry and judge.misses_repeat(draft.best)):
        return draft
    forced = {i for i in forced_places(draft, context) if segment.terms[i].span}
    repeats = as_terms([mention for mention in segment.mentions if mention.term in forced], segment.terms)
    retried = await _with_words(draft, repeats, COSTLY, context) if repeats else None
    return retried if retried and not judge.misses_repeat(retried.best) else draft


async def _without_losses(draft: Draft, context: Context) -> Draft:
    """Where the terms have pushed other words out, forces those too, as the free translation has them."""
    lost = await lost_words(draft, context)
    copied = copied_words(draft.free.text, draft.segment, context) if lost else []
    # Attention may have marked only a piece of a word, which must not be forced as a whole one.
    words = [w for w in lost if w.source not in copied and all(context.matcher.locate([w], draft.free.text))]
    if words and context.may_retry and (retried := await _with_words(draft, words, _COST_OF_WORDS, context)):
        still_lost = await lost_words(retried, context)
        if len(still_lost) < len(lost):
            draft, lost = retried, still_lost
    return dataclasses.replace(draft, lost=tuple(word.source for word in lost))


async def _with_words(draft: Draft, words: Sequence[Term], margin: float, context: Context) -> Draft | None:
    """Starts over from the free translation, with these `words` as further terms. None if that does harm."""
    met, first = met_terms(draft, context), len(draft.segment.terms)
    unforced = with_further_terms(dataclasses.replace(draft, candidates=[draft.free]), words, context)
    found = await _force(unforced, [*met, *range(first, first + len(words))], context)
    judge = Judge(draft, met, context)
    is_harmed = judge.faults(found.best) > judge.faults(draft.best) or judge.is_damaged(found.best)
    if is_harmed or judge.cost(found.best) > margin:
        return None
    return dataclasses.replace(draft, candidates=found.candidates)


async def _force(draft: Draft, chosen: Sequence[int], context: Context, margin: float = math.inf) -> Draft:
    """Searches with less and less freedom until the `chosen` terms are met, at a cost under `margin`."""
    chosen = [i for i in chosen if draft.segment.terms[i].targets]
    judge = Judge(draft, chosen, context)
    forced = draft
    for freedom in sorted(Freedom, reverse=True):
        if not judge.faults(forced.best):
            break
        search = ConstrainedSearch(forced, chosen, freedom, context)
        found = judge.best_of(await search.on_true_source())
        if margin > SUSPECT_COST and search.can_switch and (not found or judge.is_suspect(found[0])):
            found = await _with_switched_source(search, found, judge)
        if found and judge.faults(found[0]) < judge.faults(forced.best):
            forced = dataclasses.replace(draft, candidates=found)
    return forced if judge.cost(forced.best) < margin else draft


async def _with_switched_source(
    search: ConstrainedSearch, found: list[Candidate], judge: Judge
) -> list[Candidate]:
    """Adds what the switched source gives to those `found` on the true one, all with their true scores."""

    async def rescored(candidates: Sequence[Candidate]) -> list[Candidate]:
        best = judge.best_of(candidates)[: judge.context.options.n_best]
        return await gather(scored(each, judge.draft, judge.context) for each in best)

    mixed = await search.on_both_sources()
    found = judge.best_of([*mixed, *found])
    has_failed = not found or found[0] not in mixed or judge.is_damaged(found[0])
    if has_failed or len(judge.chosen) >= _LIST_OF_TERMS:
        return await rescored([*await search.by_copying(), *await search.on_switched_source(), *found])
    found = await rescored(found)
    if judge.cost(found[0]) > COSTLY:
        # What was written without the true source, and still suits it better, has found the term its place.
        others = await rescored(await search.on_switched_source())
        if others and judge.cost(others[0]) < judge.cost(found[0]) - _CLEAR_GAIN:
            return judge.best_of([*others, *found])[: judge.context.options.n_best]
    return found
