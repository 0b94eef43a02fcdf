"""A glossary in JSON or JSON Lines, in any layout that a line of terms may have."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ssp_jax.errors import UserError
from ssp_jax.formats.decoding import decode
from ssp_jax.formats.files import InputFile
from ssp_jax.formats.limits import MAX_JSON_LENGTH
from ssp_jax.terms.readers.concepts import Concept, ConceptTerm
from ssp_jax.terms.readers.marks import UNMARKED, Marks
from ssp_jax.terms.term_lines import load_json, parse_terms


def read_json_concepts(
    file: InputFile, src_lang: str, tgt_lang: str, encoding: str | None
) -> Iterator[Concept]:
    pieces, length = [], 0
    for piece in decode(file, encoding, (src_lang, tgt_lang)):
        pieces.append(piece)
        length += len(piece)
        if length > MAX_JSON_LENGTH:
            raise UserError(f"{file.name} is over the limit of {MAX_JSON_LENGTH:,} characters. Use TSV.")
    for line, value in _values("".join(pieces), file.name):
        items = _items(value)
        for number, item in enumerate(items, 1):
            try:
                terms = parse_terms(item, src_lang, tgt_lang)
            except UserError as error:
                where = f"entry {number}" if len(items) > 1 else f"line {line}"
                raise UserError(f"{file.name}, {where}: {error}") from None
            for term in terms:
                marks = Marks("admitted", term.part_of_speech, term.case_sensitive)
                stated = {text: Marks(gender=gender) for text, gender in term.genders}
                targets = [ConceptTerm(tgt_lang, text, stated.get(text, UNMARKED)) for text in term.targets]
                targets += [ConceptTerm(tgt_lang, text, Marks("forbidden")) for text in term.forbidden]
                sources = [ConceptTerm(src_lang, term.source, UNMARKED if marks == UNMARKED else marks)]
                yield Concept(file.name, line, sources, targets, "", term.strength, term.forms)


def _values(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """The one value of a JSON file, or each value of a JSON Lines file, with its line."""
    is_json_lines = re.match(r"\s*[\[{].*[\]}][ \t\r]*\n\s*[\[{]", text)
    for first, part in enumerate(text.split("\n") if is_json_lines else [text], 1):
        try:
            value = load_json(part) if part.strip() else None
        except json.JSONDecodeError as error:
            line = first + error.lineno - 1
            raise UserError(f"{name}, line {line}: not JSON ({error.msg}). Mend it there.") from None
        except (ValueError, RecursionError):
            raise UserError(f"{name}, line {first}: nested too deeply, or a number is too long.") from None
        yield first, value


def _items(value: Any) -> list[Any]:
    """Cuts a value into parts for `parse_terms`, so that a message can say which entry is wrong."""
    if isinstance(value, dict):
        inner = next(iter(value.values()), None)
        if len(value) == 1 and isinstance(inner, list) and inner and isinstance(inner[0], dict):
            return _items(inner)  # {"terms": [...]}
        if value.keys() == {"source", "target"}:
            return [[value]]
    return [[item] for item in value] if isinstance(value, list) else [value]
