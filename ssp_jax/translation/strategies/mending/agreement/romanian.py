"""The Romanian phrases that may be right around a forced term."""

import re

from ssp_jax.language.morphology import romanian_agreement
from ssp_jax.language.spans import Span
from ssp_jax.language.spelling import with_commas_below
from ssp_jax.terms.term import Term
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.mending.agreement.changes import is_unchanged
from ssp_jax.translation.strategies.rewording import with_text
from ssp_jax.translation.strategies.source_grammar import (
    has_definite_determiner,
    heads_phrase,
    is_possessor,
    source_classes,
    source_number,
)

_WITH_CEDILLA = re.compile(r"\w*[şţŞŢ]\w*")


def rewordings(term: Term, place: Span, draft: Draft, src_lang: str) -> list[str]:
    """A model that copies a word leaves it in its dictionary form, in which a noun has no article."""
    source, text = draft.segment.text, draft.best.text
    others = romanian_agreement.subjunctives(text, place) or romanian_agreement.plural_predicates(text, place)
    if others or "noun" not in source_classes(term, source, src_lang):
        return others
    usage = romanian_agreement.Usage()
    if heads_phrase(term, source, src_lang) and not is_unchanged(place, draft):
        is_subject = place[0] == 0 and source.endswith(".")
        is_definite = is_subject or has_definite_determiner(term, source)
        usage = romanian_agreement.Usage(
            source_number(term, source, src_lang), is_definite, is_possessor(term, source)
        )
    genders = dict(term.genders)
    found = (
        romanian_agreement.agreeing(text, place, each, usage, genders.get(each)) for each in term.targets
    )
    return next(filter(None, found), [])


def unify_diacritics(draft: Draft, context: Context) -> Draft:
    """A model often writes the cedilla, and the line should not have it beside a term's comma below."""
    text = draft.best.text
    if context.matcher.language != "ro" or draft.best == draft.free or not re.search("[șțȘȚ]", text):
        return draft
    given = [draft.segment.text, *(target for term in draft.segment.terms for target in term.targets)]

    def unified(word: re.Match[str]) -> str:
        return word[0] if any(word[0] in each for each in given) else with_commas_below(word[0])

    return with_text(draft, _WITH_CEDILLA.sub(unified, text), context)
