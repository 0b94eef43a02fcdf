"""Rewords an English source whose verb must be translated by a German noun.

Forced in the verb's place, the noun breaks the sentence: "wenn Sie die Daten nicht Download können". With a
light verb it has a place of its own: "if you can't make a download of the data".
"""

import dataclasses
import re

from ssp_jax.language.inflection import word_class
from ssp_jax.language.morphology.english import indefinite_article, is_past
from ssp_jax.language.morphology.german_phrases import opening_of
from ssp_jax.language.spans import Span, moved, overlap
from ssp_jax.language.tagging import FUNCTION_WORDS
from ssp_jax.language.tags import base_language
from ssp_jax.terms.mentions import Mention
from ssp_jax.terms.senses import misfit
from ssp_jax.terms.term import Term
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.segments import Segment
from ssp_jax.translation.strategies.constrained import forced_places

_LIGHT_VERB = {"": "make", "s": "makes", "es": "makes"}  # By the ending of the source's verb.
_NEXT_WORD = re.compile(r" (?!(?:and|or|to)\b)(\w+)")


def stray_nouns(draft: Draft, context: Context) -> list[Term]:
    """Those that were forced for a verb, and have found no phrase of their own, as "zur Anzeige" has."""
    segment, languages = draft.segment, tuple(map(base_language, context.models.languages))
    if languages != ("en", "de") or draft.best == draft.free:
        return []
    places = ((segment.terms[i], place) for i, place in forced_places(draft, context).items())
    return [
        term
        for term, place in places
        if word_class(term.targets[0], "de") == "noun"
        and misfit(term, segment.text, *languages)
        and not _has_phrase(draft.best.text, place[0])
    ]


def _has_phrase(text: str, noun: int) -> bool:
    opening = opening_of(text, noun)
    return bool(opening and (opening.determiner or opening.preposition))


def with_light_verb(segment: Segment, term: Term) -> Segment | None:
    """None unless the verb is in the present or an infinitive, and has an object."""
    assert term.span
    (start, end), text, noun = term.span, segment.text, term.source.lower()
    verb, following = _LIGHT_VERB.get(text[start:end].lower().removeprefix(noun)), _NEXT_WORD.match(text, end)
    if verb is None or is_past(noun) or not following or following[1] in FUNCTION_WORDS:
        return None
    lead = f"{verb.capitalize() if text[start].isupper() else verb} {indefinite_article(noun)} "
    phrase = f"{lead}{noun} of"

    def placed(span: Span) -> Span:
        if overlap(span, (start, end)):
            return start + len(lead), start + len(lead + noun)
        return moved(span, end, len(phrase) - (end - start))

    return dataclasses.replace(
        segment,
        text=text[:start] + phrase + text[end:],
        terms=tuple(
            dataclasses.replace(each, span=each.span and placed(each.span)) for each in segment.terms
        ),
        mentions=tuple(Mention(i, placed(span)) for i, span in segment.mentions),
    )
