"""Finds the text that is never translated: addresses, paths, identifiers and escapes."""

import dataclasses
import functools
import typing
from collections.abc import Iterator
from typing import Literal, TypeAlias

import regex

from ssp_jax.language.spans import Span
from ssp_jax.language.words import UNSPACED
from ssp_jax.markup.codes import Code

VerbatimKind: TypeAlias = Literal["address", "path", "identifier", "escape"]

# A name with one dot needs a known ending, or "the end.then" would be one.
_DOMAINS = "com|org|net|edu|gov|int|info|io|ai|app|dev|eu|de|fr|uk|ch|cn|kr|jp|nl|ru|ca|au|br|pl|se|es|co"
_SUFFIXES = (
    "7z|apk|bak|bat|bin|bmp|cfg|conf|cpp|css|csv|dat|db|deb|dll|dmg|docx?|exe|gif|gz|html?|ini|iso|jar|java|"
    "jpe?g|jsonl?|jsx?|lock|log|md|mov|mp[34]|msi|od[fgpst]|pdf|pem|php|png|pot?|pptx?|py|rb|rs|rst|rtf|sh|"
    "sql|srt|svg|tar|tbx|tex|tiff?|tmp|tmx|toml|tsv|tsx?|txt|wav|xlf|xliff|xlsx?|xml|ya?ml|zip"
)
# Chinese, Japanese and Korean words touch an address without a space.
_WORD = rf"[\w--{UNSPACED}--\p{{Hangul}}]"
_PLACEHOLDER = r"\$?\{\{?[\w.]*\}\}?"
_IN_URL = (
    rf"(?:(?!&(?:lt|gt|quot|apos|nbsp|\#\w+);)(?:&amp;|[{_WORD}\-.~:/?\#@!$&'*+,;=%|])|(?<=[/=])\w+"
    rf"|\([\w\-.,%]*\)|\[\w*\]|{_PLACEHOLDER})"
)
_URL_TAIL = rf"{_IN_URL}*(?<![.,;:!?'*])"
_NAME = rf"(?:[{_WORD}\-.~$%*+@]|{_PLACEHOLDER})++"
_OCTET = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
# It has a 0 or a long part, which a section's number lacks, but not three long ones, as 1.234.167.200 euros.
_IP_ADDRESS = rf"(?=[\d.]*(?:\.0|\d{{3}}))(?!\d+(?:\.\d{{3}}){{3}}){_OCTET}(?:\.{_OCTET}){{3}}(?!\.?\w)"
# Capitals between underscores are a placeholder, as in "Page _PAGE_ of _PAGES_", unless they are stressed.
_STRESSED = "ALL|ALWAYS|AND|ANY|MUST|NEVER|NO|NOT|ONLY|OR|VERY|WARNING|NICHT|NIE|NUR|PAS|JAMAIS"
_ESCAPE = r"\\(?:[nrt]|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|x[0-9A-Fa-f]{2})"
# It takes a while to compile, so it stays text until a line needs it.
_VERBATIM = rf"""(?xV1)
    (?P<identifier>`[^`\s][^`\n]{{0,200}}`(?!\w))
    | (?:(?<![{_WORD}\-/\\]|{_WORD}[.+])|(?<=\\[nrt]))(?:
        (?P<address>
            (?:[A-Za-z][A-Za-z0-9+]*+://|www\.(?=\w)|mailto:(?=\w)){_URL_TAIL}
            | [{_WORD}.+\-%]{{1,64}}+@[{_WORD}\-]++(?:\.[{_WORD}\-]++)+
            | (?:[{_WORD}\-]++\.)+(?:{_DOMAINS}|[a-z]{{2}}(?=/\w{{3}}))(?!{_WORD}|\.[a-z])
              (?::\d+)?(?:/{_URL_TAIL})?
            | (?:localhost|\d{{1,3}}(?:\.\d{{1,3}}){{3}}):\d+(?:/{_URL_TAIL})?
            | {_IP_ADDRESS}(?:/{_URL_TAIL})?
        )
        | (?P<path>
            # A name may have spaces, which shows in its capitals, or in a backslash or an ending after it.
            (?:[A-Za-z]:(?!\\[nt]\p{{Lu}})|\\\\{_NAME}|%\w+%|HK[A-Z_]+|\.\.?(?!\\[nrt]))\\++
            (?:{_NAME}(?:(?<!\.\w*)\ (?:\(x86\)|[\w\-]++)(?!\\[nt]\p{{Lu}})){{0,2}}\\++)*
            (?:
                [\w\-]++\ [\w\-]++\.(?:{_SUFFIXES})\b
                | \p{{Lu}}[\w\-]*+(?:\ \p{{Lu}}\p{{Ll}}++){{1,2}}(?:\.(?:{_SUFFIXES}))?\b
                | {_NAME}
            )?
            | (?:~|\.\.?|\$\w++|{_PLACEHOLDER})(?:/{_NAME})+/?
            | (?<![>)\]%])(?:(?:/{_NAME}){{2,}}|/(?:bin|dev|etc|mnt|opt|tmp|usr|var)\b)/?
            | (?<!\S|\d\ ?\w+\ )/[a-z]{{4,}}+(?![\w\-])/? | (?:src|lib|bin|docs|usr|etc)(?:/{_NAME}){{2,}}/?
            | (?<![.~$%*+@}}])(?:{_NAME}(?:/|\\(?![nrt])))*
              [{_WORD}\-*]*+(?:\.[{_WORD}\-]++)*\.(?:{_SUFFIXES})(?!{_WORD})
        )
        | (?P<identifier>
            --[a-z][a-z0-9]++(?:-[a-z0-9]++)*+(?:=[{_WORD}\-./:]++)?
            | (?<![^\s(\[])-[A-Za-z](?![\w\-])
            | @[A-Za-z][A-Za-z0-9_]++ | \$[A-Z_][A-Z0-9_]++ | %[A-Z_][A-Z0-9_]++%
            | (?<!::)(?:[A-Za-z_][A-Za-z0-9_]*+(?:\.|::))*[A-Za-z_][A-Za-z0-9_]*+\(\)
            | (?:[A-Za-z_][A-Za-z0-9_]*+\.)*
              (?:_*+[A-Za-z][A-Za-z0-9]*+(?:_++[A-Za-z0-9]++)++_*+|__[a-z]++__)(?:\.[a-z_][a-z0-9_]++)*+
            | _++(?!(?:{_STRESSED})_)[A-Z][A-Z0-9]++_++
            | [a-z]{{2,}}+(?:\.[a-z][A-Za-z0-9]++){{2,}}+
            | [a-z]{{2,}}+(?:[A-Z][a-z]{{2,}}+[0-9]*+)++
        )(?!{_WORD})
    )
    | (?P<escape>(?:{_ESCAPE})++)
    """
# Every match has one of these, and most lines have none.
_SIGN = regex.compile(r"[/\\_@`$%]|\.[a-z7]|:\d|\.\d+\.\d|\(\)|(?<!\w)-[\w\-]|[a-z][a-z][A-Z]")
_OPTION = r"--?[A-Za-z?][\w\-]*+(?:\[?[= ][A-Z][A-Z0-9_]*+\]?)?"
# The left column of a program's help, such as "-o, --output=FILE", with the gap after it.
_OPTION_COLUMN = regex.compile(rf"(?<=^[ \t]{{0,20}}){_OPTION}(?:, {_OPTION})*+ {{2,}}+", regex.MULTILINE)
_LINE_BREAK = regex.compile(r"(?<! ) *+[\t-\r\x85\u2028\u2029]\s*+")


@dataclasses.dataclass(frozen=True)
class Verbatim:
    """A part of a text that its translation must have letter for letter."""

    span: Span
    kind: VerbatimKind


def find_verbatim(text: str) -> list[Verbatim]:
    """The addresses, paths, identifiers and escapes of `text`, in order and without overlap."""
    if not _SIGN.search(text):
        return []
    return [
        Verbatim((match.start(), match.start() + len(match[0].rstrip("."))), kind)
        for match in _verbatim().finditer(text)
        for kind in typing.get_args(VerbatimKind)
        if match[kind]
    ]


@functools.cache
def _verbatim() -> regex.Pattern[str]:
    return regex.compile(_VERBATIM)


def verbatim_codes(text: str) -> Iterator[Code]:
    """The codes of verbatim text. An escaped line break or tab parts two words, as a real one does."""
    if "  " in text:
        yield from (Code(match.span(), "break") for match in _OPTION_COLUMN.finditer(text))
    for found in find_verbatim(text):
        is_break = found.kind == "escape" and text[found.span[0] + 1] in "nrt"
        start, end = found.span
        in_brackets = text[start - 1 : start] + text[end : end + 1] == "<>"
        yield Code((start - in_brackets, end + in_brackets), "break" if is_break else "placeholder")


def line_break_codes(text: str) -> Iterator[Code]:
    """The line breaks and tabs of a text, each with the white space around it."""
    if not text.isprintable():
        yield from (Code(match.span(), "break") for match in _LINE_BREAK.finditer(text))
