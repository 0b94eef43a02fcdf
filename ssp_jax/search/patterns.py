"""Compiles a sentence's terms into the arrays that the constrained search runs on.

A term is text, not token ids: one word has different pieces after a space, a quote or a Chinese character.
So a term's spellings become patterns over bytes: those of UTF-8, plus a 257th that marks a word
boundary, and every piece of the vocabulary is a short string of the same bytes.
"""

import dataclasses
import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Array, Bool, Float, Int, UInt32

from ssp_jax.language.words import is_word_character
from ssp_jax.vocab.vocabulary import is_text

BOUNDARY = 256
NO_BYTE = -1
NO_PIECE = -1
WORD = 32  # States whose bits lie together. No two terms share a word.
_CHANCE_BYTES = 4  # Many words end in the first few letters of a term, without being on their way to it.


@dataclasses.dataclass(frozen=True)
class Spelling:
    """One way to write a term. By default it stands as whole words."""

    text: str
    sequel: str = ""  # A second part that follows at any distance, as "hoch" follows "laden".
    open_start: bool = False  # Letters may come before, as in a compound.
    open_end: bool = False  # Letters may follow, as an ending or a particle does.
    exact_case: bool = False


@dataclasses.dataclass(frozen=True)
class Requirement:
    spellings: tuple[Spelling, ...]  # Any one of them counts.
    count: int = 1
    source_positions: tuple[int, ...] = ()  # Where the encoder reads the term, if that is known.


class Constraints(NamedTuple):
    """All patterns of a sentence, end to end. A state is one byte of one pattern. Rows add a leading axis."""

    accepts: UInt32[Array, "*rows 258 states/32"]  # For each byte, a bit for each state that it enters.
    first: Bool[Array, "*rows states"]
    last: Bool[Array, "*rows states"]
    banned: Bool[Array, "*rows states"]  # No piece may end in this state, or complete it if it is a last one.
    gap: Bool[Array, "*rows states"]  # Once reached, it outlasts any bytes.
    begun: Bool[Array, "*rows states"]  # A text that ends here has started on the term.
    term: Bool[Array, "*rows states/32 terms"]  # One-hot; all false in a forbidden pattern.
    depth: Float[Array, "*rows states"]  # How much of its pattern is matched here. Less than 1.
    proposal: Int[Array, "*rows states"]  # A piece that enters this state from the one before.
    needed: Int[Array, "*rows terms"]
    source: Bool[Array, "*rows terms source"]


class PatternState(NamedTuple):
    accepts: tuple[int, int] = (NO_BYTE, NO_BYTE)  # A byte, and that of its capital.
    first: bool = False
    last: bool = False
    banned: bool = False
    gap: bool = False
    begun: bool = False
    term: int = -1
    depth: float = 0.0
    proposal: int = NO_PIECE


class PatternCompiler:
    """Spells terms with the pieces of one vocabulary. `encode` gives a text's usual pieces."""

    def __init__(self, pieces: Sequence[bytes], encode: Callable[[str], list[int]]) -> None:
        self._pieces = pieces
        self._encode = encode
        self.allowed = is_text(pieces)
        self._ids = {piece: i for i, piece in enumerate(pieces) if self.allowed[i]}
        self._longest_piece = max(map(len, pieces))
        self._next_pieces = functools.lru_cache(2**12)(self._segment)

    @functools.cached_property
    def token_bytes(self) -> Int[np.ndarray, "vocab bytes"]:
        # NumPy pads strings with zeros, which spares a Python loop over millions of bytes.
        marks = {
            ord(each): _marked_character(each)
            for each in set(b" ".join(self._pieces).decode(errors="ignore"))
        }
        spelt = np.array([_marked_bytes(piece, marks) for piece in self._pieces])
        return spelt.view(np.uint32).reshape(len(spelt), -1).astype(np.int16) + NO_BYTE

    def decode(self, ids: Iterable[int]) -> str:
        return b"".join(self._pieces[i] for i in ids).decode(errors="replace").strip()

    def can_spell(self, text: str) -> bool:
        return bool(text) and self._proposals(text)[0] != NO_PIECE

    def states(self, requirements: Sequence[Requirement], forbidden: Sequence[str]) -> list[PatternState]:
        states = []
        for term, requirement in enumerate(requirements):
            for spelling in requirement.spellings:
                states += [state._replace(term=term) for state in self._pattern(spelling)]
            states += [PatternState()] * (-len(states) % WORD)
        wanted = [spelling.text.lower() for requirement in requirements for spelling in requirement.spellings]
        for text in forbidden:
            pattern = self._pattern(Spelling(text))
            # Banning only the finished word would make a model escape by gluing a letter to it.
            early = is_word_character(text[-1]) and not any(text.lower() in spelling for spelling in wanted)
            states += [s._replace(banned=i >= len(pattern) - 1 - early) for i, s in enumerate(pattern)]
        return states

    def _pattern(self, spelling: Spelling) -> list[PatternState]:
        states = self._part(spelling.text, spelling.open_start, spelling.open_end)
        if spelling.sequel:
            states[-1] = states[-1]._replace(gap=True, begun=True)
            states += self._part(spelling.sequel, False, False)
        if spelling.exact_case:
            states = [state._replace(accepts=(state.accepts[0], state.accepts[0])) for state in states]
        chance = min(_CHANCE_BYTES, len(states) - 2) if spelling.open_start else 0
        return [
            state._replace(
                first=i == 0,
                last=i == len(states) - 1,
                begun=state.begun and i >= chance,
                depth=(i + 1) / (len(states) + 1) if i >= chance else 0.0,
            )
            for i, state in enumerate(states)
        ]

    def _part(self, text: str, open_start: bool, open_end: bool) -> list[PatternState]:
        capitals = b"".join(
            c.upper().encode() if len(c.upper().encode()) == len(c.encode()) else c.encode() for c in text
        )
        steps = zip(text.encode(), capitals, self._proposals(text), strict=True)
        states = [PatternState((byte, capital), begun=True, proposal=piece) for byte, capital, piece in steps]
        boundary = PatternState((BOUNDARY, BOUNDARY))
        if not open_start and is_word_character(text[0]):
            states.insert(0, boundary._replace(proposal=self._next_pieces(" " + text)[0]))
        if not open_end and is_word_character(text[-1]):
            states.append(boundary)  # The search picks what follows the term.
        return states

    def _proposals(self, text: str) -> list[int]:
        """Some vocabularies have a letter only after a space, as T5's has "Ö"."""
        first, *rest = self._next_pieces(text)
        return [self._next_pieces(" " + text)[0] if first == NO_PIECE else first, *rest]

    def _segment(self, text: str) -> list[int]:
        """For each byte, a piece that starts there and leads on to the end: the usual or the longest."""
        data = text.encode()
        usual, end = {}, len(data)
        for i in reversed(self._encode(text.removeprefix(" "))):
            if not self._pieces[i] or not data.endswith(self._pieces[i], 0, end):
                break
            end -= len(self._pieces[i])
            usual[end] = i
        found = [NO_PIECE] * len(data)
        for start in reversed(range(len(data))):
            ends = range(min(len(data), start + self._longest_piece), start, -1)
            fitting = (self._ids.get(data[start:e]) for e in ends if e == len(data) or found[e] != NO_PIECE)
            found[start] = usual.get(start, next((i for i in fitting if i is not None), NO_PIECE))
        return found


def constraint_shape(requirements: Sequence[Requirement], states: Sequence[PatternState]) -> tuple[int, int]:
    """The numbers of terms and of states, rounded up to one of a few shapes."""
    # Each term adds candidates, which a step compares pair by pair, so 5 terms are not padded to 16.
    terms = 8 if 4 < len(requirements) <= 8 else _padded_size(len(requirements), 4)
    return terms, _padded_size(len(states), 1024)


def stack_constraints(
    rows: Sequence[tuple[Sequence[Requirement], Sequence[PatternState]]],
    source_width: int,
    shape: tuple[int, int] = (4, 128),
) -> Constraints:
    """Pads the requirements and states of each row to `shape`, a `constraint_shape` that fits them all."""
    terms, size = shape
    columns = {
        name: np.full((len(rows), size, *np.shape(x)), x) for name, x in PatternState()._asdict().items()
    }
    for row, (_, states) in enumerate(rows):
        for column, values in zip(columns.values(), zip(*states, strict=True), strict=False):
            column[row, : len(states)] = values
    accepts = np.zeros((len(rows), BOUNDARY + 2, size), bool)  # NO_BYTE indexes the last.
    np.put_along_axis(accepts, columns["accepts"].mT, columns["accepts"].mT != NO_BYTE, axis=1)
    columns["accepts"] = np.packbits(accepts, axis=-1, bitorder="little").view(np.uint32)
    needed, source = np.zeros((len(rows), terms), np.int32), np.zeros((len(rows), terms, source_width), bool)
    for row, (requirements, _) in enumerate(rows):
        for term, requirement in enumerate(requirements):
            needed[row, term] = requirement.count
            source[row, term, list(requirement.source_positions)] = True
    columns.update(term=columns["term"][:, ::WORD, None] == np.arange(terms), needed=needed, source=source)
    columns.update(depth=columns["depth"].astype(np.float32), proposal=columns["proposal"].astype(np.int32))
    return Constraints(**columns)  # type: ignore[arg-type]


def _padded_size(size: int, least: int) -> int:
    return least if size <= least else _padded_size(size, 4 * least)


def _marked_bytes(piece: bytes, marks: Mapping[int, str]) -> str:
    """The piece's bytes, with a boundary on each side of every character that is not part of a word."""
    try:
        return piece.decode().translate(marks)
    except UnicodeDecodeError:
        # One byte of a rare character. Only those that open a Han character tell enough.
        return _as_string([BOUNDARY, *piece] if 0xE5 <= piece[0] <= 0xE9 else piece)


def _marked_character(character: str) -> str:
    encoded = character.encode()
    return _as_string(encoded if is_word_character(character) else [BOUNDARY, *encoded, BOUNDARY])


def _as_string(values: Sequence[int]) -> str:
    """One character for each value, shifted so that NumPy's padding stands for `NO_BYTE`."""
    return "".join(chr(value - NO_BYTE) for value in values)
