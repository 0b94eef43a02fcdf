"""What `Translator` returns."""

import dataclasses
import json
import re
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias, get_args

How: TypeAlias = Literal["unaided", "hinted", "forced", "declined", "unmet"]
# Gravest first.
FindingKind: TypeAlias = Literal[
    "failed",
    "rejected",
    "cut-short",
    "omission",
    "untranslated",
    "number",
    "negation",
    "forbidden-term",
    "unmet-term",
    "placeholder",
    "tag",
    "address",
    "broken-character",
    "repetition",
    "addition",
    "costly-term",
    "part-of-speech",
    "plural-categories",
    "message-in-pieces",
    "tag-placement",
    "memory",
]
FINDING_KINDS: tuple[FindingKind, ...] = get_args(FindingKind)


@dataclasses.dataclass(frozen=True)
class TermResult:
    source: str
    targets: tuple[str, ...]
    met: bool
    found: str | None  # The words of the translation that meet the term.
    how: How
    reason: str | None = None  # Why the entry was declined.


@dataclasses.dataclass(frozen=True)
class Alternative:
    text: str
    score: float


@dataclasses.dataclass(frozen=True)
class Finding:
    """A reason for a person to look at a translation."""

    kind: FindingKind
    message: str


def gravity(findings: Iterable[Finding]) -> tuple[int, ...]:
    """A sort key that grows with the gravest finding, then with the next. It is () for no findings."""
    return tuple(sorted((len(FINDING_KINDS) - FINDING_KINDS.index(f.kind) for f in findings), reverse=True))


@dataclasses.dataclass(frozen=True)
class MemoryMatch:
    """The unit of a translation memory that is most like a line."""

    source: str
    target: str
    percent: int  # 100 only for an exact match.


@dataclasses.dataclass(frozen=True)
class Translation:
    text: str
    score: float | None  # The log-probability over length to the power of the length penalty. None if empty.
    warnings: tuple[str, ...] = ()
    terms: tuple[TermResult, ...] = ()
    alternatives: tuple[Alternative, ...] = ()  # The rest of the n-best list.
    rounds: int | None = None  # Of a Levenshtein model's refinement.
    source: str = ""
    review: tuple[Finding, ...] = ()  # Empty if nothing needs a look.
    origin: Literal["model", "memory"] = "model"
    match: MemoryMatch | None = None
    free_text: str | None = None  # The translation before terms were forced, if any were.

    def to_json(self) -> dict[str, Any]:
        record = dataclasses.asdict(self)
        for optional in "alternatives", "rounds", "match", "free_text":
            if not record[optional]:
                del record[optional]
        for term in record["terms"]:
            if not term["reason"]:
                del term["reason"]
        return record

    def to_json_line(self) -> str:
        """The JSON on one line, also for a reader that takes Unicode's separators for line ends."""
        line = json.dumps(self.to_json(), ensure_ascii=False)
        return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line)


@dataclasses.dataclass(frozen=True, kw_only=True)
class PlacedTranslation(Translation):
    """The translation of a part of a file."""

    path: str = ""  # Of the input.
    place: str = ""  # In it: "line 12", "unit 7" or a key.


@dataclasses.dataclass(frozen=True, kw_only=True)
class UnitTranslation(PlacedTranslation):
    """The translation of a segment of an XLIFF file. Its text is XML. A name that the file omits is None."""

    file: str | None  # The `id` or `original` of its `file` element.
    id: str | None  # Of its unit.
    segment: str | None
