"""Joins the translations of a line's segments, and gives them back what was taken out of the line."""

import dataclasses
import heapq
import unicodedata
from collections.abc import Sequence

from ssp_jax.inference.backend import Candidate
from ssp_jax.inference.tasks import gather
from ssp_jax.language.capitals import in_capitals
from ssp_jax.language.sentences import with_lone_quote
from ssp_jax.language.spans import Span
from ssp_jax.language.tags import base_language
from ssp_jax.language.words import is_word_character
from ssp_jax.markup.alignment import SegmentAttention, SegmentSpans
from ssp_jax.markup.restoring import restore
from ssp_jax.translation.aligning import attention
from ssp_jax.translation.clauses import as_clause
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.protecting import Line
from ssp_jax.translation.segments import Segment


@dataclasses.dataclass(frozen=True)
class Output:
    """One translation of a whole line."""

    text: str
    plain: str  # As the model wrote it: without tags, and with stand-ins for placeholders.
    score: float | None
    warnings: Sequence[str] = ()


async def restore_outputs(line: Line, drafts: Sequence[Draft], context: Context) -> list[Output]:
    """The best translation of the line, and the rest of its n-best list."""
    scores = [[candidate.score for candidate in draft.candidates] for draft in drafts]
    return await gather(
        _restored(line, drafts, ranks, context) for ranks in best_combinations(scores, context.options.n_best)
    )


def best_combinations(scores: Sequence[Sequence[float]], count: int) -> list[tuple[int, ...]]:
    """Ways to take one candidate of each list: the first of all, and then others by their sum of scores."""
    first = (0,) * len(scores)
    if count == 1:
        return [first]
    if len(scores) == 1:
        return [(rank,) for rank in range(min(count, len(scores[0])))]
    best: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]
    for own in scores:
        grown = ((total + score, (*ranks, i)) for total, ranks in best for i, score in enumerate(own))
        best = heapq.nlargest(count, grown, key=lambda combination: combination[0])
    return [first, *(ranks for _, ranks in best if ranks != first)][:count]


def plain_text(line: Line, drafts: Sequence[Draft], texts: Sequence[str], context: Context) -> str:
    """The line's translation without its markup, if these are the translations of its segments."""
    return _joined(line, [draft.segment for draft in drafts], texts, context)[0]


async def place_tags(source: str, translation: str, context: Context) -> tuple[str, list[str]]:
    """Puts the tags of `source` into a finished translation that has none. Also returns warnings."""
    markup = context.options.parser.parse_tags(unicodedata.normalize("NFC", source))
    piece = SegmentSpans((0, len(markup.text)), (0, len(translation)))
    weights = await _attention(Segment(markup.text), translation, piece, context)
    return restore(markup, translation, weights, [], context.models.languages)


async def _restored(line: Line, drafts: Sequence[Draft], ranks: Sequence[int], context: Context) -> Output:
    segments = [draft.segment for draft in drafts]
    chosen = [_chosen(draft, rank, context) for draft, rank in zip(drafts, ranks, strict=True)]
    score = sum(candidate.score for candidate in chosen) / len(chosen) if chosen else None
    plain, pieces = _joined(line, segments, [candidate.text for candidate in chosen], context)
    if (markup := line.markup) is None:
        return Output(_with_edges(plain, line.text), plain, score)
    if markup.is_all_codes or not drafts:
        return Output(markup.line, plain, score)
    by_start = {piece.source[0]: piece for piece in pieces}
    weights = await gather(
        _attention(segment, candidate.text, by_start[segment.start], context)
        for segment, candidate in zip(segments, chosen, strict=True)
        if markup.has_marks_inside(segment.span)
    )
    places = zip(line.terms, context.matcher.locate(line.terms, plain), strict=True)
    met = [(term.span, place) for term, place in places if term.span and place]
    flat = [each for own in weights for each in own]
    text, warnings = restore(markup, plain, flat, met, context.models.languages, pieces)
    return Output(_with_edges(text, markup.line), plain, score, warnings)


def _chosen(draft: Draft, rank: int, context: Context) -> Candidate:
    candidate = draft.candidates[rank]
    if not draft.segment.is_clause:
        return candidate
    return candidate._replace(text=as_clause(candidate.text, draft.segment.text, context.models.languages[1]))


def _joined(
    line: Line, segments: Sequence[Segment], texts: Sequence[str], context: Context
) -> tuple[str, list[SegmentSpans]]:
    """The translations with the source's own spacing, and with any text between segments as it is."""
    language = context.models.languages[1]
    parts: list[tuple[Span, str]] = []
    read = 0
    for segment, text in zip(segments, texts, strict=True):
        parts += _untranslated(line.text, read, segment.start)
        parts.append((segment.span, _cased(text, segment, language)))
        read = segment.span[1]
    parts += _untranslated(line.text, read, len(line.text))

    joined = ""
    pieces: list[SegmentSpans] = []
    for span, text in parts:
        if len(parts) > 1:
            text = with_lone_quote(text, line.text[slice(*span)], joined)
        if joined and text:
            joined += _spacing(line.text[pieces[-1].source[1] : span[0]], joined[-1], text[0], language)
        pieces.append(SegmentSpans(span, (len(joined), len(joined) + len(text))))
        joined += text
    return joined, pieces


def _untranslated(text: str, start: int, end: int) -> list[tuple[Span, str]]:
    rest = text[start:end].strip()
    start = text.index(rest, start)
    return [((start, start + len(rest)), rest)] if rest else []


def _spacing(gap: str, before: str, after: str, language: str) -> str:
    """Chinese and Japanese have no space between sentences, and the other languages need one."""
    if base_language(language) in ("zh", "ja") and not all(map(is_word_character, before + after)):
        return gap if gap.strip(" ") else ""
    return gap or " "


def _cased(text: str, segment: Segment, language: str) -> str:
    return in_capitals(text, segment.capitals, language) if segment.capitals else text


def _with_edges(text: str, source: str) -> str:
    """`text` between the white space that starts and ends its source."""
    end = len(source.rstrip())
    return source[: end - len(source.strip())] + text.strip() + source[end:]


async def _attention(
    segment: Segment, output: str, piece: SegmentSpans, context: Context
) -> list[SegmentAttention]:
    """The attention of a segment, if it has words, with offsets in the whole line and its translation."""
    weights, columns, rows = await attention(segment.text, output, context)
    language = context.models.languages[1]
    columns = [piece.source[0] + i for i in columns]
    rows = [piece.target[0] + len(_cased(output[:i], segment, language)) for i in rows]
    return [SegmentAttention(weights, columns, rows)] if rows else []
