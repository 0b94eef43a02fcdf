"""Makes the pronouns for a forced German or French noun agree with it, where an English source has them."""

from ssp_jax.language.morphology import pronouns
from ssp_jax.language.morphology.features import Gender
from ssp_jax.language.morphology.french_lexicon import is_noun, noun_features
from ssp_jax.language.morphology.german_genders import genders_of
from ssp_jax.language.spans import Span
from ssp_jax.language.tags import base_language
from ssp_jax.language.words import rest_of_word
from ssp_jax.terms.term import Term
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.constrained import forced_places
from ssp_jax.translation.strategies.mending.agreement.german import german_noun
from ssp_jax.translation.strategies.rewording import with_likeliest
from ssp_jax.translation.strategies.source_grammar import (
    has_relative_clause,
    may_own_something,
    pronouns_after,
    source_number,
)


async def make_pronouns_agree(draft: Draft, context: Context) -> Draft:
    rewordings = {"de": _in_german, "fr": _in_french}.get(context.matcher.language)
    if not rewordings or base_language(context.models.languages[0]) != "en" or draft.best == draft.free:
        return draft
    terms, source = draft.segment.terms, draft.segment.text
    antecedents = [i for i, term in enumerate(terms) if _is_antecedent(term, source)]
    forced = forced_places(draft, context) if antecedents else {}
    for i in (i for i in antecedents if i in forced or terms[i].genders):
        if place := context.matcher.locate(terms, draft.best.text)[i]:
            draft = await with_likeliest(draft, rewordings(terms[i], place, draft.best.text, source), context)
    return draft


def _is_antecedent(term: Term, source: str) -> bool:
    has_pronoun = any(test(term, source) for test in (has_relative_clause, pronouns_after, may_own_something))
    return has_pronoun and source_number(term, source, "en") != "plural"


def _in_german(term: Term, place: Span, text: str, source: str) -> list[str]:
    noun = german_noun(term, place, text)
    if not noun or text[slice(*noun.span)] not in (noun.lemma, f"{noun.lemma}s", f"{noun.lemma}es"):
        return []
    gender, *others = [noun.gender] if noun.gender else genders_of(noun.lemma)
    if others:
        return []
    if may_own_something(term, source):
        text = pronouns.german_possessive(text, noun.span, gender)
    texts = (
        pronouns.german_relatives(text, noun.span, gender) if has_relative_clause(term, source) else [text]
    )
    count = pronouns_after(term, source)
    return [new for each in texts for new in pronouns.german_personals(each, noun.span, gender, count)]


def _in_french(term: Term, place: Span, text: str, source: str) -> list[str]:
    word, stated = rest_of_word(text, place[0]), dict(term.genders).get(text[slice(*place)].lower())
    listed = {each.gender for each in noun_features(word) if each.number == "singular" and is_noun(word)}
    genders: set[Gender] = {stated} if stated else listed
    if len(genders) != 1:
        return []
    return pronouns.french_personals(text, place, genders.pop(), pronouns_after(term, source))
