"""A glossary: the terms of one language pair, each entry once."""

import dataclasses
import functools
import logging
import typing
from collections.abc import Iterable, Sequence
from typing import Self

from ssp_jax.errors import UserError
from ssp_jax.formats.tables import TableOptions
from ssp_jax.language.dictionary import has_dictionary
from ssp_jax.language.tags import base_language, same_language
from ssp_jax.storage import PathLike, as_paths
from ssp_jax.terms.matcher import SourceMatcher
from ssp_jax.terms.merging import merge_repeats, stack
from ssp_jax.terms.readers.concepts import ConceptFilter, Skipped
from ssp_jax.terms.reading import count_reasons, read_termbase
from ssp_jax.terms.remarks import Remark, review_terms
from ssp_jax.terms.term import Strength, Term
from ssp_jax.terms.writing import write_glossary

logger = logging.getLogger(__name__)


class Glossary:
    """Terms from `src_lang` to `tgt_lang`. Entries with the same source and part of speech are merged.

    Attributes:
        terms: In order of first appearance. A term with no targets only forbids.
        skipped: What `read` left out of its files, by line.
    """

    def __init__(self, terms: Iterable[Term], src_lang: str, tgt_lang: str) -> None:
        self.terms: Sequence[Term] = tuple(merge_repeats(terms))
        self.src_lang = src_lang
        self.tgt_lang = tgt_lang
        self.skipped: Sequence[Skipped] = ()
        self._remarks: Sequence[Remark] = ()

    @classmethod
    def read(
        cls,
        paths: PathLike | Sequence[PathLike],
        src_lang: str,
        tgt_lang: str,
        *,
        encoding: str | None = None,
        columns: Sequence[str | int] | None = None,
        delimiter: str | None = None,
        sheet: str | None = None,
        separator: str = "|",
        domains: str | Sequence[str] = (),
        min_reliability: int | None = None,
        strength: Strength | None = None,
    ) -> Self:
        """Reads TBX, MultiTerm XML, TMX, IATE's export, CSV, TSV, xlsx or JSON.

        Args:
            paths: One file, or several with the highest priority first.
            src_lang: A tag such as "de", which also accepts "de-DE", "DEU" and "German".
            tgt_lang: Likewise.
            encoding: Of the files that are not in a Unicode encoding.
            columns: Source and target, by heading or by number from 1, where a table leaves it open.
            delimiter: Between cells, where a table leaves it open.
            sheet: The one sheet of a workbook to read.
            separator: Between alternatives in a cell; "" for none.
            domains: Keeps only the entries in one of these subject fields.
            min_reliability: Keeps only the terms with at least so many of IATE's four stars.
            strength: Given to every entry, whatever the files say.
        """
        if strength not in (None, *typing.get_args(Strength)):
            raise UserError(f"The strength of a glossary is required or suggested, not {strength!r}.")
        paths = as_paths(paths)
        if not paths:
            raise UserError("No glossary file was named. Give at least one.")
        options = TableOptions(encoding, columns, delimiter, sheet, of_glossary=True)
        filters = ConceptFilter([domains] if isinstance(domains, str) else domains, min_reliability)
        termbases = []
        for path in paths:
            termbases.append(read_termbase(path, src_lang, tgt_lang, options, separator, filters))
            if skipped := termbases[-1].skipped:
                logger.warning(
                    "%s: skipped %s. `ssp terms show` lists the lines.", path, count_reasons(skipped)
                )
        terms = functools.reduce(stack, [termbase.terms for termbase in termbases])
        if strength:
            terms = [dataclasses.replace(term, strength=strength) for term in terms]
        glossary = cls(terms, src_lang, tgt_lang)
        glossary.skipped = tuple(item for termbase in termbases for item in termbase.skipped)
        glossary._remarks = [remark for termbase in termbases for remark in termbase.remarks]
        return glossary

    def write(self, path: PathLike) -> None:
        """Writes TBX, xlsx, CSV or JSON if the name ends so, and otherwise TSV. `read` reads each back."""
        write_glossary(path, [(term, {}) for term in self.terms], self.src_lang, self.tgt_lang)

    def review(self) -> list[Remark]:
        """The contradictions, conflicts and duplicates, and the entries that are likely to misfire."""
        return [*self._remarks, *review_terms(self.terms, self.src_lang)]

    def __len__(self) -> int:
        return len(self.terms)

    def __repr__(self) -> str:
        return f"<Glossary of {len(self):,} terms, {self.src_lang} to {self.tgt_lang}>"

    def match(self, text: str, *, lemmas: bool | None = False) -> list[Term]:
        """The terms that `text` triggers, with their spans, in order.

        Words with entries for several parts of speech give them all. `lemmas` finds inflected forms too;
        None does so if the source language has a dictionary.
        """
        if lemmas is None:
            lemmas = has_dictionary(base_language(self.src_lang))
        return (self._lemma_matcher if lemmas else self._matcher).find_senses(text)

    @functools.cached_property
    def _matcher(self) -> SourceMatcher:
        return SourceMatcher(self.terms, self.src_lang, tgt_lang=self.tgt_lang)

    @functools.cached_property
    def _lemma_matcher(self) -> SourceMatcher:
        return SourceMatcher(self.terms, self.src_lang, lemmas=True, tgt_lang=self.tgt_lang)


def glossary_for(
    glossary: Glossary | PathLike | Sequence[PathLike], src_lang: str, tgt_lang: str, encoding: str | None
) -> Glossary:
    """The glossary to go with a corpus: read from its files, or checked to be in the corpus's languages."""
    if not isinstance(glossary, Glossary):
        glossary = Glossary.read(glossary, src_lang, tgt_lang, encoding=encoding)
    if not (same_language(glossary.src_lang, src_lang) and same_language(glossary.tgt_lang, tgt_lang)):
        raise UserError(
            f"The glossary is {glossary.src_lang}-{glossary.tgt_lang}, the corpus {src_lang}-{tgt_lang}. "
            "Read it with the corpus's languages."
        )
    return glossary
