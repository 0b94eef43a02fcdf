"""What the stages know beside the line itself: the models' settings, and the options of the request."""

import dataclasses
import functools
import random
from collections.abc import Sequence

from ssp_jax.checkpoints.model_folder import ModelCard
from ssp_jax.errors import option, require
from ssp_jax.inference.backend import Candidate
from ssp_jax.language.missing_letters import UNKNOWN_LETTER, missing_letters
from ssp_jax.language.tags import base_language
from ssp_jax.search.beam import BeamConfig
from ssp_jax.search.patterns import PatternCompiler
from ssp_jax.search.sampling import Sampling
from ssp_jax.terms.matcher import TargetMatcher, default_match_mode
from ssp_jax.translation.encoding import SourceEncoder
from ssp_jax.translation.options import SearchOptions, TranslateOptions

# A matcher remembers the targets that it has seen, so lines share one.
_matcher = functools.cache(TargetMatcher)


class Ensemble:
    """One or more models without their weights, set to one direction."""

    def __init__(
        self,
        cards: Sequence[ModelCard],
        src_lang: str | None,
        tgt_lang: str | None,
        search: SearchOptions,
        *,
        has_cpu_kernels: bool = False,
    ) -> None:
        direction = cards[0].direction(src_lang, tgt_lang)
        self.languages = direction.src_lang, direction.tgt_lang
        self.encoders = [SourceEncoder(card, card.direction(*self.languages)) for card in cards]
        self.vocabulary = cards[0].vocabulary
        lacking = functools.partial(self.vocabulary.missing_characters, side="target")
        is_lossy = lacking(UNKNOWN_LETTER)
        self.missing_letters = (
            missing_letters(base_language(direction.tgt_lang), lacking) if is_lossy else frozenset()
        )
        pieces = list(self.vocabulary.pieces)
        if self.missing_letters:
            pieces[self.vocabulary.symbols.unknown] = UNKNOWN_LETTER.encode()
        self.patterns = PatternCompiler(pieces, self.encoders[0].encode_target)
        self.max_length = min(card.config.max_length for card in cards)
        self.is_levenshtein = cards[0].config.edits
        self.takes_hints = self.is_levenshtein or any(card.hints.layout != "none" for card in cards)
        search.check_fits(is_levenshtein=self.is_levenshtein)
        self.search = search
        self.beam_config = BeamConfig(
            self.vocabulary.symbols.start,
            self.vocabulary.symbols.end,
            search.beam or (1 if search.sample or self.is_levenshtein else 5),
            length_penalty=search.length_penalty,
            sampling=Sampling(search.top_k) if search.sample else None,
            # Only the kernels gain by an idle beam. A hint is often taken only far down the beam.
            prunes=has_cpu_kernels and not self.takes_hints,
        )

    def context(self, options: TranslateOptions, seeds: random.Random) -> "Context":
        """Refuses the options that these models cannot follow."""
        n_best = options.n_best
        require(
            1 <= n_best <= self.beam_config.beams, f"n-best must be from 1 to the beam size, not {n_best}."
        )
        require(
            options.term_mode != "hint" or self.takes_hints,
            "This model was not trained with hints. "
            f"Use {option('term_mode', 'auto')}, or train with hints.layout=leca.",
        )
        tgt_lang = self.languages[1]
        matcher = _matcher(tgt_lang, options.term_match or default_match_mode(tgt_lang))
        config = dataclasses.replace(
            self.beam_config, n_best=n_best, prunes=self.beam_config.prunes and n_best == 1
        )
        return Context(self, options, matcher, config, seeds)


@dataclasses.dataclass(frozen=True)
class Context:
    models: Ensemble
    options: TranslateOptions
    matcher: TargetMatcher
    beam_config: BeamConfig
    seeds: random.Random  # For sampling.

    @property
    def encoder(self) -> SourceEncoder:
        """That of the first model, whose attention places terms and tags."""
        return self.models.encoders[0]

    @property
    def missing_letters(self) -> frozenset[str]:
        """Those of the target language that the model may write as its unknown symbol."""
        return frozenset() if self.options.markup == "off" else self.models.missing_letters

    @property
    def may_retry(self) -> bool:
        """Whether a first translation that fails a check is worth another search."""
        return self.options.rerank and not (self.models.search.sample or self.models.is_levenshtein)

    def log_probability(self, candidate: Candidate) -> float:
        return candidate.score * self.beam_config.divisor(len(candidate.ids))
