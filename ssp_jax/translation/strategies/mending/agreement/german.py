"""The German phrases that may be right around a forced term."""

import re
from typing import NamedTuple

from ssp_jax.language.dictionary import lemmatize, listed_lemma
from ssp_jax.language.inflection import inflected_forms, plural_forms, word_class
from ssp_jax.language.morphology import german, german_agreement, german_plurals
from ssp_jax.language.morphology.features import Gender
from ssp_jax.language.morphology.german_declension import CONTRACTIONS, GOVERNED
from ssp_jax.language.morphology.german_genders import genders_of, is_dictionary_form
from ssp_jax.language.morphology.german_phrases import MORE_NOUN, opening_of
from ssp_jax.language.morphology.german_subjects import with_plural_verb
from ssp_jax.language.spans import Span, overlap
from ssp_jax.language.words import rest_of_word, start_of_word
from ssp_jax.terms.term import Term
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.mending.agreement.changes import is_unchanged
from ssp_jax.translation.strategies.rewording import with_likeliest
from ssp_jax.translation.strategies.source_grammar import (
    Article,
    ends_compound,
    is_attribute,
    is_last_part,
    is_subject,
    source_article,
    source_number,
)

_SMALL_WORD = re.compile(r"(?:\b[a-zäöü]\w*|^\w+) \Z")
_NOUN = re.compile(r"(?<= )[A-ZÄÖÜ][\w-]*[a-zäöüß]{3}\b(?!-)")
_NOUN_BEFORE = re.compile(r"(?<= )([A-ZÄÖÜ][\w-]+) \Z")
_NEXT_NOUN = re.compile(r" (?!Ihr|Ihnen\b|Sie\b)[A-ZÄÖÜ]")


class GermanNoun(NamedTuple):
    span: Span
    lemma: str
    gender: Gender | None = None  # As the glossary states it.


def rewordings(term: Term, place: Span, draft: Draft, src_lang: str) -> list[str]:
    """The translations that may be right, or none if the phrase is not in question."""
    text = _with_small_adjective(term, place, draft)
    found = german_noun(term, place, text)
    if not found:
        if not is_unchanged(place, draft) and (plurals := _in_plural(term, place, text, draft.segment.text)):
            return plurals
        return _declined_attributes(term, place, text, draft.segment.text) if src_lang == "en" else []
    (start, end), lemma, gender = found
    may_be_named = text.startswith(" ", end) and is_last_part(term, draft.segment.text, src_lang)
    if MORE_NOUN.match(text, end) and not may_be_named:  # In "die Taste Start", the term is the head.
        return []
    if is_unchanged(place, draft):  # The model's own phrase gives way only to a gender that is news to us.
        is_news = gender and genders_of(lemma) != {gender}
        return german_agreement.agreeing(text, (start, end), lemma, None, gender) if is_news else []
    number = source_number(term, draft.segment.text, src_lang) if end <= place[1] else None
    if number == "singular" and not is_last_part(term, draft.segment.text, src_lang):
        number = None  # A "space list" may be a "Liste der Spaces".
    text = with_plural_verb(text, (start, end), number, is_sure=is_subject(term, draft.segment.text))
    texts = german_agreement.agreeing(text, (start, end), lemma, number, gender)
    before = "".join(text[:start].split()[-1:])
    if not texts and number == "singular" and not _is_set_phrase(before, text, draft.free.text):
        article = source_article(term, draft.segment.text) or _lost_article(term, before, draft)
        if article:
            return german_agreement.with_article(text, (start, end), lemma, gender, definite=article == "the")
    # Words that the free translation had too were chosen for its noun, and may fit this one in another case.
    is_kept = before.lower() in draft.free.text.lower().split()
    return texts if is_kept or text not in texts else [text]


async def decline_other_nouns(draft: Draft, context: Context) -> Draft:
    """Forcing changes other nouns too. The phrase of one gives way only if no reading makes it agree."""
    terms = [place for place in context.matcher.locate(draft.segment.terms, draft.best.text) if place]
    for noun in reversed(list(_NOUN.finditer(draft.best.text))):  # From the right, so that the places hold.
        text, span = draft.best.text, noun.span()
        is_new = text.startswith(noun[0], span[0]) and not is_unchanged(span, draft)
        if is_new and not (MORE_NOUN.match(text, span[1]) or any(overlap(span, term) for term in terms)):
            draft = await with_likeliest(draft, german_agreement.with_own_gender(text, span), context)
    return draft


def _in_plural(term: Term, place: Span, text: str, source: str) -> list[str]:
    """An entry that is listed in the plural still has a dative, and a verb: "von den Umsatzerlösen"."""
    noun, end = term.targets[0].rpartition(" ")[2], place[1]
    lemma, start = lemmatize(noun, "de"), end - len(noun)
    is_whole = text.endswith(noun, 0, end) and not (start_of_word(text, start) or rest_of_word(text, end))
    if not is_whole or MORE_NOUN.match(text, end) or noun not in plural_forms(lemma, "de"):
        return []
    if german_plurals.may_be_singular(noun, lemma):
        return []
    text = with_plural_verb(text, (start, end), "plural", is_sure=is_subject(term, source))
    return german_agreement.agreeing(text, (start, end), lemma, "plural")


def _declined_attributes(term: Term, place: Span, text: str, source: str) -> list[str]:
    """An adjective that was copied beside its noun, with each ending: "nur befugt Mitarbeiter"."""
    (start, end), word = place, text[slice(*place)]
    if not (word in term.targets and german.is_adverb(word)):
        return []
    forms = [form for form, *_ in inflected_forms(word, "de")[1:] if german.is_declined_adjective(form)]
    if _NEXT_NOUN.match(text, end) and is_attribute(term, source):
        return [text[:start] + form + text[end:] for form in forms]
    # It was listed for the last noun of an English compound, and took its place: "der Anteil prozentual".
    noun = _NOUN_BEFORE.search(text, 0, start)
    opening = noun and opening_of(text, noun.start())
    is_singular = noun and opening and opening.determiner and is_dictionary_form(noun[1])
    if not (noun and is_singular and forms and ends_compound(term, source)):
        return []
    lead = f"{text[: noun.start()]}{forms[0]} "
    moved = lead + noun[1] + text[end:]
    return german_agreement.agreeing(moved, (len(lead), len(lead + noun[1])), noun[1], "singular")


def _is_set_phrase(before: str, text: str, free: str) -> bool:
    """Whether the model's own noun had no article after that preposition either: "auf Antrag"."""
    bare = re.compile(rf"\b{re.escape(before)} [A-ZÄÖÜ]")
    return before.lower() in GOVERNED and len(bare.findall(free)) >= len(bare.findall(text))


def _lost_article(term: Term, before: str, draft: Draft) -> Article | None:
    """A heading has no articles, but "Geben Sie den Namen ein" shows that its translation needs one."""
    source, free = draft.segment.text, draft.free.text
    start, end = term.span or (0, 0)
    if source.endswith(".") and (source[start].isupper() or source.startswith((" to ", " of "), end)):
        return None  # It names a button, or is in a set phrase: "with respect to".
    words = " ".join(CONTRACTIONS.get(word, word) for word in free.split())
    following = re.findall(rf" {re.escape(before)} (\w+)", words)
    return "the" if len(following) == 1 and following[0] in ("der", "die", "das", "dem", "den") else None


def _with_small_adjective(term: Term, place: Span, draft: Draft) -> str:
    """A model that expects a noun gives its capital to the term's first word: "jede Betroffene Person"."""
    text, start = draft.best.text, place[0]
    is_small = all(target[0].islower() and not target.islower() for target in term.targets)
    is_label = term.span and draft.segment.text[term.span[0]].isupper()
    if not is_small or is_label or not _SMALL_WORD.search(text, 0, start):
        return text
    return text[:start] + text[start].lower() + text[start + 1 :]


def german_noun(term: Term, place: Span, text: str) -> GermanNoun | None:
    """The word that heads the term, or the compound that holds it."""
    written = text[slice(*place)]
    if written.istitle() and written.lower() in term.targets and word_class(written.lower(), "de") == "verb":
        return GermanNoun(place, written)  # "Das Speichern".
    words = written.split(" ")
    for own in map(str.split, term.targets):
        head = german.head_of(own)
        if head is None or len(own) != len(words):
            continue
        first = place[0] + sum(len(word) + 1 for word in words[:head])
        last = first + len(words[head])
        start = first - len(start_of_word(text, first))
        if rest := rest_of_word(text, last):
            tail = rest.rpartition("-")[2].capitalize()
            is_singular = listed_lemma(tail, "de") and is_dictionary_form(tail)
            return GermanNoun((start, last + len(rest)), text[start:last] + rest) if is_singular else None
        forms = map(str.lower, (own[head], *german.noun_forms(own[head])))
        if is_dictionary_form(own[head]) and words[head].lower() in forms:
            gender = dict(term.genders).get(" ".join(own))
            return GermanNoun((start, last), text[start : first + 1] + own[head][1:], gender)
    return None
