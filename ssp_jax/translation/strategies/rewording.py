"""Puts another wording in the place of a draft's best output. It is scored only once the score matters."""

import dataclasses
import math
from collections.abc import Sequence

from ssp_jax.inference.backend import Candidate, ScoreJob
from ssp_jax.inference.tasks import gather
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft


async def scored(candidate: Candidate, draft: Draft, context: Context) -> Candidate:
    """The candidate with the score of its ids, given the true source alone."""
    total = await ScoreJob([source.input for source in draft.sources], candidate.ids)
    return candidate._replace(score=total / context.beam_config.divisor(len(candidate.ids)))


async def with_score(draft: Draft, context: Context) -> Draft:
    """The draft with a score for its best output, which a rewording may have left open."""
    return _with_best(draft, await _with_own_score(draft.best, draft, context))


def with_text(draft: Draft, text: str, context: Context) -> Draft:
    """The draft with this output, unless it loses a term or the model cannot spell it. Its score is NaN."""
    return _with_best(draft, next(iter(_sound(draft, [text], context)), draft.best))


async def with_likeliest(draft: Draft, texts: Sequence[str], context: Context) -> Draft:
    """As `with_text`, for the one of `texts` that the model prefers."""
    rivals = _sound(draft, texts, context)
    if len(rivals) > 1:
        rivals = await gather(_with_own_score(each, draft, context) for each in rivals)
    return _with_best(draft, max(rivals, key=context.log_probability, default=draft.best))


def _sound(draft: Draft, texts: Sequence[str], context: Context) -> list[Candidate]:
    def unmet(text: str) -> int:
        return context.matcher.locate(draft.segment.terms, text).count(None)

    found = []
    for text in dict.fromkeys(texts):
        if text == draft.best.text:
            found.append(draft.best)
        elif unmet(text) <= unmet(draft.best.text) and _is_spellable(text, context):
            found.append(
                draft.best._replace(ids=context.encoder.encode_target(text), text=text, score=math.nan)
            )
    return found


def _is_spellable(text: str, context: Context) -> bool:
    return context.models.vocabulary.missing_characters(text, "target") <= context.missing_letters


async def _with_own_score(candidate: Candidate, draft: Draft, context: Context) -> Candidate:
    return await scored(candidate, draft, context) if math.isnan(candidate.score) else candidate


def _with_best(draft: Draft, best: Candidate) -> Draft:
    if best is draft.best:
        return draft
    others = [candidate for candidate in draft.candidates[1:] if candidate.text != best.text]
    return dataclasses.replace(draft, candidates=[best, *others])
