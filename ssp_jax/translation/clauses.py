"""Translates a long sentence clause by clause, where the model left a part of it out.

A model seldom writes more than it did in training. t5-small stops after 128 subwords, even inside a word.
"""

from collections.abc import Awaitable, Callable, Sequence

import regex

from ssp_jax.inference.tasks import gather
from ssp_jax.language.capitals import inside_sentence
from ssp_jax.language.dictionary import is_content_word
from ssp_jax.language.tags import base_language
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.reranking import findings_of
from ssp_jax.translation.segments import Segment

_GAP = regex.compile(r"(?<=[;:]) +|(?<=[；：，])|(?<=,) +(?=(?P<next>\p{Lu}?[\p{Ll}\p{Lo}]+))")
_SHORTEST_CLAUSE = 60  # In characters. A shorter one needs its context.


async def complete_drafts(
    make_draft: Callable[[Segment, Context], Awaitable[Draft]], segment: Segment, context: Context
) -> list[Draft]:
    """The segment's draft or, if that is incomplete, the drafts of its clauses, unless they all are too."""
    draft = await make_draft(segment, context)
    may_cut = context.may_retry and context.options.split_sentences
    if not (
        may_cut
        and (halves := _halves(segment, context.models.languages[0]))
        and _is_incomplete(draft, context)
    ):
        return [draft]
    first, second = await gather(complete_drafts(make_draft, half, context) for half in halves)
    return [draft] if all(_is_incomplete(each, context) for each in first + second) else first + second


def as_clause(text: str, source: str, language: str) -> str:
    """Undoes what a model does to make a sentence of a clause: the capital, and the full stop."""
    if source[0].islower():
        text = inside_sentence(text.lstrip(",; "), language)
    return text[:-1] + source[-1] if source[-1] in ",;:" and text.endswith(".") else text


def _is_incomplete(draft: Draft, context: Context) -> bool:
    source = draft.segment.text
    breaks_off = source[-1] in ".?!;:" and draft.best.text[-1:].isalnum()
    return breaks_off or any(found.kind == "omission" for found in findings_of(draft.best, source, context))


def _halves(segment: Segment, language: str) -> Sequence[Segment]:
    """Cuts at the surest end of a clause, near the middle, and never inside a term."""
    text, spans = segment.text, [term.span for term in segment.terms if term.span]
    gaps = [
        gap
        for gap in _GAP.finditer(text, _SHORTEST_CLAUSE)
        if len(text) - gap.end() >= _SHORTEST_CLAUSE and not any(a < gap.end() < b for a, b in spans)
    ]

    def doubt(gap: regex.Match[str]) -> tuple[bool, bool, int]:
        is_in_list = bool(gap["next"]) and is_content_word(gap["next"], base_language(language))
        return text[gap.start() - 1] in ",，", is_in_list, abs(2 * gap.start() - len(text))

    if not gaps:
        return ()
    end, start = min(gaps, key=doubt).span()
    return segment.clause(0, end), segment.clause(start, len(text))
