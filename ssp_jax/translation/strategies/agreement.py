"""Makes the words around a forced German, French or English term agree with it.

A search picks the article several steps before it reaches the noun, for the word that the model had in mind.
Grammar says which phrases may be right. Where that leaves a choice, such as the case, the model makes it.
"""

import re
from typing import NamedTuple

from ssp_jax.language.dictionary import listed_lemma
from ssp_jax.language.inflection import is_countable, word_class
from ssp_jax.language.lemmas import root
from ssp_jax.language.morphology import english, french_agreement, german, german_agreement
from ssp_jax.language.morphology.features import Gender
from ssp_jax.language.morphology.french import declined_adjective
from ssp_jax.language.morphology.french_lexicon import is_noun
from ssp_jax.language.morphology.french_verbs import is_participle
from ssp_jax.language.morphology.german_genders import genders_of, is_dictionary_form
from ssp_jax.language.spans import Span
from ssp_jax.language.tagging import possible_parts_of_speech
from ssp_jax.language.tags import base_language
from ssp_jax.language.words import rest_of_word
from ssp_jax.terms.term import Term
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.constrained import with_likeliest
from ssp_jax.translation.strategies.source_grammar import is_definite, is_last_part, source_number

_WORD_START = re.compile(r"[\w-]*\Z")
_SMALL_WORD = re.compile(r"(?:\b[a-zäöü]\w*|^\w+) \Z")
_INDEFINITE_ARTICLE = re.compile(r"(?:(?<![\w'’-])a|(?:^|(?<=[.:] ))A)(n?) \Z")
_MORE_NOUN = re.compile(r"(?<=-)|/| (?!Ihr|Sie\b)[A-ZÄÖÜ]")


class GermanNoun(NamedTuple):
    span: Span
    lemma: str
    gender: Gender | None = None  # As the glossary states it.


async def make_phrases_agree(draft: Draft, context: Context) -> Draft:
    terms, matcher = draft.segment.terms, context.matcher
    rewordings = {"de": _in_german, "en": _in_english, "fr": _in_french}.get(matcher.language)
    if not rewordings or (draft.best == draft.free and not any(term.genders for term in terms)):
        return draft
    for i in (i for i in range(len(terms)) if i not in draft.segment.stand_ins):
        place = matcher.locate(terms, draft.best.text)[i]
        if not place or (_is_unchanged(place, draft) and not terms[i].genders):
            continue
        texts = rewordings(terms[i], place, draft, base_language(context.models.languages[0]))
        if not (_is_unchanged(place, draft) and draft.best.text in texts):
            draft = await with_likeliest(draft, texts, context)
    return draft


def _is_unchanged(place: Span, draft: Draft) -> bool:
    """Whether the free translation has the term too, after the same word."""
    before = draft.best.text[: place[0]].split(" ")[-2:]
    phrase = " ".join(before) + draft.best.text[slice(*place)]
    return re.search(rf"(?<!\w){re.escape(phrase)}", draft.free.text) is not None


def _in_german(term: Term, place: Span, draft: Draft, src_lang: str) -> list[str]:
    """The translations that may be right, or none if the phrase is not in question."""
    text = _with_small_adjective(term, place, draft)
    found = german_noun(term, place, text)
    if not found:
        return []
    (start, end), lemma, gender = found
    if _MORE_NOUN.match(text, end):
        return []
    if _is_unchanged(place, draft):  # The model's own phrase gives way only to a gender that is news to us.
        is_news = gender and genders_of(lemma) != {gender}
        return german_agreement.agreeing(text, (start, end), lemma, None, gender) if is_news else []
    number = source_number(term, draft.segment.text, src_lang) if end <= place[1] else None
    if number == "singular" and not is_last_part(term, draft.segment.text, src_lang):
        number = None  # A "space list" may be a "Liste der Spaces".
    texts = german_agreement.agreeing(text, (start, end), lemma, number, gender)
    before = "".join(text[:start].split()[-1:])
    had_article = _had_article(term, before, draft)
    if not texts and number == "singular" and (had_article or is_definite(term, draft.segment.text)):
        return german_agreement.with_article(text, (start, end), lemma, gender)
    # Words that the free translation had too were chosen for its noun, and may fit this one in another case.
    is_kept = before.lower() in draft.free.text.lower().split()
    return texts if is_kept or text not in texts else [text]


def _had_article(term: Term, before: str, draft: Draft) -> bool:
    """A heading has no articles, but "Geben Sie den Namen ein" shows that its translation needs one."""
    source, free = draft.segment.text, draft.free.text
    if term.span and source[term.span[0]].isupper() and source.endswith("."):
        return False  # It names a button.
    return free.count(f" {before} ") == 1 and bool(re.search(rf" {re.escape(before)} d(e[mnr]|ie|as) ", free))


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
        start = first - len(_WORD_START.findall(text, 0, first)[0])
        if rest := rest_of_word(text, last):
            tail = rest.rpartition("-")[2].capitalize()
            is_singular = listed_lemma(tail, "de") and is_dictionary_form(tail)
            return GermanNoun((start, last + len(rest)), text[start:last] + rest) if is_singular else None
        forms = map(str.lower, (own[head], *german.noun_forms(own[head])))
        if is_dictionary_form(own[head]) and words[head].lower() in forms:
            gender = dict(term.genders).get(" ".join(own))
            return GermanNoun((start, last), text[start : first + 1] + own[head][1:], gender)
    return None


def _in_french(term: Term, place: Span, draft: Draft, src_lang: str) -> list[str]:
    text, (start, _) = draft.best.text, place
    word = rest_of_word(text, start)
    span = start, start + len(word)
    for target, gender in term.genders:
        if root(rest_of_word(target, 0).lower(), "fr") == root(word.lower(), "fr"):
            return french_agreement.agreeing(text, span, gender)
    if _is_unchanged(place, draft):
        return []
    if word in term.targets and word_class(word, "fr"):
        return [french_agreement.with_negation_first(text, span)]
    if any(word_class(target, "fr") and is_participle(word, target) for target in term.targets):
        return [french_agreement.with_plural_participle(text, span)]
    kinds = {term.part_of_speech} - {None} or set(
        possible_parts_of_speech(draft.segment.text, term.span, src_lang) if term.span else ["noun"]
    )
    forms, is_counted = declined_adjective(word), is_countable(term.source)
    nouns = [target for target in term.targets if target in forms.values() and is_noun(target)]
    if nouns and kinds == {"noun"} and is_counted and not is_noun(word) and not word.endswith("s"):
        # It was declined like an adjective, to suit the article: "une permise".
        restored = text[:start] + nouns[0] + text[span[1] :]
        return french_agreement.agreeing(restored, (start, start + len(nouns[0])))
    if forms and (kinds == {"adjective"} or not (term.part_of_speech or (is_noun(word) and is_counted))):
        # A model prefers the shorter form, so it is not asked.
        return [french_agreement.with_agreeing_adjective(text, place)] if span == place else []
    if "noun" not in kinds or (not is_noun(word) and (forms or word_class(word, "fr"))):
        return []
    return french_agreement.agreeing(text, span)


def _in_english(term: Term, place: Span, draft: Draft, src_lang: str) -> list[str]:
    text = draft.best.text
    written = _INDEFINITE_ARTICLE.search(text, 0, place[0])
    article = english.indefinite_article(rest_of_word(text, place[0]).partition("-")[0])
    return [text[: written.start(1)] + article[1:] + text[written.end(1) :]] if written and article else []
