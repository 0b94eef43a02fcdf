"""The first search of a segment, without constraints: on the plain source, or with the terms as hints."""

from collections.abc import Sequence

from ssp_jax.errors import require
from ssp_jax.inference.backend import SearchJob
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.encoding import EncodedSource
from ssp_jax.translation.matching import without_demands
from ssp_jax.translation.reranking import most_terms_first
from ssp_jax.translation.searching import search
from ssp_jax.translation.segments import Segment


async def plain_draft(segment: Segment, context: Context) -> Draft:
    sources = [each.plain(segment.text, segment.terms, segment.mentions) for each in context.models.encoders]
    return await _draft(segment, sources, context)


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
    return Draft(segment, sources, candidates, free=candidates[0])
