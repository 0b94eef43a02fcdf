"""Streams the records of an XML file. No DTD or entity is ever loaded or expanded."""

import io
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, TypeAlias

from lxml import etree

from ssp_jax.errors import UserError
from ssp_jax.formats.decoding import decode
from ssp_jax.formats.files import InputFile
from ssp_jax.formats.lines import tidy

Element: TypeAlias = Any  # lxml's element class is private.

NOT_IN_XML = frozenset({*range(32), 0xFFFE, 0xFFFF} - set(b"\t\n\r"))  # Not even as references.

_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""")
# In TMX and XLIFF these hold the markup of the original document, not text.
_CODES = {"bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec"}
_AS_SPACES = dict.fromkeys(NOT_IN_XML, " ")
_IS_TOO_DEEP = etree.XPath("/".join("*" * 256))
_BREAK = re.compile(r"^(xlf:|x-)?(lb|br|tab)$|^<br\b", re.IGNORECASE)


def fit_for_xml(text: str) -> str:
    """`text` with a space for each character that XML cannot hold."""
    return text.translate(_AS_SPACES)


def read_elements(
    file: InputFile, names: Collection[str], encoding: str | None, languages: Sequence[str] = ()
) -> Iterator[Element]:
    """Yields each element with one of these names, in any namespace, and discards it afterwards."""
    # libxml2 allows 256 levels of nesting, and 10 MB in one text. But XLIFF may embed its original as one.
    is_xliff = b"<xliff" in file.head[:4096].replace(b"\0", b"")
    parser: Any = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names],
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        huge_tree=is_xliff,
    )
    found = False
    try:
        for text in _pieces(file, encoding, languages):
            parser.feed(text.encode())
            _refuse_unknown_entities(parser, file.name)
            for _, element in parser.read_events():
                if not found:
                    _refuse_declared_entities(element, file.name)
                if is_xliff and _IS_TOO_DEEP(element):
                    raise _malformed(file.name, element.sourceline, "a depth of more than 256 levels")
                found = True
                yield element
                _discard(element)
        root = parser.close()
    except etree.XMLSyntaxError as error:
        raise _malformed(file.name, error.lineno or 1, error.msg) from None
    if not found:
        wanted = ", ".join(f"<{name}>" for name in names)
        raise UserError(
            f"{file.name} is XML with the root <{local_name(root)}>, and has none of {wanted}. "
            "A glossary can be TBX, MultiTerm XML or TMX, and a corpus TMX or XLIFF."
        )


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def language_of(element: Element, default: str = "") -> str:
    # TMX 1.1 has a plain `lang`.
    return element.get("{http://www.w3.org/XML/1998/namespace}lang") or element.get("lang") or default


def plain_text(element: Element | None) -> str:
    """The text of a segment or a term, without its inline codes."""
    return "" if element is None else tidy(_text(element))


def _text(element: Element) -> str:
    parts = [element.text or ""]
    for child in element:
        if local_name(child) in _CODES:
            # Dropping a line break would join the words on its two sides.
            marks = child.get("ctype"), child.get("type"), child.get("subType"), child.text
            parts.append(" " if any(mark and _BREAK.search(mark) for mark in marks) else "")
        elif local_name(child) == "cp":  # XLIFF 2's escape for a control character.
            parts.append(" ")
        elif child.get("mtype") != "x-sdl-deleted":  # A tracked deletion.
            parts.append(_text(child))
        parts.append(child.tail or "")
    return "".join(parts)


def _pieces(file: InputFile, encoding: str | None, languages: Sequence[str]) -> Iterator[str]:
    """Decodes the file here rather than in lxml, because editors re-save it and keep its declaration."""
    match = _DECLARED_ENCODING.match(file.head)
    declared = match[1].decode() if match and not match[1].lower().startswith(b"utf") else None
    batch = io.StringIO()  # Fed line by line, the parser would be several times slower.
    for piece in decode(file, encoding or declared, languages):
        batch.write(piece)
        if batch.tell() > 1 << 16:
            yield batch.getvalue()
            batch = io.StringIO()
    yield batch.getvalue()


def _refuse_declared_entities(element: Element, name: str) -> None:
    definitions = element.getroottree().docinfo.internalDTD
    if definitions is not None and definitions.entities():
        raise UserError(f"{name} declares XML entities, which are never expanded. Export it without them.")


def _refuse_unknown_entities(parser: Any, name: str) -> None:
    """In a file that names a DTD, the parser lets an entity such as &nbsp; pass, and loses its text."""
    for entry in parser.feed_error_log:
        if entry.type_name.endswith("UNDECLARED_ENTITY"):
            raise _malformed(name, entry.line, entry.message)


def _malformed(name: str, line: int, reason: str) -> UserError:
    reason = re.sub(
        r",? (line \d+, column|use XML_PARSE_HUGE|try XML_PARSE_HUGE).*", "", reason, flags=re.DOTALL
    )
    return UserError(f"{name}, line {line}: cannot be read as XML ({reason.strip()}). Export it again.")


def _discard(element: Element) -> None:
    element.clear(keep_tail=True)
    for node in element, *element.iterancestors():
        while node.getparent() is not None and node.getprevious() is not None:
            del node.getparent()[0]
