"""What an English source shows of a term: its number or tense, and whether it ends a compound."""

import re

from ssp_jax.language.dictionary import is_content_word
from ssp_jax.language.inflection import is_countable
from ssp_jax.language.morphology.english import is_verb_form
from ssp_jax.language.morphology.features import Number, Tense
from ssp_jax.language.tagging import possible_parts_of_speech
from ssp_jax.terms.term import Term

_NEXT_WORD = re.compile(r"[ -](\w+)")


def source_number(term: Term, text: str, language: str) -> Number | None:
    """None where the translation is free to differ: "information" may well be "Informationen"."""
    if not term.span or language != "en" or "noun" not in possible_parts_of_speech(text, term.span, "en"):
        return None
    written = text[slice(*term.span)].lower()
    if written != term.source.lower():
        return "plural" if written.endswith("s") else None
    return "singular" if is_countable(written.split()[-1]) else None


def source_tense(term: Term, text: str, language: str) -> Tense | None:
    """Only for a third person and for a past. Any other English form stands for too many."""
    if not term.span or language != "en" or "verb" not in possible_parts_of_speech(text, term.span, "en"):
        return None
    written, verb = (each.lower().split()[0] for each in (text[slice(*term.span)], term.source))
    if written.endswith("ing") or not is_verb_form(written, verb):
        return None
    return "present" if written.endswith("s") else "past"


def is_last_part(term: Term, text: str, language: str) -> bool:
    """Whether it is sure that no noun follows the term."""
    if not term.span or language != "en":
        return False
    following = _NEXT_WORD.match(text, term.span[1])
    return not (following and is_content_word(following[1], language))
