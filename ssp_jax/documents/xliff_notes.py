"""Writes findings into an XLIFF file as notes, and fuzzy matches as `alt-trans` or in the matches module."""

import html
import itertools
from collections.abc import Iterator, Mapping

from ssp_jax.formats import xliff
from ssp_jax.formats.xliff import XliffSegment
from ssp_jax.formats.xml import Element, fit_for_xml, plain_text
from ssp_jax.formats.xml_text import Edit, XmlText, set_attributes
from ssp_jax.results import MemoryMatch, Translation

_MATCHES = "urn:oasis:names:tc:xliff:matches:2.0"


def version_1_notes(
    xml: XmlText, unit: Element, results: Mapping[XliffSegment, Translation]
) -> Iterator[Edit]:
    """For a `trans-unit`. They follow its target, since a tool's own elements must come last."""
    prefix, target = xml.prefix(unit), unit.find("{*}target")
    last = xliff.whole_source(unit) if target is None else target
    for segment, result in results.items():
        mid = segment.source.get("mid")
        for text in _notes(result, mid if len(results) > 1 else None):
            yield xml.after(last, _element(f"{prefix}note", text, {"from": "ssp"}))
        if match := _new_match(unit, result):
            attributes = {
                "match-quality": f"{match.percent}%",
                "origin": "ssp",
                **({"mid": mid} if mid else {}),
            }
            yield xml.after(last, _element(f"{prefix}alt-trans", _sides(match, prefix), attributes))


def version_2_notes(
    xml: XmlText, unit: Element, results: Mapping[XliffSegment, Translation]
) -> Iterator[Edit]:
    """For a `unit`, in which matches come first, then notes, and then the rest."""
    prefix = xml.prefix(unit)
    segments = {segment: number for number, segment in enumerate(unit.iterfind("{*}segment"), 1)}
    taken = {element.get("id") for element in unit.iter("{*}*")}
    free_ids = (name for number in itertools.count(1) if (name := f"ssp{number}") not in taken)
    notes, matches = "", ""
    for segment, result in results.items():
        name = segment.unit.get("id")
        for text in _notes(result, name or str(segments[segment.unit]) if len(segments) > 1 else None):
            notes += _element(f"{prefix}note", text, {"category": "ssp"})
        if match := _new_match(unit, result):
            if not name:  # A match refers to its segment by id.
                name = next(free_ids)
                yield xml.with_first_attribute(segment.unit, "id", name)
            attributes = {"xmlns:mtc": _MATCHES, "ref": f"#{name}", "type": "tm", "origin": "ssp"}
            matches += _element(
                "mtc:match", _sides(match, prefix), {**attributes, "similarity": str(match.percent)}
            )
    first = next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable"))
    if matches and (existing := unit.find(f"{{{_MATCHES}}}matches/*")) is not None:
        yield xml.after(existing, matches)
    elif matches:
        yield xml.before(unit[0], _element("mtc:matches", matches, {"xmlns:mtc": _MATCHES}))
    if notes and (old_notes := unit.findall("{*}notes/*")):
        yield xml.after(old_notes[-1], notes)
    elif notes:
        yield xml.before(first, _element(f"{prefix}notes", notes, {}))


def _notes(result: Translation, segment: str | None) -> list[str]:
    start = f"Segment {segment}: " if segment else ""
    return [_escaped(start + finding.message) for finding in result.review]


def _new_match(unit: Element, result: Translation) -> MemoryMatch | None:
    """The fuzzy match, unless the unit offers it already."""
    offered = {
        plain_text(target) for target in unit.xpath("*//*[local-name()='target']") if _is_proposal(target)
    }
    return (
        result.match
        if result.match and result.origin == "model" and result.match.target not in offered
        else None
    )


def _is_proposal(target: Element) -> bool:
    return not target.getparent().tag.endswith(("segment", "ignorable"))


def _sides(match: MemoryMatch, prefix: str) -> str:
    source = _element(f"{prefix}source", _escaped(match.source), {})
    return source + _element(f"{prefix}target", _escaped(match.target), {})


def _element(name: str, content: str, attributes: Mapping[str, str]) -> str:
    return f"{set_attributes(f'<{name}>', attributes)}{content}</{name}>"


def _escaped(text: str) -> str:
    return html.escape(fit_for_xml(text), quote=False)
