"""Decides whether source words are an inflected form of an entry. A wrong yes would force a wrong term."""

import functools

from ssp_jax.language.dictionary import listed_lemma
from ssp_jax.language.inflection import inflected_forms, word_class
from ssp_jax.language.morphology import english
from ssp_jax.language.spans import Span
from ssp_jax.language.spelling import fold, fold_all
from ssp_jax.language.tagging import possible_parts_of_speech
from ssp_jax.terms.list_capitals import without_capital
from ssp_jax.terms.senses import fits
from ssp_jax.terms.term import Term
from ssp_jax.terms.units import cut


def is_source_form(term: Term, text: str, span: Span, language: str, tgt_lang: str | None) -> bool:
    """Whether `text[span]` is a form of the term's source, in English, German or French.

    An English entry without a part of speech is taken to have that of its target, so that "state" for
    "Zustand" finds "two states", but neither "stated" nor "it states".
    """
    found = text[slice(*span)]
    guessed = None
    if language == "en" and tgt_lang in ("de", "fr") and term.targets and not term.part_of_speech:
        target = term.targets[0]
        if term.source[0].isupper():
            target = without_capital(target, term.source, language, tgt_lang)
        guessed = word_class(target, tgt_lang) or "noun"
    if _keys(found, language) not in _form_keys(term.source, language, term.part_of_speech or guessed):
        return False
    if language == "de":
        return not (term.source.istitle() and found.islower())  # "Recht" is not in "die rechte Hand".
    if language != "en" or term.part_of_speech:
        return True
    first, source = fold(found.split()[0]), fold(term.source.split()[0])
    is_conjugated = first != source and not first.endswith("s") and english.is_verb_form(first, source)
    if is_conjugated and (
        english.is_noun_in_ing(first, source) or not (guessed or english.is_mostly_verb(source))
    ):
        return False
    return fits(guessed, possible_parts_of_speech(text, span, language))


@functools.lru_cache(maxsize=2**14)
def _form_keys(source: str, language: str, part_of_speech: str | None) -> frozenset[tuple[str, ...]]:
    """Entries are matched in any case, so they are inflected in the case that the dictionary has."""
    if language == "de":
        is_noun = source.isalpha() and source.islower() and listed_lemma(source, "de") is None
        spellings = [source, source.capitalize()] if is_noun else [source]
    else:
        spellings = [source.lower()]
    forms = (form for spelling in spellings for form in inflected_forms(spelling, language, part_of_speech))
    texts = [form[0] for form in forms if len(form) == 1]
    if source.split()[-1].isupper():
        texts.append(source + "s")  # NGOs.
    return frozenset(_keys(text, language) for text in texts)


def _keys(text: str, language: str) -> tuple[str, ...]:
    return tuple(fold_all(cut(text, language, False)[1::2]))
