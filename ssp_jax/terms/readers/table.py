"""A glossary as a table: a concept on each row, or on the rows that share a concept id."""

import collections
import dataclasses
import logging
import re
from collections.abc import Iterator, Sequence

from ssp_jax.errors import UserError, option
from ssp_jax.formats.columns import Layout, cell, find_layouts, side_picker
from ssp_jax.formats.tables import InputTable, TableOptions
from ssp_jax.language.tags import LanguagePair
from ssp_jax.terms.cells import SEPARATOR, is_placeholder, split_cell, without_stem_marks
from ssp_jax.terms.readers.concepts import Concept, ConceptFilter, ConceptTerm, Skipped
from ssp_jax.terms.readers.field_columns import FieldColumn, find_field_columns, has_bare_marks
from ssp_jax.terms.readers.marks import TermField, is_answer, parse_marks, parse_status, says_untranslated
from ssp_jax.terms.readers.notation.reading import without_notation
from ssp_jax.terms.term import Strength

logger = logging.getLogger(__name__)

_OMEGAT_SUFFIXES = (".tab", ".txt", ".utf8")
_STATUS_OF_LISTED = {"forbidden": "forbidden", "preferred": "preferred", "approved": "", "synonyms": ""}
_UNTRANSLATED = TermField("translatable", "", "no")


def read_table_concepts(
    tables: list[InputTable],
    languages: LanguagePair,
    options: TableOptions,
    separator: str,
    filters: ConceptFilter,
) -> Iterator[Concept | Skipped]:
    notes_follow = has_bare_marks(tables[0]) or _has_comments(tables[0])
    layouts = find_layouts(
        tables, (languages.src_lang, languages.tgt_lang), options, notes_follow=notes_follow
    )
    for table, layout in zip(tables, layouts, strict=True):
        if layout is None:
            yield Skipped(table.name, 1, "the whole sheet, as no header names the two languages")
        else:
            reader = _RowReader(table, layout, languages, separator)
            _point_out_separators(table, layout, separator)
            _point_out_lists_of_bans(table, layout, reader.fields, separator)
            yield from without_notation(_read_rows(table, layout, reader, filters))


def _has_comments(table: InputTable) -> bool:
    """Whether this is OmegaT's layout: source, target and comment."""
    is_numbered = all(cells[0].isdigit() or not cells[0] for _, cells in table.head[1:] or table.head)
    is_narrow = max(len(cells) for _, cells in table.head) == 3
    is_named_so = table.delimiter == "\t" and table.file_name.suffix in _OMEGAT_SUFFIXES
    return is_named_so and is_narrow and not is_numbered


def _read_rows(
    table: InputTable, layout: Layout, reader: "_RowReader", filters: ConceptFilter
) -> Iterator[Concept | Skipped]:
    name, identifiers = table.name, layout.column("cid", "conceptid")
    filters = filters.for_unrated(name, has_domains=any(field.kind == "domain" for field in reader.fields))
    joined: dict[str, Concept] = {}
    for line, cells in table.rows:
        if line <= layout.header_line or cells == layout.headings:
            if line < layout.header_line:
                yield Skipped(name, line, "above the header")
            continue
        if layout.overflows(cells):
            if table.delimiter in (",", ";"):
                yield Skipped(name, line, f"too many cells; put quotes round a term with {table.delimiter!r}")
                continue
            yield Skipped(name, line, f"the cells after column {layout.width}")
        if (concept := reader.read(line, cells)) is None:
            yield Skipped(name, line, "in other languages")
        elif identifiers is None:
            yield filters.apply(concept)
        else:
            key = cell(cells, identifiers) or f"line {line}"
            joined[key] = _joined(joined[key], concept) if key in joined else concept
    yield from map(filters.apply, joined.values())


def _joined(first: Concept, second: Concept) -> Concept:
    return first._replace(
        sources=[*first.sources, *second.sources],
        targets=[*first.targets, *second.targets],
        domains=first.domains or second.domains,
        forms=[*first.forms, *second.forms],
    )


def _asks_to_be_literal(cells: list[str], columns: Sequence[int]) -> bool:
    return any(cell(cells, column).endswith(f" {SEPARATOR}") for column in columns)


class _RowReader:
    def __init__(self, table: InputTable, layout: Layout, languages: LanguagePair, separator: str) -> None:
        self._name, self._separator = table.name, separator
        self._languages = languages.src_lang, languages.tgt_lang
        self._pick_sides = side_picker(layout, languages)
        self.fields = find_field_columns(table, layout, self._languages)
        is_from_phrase = layout.column("tid") is not None or None not in map(layout.column, ("cid", "exact"))
        if is_from_phrase:  # Its "usage" is an example sentence.
            self.fields = [field for field in self.fields if field.kind != "usage"]
        self._marks_stems = separator == SEPARATOR and (
            is_from_phrase or layout.column("terminfo") is not None
        )
        self._is_from_lokalise = layout.column("translatable") is not None

    def read(self, line: int, cells: list[str]) -> Concept | None:
        """The concept of a row, or None if the row is in other languages."""
        if (sides := self._pick_sides(cells)) is None:
            return None
        sources = self._terms(cells, sides[0], is_target=False)
        targets = self._terms(cells, sides[1], is_target=True)
        if targets and says_untranslated(targets[0].text) and SEPARATOR not in cell(cells, sides[1][0]):
            targets = targets if any(says_untranslated(term.text) for term in sources) else []
        if sources and not targets:
            sources, targets = self._without_translation(cells, sides, sources)
        if SEPARATOR in "".join(cells) and _asks_to_be_literal(cells, [*sides[0], *sides[1]]):
            sources = [
                term._replace(marks=dataclasses.replace(term.marks, is_literal=True)) for term in sources
            ]
        if not self.fields:
            return Concept(self._name, line, sources, targets)
        domains = "; ".join(self._values(cells, "domain", sides[1]))
        forms = [form for text in self._values(cells, "forms", sides[1]) for form in self._split(text)]
        return Concept(self._name, line, sources, targets, domains, self._strength(line, cells), forms)

    def _terms(self, cells: list[str], columns: Sequence[int], *, is_target: bool) -> list[ConceptTerm]:
        language = self._languages[is_target]
        terms = []
        for column in columns:
            text = cell(cells, column)
            # In software, "N/A" is a label to be translated.
            if not text or (is_placeholder(text) and (is_target or text != "N/A")):
                continue
            texts = self._split(text)
            if not self.fields:
                for text in texts:
                    terms.append(ConceptTerm(language, text))
                continue
            fields = list(self._fields_of(cells, column, is_target))
            for number, text in enumerate(texts):
                own = tuple(self._for_nth(field, number, len(texts)) for field in fields)
                terms.append(ConceptTerm(language, text, parse_marks(own)))
        for field in self.fields:
            if self._lists_terms(field, cells) and (
                is_target if field.owners is None else not set(field.owners).isdisjoint(columns)
            ):
                marks = parse_marks((TermField("status", field.name, _STATUS_OF_LISTED[field.kind]),))
                terms += [ConceptTerm(language, text, marks) for text in self._split(cells[field.position])]
        return terms

    def _fields_of(self, cells: list[str], column: int, is_target: bool) -> Iterator[TermField]:
        for field in self.fields:
            value = cell(cells, field.position)
            if not value or field.kind in ("domain", "forms", "synonyms") or self._lists_terms(field, cells):
                continue
            if field.owners is None or column in field.owners:
                yield TermField("status" if field.kind == "strength" else field.kind, field.name, value)

    def _for_nth(self, field: TermField, number: int, count: int) -> TermField:
        """A cell with as many values as its term cell has terms gives each its own: "preferred|obsolete"."""
        values = field.value.replace("\n", SEPARATOR).split(SEPARATOR)
        return field._replace(value=values[number].strip()) if len(values) == count > 1 else field

    def _lists_terms(self, field: FieldColumn, cells: list[str]) -> bool:
        """Whether the cell holds further terms, as in "Forbidden: Droge", and not a yes or no."""
        value = cell(cells, field.position)
        if field.kind not in _STATUS_OF_LISTED or is_answer(value) or is_placeholder(value):
            return False
        if field.kind == "approved" and not re.search("term|admitted|allowed", field.name.lower()):
            return False  # It may hold a date or a name.
        return SEPARATOR in value or not (field.has_flags or value.lower() == field.name.lower())

    def _without_translation(
        self, cells: list[str], sides: tuple[Sequence[int], Sequence[int]], sources: list[ConceptTerm]
    ) -> tuple[list[ConceptTerm], list[ConceptTerm]]:
        """A row with no target may still say that its source stays as it is, or must not be used."""
        fields = list(self._fields_of(cells, sides[1][0], is_target=True))
        others = (text for column, text in enumerate(cells) if column not in sides[0])
        if any(says_untranslated(text) and SEPARATOR not in text for text in others):
            fields.append(_UNTRANSLATED)
        marks = parse_marks(tuple(fields))
        if marks.translatable and not (self._is_from_lokalise and marks.status == "forbidden"):
            return sources, []
        return sources, [term._replace(marks=marks) for term in sources]

    def _split(self, text: str) -> list[str]:
        return split_cell(without_stem_marks(text) if self._marks_stems else text, self._separator)

    def _values(self, cells: list[str], kind: str, targets: Sequence[int]) -> list[str]:
        fields = (field for field in self.fields if field.kind == kind)
        return [cell(cells, f.position) for f in fields if f.owners is None or set(f.owners) & set(targets)]

    def _strength(self, line: int, cells: list[str]) -> Strength:
        text = next(iter(self._values(cells, "strength", ())), "").lower()
        if parse_status(text) == "in doubt":
            raise UserError(
                f"{self._name}, line {line}: the strength is {text!r}. Write required or suggested."
            )
        return "suggested" if text in ("suggested", "optional") else "required"


def _point_out_separators(table: InputTable, layout: Layout, separator: str) -> None:
    rows = [(line, cells) for line, cells in table.head if line > layout.header_line]
    targets = [cell(cells, layout.targets[0]) for _, cells in rows]
    if separator and not any(separator in text for text in targets):
        counts = collections.Counter(
            mark for mark in (" : ", "; ", " / ") for text in targets if mark in text
        )
        for mark, count in counts.most_common(1):
            if count >= 3:
                remedy = f"If it separates alternatives, give it as {option('separator')}."
                logger.warning("%s has %r in several translations. %s", table.name, mark, remedy)
    columns = *layout.sources, *layout.targets
    broken = [line for line, cells in rows if any("\n" in cell(cells, column) for column in columns)]
    if separator and broken:
        logger.warning("%s, line %d: the lines of a cell are read as alternatives.", table.name, broken[0])


def _point_out_lists_of_bans(
    table: InputTable, layout: Layout, fields: Sequence[FieldColumn], separator: str
) -> None:
    """Read as one term, "Droge, Stoff" would forbid neither word, and no report would show it."""
    columns = [field.position for field in fields if field.kind == "forbidden"]
    for line, cells in table.head:
        for text in (cell(cells, column) for column in columns if line > layout.header_line):
            if separator and separator not in text and re.search(r"\D[,;]| / ", text):
                remedy = f"If it is several, put {separator!r} between them."
                logger.warning("%s, line %d: %r is one forbidden term. %s", table.name, line, text, remedy)
                return
