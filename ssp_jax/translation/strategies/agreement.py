"""Makes a forced noun agree with its article and adjective, and a forced French adjective with its noun.

A search picks the article several steps before it reaches the noun, so the right one has often left the beam.
The gender of most German nouns is known. For the rest, and for the case, the model mostly finds the whole
sentence with the right article likelier.
"""

import dataclasses
import re
from collections.abc import Collection

from ssp_jax.inference.tasks import gather
from ssp_jax.language.determiners import (
    determiner_span,
    french_gender_before,
    in_each_gender,
    strong_adjectives,
    takes_dative,
)
from ssp_jax.language.inflection import is_countable, plural_forms
from ssp_jax.language.morphology.french import in_both_genders
from ssp_jax.language.morphology.german_genders import GENDERS, Gender, possible_genders
from ssp_jax.language.spans import Span
from ssp_jax.terms.term import Term
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.constrained import as_candidate

_COMPOUND_END = re.compile(r"[\w-]*")
_RELATIVE_PRONOUN = re.compile(r", (?:\w+ )?d(?:e[rnm]|ie|as) \Z")
_MORE_NOUN = re.compile(r"[\w-]| [A-ZÄÖÜ]")
_COMPOUND_START = re.compile(r"[\w-]*\Z")


async def make_articles_agree(draft: Draft, context: Context) -> Draft:
    """Lets the model choose among the genders, for each forced noun that kept the article of another word."""
    terms, matcher = draft.segment.terms, context.matcher
    if draft.best == draft.free:
        return draft
    if context.models.vocabulary.missing_characters(draft.best.text, "target") - context.missing_letters:
        return draft  # It was respelt, so the model cannot score it.
    for i, was_met in enumerate(matcher.locate(terms, draft.free.text)):
        places = matcher.locate(terms, draft.best.text)
        if was_met or i in draft.segment.stand_ins or not (place := places[i]):
            continue
        texts = [
            text
            for text in _with_each_article(terms[i], place, draft, matcher.language)
            if matcher.locate(terms, text).count(None) <= places.count(None)
        ]
        rivals = await gather(as_candidate(text, draft, context) for text in texts)
        best = max(rivals, key=context.log_probability, default=draft.best)
        others = [candidate for candidate in draft.candidates[1:] if candidate.text != best.text]
        draft = dataclasses.replace(draft, candidates=[best, *others])
    return draft


def _with_each_article(term: Term, place: Span, draft: Draft, language: str) -> list[str]:
    """The translations that may be right, or none if the article is not in question."""
    text, (start, end) = draft.best.text, place
    if language == "de":
        start += text[start:end].rfind(" ") + 1
    noun = start - len(_COMPOUND_START.findall(text, 0, start)[0])
    is_inflected = term.span and draft.segment.text[slice(*term.span)].lower() != term.source.lower()
    if is_inflected and language == "de":
        return _in_dative_plural(term, text, noun, place)
    determiner = determiner_span(text, noun, language)
    if determiner is None:
        if language == "fr":
            return _as_french_adjective(term, text, place)
        return _with_strong_adjective(term, text, noun, place) if language == "de" else []
    if is_inflected:
        return [opening + text[noun:] for opening in in_each_gender(text, determiner, noun, language)]
    if language == "de" and (rest := _COMPOUND_END.findall(text, end)[0]):  # Its last part has the gender.
        genders = _german_genders(text[noun:end] + rest, text, determiner, end + len(rest))
        openings = in_each_gender(text, determiner, noun, language, genders)
        return [] if text[:noun] in openings else [opening + text[noun:] for opening in openings]
    written = text[slice(*place)]
    target = next((t for t in term.targets if written.lower().startswith(t.lower())), None)
    if target is None or (language == "de" and len(written) > len(target) and written.endswith("s")):
        return []
    genders = _german_genders(target.split()[-1], text, determiner, end) if language == "de" else GENDERS
    openings = in_each_gender(text, determiner, noun, language, genders)
    is_kept = f" {text[slice(*determiner)]}".lower() in f" {draft.free.text}".lower()
    if len(written) > len(target):  # A plural for a singular source is the model's way round a wrong article.
        singular = text[noun : place[0] + len(target)] + text[end:]
        return [text, *(opening + singular for opening in openings)] if is_kept else []
    is_in_doubt = is_kept or language == "fr" or text[:noun] not in openings
    return [opening + text[noun:] for opening in openings] if is_in_doubt else []


def _in_dative_plural(term: Term, text: str, noun: int, place: Span) -> list[str]:
    written, end = text[slice(*place)], place[1]
    lacks_n = any({written, f"{written}n"} <= set(plural_forms(target, "de")) for target in term.targets)
    is_wrong = lacks_n and takes_dative(text, noun) and not _MORE_NOUN.match(text, end)
    return [f"{text[:end]}n{text[end:]}"] if is_wrong else []


def _with_strong_adjective(term: Term, text: str, noun: int, place: Span) -> list[str]:
    written = text[slice(*place)]
    if written not in term.targets or not written.istitle() or _MORE_NOUN.match(text, place[1]):
        return []
    openings = strong_adjectives(text, noun, possible_genders(written.split()[-1]))
    return [opening + text[noun:] for opening in openings]


def _as_french_adjective(term: Term, text: str, place: Span) -> list[str]:
    """A model prefers the shorter form, so it is not asked. A noun stays: "la carte client"."""
    gender = french_gender_before(text, place[0])
    is_adjective = term.part_of_speech == "adjective" or not (
        term.part_of_speech or is_countable(term.source)
    )
    if not (gender and is_adjective):
        return []
    pairs = (pair for pair in map(in_both_genders, term.targets) if pair and text[slice(*place)] in pair)
    return [text[: place[0]] + pair[gender == "feminine"] + text[place[1] :] for pair in pairs]


def _german_genders(noun: str, text: str, determiner: Span, end: int) -> Collection[Gender]:
    """Any, if the determiner may be a relative pronoun or belong to a noun that follows the one at hand."""
    is_in_doubt = _RELATIVE_PRONOUN.search(text, 0, determiner[1]) or text[end:][:2].istitle()
    return GENDERS if is_in_doubt else possible_genders(noun)
