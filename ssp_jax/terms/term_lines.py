"""Reads terms given sentence by sentence: a file with one JSON value on each line."""

import difflib
import json
import logging
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, cast, get_args

from ssp_jax.errors import UserError
from ssp_jax.formats.files import display_name, open_input
from ssp_jax.formats.limits import MAX_TERM_LENGTH
from ssp_jax.formats.lines import split_lines, tidy
from ssp_jax.language.morphology.features import Gender, parse_gender
from ssp_jax.language.parts_of_speech import parse_part_of_speech
from ssp_jax.language.spans import Span
from ssp_jax.language.tags import pick_sides
from ssp_jax.storage import PathLike
from ssp_jax.terms.merging import genders_among
from ssp_jax.terms.term import Strength, Term

logger = logging.getLogger(__name__)

_FIELDS = ("source", "targets", "target", "forms", "forbidden", "strength", "span")
_EXAMPLE = '[{"source": "Amtsblatt", "targets": ["Official Journal"]}]'
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_term_lines(
    path: PathLike, src_lang: str, tgt_lang: str, *, encoding: str | None = None
) -> Iterator[list[Term]]:
    """Yields the terms of each line. An empty line has none."""
    with open_input(path) as file:
        yield from _parse_lines(split_lines(file, encoding, (src_lang, tgt_lang)), path, src_lang, tgt_lang)


def _parse_lines(lines: Iterable[str], path: PathLike, src_lang: str, tgt_lang: str) -> Iterator[list[Term]]:
    for number, line in enumerate(lines, 1):
        where = f"{display_name(path)}, line {number}"
        try:
            terms = parse_terms(load_json(line), src_lang, tgt_lang) if line.strip() else []
        except UserError as error:
            raise UserError(f"{where}: {error}") from None
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", error)
            raise UserError(f"{where}: not JSON ({reason}). Write each line like {_EXAMPLE}") from None
        yield terms


def load_json(text: str) -> Any:
    """As `json.loads`, but a repeated key keeps all its values: it is a source with several targets."""
    return json.loads(text, object_pairs_hook=_keep_repeats)


def _keep_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        fields[key] = _as_list(fields[key]) + _as_list(value) if key in fields else value
    return fields


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def parse_terms(value: Any, src_lang: str, tgt_lang: str) -> list[Term]:
    """The terms of one sentence, from any of these:

    - `[{"source": "Amtsblatt", "targets": ["gazette"]}]`, or a list of `Term` objects
    - `[{"de": "Amtsblatt", "en": "gazette"}]`, as in WMT23
    - `{"Amtsblatt": "gazette"}` or `{"Amtsblatt": ["gazette"]}`, as in WMT25
    """
    if value is None:
        return []
    if isinstance(value, Mapping):
        if "source" in value and not value.keys().isdisjoint({"targets", "forbidden"}):
            return [_parse_term(value, src_lang, tgt_lang)]
        if len(value) == 2 and all(pick_sides(tuple(map(str, value)), src_lang, tgt_lang)):
            return [_parse_term(value, src_lang, tgt_lang)]
        return [_term({"source": source, "targets": targets}) for source, targets in value.items()]
    if isinstance(value, str) or not isinstance(value, Sequence):
        raise UserError(f"expected a list of terms, not {reprlib.repr(value)}. Write it like {_EXAMPLE}")
    return [_parse_term(item, src_lang, tgt_lang) for item in value]


def _parse_term(item: Any, src_lang: str, tgt_lang: str) -> Term:
    if isinstance(item, Term):
        return item
    if not isinstance(item, Mapping):
        raise UserError(f"{reprlib.repr(item)} is not a term. Write terms like {_EXAMPLE}")
    keys = tuple(map(str, item))
    sources, targets = pick_sides(keys, src_lang, tgt_lang)
    if len(sources) == len(targets) == 1:
        return _term({**item, "source": item[keys[sources[0]]], "targets": item[keys[targets[0]]]})
    if "source" not in item:
        raise UserError(
            f'a term needs the keys "source" and "targets", or "{src_lang}" and "{tgt_lang}". '
            f"This one has: {', '.join(keys) or 'none'}."
        )
    for key in keys:
        # Notes and ids may ride along, but a misspelt field would lose what it says.
        if key not in _FIELDS and (meant := difflib.get_close_matches(key.lower(), _FIELDS, cutoff=0.8)):
            raise UserError(f'a term has the unknown key "{key}". Write "{meant[0]}".')
    return _term(item)


def _term(fields: Mapping[str, Any]) -> Term:
    source = _text(fields["source"], "the source of a term")
    targets = _texts(fields.get("targets", fields.get("target")), f"a target of {source!r}")
    forbidden = _texts(fields.get("forbidden"), f"a forbidden target of {source!r}")
    if not targets and not forbidden:
        raise UserError(f'the term {source!r} has no translation. Give it "targets", or remove it.')
    forms = _texts(fields.get("forms"), f"a form of {source!r}")
    if forms and not targets:
        raise UserError(f'the term {source!r} has "forms" of no translation. Give it "targets".')
    if both := {*targets, *forms} & set(forbidden):
        raise UserError(f"{min(both)!r} is both a target of {source!r} and forbidden. Remove one of them.")
    strength = tidy(str(fields.get("strength") or "required")).lower()
    if strength not in get_args(Strength):
        raise UserError(
            f'the strength of {source!r} is {reprlib.repr(strength)}. Write "required" or "suggested".'
        )
    span = _span(fields.get("span"), source)
    conditions, genders = _conditions(fields, source), _genders(fields.get("genders"), source, targets)
    return Term(source, targets, forbidden, cast(Strength, strength), span, forms, *conditions, genders)


def _genders(value: Any, source: str, targets: Sequence[str]) -> tuple[tuple[str, Gender], ...]:
    stated = value.items() if isinstance(value, Mapping) else [(None, value)] if value else []
    pairs = [(tidy(str(text)), parse_gender(str(gender))) for text, gender in stated]
    if not all(text in targets and gender for text, gender in pairs):
        example = json.dumps({"".join(targets[:1]): "feminine"}, ensure_ascii=False)
        raise UserError(f"the genders of {source!r} are {reprlib.repr(value)}. Write them like {example}.")
    return genders_among(targets, pairs)


def _conditions(fields: Mapping[str, Any], source: str) -> tuple[str | None, bool]:
    """The part of speech and case sensitivity, under keys such as "partOfSpeech" or "case-sensitive"."""
    named = {re.sub("[-_ ]", "", str(key).lower()): value for key, value in fields.items()}
    spelling = named.get("partofspeech") or named.get("pos")
    part_of_speech = parse_part_of_speech(spelling) if isinstance(spelling, str) else None
    if spelling and not part_of_speech:
        logger.warning("%r applies as any part of speech: %s is not known.", source, reprlib.repr(spelling))
    return part_of_speech, str(named.get("casesensitive")).lower() in ("true", "yes", "1")


def _texts(value: Any, role: str) -> tuple[str, ...]:
    if value is None:
        return ()
    return tuple(dict.fromkeys(_text(item, role) for item in _as_list(value)))


def _text(value: Any, role: str) -> str:
    text = tidy(value) if isinstance(value, str) else ""
    if not text or _SURROGATE.search(text):
        raise UserError(f"{role} is {reprlib.repr(value)}. It must be text, and not empty.")
    if len(text) > MAX_TERM_LENGTH:
        raise UserError(f"{role} is longer than the limit of {MAX_TERM_LENGTH:,} characters. Shorten it.")
    return text


def _span(value: Any, source: str) -> Span | None:
    match value:
        case None:
            return None
        case [int(start), int(end)] if 0 <= start < end:
            return start, end
    raise UserError(
        f"the span of {source!r} is {reprlib.repr(value)}. "
        "Write [start, end] in characters, with 0 <= start < end."
    )
