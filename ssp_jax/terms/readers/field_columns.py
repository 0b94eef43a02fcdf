"""Finds the columns of a glossary table that hold fields, and the terms that each belongs to.

A column belongs to the language that it names, or else to the one that it follows.
"""

import dataclasses
import logging
import re
from collections.abc import Iterator

from ssp_jax.formats.columns import Layout, cell
from ssp_jax.formats.headings import key_of, language_in, parse_heading
from ssp_jax.formats.tables import InputTable
from ssp_jax.language.tags import base_language, pick_sides
from ssp_jax.terms.cells import SEPARATOR
from ssp_jax.terms.readers.marks import NO, YES, is_ban, kind_of_field, parse_status

logger = logging.getLogger(__name__)

_MAY_LIST_TERMS = ("forbidden", "preferred", "approved", "synonyms")
_MAY_FORBID = ("status", "usage", "forbidden", "approved", "memoq")
# One such column in a table speaks of the whole row, wherever it stands.
_OF_THE_ROW = ("part of speech", "case", "translatable", "untranslated", "strength", "domain", "forms")
_LIKE_A_STATUS = re.compile("status|forbid|prohib|deprec|banned|allowed|avoid|donotuse|verbot|translatab")
# Columns of yes and no that are known to say nothing on whether a term may be used.
_HARMLESS_FLAG = re.compile(
    "exact|fuzzy|match|stem|plural|abbr|acronym|id$|^(no|nr|n|)$|count|freq|score|rank"
)


@dataclasses.dataclass(frozen=True)
class FieldColumn:
    position: int
    kind: str
    name: str
    owners: tuple[int, ...] | None  # The columns of its terms, or None for the row as a whole.
    has_flags: bool = False  # Whether it is mostly filled with yes and no.


def find_field_columns(table: InputTable, layout: Layout, languages: tuple[str, str]) -> list[FieldColumn]:
    """The fields of the source and the target. Warns of a column that may forbid a term, and is not read."""
    rows = [cells for line, cells in table.head if line > layout.header_line]
    if not layout.headings:
        return [FieldColumn(2, "strength", "the third column", None)] if has_bare_marks(table) else []
    found = []
    for position, kind, owners, guessed in _assign(layout, languages):
        name = layout.headings[position]
        values = [text for cells in rows if (text := cell(cells, position)) not in ("", "-")]
        flags = sum(value.lower() in YES | NO for value in values)
        if kind == "synonyms" and guessed:
            _warn(table, name, "does not say which language its terms are in")
        elif kind and owners != ():
            found.append(FieldColumn(position, kind, name, owners, has_flags=0 < flags >= len(values) / 2))
        elif not kind:
            warn_of_unread_status(table, name, values)
        is_elsewhere = owners is not None and not set(owners) & set(layout.targets)
        if guessed and is_elsewhere and kind in _MAY_FORBID and any(_may_forbid(kind, v) for v in values):
            _warn(table, name, f"does not follow the column of {languages[1]}, so it forbids no translation")
    return found


def warn_of_unread_status(table: InputTable, name: str, values: list[str]) -> None:
    """Warns of a column that is not read, if its heading or its filled cells are like those of a status."""
    answers = {value.lower() for value in values}
    is_flag = (
        answers <= YES | NO and answers & YES and answers & NO and not _HARMLESS_FLAG.search(key_of(name))
    )
    if values and (is_flag or _LIKE_A_STATUS.search(key_of(name)) or any(map(is_ban, values))):
        _warn(table, name, "looks like a status, but its heading is not understood")


def has_bare_marks(table: InputTable) -> bool:
    """Whether the third column of a table without a header holds only strengths and statuses."""
    marks = {text.lower() for _, cells in table.head for text in cells[2:] if text}
    statuses = {mark for mark in marks - YES - NO if key_of(mark) and len(mark.split()) < 4}
    return bool(marks) and marks == statuses and "in doubt" not in map(parse_status, marks)


def _assign(
    layout: Layout, languages: tuple[str, str]
) -> Iterator[tuple[int, str | None, tuple[int, ...] | None, bool]]:
    """Each column that holds no terms: its position, its kind, its owners, and whether those are a guess."""
    tags = [parse_heading(heading, languages).language for heading in layout.headings]
    parts = [language_in(heading, languages) for heading in layout.headings]
    chosen = *layout.sources, *layout.targets
    of_terms = [
        position
        for position, (_, rest) in enumerate(parts)
        if position in chosen
        or not (kind_of_field(rest) or base_language(tags[position]) in ("", "id", "no"))
    ]
    for position, (named, rest) in enumerate(parts):
        if position in of_terms:
            continue
        kind = kind_of_field(rest)
        alike = [other for other, part in enumerate(parts) if part == (named, rest)]
        anchor = _anchor(position, alike, of_terms)
        owners: tuple[int, ...] | None
        if named:
            owners = _columns_named(named, layout, tags, languages)
            owners = (anchor,) if len(alike) > 1 and anchor is not None and anchor in owners else owners
        elif kind in ("strength", "domain") or (kind in _OF_THE_ROW and len(alike) == 1):
            owners = None
        elif len(alike) > 1:
            owners = (anchor,) if anchor is not None and anchor in chosen else ()
        elif kind == "gender" and anchor is not None and base_language(tags[anchor]) == "en":
            owners = tuple(column for column in chosen if column != anchor)  # English has none.
        elif anchor is not None and tags[anchor]:
            owners = next((side for side in (layout.sources, layout.targets) if anchor in side), ())
        else:
            owners = None
        yield (
            position,
            kind,
            owners,
            not named and (len(alike) == 1 or (anchor is None and position < of_terms[0])),
        )


def _anchor(position: int, alike: list[int], of_terms: list[int]) -> int | None:
    """The column of terms that the column at `position` follows. `alike` are all with its heading."""
    if len(alike) > 1 and alike[0] < of_terms[0] and alike[-1] < of_terms[-1]:  # Each stands before its own.
        return min(column for column in of_terms if column > position)
    anchor = max((column for column in of_terms if column < position), default=None)
    # A second one, further on, follows a language that is not listed.
    return None if anchor is None or any(anchor < other < position - 1 for other in alike) else anchor


def _columns_named(tag: str, layout: Layout, tags: list[str], languages: tuple[str, str]) -> tuple[int, ...]:
    """The chosen columns in the language `tag`. A variant with a column of its own is another language."""
    if tag in tags:
        return tuple(column for column in (*layout.sources, *layout.targets) if tags[column] == tag)
    is_source, is_target = pick_sides((tag,), *languages)
    return layout.targets if is_target else layout.sources if is_source else ()


def _may_forbid(kind: str, value: str) -> bool:
    if kind in _MAY_LIST_TERMS:
        return (value.lower() in NO) == (kind == "approved")
    return any(parse_status(part) == "forbidden" for part in value.split(SEPARATOR))


def _warn(table: InputTable, name: str, problem: str) -> None:
    remedy = "To have it read, give it a heading such as 'Status (de)', 'Forbidden (de)' or 'Synonyms (de)'."
    logger.warning("%s: the column %r %s. %s", table.name, name, problem, remedy)
