"""The options of a translator and of a line, as frozen records that are checked once.

`Translator` and `Translator.stream` document them. The dictionaries type the calls that pass them on.
"""

import dataclasses
import typing
from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from ssp_jax.errors import option, require
from ssp_jax.markup.parsing import MarkupMode, Parser
from ssp_jax.storage import PathLike
from ssp_jax.terms.glossary import Glossary
from ssp_jax.terms.term import MatchMode
from ssp_jax.translation.memory.lookup import TranslationMemory
from ssp_jax.translation.memory.reading import MemoryFiles

Precision: TypeAlias = Literal["auto", "float32", "bfloat16"]
TermMode: TypeAlias = Literal["auto", "off", "hint", "force"]


@dataclasses.dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """How a translator searches."""

    beam: int | None = None
    sample: bool = False
    top_k: int | None = None
    length_penalty: float = 1.0
    batch_size: int | None = None
    precision: Precision = "auto"
    max_rounds: int | None = None
    gap_penalty: float = 0.0
    allow_insert: bool = False
    shortcuts: bool = True

    def __post_init__(self) -> None:
        for name in "beam", "top_k", "batch_size", "max_rounds":
            count = getattr(self, name)
            require(count is None or count >= 1, f"{option(name)} must be at least 1, not {count}.")
        for name, most in ("gap_penalty", 100), ("length_penalty", 10):
            value = getattr(self, name)
            require(0 <= value <= most, f"{option(name)} must be from 0 to {most}, not {value}.")
        require(
            self.sample or self.top_k is None,
            f"{option('top_k')} applies to sampling. Add {option('sample', True)}.",
        )
        require(
            not self.sample or self.beam in (None, 1),
            f"Sampling follows one hypothesis. Leave out {option('beam')}.",
        )
        require(self.precision in typing.get_args(Precision), f"Unknown precision {self.precision!r}.")

    def check_fits(self, *, is_levenshtein: bool) -> None:
        """Refuses the options that belong to the other kind of model."""
        if is_levenshtein:
            require(
                self.beam in (None, 1) and not self.sample and self.length_penalty == 1,
                "A Levenshtein model refines one draft, so it has no beam, sampling or length penalty.",
            )
        else:
            require(
                not (self.max_rounds or self.gap_penalty or self.allow_insert),
                f"{option('max_rounds')}, {option('gap_penalty')} and {option('allow_insert')} "
                "need a Levenshtein model.",
            )


@dataclasses.dataclass(frozen=True, kw_only=True)
class TranslateOptions:
    """How a line is translated."""

    term_mode: TermMode = "auto"
    term_match: MatchMode | None = None
    source_lemmas: bool | None = None
    margin: float = 2.0
    n_best: int = 1
    rerank: bool = True
    markup: MarkupMode = "auto"
    protect: str | Sequence[str] = ()
    split_sentences: bool = True
    parser: Parser = dataclasses.field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        require(self.term_mode in typing.get_args(TermMode), f"Unknown term mode {self.term_mode!r}.")
        object.__setattr__(self, "parser", Parser(self.markup, self.protect))


class TranslatorKeywords(TypedDict, total=False):
    src_lang: str | None
    tgt_lang: str | None
    beam: int | None
    sample: bool
    top_k: int | None
    length_penalty: float
    batch_size: int | None
    precision: Precision
    max_rounds: int | None
    gap_penalty: float
    allow_insert: bool
    shortcuts: bool


class TranslateKeywords(TypedDict, total=False):
    glossary: Glossary | PathLike | None
    terms: Iterable[Any] | PathLike | None
    memory: TranslationMemory | MemoryFiles | None
    term_mode: TermMode
    term_match: MatchMode | None
    source_lemmas: bool | None
    margin: float
    n_best: int
    rerank: bool
    markup: MarkupMode
    protect: str | Sequence[str]
    split_sentences: bool
    buffer_size: int
    seed: int
