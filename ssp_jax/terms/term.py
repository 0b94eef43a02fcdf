"""A term: what a source phrase must, should or must not become."""

import dataclasses
from collections.abc import Hashable
from typing import Any, Literal, TypeAlias

from ssp_jax.language.morphology.features import Gender
from ssp_jax.language.spans import Span

Strength: TypeAlias = Literal["required", "suggested"]
MatchMode: TypeAlias = Literal["exact", "lemma", "compound"]


@dataclasses.dataclass(frozen=True, slots=True)
class Term:
    """A glossary entry or, with a `span`, one occurrence of it in a source sentence."""

    source: str
    targets: tuple[str, ...]  # Any one of them meets the term; the preferred one comes first.
    forbidden: tuple[str, ...] = ()
    strength: Strength = "required"
    span: Span | None = None  # In characters of the source sentence.
    forms: tuple[str, ...] = ()  # Inflected forms of the targets, the most frequent first.
    part_of_speech: str | None = None  # Of the source: "noun", "proper noun", "verb", "adjective", "adverb".
    case_sensitive: bool = False  # Whether the source matches only with its own capitals.
    genders: tuple[tuple[str, Gender], ...] = ()  # Pairs such as ("Leiter", "feminine"), for some targets.

    def to_json(self) -> dict[str, Any]:
        """The term as an item of a line of terms, without the fields that have their default."""
        record: dict[str, Any] = {"source": self.source, "targets": list(self.targets)}
        if self.forms:
            record["forms"] = list(self.forms)
        if self.forbidden:
            record["forbidden"] = list(self.forbidden)
        if self.strength != "required":
            record["strength"] = self.strength
        if self.span:
            record["span"] = list(self.span)
        if self.part_of_speech:
            record["part_of_speech"] = self.part_of_speech
        if self.case_sensitive:
            record["case_sensitive"] = True
        if self.genders:
            record["genders"] = dict(self.genders)
        return record


def entry_key(term: Term) -> Hashable:
    """What tells the entries of a glossary apart: the source, and the conditions on it."""
    if term.part_of_speech or term.case_sensitive:
        return term.source, term.part_of_speech, term.case_sensitive
    return term.source
