"""Encodes a segment for a model: plain, with the hints that it was trained on, or with terms switched."""

import bisect
import dataclasses
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ssp_jax.checkpoints.model_folder import Direction, ModelCard
from ssp_jax.language.spans import moved, overlap
from ssp_jax.terms import hints
from ssp_jax.terms.mentions import Mention, as_terms
from ssp_jax.terms.term import Span, Term
from ssp_jax.vocab.vocabulary import Encoding

_MOST_ALTERNATIVES = 8  # In a tag. All of them still meet the term.


class EncodedSource(NamedTuple):
    input: hints.EncoderInput
    length: int  # Subwords of the text alone.
    term_positions: list[list[int]]  # For each of the segment's terms, where the encoder reads it.
    hinted: frozenset[int] = frozenset()  # The terms that it shows as hints.


@dataclasses.dataclass(frozen=True)
class SourceEncoder:
    card: ModelCard
    direction: Direction

    def encode(self, text: str) -> Encoding:
        return self.card.vocabulary.encode(text, self.direction.src_lang, "source")

    def encode_target(self, text: str) -> list[int]:
        return self.card.vocabulary.encode(text, self.direction.tgt_lang, "target").ids

    def plain(self, text: str, terms: Sequence[Term] = (), mentions: Sequence[Mention] = ()) -> EncodedSource:
        return _merged(self._unhinted(text, [term.span for term in _extended(terms, mentions)]), mentions)

    def hinted(self, text: str, terms: Sequence[Term], mentions: Sequence[Mention] = ()) -> EncodedSource:
        if self.card.hints.layout == "tag":
            return _merged(self._tagged(_extended(terms, mentions), self.encode(text)), mentions)
        if self.card.hints.layout == "leca":
            return self._appended(terms, self.encode(text))
        return self.plain(text, terms, mentions)

    def switched(
        self, text: str, terms: Sequence[Term], targets: Mapping[int, str], mentions: Sequence[Mention] = ()
    ) -> EncodedSource:
        """The source with some of its terms replaced by their `targets`.

        Any model with a joint vocabulary tends to copy a foreign word, into its right place, and is then no
        longer drawn to its own translation of the word that was there.
        """
        more = {n: targets[each.term] for n, each in enumerate(mentions, len(terms)) if each.term in targets}
        terms, targets = _extended(terms, mentions), {**targets, **more}
        spans = [term.span for term in terms]
        for i, (start, end) in reversed(_apart(terms, targets)):
            target = targets[i]
            text, growth = text[:start] + target + text[end:], len(target) - (end - start)
            spans = [span and moved(span, end, growth) for span in spans]
        return _merged(self._unhinted(text, spans), mentions)

    def _unhinted(self, text: str, spans: Sequence[Span | None]) -> EncodedSource:
        encoding = self.encode(text)
        source = hints.plain(encoding.ids, self.card.vocabulary.symbols)
        return self._prefixed(source, encoding, [list(range(*_subwords(span, encoding))) for span in spans])

    def _appended(self, terms: Sequence[Term], encoding: Encoding) -> EncodedSource:
        """LeCA takes one phrase for a term, so it is shown the preferred target."""
        positions = [list(range(*_subwords(term.span, encoding))) for term in terms]
        phrases, end = {}, len(encoding.ids)
        for i, term in enumerate(terms):
            if term.targets:
                phrases[i] = self.encode_target(term.targets[0])
                positions[i] += range(end + 1, end + 1 + len(phrases[i]))
                end += 1 + len(phrases[i])
        symbols, spacing = self.card.vocabulary.symbols, self.card.hints.spacing
        source = hints.appended(encoding.ids, list(phrases.values()), symbols, spacing)
        return self._prefixed(source, encoding, positions, phrases)

    def _tagged(self, terms: Sequence[Term], encoding: Encoding) -> EncodedSource:
        symbols, tags, done = self.card.vocabulary.symbols, {}, 0
        for i, characters in _apart(terms, range(len(terms))):
            span = _subwords(characters, encoding)
            if done <= span[0] < span[1]:  # Two terms can lie in one word.
                alternatives = [self.encode_target(t) for t in terms[i].targets[:_MOST_ALTERNATIVES]]
                tags[i], done = (
                    hints.Tag(span, hints.words_in(span, encoding.word_starts), alternatives),
                    span[1],
                )
        source = hints.tagged(
            encoding.ids, list(tags.values()), symbols, mask_source=self.card.hints.mask_source
        )
        starts, ends = (
            [p for p, i in enumerate(source.ids) if i == s] for s in (symbols.term, symbols.target_close)
        )
        positions = {i: list(range(start, end + 1)) for i, start, end in zip(tags, starts, ends, strict=True)}
        return self._prefixed(source, encoding, [positions.get(i, []) for i in range(len(terms))], tags)

    def _prefixed(
        self,
        source: hints.EncoderInput,
        encoding: Encoding,
        positions: list[list[int]],
        hinted: Collection[int] = (),
    ) -> EncodedSource:
        prefix = self.direction.prefix
        shifted = [[position + len(prefix) for position in term] for term in positions]
        return EncodedSource(hints.prefixed(source, prefix), len(encoding.ids), shifted, frozenset(hinted))


def _extended(terms: Sequence[Term], mentions: Sequence[Mention]) -> list[Term]:
    """The terms, and after them a copy for each mention."""
    return [*terms, *as_terms(mentions, terms)]


def _merged(source: EncodedSource, mentions: Sequence[Mention]) -> EncodedSource:
    """Undoes `_extended`: each mention counts for its term."""
    count = len(source.term_positions) - len(mentions)
    owners = [*range(count), *(mention.term for mention in mentions)]
    positions: list[list[int]] = [[] for _ in range(count)]
    for owner, own in zip(owners, source.term_positions, strict=True):
        positions[owner] += own
    return source._replace(term_positions=positions, hinted=frozenset(owners[i] for i in source.hinted))


def _subwords(span: Span | None, encoding: Encoding) -> Span:
    """The subwords of the words that a span of characters touches."""
    offsets = encoding.offsets
    if span is None or not offsets:
        return 0, 0
    first_word = offsets[max(bisect.bisect_right(offsets, span[0]) - 1, 0)]
    return bisect.bisect_left(offsets, first_word), bisect.bisect_left(offsets, span[1])


def _apart(terms: Sequence[Term], chosen: Collection[int]) -> list[tuple[int, Span]]:
    """The chosen terms that have a target and a span, in source order. Of overlapping ones, the longest."""
    placed = [(i, span) for i in chosen if (span := terms[i].span) and terms[i].targets]
    kept: list[tuple[int, Span]] = []
    for i, span in sorted(placed, key=lambda item: item[1][0] - item[1][1]):
        if not any(overlap(span, other) for _, other in kept):
            kept.append((i, span))
    return sorted(kept, key=lambda item: item[1])
