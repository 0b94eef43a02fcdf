"""The model that every termbase is read into: a concept has terms, each with its language and its marks."""

import dataclasses
import logging
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

from ssp_jax.errors import UserError, option
from ssp_jax.language.morphology.features import Gender
from ssp_jax.language.tags import LanguagePair, base_language
from ssp_jax.terms.readers.marks import UNMARKED, Marks
from ssp_jax.terms.term import Strength

logger = logging.getLogger(__name__)


class ConceptTerm(NamedTuple):  # Tuples, because millions are made for one glossary.
    language: str
    text: str
    marks: Marks = UNMARKED

    @property
    def base_language(self) -> str:
        return base_language(self.language)

    def reworded(
        self, text: str, *, gender: Gender | None = None, part_of_speech: str | None = None
    ) -> "ConceptTerm":
        """It takes the gender and the part of speech only if it has none yet."""
        gender, part_of_speech = self.marks.gender or gender, self.marks.part_of_speech or part_of_speech
        marks = dataclasses.replace(self.marks, gender=gender, part_of_speech=part_of_speech)
        return ConceptTerm(self.language, text, marks)


class Concept(NamedTuple):
    """The synonyms for one meaning, in the source language and in the target language."""

    file: str
    line: int
    sources: Sequence[ConceptTerm]
    targets: Sequence[ConceptTerm]
    domains: str = ""
    strength: Strength = "required"
    forms: Sequence[str] = ()  # Inflected forms of the targets.

    def map_terms(self, change: Callable[[ConceptTerm], ConceptTerm]) -> "Concept":
        return self._replace(sources=list(map(change, self.sources)), targets=list(map(change, self.targets)))

    def texts_in(self, *languages: str) -> list[str]:
        return [term.text for term in (*self.sources, *self.targets) if term.base_language in languages]


@dataclasses.dataclass(frozen=True, slots=True)
class Skipped:
    """A part of a termbase that did not become a term."""

    file: str
    line: int
    reason: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.reason}"


def by_side(
    terms: Sequence[ConceptTerm], languages: LanguagePair
) -> tuple[list[ConceptTerm], list[ConceptTerm]]:
    """The terms in the source language, and those in the target language."""
    sources, targets = languages.pick(term.language for term in terms)
    return [terms[position] for position in sources], [terms[position] for position in targets]


@dataclasses.dataclass(frozen=True)
class ConceptFilter:
    domains: Sequence[str] = ()
    min_reliability: int | None = None

    def __post_init__(self) -> None:
        if self.min_reliability not in (None, 1, 2, 3, 4):
            raise UserError(f"Reliability runs from 1 to 4 stars, not {self.min_reliability!r}.")

    def apply(self, concept: Concept) -> Concept | Skipped:
        """The concept with its reliable terms. A domain counts as whole words: "law" is not in "lawn"."""
        if self.domains and not any(
            re.search(rf"(?<!\w){re.escape(domain)}(?!\w)", concept.domains, re.IGNORECASE)
            for domain in self.domains
        ):
            return Skipped(concept.file, concept.line, "outside the chosen domains")
        if not (concept.sources and concept.targets and (least := self.min_reliability)):
            return concept
        sources = [term for term in concept.sources if term.marks.stars >= least]
        targets = [t for t in concept.targets if t.marks.stars >= least or t.marks.status == "forbidden"]
        if not sources or not targets:
            return Skipped(concept.file, concept.line, "below the chosen reliability")
        return concept._replace(sources=sources, targets=targets)

    def for_unrated(self, name: str, *, has_domains: bool = False) -> Self:
        """Without the conditions that a file cannot meet, to spare a glossary that is stacked on IATE."""
        if self.domains and not has_domains:
            logger.warning("%s has no domains, so %s does not apply to it.", name, option("domains"))
        if self.min_reliability:
            logger.warning("%s has no ratings, so %s does not apply to it.", name, option("min_reliability"))
        return type(self)(self.domains if has_domains else ())
