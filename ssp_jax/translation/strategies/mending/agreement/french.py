"""The French phrases that may be right around a forced term."""

import re

from ssp_jax.language.inflection import is_countable, plural_forms, word_class
from ssp_jax.language.lemmas import root
from ssp_jax.language.morphology import french_agreement
from ssp_jax.language.morphology.english import is_mostly_adjective
from ssp_jax.language.morphology.french import declined_adjective
from ssp_jax.language.morphology.french_lexicon import is_noun
from ssp_jax.language.morphology.french_verbs import is_participle
from ssp_jax.language.spans import Span
from ssp_jax.language.words import rest_of_word
from ssp_jax.terms.term import Term
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.mending.agreement.changes import is_unchanged
from ssp_jax.translation.strategies.source_grammar import (
    is_attribute,
    precedes_one_noun,
    source_classes,
    source_number,
)

_LINK = re.compile(r"(?P<noun>\w+) d(?:e |['’])\Z")


def rewordings(term: Term, place: Span, draft: Draft, src_lang: str) -> list[str]:
    text, (start, _) = draft.best.text, place
    word = rest_of_word(text, start)
    span = start, start + len(word)
    for target, gender in term.genders:
        if root(rest_of_word(target, 0).lower(), "fr") == root(word.lower(), "fr"):
            return french_agreement.agreeing(text, span, gender)
    if is_unchanged(place, draft):
        return []
    kinds = source_classes(term, draft.segment.text, src_lang)
    is_verb = "verb" in kinds or not is_noun(word)
    if is_verb and word in term.targets and word_class(word, "fr"):
        return [french_agreement.with_negation_first(text, span)]
    if any(word_class(target, "fr") and is_participle(word, target) for target in term.targets):
        return [french_agreement.with_plural_participle(text, span)]
    forms, is_counted = declined_adjective(word), is_countable(term.source)
    nouns = [target for target in term.targets if target in forms.values() and is_noun(target)]
    if nouns and kinds == {"noun"} and is_counted and not is_noun(word) and not word.endswith("s"):
        # It was declined like an adjective, to suit the article: "une permise".
        restored = text[:start] + nouns[0] + text[span[1] :]
        return french_agreement.agreeing(restored, (start, start + len(nouns[0])))
    if forms and span == place and _qualifies_noun(term, draft.segment.text, src_lang):
        text, place = _without_de(text, place, draft.free.text)
        of_one_noun = precedes_one_noun(term, draft.segment.text)
        return [french_agreement.with_agreeing_adjective(text, place, of_one_noun=of_one_noun)]
    if forms and (kinds == {"adjective"} or not (term.part_of_speech or (is_noun(word) and is_counted))):
        # A model prefers the shorter form, so it is not asked.
        return [french_agreement.with_agreeing_adjective(text, place)] if span == place else []
    if "noun" not in kinds or (not is_noun(word) and (forms or word_class(word, "fr"))):
        return []
    if word in term.targets and source_number(term, draft.segment.text, src_lang) == "plural":
        # A repeat may have been written as the term is listed.
        text = french_agreement.with_plural_noun(text, span, next(iter(plural_forms(word, "fr")), word))
    return french_agreement.agreeing(text, (start, start + len(rest_of_word(text, start))))


def _qualifies_noun(term: Term, source: str, src_lang: str) -> bool:
    """As "current" does in "the current cell", though it is a noun too."""
    is_adjective = src_lang == "en" and not term.part_of_speech and is_mostly_adjective(term.source.lower())
    return is_adjective and is_attribute(term, source)


def _without_de(text: str, adjective: Span, free: str) -> tuple[str, Span]:
    """A model that takes an adjective for a noun makes it a complement: "la cellule d'actif"."""
    start, end = adjective
    link = _LINK.search(text, 0, start)
    if not link or f"{link['noun']} d" in free:
        return text, adjective
    space = link.end("noun") + 1
    return text[:space] + text[start:], (space, space + end - start)
