"""Turns a test set, SGML or plain, into the tokens and tagged terms that the WMT21 metrics are defined on."""

import bisect
import functools
import itertools
import logging
import re
from collections.abc import Callable, Iterable, Sequence

from ssp_jax.documents.sgml import SgmlSegment
from ssp_jax.errors import UserError
from ssp_jax.language.dictionary import has_dictionary, lemmatize
from ssp_jax.language.tags import base_language
from ssp_jax.language.words import word_spans
from ssp_jax.metrics.expectations import EvaluatedSentence, Expectations
from ssp_jax.metrics.inputs import InputText
from ssp_jax.metrics.tally import Tally, mean_tally, signature_of
from ssp_jax.metrics.weighted_ter import LONGEST_SHIFTED
from ssp_jax.metrics.wmt21 import TaggedReference, TaggedTerm, Tokens, Wmt21Scorer
from ssp_jax.progress import track
from ssp_jax.terms.matcher import TargetMatcher
from ssp_jax.terms.term import Span

logger = logging.getLogger(__name__)

# In characters. TERm and window overlap take time in the square of a line's length: seconds, at this one.
LONGEST_LINE = 200_000


def check_line_lengths(texts: Iterable[InputText]) -> None:
    for text in texts:
        for number, line in enumerate(text.lines, 1):
            if len(line) > LONGEST_LINE:
                raise UserError(
                    f"{text.name}, line {number} has {len(line):,} characters, and terms are scored in lines "
                    f"of up to {LONGEST_LINE:,}. Split it into paragraphs or sentences."
                )


class Wmt21Corpus:
    """Scores systems by the WMT21 metrics. Text with SGML term tags counts as tokenised, as in the task."""

    def __init__(self, expected: Expectations, language: str, *, lemmas: bool) -> None:
        tagged = expected.tagged
        self._sentences = expected.sentences
        self._language = base_language(language)
        self._is_tokenised = bool(tagged)
        self._matcher = TargetMatcher(language)
        lemma = _lemmatiser(self._language) if lemmas else None
        self._scorer = Wmt21Scorer(lemma or str, as_patterns=bool(tagged))
        self._signature = signature_of(
            tok="none" if tagged else f"words-{self._language}",
            lemmas="simplemma" if lemma else "no",
            basis=expected.basis,
        )
        self._references = [*map(self._from_tags, tagged)] or [*map(self._from_terms, self._sentences)]

    def tallies(self, hypothesis: InputText) -> dict[str, Tally]:
        scorer, signature = self._scorer, self._signature
        tokens = (self._tokens(*pair) for pair in zip(hypothesis.lines, self._sentences, strict=True))
        pairs = list(zip(tokens, self._references, strict=True))
        tallies = {"exact_match": mean_tally((scorer.exact_matches(*pair) for pair in pairs), signature)}
        if self._sentences[0].reference is None:
            return tallies
        self._warn_of_limits(hypothesis.name, pairs)
        for width in 2, 3:
            overlaps = ([scorer.window_overlap(*pair, width)] for pair in pairs)
            tallies[f"window_{width}"] = mean_tally(overlaps, signature)
        rates = ([1 - scorer.term_edit_rate(*pair)] for pair in track(pairs, "TERm", len(pairs)))
        return tallies | {"one_minus_term": mean_tally(rates, signature)}

    def _from_tags(self, segment: SgmlSegment) -> TaggedReference:
        text, spans = segment.text, _spaced(segment.text)
        terms = (
            TaggedTerm(tag.targets, _within(tag.span, spans, text), tag.inflected) for tag in segment.tags
        )
        return TaggedReference(text.split(), tuple(terms))

    def _from_terms(self, sentence: EvaluatedSentence) -> TaggedReference:
        text = sentence.reference or ""
        spans = self._token_spans(text, sentence)
        spaced = functools.cache(lambda target: " ".join(self._tokens(target, sentence)))
        terms = []
        for term, span in zip(sentence.terms, sentence.reference_spans, strict=True):
            if term.targets:
                accepted = tuple(map(spaced, term.targets))
                surface = _within(span, spans, text) if span else []
                inflected = " ".join(surface).casefold() not in map(str.casefold, accepted)
                terms.append(TaggedTerm(accepted, surface, inflected))
        return TaggedReference([text[start:end] for start, end in spans], tuple(terms))

    def _tokens(self, text: str, sentence: EvaluatedSentence) -> Tokens:
        return [text[start:end] for start, end in self._token_spans(text, sentence)]

    def _token_spans(self, text: str, sentence: EvaluatedSentence) -> list[Span]:
        if self._is_tokenised:
            return _spaced(text)
        # A segmenter would cut a Chinese or Korean term by its neighbours, so terms are segmented alone.
        targets = {target for term in sentence.terms for target in term.targets}
        edges = {edge for target in targets for span in self._matcher.find(target, text) for edge in span}
        return [
            (left + start, left + end)
            for left, right in itertools.pairwise(sorted({0, len(text), *edges}))
            for start, end in word_spans(text[left:right], self._language)
        ]

    def _warn_of_limits(self, name: str, pairs: Sequence[tuple[Tokens, TaggedReference]]) -> None:
        lengths = (max(len(tokens), len(reference.tokens)) for tokens, reference in pairs)
        if long := [line for line, length in enumerate(lengths, 1) if length > LONGEST_SHIFTED]:
            logger.warning(
                f"{name}: TERm tries no shifts in sentences of more than {LONGEST_SHIFTED} tokens, so 1-TERm "
                f"may be too low. There are {len(long):,}, the first on line {long[0]}."
            )
        glued = sum(reference.tokens[-1:] == ["."] and _ends_glued(tokens) for tokens, reference in pairs)
        if self._is_tokenised and glued > len(pairs) / 4:
            logger.warning(
                f"{name} does not look tokenised, but the SGML reference is, so its WMT21 scores are too "
                "low. Tokenise it in the same way."
            )


def _lemmatiser(language: str) -> Callable[[str], str] | None:
    """Lemmatises a token. Unlike the matcher it keeps capitals, as these metrics are case-sensitive."""
    return functools.partial(lemmatize, language=language) if has_dictionary(language) else None


def _spaced(text: str) -> list[Span]:
    return [token.span() for token in re.finditer(r"\S+", text)]


def _within(span: Span, tokens: Sequence[Span], text: str) -> Tokens:
    first = bisect.bisect_right(tokens, span[0], key=lambda token: token[1])
    stop = bisect.bisect_left(tokens, span[1], key=lambda token: token[0])
    return [text[start:end] for start, end in tokens[first:stop]]


def _ends_glued(tokens: Tokens) -> bool:
    return bool(tokens) and len(tokens[-1]) > 1 and tokens[-1].endswith(".")
