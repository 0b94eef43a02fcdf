"""Splits a line into the text that the model reads and the markup that it never sees."""

import bisect
import collections
import dataclasses
import itertools
import re
import typing
from collections.abc import Sequence
from typing import Literal, TypeAlias

import regex

from ssp_jax.errors import UserError, option, require
from ssp_jax.formats.xml import NOT_IN_XML
from ssp_jax.language.words import UNSPACED, is_word_character
from ssp_jax.markup.codes import WORD_KINDS, Code, Kind, find_codes, find_tags, pair_up
from ssp_jax.markup.overlay import Finders, overlay, spelt_characters
from ssp_jax.terms.term import Span, Term

MarkupMode: TypeAlias = Literal["auto", "xml", "off"]

# Placing tags takes memory in the square of a line's length, and a call for each level of nesting.
_LONGEST_TEXT, _MOST_CODES = 20_000, 600
_OPENING = "([{\"'“„‘«‹¿¡"
# A placeholder whose format or name shows a number. As a name, it would give "{count}-Dateien".
_COUNT = re.compile(
    r"%(?:[^%]*[diuf]|<PRI\w+>)|\{\w*(?::,?d|, ?number)\}"
    r"|\W+(?:(?:\w+_)?count|\w+Count|n|num(?:[_A-Z]\w+)?|total)(?:\)s|\W*)"
)
_STAND_IN = re.compile(r"[Xx]?\d+")
_HANGUL = regex.compile(r"\p{Hangul}")
_UNSPACED = regex.compile(UNSPACED, regex.V1)


@dataclasses.dataclass(frozen=True)
class Mark:
    """A tag, or another code that takes no room in the text."""

    code: str
    kind: Kind
    position: int  # In the text.
    span: Span  # In the line.
    partner: int | None = None  # For a mark that opens a pair, the index of the one that closes it.
    adds_space: bool = False  # The text has a space for it, which the line lacks.
    is_block: bool = False  # It starts or ends a line, a paragraph or the like.

    @property
    def is_placeholder(self) -> bool:
        """Whether it is part of a word, such as "{0}px", and moves with it."""
        return self.kind == "placeholder"


@dataclasses.dataclass(frozen=True)
class Slot:
    """A placeholder that stands for a word. The model reads a name in its place, and is made to write it."""

    code: str
    stand_in: str
    span: Span  # In the text.

    @property
    def term(self) -> Term:
        return Term(self.stand_in, (self.stand_in,), span=self.span)


@dataclasses.dataclass(frozen=True)
class Markup:
    """A line, the text that the model reads of it, and what is needed to put the rest back."""

    line: str
    text: str
    marks: tuple[Mark, ...]
    slots: tuple[Slot, ...]
    positions: Sequence[int]  # For each index of the line and for its end, the index in the text.
    escapes: dict[int, str | None]  # For `str.translate`: how the line spells characters.
    crossed: bool  # Whether some of the line's own pairs overlap.
    access_key: tuple[str, str] | None = None  # Its code and its letter.

    @property
    def is_all_codes(self) -> bool:
        """Whether the line has codes, and nothing else to translate."""
        stand_ins = sum(len(slot.stand_in) for slot in self.slots)
        return bool(self.marks or self.slots) and sum(map(str.isalnum, self.text)) == stand_ins

    def has_marks_inside(self, span: Span) -> bool:
        """Whether placing the marks takes an alignment of this part of the text."""
        first = bisect.bisect_right(self.marks, span[0], key=lambda mark: mark.position)
        return first < len(self.marks) and self.marks[first].position < span[1]

    def find_stand_ins(self, translation: str) -> dict[Slot, list[Span]]:
        """Every place of each slot's stand-in."""
        places = collections.defaultdict(list)
        for match in _STAND_IN.finditer(translation):
            places[match[0].upper()].append(match.span())
        return {slot: places[slot.stand_in] for slot in self.slots}

    def without_stand_ins(self, text: str) -> str:
        """The text or its translation with a blank for each stand-in, whose digits are no number of it."""
        names = {slot.stand_in for slot in self.slots}
        return _STAND_IN.sub(lambda match: "_" if match[0].upper() in names else match[0], text)

    def moved(self, term: Term) -> Term:
        """A term whose span refers to the line, with that span in the text."""
        start, end = (self.positions[i] for i in term.span or (0, 0))
        return dataclasses.replace(term, span=(start, end) if start < end else None)


class Parser:
    """Takes the markup out of lines. `mode` and `protect` are options of `Translator.stream`."""

    def __init__(self, mode: MarkupMode = "auto", protect: str | Sequence[str] = ()) -> None:
        require(mode in typing.get_args(MarkupMode), f"Unknown markup {mode!r}. Use auto, xml or off.")
        require(
            mode != "off" or not protect,
            f"{option('protect')} needs markup handling. Leave out {option('markup', 'off')}.",
        )
        self._mode = mode
        self._protect = [_compiled(p) for p in ([protect] if isinstance(protect, str) else protect)]

    def parse(self, line: str, finders: Finders | None = None) -> Markup | None:
        """The line's text and markup, or None if it is plain text."""
        if self._mode == "off":
            return None
        tags, is_xml = find_tags(line), self._mode == "xml"
        _check_size(line, len(tags), 0)
        codes = find_codes(line, tags, self._protect, is_xml)
        _check_size(
            line,
            len(codes),
            len(line) - sum(end - start for start, end in (c.span for c in codes)) if codes else 0,
        )
        has_entities = is_xml or bool(tags)
        codes = overlay(line, codes, finders or Finders(), has_entities)
        if tags:
            _check_size(line, len(codes), 0)
        return _split(line, codes, has_entities=has_entities, is_xml=is_xml) if codes or is_xml else None

    def parse_tags(self, line: str) -> Markup:
        """The line with only its tags taken out."""
        tags = find_tags(line)
        _check_size(line, len(tags), len(line) - sum(end - start for start, end in (t.span for t in tags)))
        return _split(line, tags, has_entities=True, is_xml=self._mode == "xml")


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error as error:
        raise UserError(f"{pattern!r} in {option('protect')} is not a regular expression: {error}.") from None


def _check_size(line: str, codes: int, characters: int) -> None:
    require(
        codes <= _MOST_CODES and characters <= _LONGEST_TEXT,
        f"The line that starts {line[:40]!r} has over {_MOST_CODES} tags and placeholders, or has "
        f"some in over {_LONGEST_TEXT:,} characters. Split it, or use {option('markup', 'off')}.",
    )


def _split(line: str, codes: Sequence[Code], *, has_entities: bool, is_xml: bool) -> Markup:
    pairs, crossed = pair_up(codes)
    paired = {*pairs, *pairs.values()}
    edges = [0, *(edge for code in codes for edge in code.span), len(line)]
    raw_texts = [line[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    texts = [list(spelt_characters(raw, has_entities)) for raw in raw_texts]
    plain = ["".join(character for _, character in characters) for characters in texts]
    stand_ins = _StandIns("".join(plain))
    following = _following(plain, codes)

    text, positions, slots, key = "", [], [], None
    marks: dict[int, Mark] = {}
    for i, characters in enumerate(texts):
        for number, (spelling, character) in enumerate(characters):
            positions += [len(text)] * len(spelling)
            # Taking a tag out from between two spaces must not leave both.
            if not (character == " " and number == 0 and i and text[-1:] in ("", " ")):
                text += character
        if i == len(codes):
            break
        code, after = codes[i], following[i]
        raw, start = line[slice(*code.span)], len(text)
        positions += [start] * len(raw)
        if code.kind == "respelt":
            text += code.reading
        elif code.kind == "key" and not key:
            key = raw, code.name
        elif i not in paired and _stands_for_word(code, text, after):
            text += stand_ins.take(raw, code)
            slots.append(Slot(raw, text[start:], (start, len(text))))
        else:
            next_is_word = i + 1 < len(codes) and not plain[i + 1] and codes[i + 1].kind in WORD_KINDS
            adds_space = _parts_words(code, text, "X" if next_is_word else after)
            marks[i] = Mark(raw, code.kind, start, code.span, adds_space=adds_space, is_block=code.is_block)
            text += " " * adds_space
    indices = {i: n for n, i in enumerate(marks)}
    linked = [
        dataclasses.replace(m, partner=indices[pairs[i]]) if i in pairs else m for i, m in marks.items()
    ]
    escapes = _escapes(list(itertools.chain(*texts)), is_xml) if has_entities else {}
    escapes |= {ord("%"): "%%" for code in codes if code.reading == "%"}
    if key and "&" in key[0] and "&" not in "".join(plain):  # A single one would be a second key.
        escapes[ord("&")] = 2 * ("&amp;" if "&amp;" in key[0] else "&")
    return Markup(line, text, tuple(linked), tuple(slots), [*positions, len(text)], escapes, crossed, key)


class _StandIns:
    """Names and numbers that a text lacks. Models copy them, and any vocabulary can spell them."""

    def __init__(self, text: str) -> None:
        self._text = text.upper()
        self._names = (name for n in itertools.count(1) if (name := f"X{n}") not in self._text)
        self._numbers = (number for n in itertools.count(71) if (number := str(n)) not in self._text)

    def take(self, raw: str, code: Code) -> str:
        if code.kind != "count" and not _COUNT.fullmatch(raw):
            return next(self._names)
        is_free = code.reading and not re.search(rf"(?<!\d){code.reading}(?!\d)", self._text)
        number = code.reading if is_free else next(self._numbers)
        self._text += f" {number}"
        return number


def _following(texts: Sequence[str], codes: Sequence[Code]) -> list[str]:
    """For each code, the next text after it. A line break in between reads as a space."""
    following = [texts[-1]]
    for text, code in zip(texts[-2:0:-1], codes[:0:-1], strict=True):
        following.append(text or (" " if code.is_block else code.reading or following[-1]))
    return following[::-1]


def _parts_words(code: Code, before: str, after: str) -> bool:
    """Whether the text needs a space where the code was."""
    if not before[-1:].strip() or not after[:1].strip():
        return False
    if code.is_block:
        return after[0] not in ".,;:!?)" and not _UNSPACED.match(after[0])
    if code.kind == "symbol":
        return is_word_character(after[0]) and (is_word_character(before[-1]) or before[-1] in ".!?")
    return code.kind == "variable" and before[-1] not in _OPENING and is_word_character(after[0])


def _stands_for_word(code: Code, before: str, after: str) -> bool:
    if code.kind == "count":  # Letters may follow, as in "#th".
        return not (before[-1:].isalnum() and before[-1].isascii()) and not after[:1].isdigit()
    # A Korean particle joins the word before it, whatever that is.
    if any(is_word_character(c) and not _HANGUL.match(c) for c in before[-1:] + after[:1]):
        return False
    if code.kind == "placeholder":
        return True
    if code.is_block or not (code.kind == "variable" or (code.kind == "open" and not code.attributes)):
        return False
    # A tag that hangs on a word is a footnote or the like, and one between sentences a picture or a bullet.
    is_free = not before[-1:].strip() or before[-1] in _OPENING
    follows_sentence = before.rstrip()[-1:] in ("", ".", "!", "?")
    return is_free and not (follows_sentence and not after.lstrip()[:1].islower())


def _escapes(characters: Sequence[tuple[str, str]], is_xml: bool) -> dict[int, str | None]:
    """How to spell each character: as the line does, or escaped if it could break the markup."""
    escapes: dict[int, str | None] = {ord("&"): "&amp;", ord("<"): "&lt;", ord(">"): "&gt;"}
    escapes |= {ord(c): c for spelling, c in characters if spelling == c and not is_xml}
    escapes |= {ord(c): spelling for spelling, c in characters if spelling != c and c != " "}
    return escapes | dict.fromkeys(NOT_IN_XML)
