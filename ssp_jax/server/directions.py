"""The directions that a server has loaded, and which of them a request means."""

import dataclasses
import itertools
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ssp_jax.checkpoints.model_folder import ModelCard
from ssp_jax.errors import UserError, option, require
from ssp_jax.language.identification import language_probabilities
from ssp_jax.language.tags import base_language, same_language
from ssp_jax.loading import open_model
from ssp_jax.model.placement import search_type
from ssp_jax.storage import PathLike
from ssp_jax.terms.glossary import Glossary
from ssp_jax.terms.merging import stack
from ssp_jax.translation.translator import Translator

logger = logging.getLogger(__name__)

_MOST_UNASKED = 8  # Directions of one model. Each takes memory and time to warm up.
_DETECTED_LENGTH = 2_000  # Characters.
_TRADITIONAL = ("zh-hant", "zh-tw", "zh-hk", "zh-mo", "zt")  # The last is LibreTranslate's.


@dataclasses.dataclass(frozen=True, eq=False)
class ServedDirection:
    translator: Translator
    glossary: Glossary | None = None  # The server's own, which every request gets.

    @property
    def languages(self) -> tuple[str, str]:
        """Bare codes, such as "en"."""
        return base_language(self.translator.src_lang), base_language(self.translator.tgt_lang)

    def __str__(self) -> str:
        return f"{self.translator.src_lang} to {self.translator.tgt_lang}"


def open_translators(
    models: Iterable[PathLike | Translator],
    src_langs: Sequence[str],
    tgt_langs: Sequence[str],
    search: Mapping[str, Any],
) -> list[Translator]:
    """A translator for each direction among these languages. Of models that share one, the first has it."""
    translators: dict[tuple[str, str], Translator] = {}
    for name in models:
        if isinstance(name, Translator):
            translators.setdefault((name.src_lang, name.tgt_lang), name)
            continue
        dtype = search_type(search.get("precision", "auto"), search.get("shortcuts", True))
        model = open_model(name, dtype)  # Its directions share it.
        for source, target in _model_directions(model.card, src_langs, tgt_langs):
            if (source, target) in translators:
                logger.warning("An earlier model serves %s to %s, and not %s.", source, target, name)
            else:
                translators[source, target] = Translator([model], src_lang=source, tgt_lang=target, **search)
    require(translators, "Give at least one model.")
    return list(translators.values())


def _model_directions(
    card: ModelCard, src_langs: Sequence[str], tgt_langs: Sequence[str]
) -> list[tuple[str, str]]:
    sources = src_langs or dict.fromkeys(direction.src_lang for direction in card.directions)
    targets = tgt_langs or dict.fromkeys(direction.tgt_lang for direction in card.directions)
    choose = f"Choose with {option('src_lang')} and {option('tgt_lang')}."
    found = []
    refusal = UserError(f"The model does not name its languages. {choose}")
    for source, target in itertools.product(sources, targets):
        try:
            direction = card.direction(source, target)
        except UserError as error:
            refusal = error
            continue
        if direction.src_lang != direction.tgt_lang:
            found.append((direction.src_lang, direction.tgt_lang))
        require(
            len(found) <= _MOST_UNASKED or (src_langs and tgt_langs),
            f"The model has over {_MOST_UNASKED} directions. {choose}",
        )
    if not found:
        raise refusal
    return found


def with_glossaries(
    translators: Sequence[Translator], glossaries: Sequence[Glossary | PathLike], reading: Mapping[str, Any]
) -> list[ServedDirection]:
    """Gives each direction the glossaries that have its languages, highest priority first."""
    directions = [ServedDirection(translator) for translator in translators]
    for source in glossaries:
        found = dict(_glossary_directions(source, directions, reading))
        for (first, one), (second, other) in itertools.combinations(found.items(), 2):
            require(
                first.languages == second.languages or one.terms != other.terms,
                f"{source} does not say whether it is {first} or {second}. Head its columns with languages.",
            )
        directions = [_with_lower(each, found[each]) if each in found else each for each in directions]
    return directions


def _glossary_directions(
    source: Glossary | PathLike, directions: Sequence[ServedDirection], reading: Mapping[str, Any]
) -> Iterator[tuple[ServedDirection, Glossary]]:
    refusals = []
    for direction in directions:
        languages = direction.translator.src_lang, direction.translator.tgt_lang
        try:
            glossary = (
                source if isinstance(source, Glossary) else Glossary.read(source, *languages, **reading)
            )
            fits = all(map(same_language, (glossary.src_lang, glossary.tgt_lang), languages))
            require(fits, f"{glossary} is not for {direction}.")
            yield direction, glossary
        except UserError as error:
            refusals.append((direction, error))
    if len(refusals) == len(directions):
        raise refusals[0][1]
    for direction, refusal in refusals:
        logger.warning("A glossary is not used for %s: %s", direction, refusal)


def _with_lower(direction: ServedDirection, lower: Glossary) -> ServedDirection:
    terms = stack(direction.glossary.terms, lower.terms) if direction.glossary else lower.terms
    return dataclasses.replace(direction, glossary=Glossary(terms, lower.src_lang, lower.tgt_lang))


def fitting(
    directions: Sequence[ServedDirection], src_lang: str | None, tgt_lang: str | None
) -> list[ServedDirection]:
    """The directions that fit the languages given, one for each source. Any variant of a language will do."""

    def closeness(direction: ServedDirection) -> tuple[int, int]:
        return _fit(src_lang, direction.translator.src_lang), _fit(tgt_lang, direction.translator.tgt_lang)

    found: dict[str, ServedDirection] = {}
    for direction in sorted(directions, key=closeness, reverse=True):
        if all(closeness(direction)):
            first = found.setdefault(direction.languages[0], direction)
            require(
                first.languages == direction.languages,
                f"Name the target language. This server translates {_listed(directions)}.",
            )
    asked = f"{src_lang or 'any language':.20} to {tgt_lang or 'any language':.20}"
    require(found, f"This server translates {_listed(directions)}, not {asked}.")
    return list(found.values())


def detect(directions: Sequence[ServedDirection], text: str) -> ServedDirection:
    """The direction whose source language `text` is most likely in."""
    if len(directions) == 1:
        return directions[0]
    probabilities = likelihoods(text)
    return max(directions, key=lambda direction: probabilities.get(direction.languages[0], 0))


def likelihoods(text: str) -> dict[str, float]:
    return language_probabilities(" ".join(text[:_DETECTED_LENGTH].split()))


def _fit(wanted: str | None, served: str) -> int:
    """2 for the same tag, 1 for another variant in the same script, and 0 for no fit."""
    if not wanted:
        return 1
    wanted, served = (tag.lower().replace("_", "-") for tag in (wanted, served))
    if wanted.startswith(_TRADITIONAL):
        return 2 * served.startswith(_TRADITIONAL)
    return 2 if wanted == served else same_language(wanted[:20], served)


def _listed(directions: Sequence[ServedDirection]) -> str:
    return ", ".join(map(str, directions))
