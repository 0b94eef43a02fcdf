"""Cuts a line into the segments that the model translates: its sentences, and pieces of any too long."""

import bisect
import dataclasses
import itertools
import re
from collections.abc import Iterator, Sequence

import regex

from ssp_jax.language.capitals import in_normal_case
from ssp_jax.language.sentences import is_wrapped, sentence_spans
from ssp_jax.language.spans import Span, contains, overlap
from ssp_jax.language.spelling import is_acronym
from ssp_jax.markup.unspellable import EMOJI
from ssp_jax.terms.mentions import Mention
from ssp_jax.terms.senses import misfit
from ssp_jax.terms.term import Term
from ssp_jax.translation.context import Context
from ssp_jax.translation.protecting import Line

# Where to cut a sentence that is too long, best first: after a stop, after a clause, at a space.
_BREAKS = [
    re.compile(rf"(?:{end})\s*\Z") for end in (r"[.!?][\"'”“)]?\s|[。！？]", r"[,;:]\s|[，；：]", r"\s")
]
_UNMARKED_END = regex.compile(r"(?<=\p{Ll} ?) ?\p{Lu}\p{Ll}* \p{Ll}")


@dataclasses.dataclass(frozen=True)
class Segment:
    """What the model translates in one go."""

    text: str
    terms: tuple[Term, ...] = ()  # Their spans lie in `text`.
    numbers: tuple[int, ...] = ()  # Which of the line's terms they are.
    stand_ins: frozenset[int] = frozenset()  # Which of `terms` keep the place of a placeholder.
    start: int = 0  # In the line's text.
    continues: bool = False  # It was cut from the segment before it for their length alone.
    capitals: str = ""  # The sentence as the line has it, if that is in capitals. `text` is in normal case.
    mentions: tuple[Mention, ...] = ()  # Of `terms`, in `text`.
    is_clause: bool = False  # It is a part of a sentence that the model did not translate whole.

    @property
    def span(self) -> Span:
        return self.start, self.start + len(self.text)

    def clause(self, start: int, end: int) -> "Segment":
        """A part of the text, with the terms that start in it. Those without a span go to the first part."""
        kept = [i for i, term in enumerate(self.terms) if start <= (term.span or (0, 0))[0] < end]
        return Segment(
            self.text[start:end],
            tuple(_moved(self.terms[i], start, end - start) for i in kept),
            tuple(self.numbers[i] for i in kept),
            frozenset(new for new, i in enumerate(kept) if i in self.stand_ins),
            self.start + start,
            self.continues,
            self.capitals[start:end],
            tuple(
                Mention(kept.index(i), (first - start, last - start))
                for i, (first, last) in self.mentions
                if i in kept and contains((start, end), (first, last))
            ),
            is_clause=True,
        )


def split(line: Line, context: Context) -> list[Segment]:
    """Terms without a span go to the first segment. A sentence of codes alone is in none."""
    terms = [*line.terms, *line.stand_ins]
    places = sorted((term.span or (0, 0), number) for number, term in enumerate(terms))
    segments: list[Segment] = []
    done = 0  # How many of the places lie in the segments so far.
    for start, end in _sentences(line, context):
        text = _in_normal_case(line, (start, end), context)
        capitals = "" if text == line.text[start:end] else line.text[start:end]
        unbroken = [(a - start, b - start) for (a, b), _ in places[done : _count_before(places, end)]]
        offsets = context.encoder.encode(text).offsets
        for n, (first, last) in enumerate(cut_to_length(text, unbroken, offsets, context.models.max_length)):
            numbers = sorted(number for _, number in places[done : _count_before(places, start + last)])
            done += len(numbers)
            own = tuple(_moved(terms[number], start + first, last - first) for number in numbers)
            stand_ins = frozenset(i for i, number in enumerate(numbers) if number >= len(line.terms))
            segment = Segment(
                text[first:last], own, tuple(numbers), stand_ins, start + first, n > 0, capitals
            )
            segments.append(_with_mentions(segment, line, context))
    return [segment for segment in segments if not _is_all_stand_ins(segment)]


def cut_to_length(text: str, unbroken: Sequence[Span], offsets: Sequence[int], limit: int) -> Iterator[Span]:
    """Pieces of at most `limit` subwords. `offsets` says where each subword's word starts."""
    for start, end in itertools.pairwise([0, *_cuts(text, unbroken, offsets, limit), len(text)]):
        if piece := text[start:end].strip():
            start = text.index(piece, start)
            yield start, start + len(piece)


def _sentences(line: Line, context: Context) -> Iterator[Span]:
    text = line.text
    if not context.options.split_sentences:
        if text.strip():
            yield len(text) - len(text.lstrip()), len(text.rstrip())
        return
    unbroken = [term.span for term in line.terms if term.span]
    ends = {*_block_ends(line), *_emoji_ends(line)}
    cuts = sorted(end for end in ends if not any(first < end < last for first, last in unbroken))
    for start, end in itertools.pairwise([0, *cuts, len(text)]):
        inside = [
            (first - start, last - start) for first, last in unbroken if overlap((first, last), (start, end))
        ]
        for first, last in sentence_spans(text[start:end], context.models.languages[0], inside):
            yield start + first, start + last


def _block_ends(line: Line) -> Iterator[int]:
    """The places of line breaks, tabs and tags such as `<li>`, but for breaks that only wrap a sentence."""
    marks = [mark for mark in line.markup.marks if mark.is_block] if line.markup and line.text else []
    start = 0
    for position, group in itertools.groupby(marks, lambda mark: mark.position):
        mark, *others = group
        code = mark.code.replace("\\n", "\n").replace("\\t", "\t")
        may_wrap = mark.kind == "break" and not others and code.count("\n") < 2 and "\t" not in code
        if not (may_wrap and is_wrapped(line.text[start:position], line.text[position : position + 8])):
            yield position
        start = position


def _emoji_ends(line: Line) -> Iterator[int]:
    """The places of the emoji that stand for a stop, as in "Good job 👍 Keep going"."""
    for mark in line.markup.marks if line.markup else ():
        if (
            mark.kind == "symbol"
            and EMOJI.search(mark.code)
            and _UNMARKED_END.match(line.text, mark.position)
        ):
            yield mark.position


def _in_normal_case(line: Line, span: Span, context: Context) -> str:
    text = line.text[slice(*span)]
    if context.options.markup == "off":
        return text
    acronyms = [
        (t.span[0] - span[0], t.span[1] - span[0]) for t in line.terms if t.span and is_acronym(t.source)
    ]
    return in_normal_case(text, context.models.languages[0], acronyms)


def _with_mentions(segment: Segment, line: Line, context: Context) -> Segment:
    """A term of an earlier sentence is one of this sentence too, at its first mention here."""
    terms, numbers, mentions = list(segment.terms), list(segment.numbers), []
    for number, (start, end) in line.mentions:
        if not contains(segment.span, (start, end)):
            continue
        span = start - segment.start, end - segment.start
        repeat = dataclasses.replace(line.terms[number], span=span)
        if number in numbers:
            mentions.append(Mention(numbers.index(number), span))
        elif line.terms[number].span and not misfit(repeat, segment.text, *context.models.languages):
            terms.append(repeat)
            numbers.append(number)
    return dataclasses.replace(segment, terms=tuple(terms), numbers=tuple(numbers), mentions=tuple(mentions))


def _count_before(places: Sequence[tuple[Span, int]], position: int) -> int:
    return bisect.bisect_left(places, position, key=lambda place: place[0][0])


def _is_all_stand_ins(segment: Segment) -> bool:
    letters = sum(len(segment.terms[i].source) for i in segment.stand_ins)
    return 0 < len(segment.terms) == len(segment.stand_ins) and sum(map(str.isalnum, segment.text)) == letters


def _cuts(line: str, unbroken: Sequence[Span], offsets: Sequence[int], limit: int) -> Iterator[int]:
    first = start = 0
    while len(offsets) - first > limit:
        words = sorted({offset for offset in offsets[first : first + limit + 1] if offset > start})
        if not words:  # One word longer than the limit. Its subwords have no places, so estimate one.
            after = bisect.bisect_right(offsets, offsets[first])
            end = len(line[: offsets[after] if after < len(offsets) else None].rstrip())
            start = max(start, offsets[first])
            start += max((end - start) * limit // (after - first), 1)
            first += limit
        else:
            free = [c for c in words if not any(a < c < b for a, b in unbroken)] or words
            ranked = ([c for c in free if pattern.search(line, max(c - 8, 0), c)] for pattern in _BREAKS)
            start = next(filter(None, ranked), free)[-1]
            first = bisect.bisect_left(offsets, start)
        yield start


def _moved(term: Term, shift: int, length: int) -> Term:
    if term.span is None:
        return term
    start, end = max(term.span[0] - shift, 0), min(term.span[1] - shift, length)
    return dataclasses.replace(term, span=(start, end) if start < end else None)
