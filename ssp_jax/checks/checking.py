"""Checks anybody's translation of a whole text."""

import dataclasses
import logging
import os
from collections.abc import Sequence
from typing import Any

from ssp_jax.checks.bilingual import TranslatedLine
from ssp_jax.checks.findings import review_with_uses
from ssp_jax.checks.pairing import read_translation
from ssp_jax.checks.prose import parse_line
from ssp_jax.checks.report import Review
from ssp_jax.checks.term_use import declined_as_verbatim, term_uses
from ssp_jax.errors import option, require
from ssp_jax.formats.tables import TableOptions
from ssp_jax.metrics.inputs import FileOrLines, InputReader, InputText
from ssp_jax.progress import track
from ssp_jax.results import PlacedTranslation, TermResult, gravity
from ssp_jax.storage import PathLike
from ssp_jax.terms.glossary import Glossary, glossary_for
from ssp_jax.terms.matcher import TargetMatcher, default_match_mode
from ssp_jax.terms.senses import Declined, choose_entries, choose_senses
from ssp_jax.terms.term import MatchMode, Term

logger = logging.getLogger(__name__)


def check(
    hyp: FileOrLines,
    *,
    src: FileOrLines | None = None,
    src_lang: str,
    tgt_lang: str,
    glossary: Glossary | PathLike | Sequence[PathLike] | None = None,
    terms: PathLike | Sequence[Any] | None = None,
    term_match: MatchMode | None = None,
    source_lemmas: bool | None = None,
    encoding: str | None = None,
    columns: Sequence[str | int] | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
) -> Review:
    """Finds the lines of a translation that need a look, without a model or a reference.

    Args:
        hyp: The translation, as a file or a list of lines. Without `src`, a file that holds both languages:
            XLIFF, TMX, PO or a table.
        src: The source text, in the same format.
        glossary: A glossary, or its files in order of priority.
        terms: A file with each line's terms, or a list with an item for each line.
        term_match: What meets a term. By default what suits the target language, as in translation.
        source_lemmas: Whether terms match inflected source words. By default, wherever the source language
            has a dictionary.
        encoding: Of the files that are not Unicode.
        columns, delimiter, sheet: Of a table, as for `Glossary.read`.
    """
    require(glossary is None or terms is None, f"Give {option('glossary')} or {option('terms')}, not both.")
    matcher = TargetMatcher(tgt_lang, term_match or default_match_mode(tgt_lang))
    reader = InputReader(src_lang, tgt_lang, encoding)
    lines = read_translation(hyp, src, reader, TableOptions(encoding, columns, delimiter, sheet))
    path = os.fspath(hyp) if isinstance(hyp, str | os.PathLike) else ""

    if terms is not None:
        sources = InputText(path or "the translation", [line.source for line in lines])
        listed = reader.term_lines(terms, sources, sources, lemmas=source_lemmas is not False)
        lines = [dataclasses.replace(line, terms=own) for line, own in zip(lines, listed, strict=True)]
    entries = None if glossary is None else glossary_for(glossary, src_lang, tgt_lang, encoding)
    checker = _LineChecker(path, src_lang, tgt_lang, matcher, entries, source_lemmas)
    results = [checker.result(line) for line in track(lines, "Checking", len(lines))]
    if entries is not None and not any(result.terms for result in results):
        logger.warning(
            "No term of the glossary is in the source, so no term was checked. "
            "Check the languages, and which file is the source."
        )
    return Review(results, src_lang, tgt_lang)


@dataclasses.dataclass(frozen=True)
class _LineChecker:
    path: str
    src_lang: str
    tgt_lang: str
    matcher: TargetMatcher
    glossary: Glossary | None
    source_lemmas: bool | None

    def result(self, line: TranslatedLine) -> PlacedTranslation:
        """The result by the source that the translation fits best."""
        results = (self._result(line, source) for source in (line.source, *line.other_sources))
        return min(results, key=lambda result: gravity(result.review))

    def _result(self, line: TranslatedLine, source: str) -> PlacedTranslation:
        terms, declined = self._terms(line, source)
        uses = term_uses(terms, parse_line(line.translation, self.tgt_lang), self.matcher)
        unused = [
            TermResult(d.term.source, d.term.targets, False, None, "declined", d.reason) for d in declined
        ]
        findings = review_with_uses(source, line.translation, uses, self.src_lang, self.tgt_lang)
        return PlacedTranslation(
            line.translation,
            None,
            terms=(*(use.result() for use in uses), *unused),
            source=source,
            review=tuple(findings),
            path=self.path,
            place=line.place,
        )

    def _terms(self, line: TranslatedLine, source: str) -> tuple[list[Term], list[Declined]]:
        parsed = parse_line(source, self.src_lang)
        if self.glossary is not None:
            matches = self.glossary.match(parsed.prose, lemmas=self.source_lemmas)
            return choose_entries(parsed.prose, self.src_lang, matches, self.tgt_lang)
        terms, declined = choose_senses(source, self.src_lang, line.terms)
        declined += filter(None, (declined_as_verbatim(term, parsed) for term in terms))
        return [term for term in terms if not any(term is each.term for each in declined)], declined
