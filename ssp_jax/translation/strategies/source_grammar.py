"""What an English source shows of a term: its number, tense or mood, its pronouns, and its compound."""

import re

from ssp_jax.language.dictionary import is_content_word
from ssp_jax.language.inflection import is_countable
from ssp_jax.language.morphology.english import is_verb_form
from ssp_jax.language.morphology.features import Number, Tense
from ssp_jax.language.spelling import plain
from ssp_jax.language.tagging import FUNCTION_WORDS, possible_parts_of_speech
from ssp_jax.terms.term import Term

_NEXT_WORD = re.compile(r"[ -](\w+)")
# In a negation, or in a question with a short subject.
_DO_SUPPORT = re.compile(
    r"\b(does|did)(?: not|n['’]t) (?:\w+ly )?\Z"
    r"|^(?:(?:Wh\w+|How) )?([Dd]oes|[Dd]id) (?:(?:the|an?|this|my|your) )?\w+ \Z"
)
# After a bare "is", it may be a gerund: "the next step is testing".
_PROGRESSIVE = re.compile(r"\bis(?: not|n['’]t| no longer| still| now| currently) \Z")
_INSTRUCTION = re.compile("(?:(?:please|always|never|do not|don't) )?")
_PLURAL_SUBJECT = re.compile(r"(?:^|, |\b(?:and|if|that|when) )([Ww]e|[Tt]hey) (?:\w+ly |also |never )?\Z")
_OBJECT = re.compile(r" (?:the|an?|its|their|your|our|all|no) ")
_OBJECT_PRONOUN = re.compile(r" (?:it|them|him|us|you)\b")
_RELATIVE = re.compile(r",? (?:that|(?:[a-z]+ )?which|whom?)\b")
_IT = re.compile(r"\bit\b(?!['’])")
# "It" stands for no noun in "it is safe to", "it takes an hour" or "it rains".
_EMPTY_IT = re.compile(
    r"\bit(?: \w+){1,4} (?:that|whether|to (?!(?:the|an?|your)\b))"
    r"|\bit (?:take|seem|appear|rain)|\bit['’]|\bthe[ym]\b"
)
_MOST_PRONOUNS = 3


def source_number(term: Term, text: str, language: str) -> Number | None:
    """None where the translation is free to differ: "information" may well be "Informationen"."""
    if not term.span or language != "en" or "noun" not in possible_parts_of_speech(text, term.span, "en"):
        return None
    written = text[slice(*term.span)].lower()
    if written != term.source.lower():
        return "plural" if written.endswith("s") and written[-3:] != term.source.lower()[-3:] else None
    return "singular" if is_countable(written.split()[-1]) else None


def source_tense(term: Term, text: str, language: str) -> Tense | None:
    """Only where the form or its pronoun shows it. Any other English verb stands for too many."""
    if not term.span or language != "en" or "verb" not in possible_parts_of_speech(text, term.span, "en"):
        return None
    (start, end), verb = term.span, term.source.lower().split()[0]
    written = text[start:end].lower().split()[0]
    if written == verb and (do := _DO_SUPPORT.search(text, 0, start)):
        return "present" if (do[1] or do[2]).lower() == "does" else "active past"
    if written == verb and (subject := _PLURAL_SUBJECT.search(text, 0, start)):
        return "first plural" if subject[1].lower() == "we" else "third plural"
    if not is_verb_form(written, verb):
        return None
    if written.endswith("ing"):
        return "present" if _PROGRESSIVE.search(text, 0, start) else None
    return "present" if written.endswith("s") else "active past" if _OBJECT.match(text, end) else "past"


def is_last_part(term: Term, text: str, language: str) -> bool:
    """Whether it is sure that no noun follows the term."""
    if not term.span or language != "en":
        return False
    following = _NEXT_WORD.match(text, term.span[1])
    return not (following and is_content_word(following[1], language) and following[1] not in FUNCTION_WORDS)


def instruction_opening(term: Term, text: str) -> str | None:
    """The "please", "never" or nothing before a term that, if it is a verb, makes the text an instruction."""
    opening = _INSTRUCTION.match(plain(text).lower())
    if opening and term.span and term.span[0] == opening.end():
        is_as_listed = text.lower().startswith(f"{term.source.lower().split()[0]} ", term.span[0])
        return opening[0].strip() if is_as_listed else None
    return None


def is_imperative(term: Term, text: str) -> bool:
    return instruction_opening(term, text) == ""


def has_object(term: Term, text: str) -> bool:
    return bool(
        term.span and (_OBJECT.match(text, term.span[1]) or _OBJECT_PRONOUN.match(text, term.span[1]))
    )


def has_relative_clause(term: Term, text: str) -> bool:
    return bool(term.span and _RELATIVE.match(text, term.span[1]))


def pronouns_after(term: Term, text: str) -> int:
    """How often "it" follows a term. It is 0 if other pronouns may be mistaken for those."""
    count = len(_IT.findall(text, term.span[1])) if term.span else 0
    return count if count <= _MOST_PRONOUNS and not _EMPTY_IT.search(text) else 0


def is_definite(term: Term, text: str) -> bool:
    return bool(term.span and text[: term.span[0]].lower().split()[-1:] == ["the"])
