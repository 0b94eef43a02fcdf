"""The seam between translation and whatever runs the model: jobs go in, and come back with their results.

A job can be awaited in a coroutine that a `TaskLoop` runs.
"""

import dataclasses
from collections.abc import Generator, Iterable, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from jaxtyping import Float

from ssp_jax.search.beam import BeamConfig
from ssp_jax.search.patterns import WORD, Requirement
from ssp_jax.search.refinement import RefinementConfig
from ssp_jax.terms.hints import EncoderInput

Result = TypeVar("Result")

_EXTRA_LENGTH = 12


class Candidate(NamedTuple):
    """One output of a search."""

    ids: list[int]
    text: str
    score: float
    cut_short: bool = False
    rounds: int | None = None  # Of refinement.


class DraftToken(NamedTuple):
    """A token of a Levenshtein model's first draft. The flags are those of `Canvas`."""

    id: int
    protected: bool = True
    sealed: bool = False
    ends_word: bool = False


class Job(Generic[Result]):
    def __await__(self) -> Generator[list["Job[Any]"], list[Any], Result]:
        (result,) = yield [self]
        return result


@dataclasses.dataclass(frozen=True, eq=False)
class SearchJob(Job[list[Candidate]]):
    """Asks for the outputs of a beam search, best first. There are none if no score is finite."""

    sources: Sequence[EncoderInput]  # For each reading of the sentence, one for each model.
    length: int  # In subwords: about how long the output should be.
    config: BeamConfig
    requirements: Sequence[Requirement] = ()
    forbidden: Sequence[str] = ()
    seed: int = 0  # For sampling.
    length_budget: int | None = None  # The length beyond which the length penalty rewards nothing.
    # Of each reading in the log-probabilities, which are mixed at every step as an ensemble's are.
    shares: tuple[float, ...] = (1.0,)
    writes_unknown: bool = False  # Whether the unknown symbol may be written, where it stands for a letter.
    prefix: Sequence[int] = ()  # What every output starts with.

    @property
    def limit(self) -> int:
        return 2 * self.length + _EXTRA_LENGTH

    @property
    def is_constrained(self) -> bool:
        return bool(self.requirements or self.forbidden or self.prefix)

    @property
    def has_many_patterns(self) -> bool:
        """Whether it would slow down a batch, all of whose rows are padded to its patterns."""
        texts = [spelling.text for each in self.requirements for spelling in each.spellings]
        padding = WORD // 2 * len(self.requirements)
        return len(self.requirements) > 16 or sum(map(len, [*texts, *self.forbidden])) + padding > 780


@dataclasses.dataclass(frozen=True, eq=False)
class ScoreJob(Job[float]):
    """Asks for the log-probability of an output followed by the end symbol."""

    sources: Sequence[EncoderInput]
    output: list[int]
    is_exact: bool = False  # Otherwise it is computed as a search would, perhaps in int8.


@dataclasses.dataclass(frozen=True, eq=False)
class AlignJob(Job[Float[np.ndarray, "target source"]]):
    """Asks for the first model's attention from the subwords of an output to those of its source."""

    source: EncoderInput
    output: list[int]


@dataclasses.dataclass(frozen=True, eq=False)
class RefineJob(Job[Candidate]):
    """Asks what a Levenshtein model makes of a first draft. The score is a mean over the output's tokens."""

    source: EncoderInput
    draft: Sequence[DraftToken]
    config: RefinementConfig
    banned: frozenset[int] = frozenset()  # Pieces that no placeholder may become.


class Backend(Protocol):
    """Takes jobs at any time, also between the steps of others."""

    def add(self, job: Job[Any]) -> None: ...

    def cancel(self, job: Job[Any]) -> None:
        """Spares what work it can. The job may still come back."""

    def step(self) -> Iterable[tuple[Job[Any], Any]]:
        """Works for a short while, on the oldest jobs first, and returns those that have finished."""
