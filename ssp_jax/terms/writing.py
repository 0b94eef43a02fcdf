"""Writes a glossary as a table, TBX or JSON, for people to review and for `Glossary.read` to read back."""

import csv
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import IO, TypeAlias

from lxml import etree
from lxml.builder import E

from ssp_jax.errors import UserError
from ssp_jax.formats.lines import tidy
from ssp_jax.formats.xml import Element, fit_for_xml
from ssp_jax.storage import PathLike, whole_file
from ssp_jax.terms.cells import SEPARATOR, as_text, is_placeholder, join_cell
from ssp_jax.terms.readers.concepts import Concept, ConceptTerm
from ssp_jax.terms.readers.marks import Marks, is_answer, says_untranslated
from ssp_jax.terms.readers.notation.reading import plain_concepts
from ssp_jax.terms.term import Term

Notes: TypeAlias = Mapping[str, str | int | float]  # Further columns by heading, which the reader ignores.
Rows: TypeAlias = Sequence[tuple[Term, Notes]]

_OTHER_FORMATS = (".xls", ".ods", ".tmx", ".xml", ".gz", ".zip")
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def check_glossary_name(path: PathLike) -> None:
    if os.fspath(path).lower().endswith(_OTHER_FORMATS):
        raise UserError(f"{path}: a glossary is written as TBX, xlsx, TSV, CSV or JSON. End its name so.")


def write_glossary(path: PathLike, rows: Rows, src_lang: str, tgt_lang: str) -> None:
    """Writes TBX, xlsx, CSV or JSON if the name of `path` says so, and otherwise TSV."""
    check_glossary_name(path)
    suffix = os.path.splitext(path)[1].lower()
    if suffix in (".tbx", ".xlsx"):
        for term, _ in rows:
            texts = "".join([term.source, *term.targets, *term.forbidden, *term.forms])
            if fit_for_xml(texts) != texts:
                raise UserError(f"{path} cannot hold the control character in {term.source!r}. Write TSV.")
        with whole_file(path, "wb") as file:
            (_write_tbx if suffix == ".tbx" else _write_workbook)(file, rows, src_lang, tgt_lang)
        return
    with whole_file(path) as file:
        if suffix in (".json", ".jsonl"):
            items = (json.dumps(term.to_json() | dict(notes), ensure_ascii=False) for term, notes in rows)
            file.write("[" + ",\n".join(items) + "]\n" if suffix == ".json" else "\n".join(items) + "\n")
        else:
            if suffix == ".csv":
                file.write("\ufeff")  # Without it, Excel takes UTF-8 for the local code page.
            table = csv.writer(file, delimiter="," if suffix == ".csv" else "\t", lineterminator="\n")
            table.writerows(_table(rows, src_lang, tgt_lang))


def _table(rows: Rows, src_lang: str, tgt_lang: str) -> Iterator[list[str]]:
    optional: dict[str, Callable[[Term], str]] = {
        f"forms_{tgt_lang}": lambda term: join_cell(term.forms),
        "forbidden": lambda term: _term_cell(term.forbidden, may_be_answer=True),
        f"gender_{tgt_lang}": _gender_cell,
        "part_of_speech": lambda term: term.part_of_speech or "",
        "case_sensitive": lambda term: "yes" if term.case_sensitive else "",
    }
    used = {heading: fill for heading, fill in optional.items() if any(fill(term) for term, _ in rows)}
    headings = list(rows[0][1]) if rows else []
    yield list(map(as_text, [src_lang, tgt_lang, "strength", *used, *headings]))
    for term, notes in rows:
        yield [
            _term_cell([term.source], is_literal=_looks_like_notation(term, src_lang, tgt_lang)),
            _term_cell(term.targets),
            term.strength,
            *(fill(term) for fill in used.values()),
            *(as_text(_note(notes[heading])) for heading in headings),
        ]


def _term_cell(texts: Sequence[str], *, may_be_answer: bool = False, is_literal: bool = False) -> str:
    """A separator at the end keeps a term such as "n/a" or a forbidden "no" from being read as a remark."""
    cell = join_cell(texts)
    is_remark = is_placeholder(cell) or says_untranslated(cell) or (may_be_answer and is_answer(cell))
    return f"{cell} {SEPARATOR}" if cell and (is_remark or is_literal) else cell


def _looks_like_notation(term: Term, src_lang: str, tgt_lang: str) -> bool:
    source = ConceptTerm(src_lang, term.source, Marks(part_of_speech=term.part_of_speech))
    concept = Concept(
        "", 0, [source], [ConceptTerm(tgt_lang, text) for text in term.targets + term.forbidden]
    )
    return plain_concepts(concept) != [concept]


def _gender_cell(term: Term) -> str:
    genders = dict(term.genders)
    return join_cell(genders.get(text, "?") for text in term.targets) if genders else ""


def _note(value: object) -> str:
    return tidy(fit_for_xml(str(value)))


def _write_workbook(file: IO[bytes], rows: Rows, src_lang: str, tgt_lang: str) -> None:
    import openpyxl  # Slow to import, and seldom needed.

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Terms")
    sheet.freeze_panes = "A2"
    for column in "AB":
        sheet.column_dimensions[column].width = 40
    for cells in _table(rows, src_lang, tgt_lang):
        sheet.append([text or None for text in cells])
    book.save(file)


def _write_tbx(file: IO[bytes], rows: Rows, src_lang: str, tgt_lang: str) -> None:
    """Version 2 (ISO 30042:2008), which more tools import than version 3."""
    header = E.martifHeader(E.fileDesc(E.sourceDesc(E.p("Written by ssp"))))
    entries = (_tbx_entry(n, term, notes, src_lang, tgt_lang) for n, (term, notes) in enumerate(rows, 1))
    root = E.martif({"type": "TBX", _LANGUAGE: src_lang}, header, E.text(E.body(*entries)))
    file.write(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))


def _tbx_entry(number: int, term: Term, notes: Notes, src_lang: str, tgt_lang: str) -> Element:
    def target(text: str, status: str) -> Element:
        genders = (
            E.termNote(gender, type="grammaticalGender") for own, gender in term.genders if own == text
        )
        return E.tig(
            E.term(text), E.termNote(f"{status}Term-admn-sts", type="administrativeStatus"), *genders
        )

    source = E.tig(E.term(term.source))
    if term.part_of_speech:
        source.append(E.termNote(term.part_of_speech.replace(" noun", "Noun"), type="partOfSpeech"))
    if term.case_sensitive:
        source.append(E.termNote("true", type="caseSensitive"))  # TBX has no such category; this is Phrase's.
    strength = [E.descrip(term.strength, type="x-strength")] if term.strength != "required" else []
    return E.termEntry(
        {"id": f"c{number}"},
        *strength,
        *(E.note(f"{heading}: {_note(value)}") for heading, value in notes.items() if value != ""),
        E.langSet({_LANGUAGE: src_lang}, source),
        E.langSet(
            {_LANGUAGE: tgt_lang},
            *(E.descrip(form, type="x-forms") for form in term.forms),
            *(target(text, "preferred") for text in term.targets[:1]),
            *(target(text, "admitted") for text in term.targets[1:]),
            *(target(text, "deprecated") for text in term.forbidden),
        ),
    )
