"""The first search of a segment, without constraints: on the plain source, or with the terms as hints."""

import dataclasses
from collections.abc import Sequence

from ssp_jax.errors import require
from ssp_jax.inference.backend import Candidate, SearchJob
from ssp_jax.terms.term import Term
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.encoding import EncodedSource
from ssp_jax.translation.matching import without_demands
from ssp_jax.translation.reranking import findings_of, most_terms_first
from ssp_jax.translation.searching import search
from ssp_jax.translation.segments import Segment
from ssp_jax.translation.strategies.copying import copied_words

_SHORTEST_BAN = 4  # A ban also hits the words that start so, as "the" does "Thema".


async def plain_draft(segment: Segment, context: Context) -> Draft:
    return await _draft(segment, plain_sources(segment, context), context)


def plain_sources(segment: Segment, context: Context) -> list[EncodedSource]:
    return [each.plain(segment.text, segment.terms, segment.mentions) for each in context.models.encoders]


def with_further_terms(draft: Draft, words: Sequence[Term], context: Context) -> Draft:
    """They take the place of any mentions at their spans. The draft has no hints."""
    spans = {word.span for word in words}
    mentions = tuple(mention for mention in draft.segment.mentions if mention.span not in spans)
    segment = dataclasses.replace(draft.segment, terms=(*draft.segment.terms, *words), mentions=mentions)
    return dataclasses.replace(draft, segment=segment, sources=plain_sources(segment, context))


async def hinted_draft(segment: Segment, context: Context) -> Draft:
    sources = [each.hinted(segment.text, segment.terms, segment.mentions) for each in context.models.encoders]
    return await _draft(segment, sources, context)


async def required_hints_draft(segment: Segment, context: Context) -> Draft:
    """A model follows any hint, fitting or not, so a suggested term is left to forcing and its margin."""
    terms = [term if term.strength == "required" else without_demands(term) for term in segment.terms]
    sources = [each.hinted(segment.text, terms, segment.mentions) for each in context.models.encoders]
    return await _draft(segment, sources, context)


async def _draft(segment: Segment, sources: Sequence[EncodedSource], context: Context) -> Draft:
    inputs = [source.input for source in sources]
    job = SearchJob(inputs, sources[0].length, context.beam_config, seed=context.seeds.getrandbits(32))
    candidates = await search(job, context)
    require(candidates, "The model gives no finite score. Check its weights with `ssp inspect --stats`.")
    hinted = [segment.terms[i] for i in sorted(frozenset().union(*(source.hinted for source in sources)))]
    candidates = most_terms_first(candidates, hinted, segment.text, context)
    if banned := _words_of_a_copy(candidates[0], segment, context):
        others = await search(dataclasses.replace(job, forbidden=banned), context)
        candidates = most_terms_first([*candidates, *others], hinted, segment.text, context)
    return Draft(segment, sources, candidates, free=candidates[0])


def _words_of_a_copy(best: Candidate, segment: Segment, context: Context) -> list[str]:
    """What to ban in another search, if the whole beam was untranslated. A capital may mark a name."""
    if not context.may_retry:
        return []
    words = [w for w in copied_words(best.text, segment, context) if w.islower() and len(w) >= _SHORTEST_BAN]
    is_copy = words and any(
        found.kind == "untranslated" for found in findings_of(best, segment.text, context)
    )
    return words if is_copy else []
