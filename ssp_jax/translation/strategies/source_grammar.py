"""What an English source shows of a term: its number, tense or mood, its pronouns, and its compound."""

import re
from typing import Literal, TypeAlias

from ssp_jax.language.dictionary import is_content_word, listed_lemma
from ssp_jax.language.inflection import is_countable
from ssp_jax.language.morphology.english import (
    degree_of,
    is_mostly_adjective,
    is_mostly_verb,
    is_past,
    is_verb_form,
)
from ssp_jax.language.morphology.features import Degree, Number, Tense
from ssp_jax.language.spans import Span
from ssp_jax.language.spelling import plain
from ssp_jax.language.tagging import FUNCTION_WORDS, QUANTIFIERS, possible_parts_of_speech
from ssp_jax.terms.term import Term

Article: TypeAlias = Literal["the", "a"]

_ARTICLES: dict[str, Article] = {"the": "the", "The": "the", "a": "a", "an": "a"}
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
_COUNT = re.compile(rf"(?i)(?<![\w.,])(?:[2-9]|[1-9]\d\d?|both|{'|'.join(QUANTIFIERS)}) \Z")
_VERSION = re.compile(r"\w [A-Z]\w* \d+ \Z")  # "The Windows 10 settings"
_OBJECT = re.compile(r" (?:the|an?|its|their|your|our|all|no) ")
_OBJECT_PRONOUN = re.compile(r" (?:it|them|him|us|you)\b")
_RELATIVE = re.compile(r",? (?:that|(?:[a-z]+ )?which|whom?)\b")
_IT = re.compile(r"\bit\b(?!['’])")
# "It" stands for no noun in "it is safe to", "it takes an hour" or "it rains".
_EMPTY_IT = re.compile(
    r"\bit(?: \w+){1,4} (?:that|whether|to\b(?! (?:the|an?|your)\b))"
    r"|\bit (?:take|seem|appear|rain)|\bit['’]|\bthe[ym]\b"
)
_THIRD_PERSON = re.compile(r"(?i)\b(?:(?P<possessive>its|his|her)|s?he|him|it|they|them|their)\b")
_MOST_PRONOUNS = 3
_DEFINITE = frozenset({"the", "my", "your", "his", "its", "our", "their"})
_COPULA = re.compile(r"\b(?:is|are|was|were|be|been|not|it|them) (?:\w+ly )?\Z")
_POSSESSIVE = re.compile("['’]s? ")
_OPENING = re.compile(r"(?:(?:The|These|All|Both|Your|Our) (?:\w+ )?)?")
_MOST_ATTRIBUTES = 2


def source_classes(term: Term, text: str, language: str) -> frozenset[str]:
    """The parts of speech that a term may have. One without a place is taken for a noun."""
    if term.part_of_speech or not term.span:
        return frozenset({term.part_of_speech or "noun"})
    if source_degree(term, text, language):
        return frozenset({"adjective"})
    return possible_parts_of_speech(text, term.span, language)


def source_number(term: Term, text: str, language: str) -> Number | None:
    """None where the translation is free to differ: "information" may well be "Informationen"."""
    if not term.span or language != "en" or "noun" not in possible_parts_of_speech(text, term.span, "en"):
        return None
    written = text[slice(*term.span)].lower()
    if written != term.source.lower():
        return "plural" if written.endswith("s") and written[-3:] != term.source.lower()[-3:] else None
    head = written.split()[-1]
    # An entry in the plural may well have a singular target, "minutes" and "Protokoll", unless it is counted.
    if head.endswith("s") and listed_lemma(head, "en") not in (None, head):
        before = text[: term.span[0]]
        return "plural" if _COUNT.search(before) and not _VERSION.search(before) else None
    return "singular" if is_countable(head) else None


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


def source_degree(term: Term, text: str, language: str) -> Degree | None:
    """That of an adjective with an ending: "safer", "the cheapest"."""
    if not term.span or language != "en":
        return None
    return degree_of(text[slice(*term.span)].lower(), term.source.lower())


def is_last_part(term: Term, text: str, language: str) -> bool:
    """Whether it is sure that no noun follows the term."""
    if not term.span or language != "en":
        return False
    following = _NEXT_WORD.match(text, term.span[1])
    word = following[1] if following else ""
    return not word or word[0].isdigit() or word in FUNCTION_WORDS or not is_content_word(word, language)


def heads_phrase(term: Term, text: str, language: str) -> bool:
    """As `is_last_part`, but it also takes a likely verb or adverb for the end of the phrase."""
    following = _NEXT_WORD.match(text, term.span[1]) if term.span and language == "en" else None
    word = following[1] if following else ""
    is_conjugated = is_past(word) or (word.endswith("s") and is_mostly_verb(listed_lemma(word, "en") or word))
    return is_conjugated or word.endswith("ly") or is_last_part(term, text, language)


def ends_compound(term: Term, text: str) -> bool:
    """Whether an English noun, which is hardly an adjective, follows another: "the match percentage"."""
    before = "".join(text[: term.span[0]].split()[-1:]) if term.span else ""
    is_noun = not is_mostly_adjective(term.source.lower()) and is_countable(term.source.lower())
    return is_noun and before.isalpha() and is_countable(before.lower()) and heads_phrase(term, text, "en")


def is_attribute(term: Term, text: str) -> bool:
    """Whether an English adjective qualifies the word after it, and is no predicate."""
    is_predicate = term.span is None or _COPULA.search(text, 0, term.span[0])
    return not is_predicate and not heads_phrase(term, text, "en")


def precedes_one_noun(term: Term, text: str) -> bool:
    """Whether the word after an adjective ends their phrase: "current cell", not "current cell size"."""
    following = _NEXT_WORD.match(text, term.span[1]) if term.span else None
    return following is not None and heads_phrase(Term(following[1], (), span=following.span(1)), text, "en")


def instruction_opening(term: Term, text: str) -> str | None:
    """The "please", "never" or nothing before a term that, if it is a verb, makes the text an instruction."""
    opening = _INSTRUCTION.match(plain(text).lower())
    if opening and term.span and term.span[0] == opening.end():
        is_as_listed = text.lower().startswith(f"{term.source.lower().split()[0]} ", term.span[0])
        return opening[0].strip() if is_as_listed else None
    return None


def is_imperative(term: Term, text: str) -> bool:
    return instruction_opening(term, text) == ""


def is_subject(term: Term, text: str) -> bool:
    """Whether an English noun opens its sentence, and no complement follows it."""
    return bool(
        term.span and _OPENING.fullmatch(text, 0, term.span[0]) and not text.startswith(" of ", term.span[1])
    )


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


def may_own_something(term: Term, text: str) -> bool:
    """Whether the first pronoun of the third person is an "its", "his" or "her" after the term."""
    first = _THIRD_PERSON.search(text)
    return bool(term.span and first and first["possessive"] and first.start() > term.span[0])


def source_article(term: Term, text: str) -> Article | None:
    """The one right before a term."""
    before = text[: term.span[0]].split()[-1:] if term.span else []
    return _ARTICLES.get("".join(before))


def has_definite_determiner(term: Term, text: str) -> bool:
    """Whether "the" or a possessive comes before the term, with nothing but its attributes between."""
    return term.span is not None and _determiner(text, term.span)[1] in _DEFINITE


def is_possessor(term: Term, text: str) -> bool:
    """As in "the price of the product" and "the product's price"."""
    if not term.span:
        return False
    before, determiner = _determiner(text, term.span)
    return (before == "of" and determiner in _DEFINITE) or bool(_POSSESSIVE.match(text, term.span[1]))


def _determiner(text: str, noun: Span) -> tuple[str, str]:
    """The last function word before the attributes of a noun, after the word that precedes it."""
    words = ["", "", *text[: noun[0]].lower().split()[-_MOST_ATTRIBUTES - 2 :]]
    while _may_qualify(words[-1]):
        words.pop()
    return words[-2], words[-1]


def _may_qualify(word: str) -> bool:
    is_function_word = word in FUNCTION_WORDS or word in _DEFINITE or word in ("a", "an")
    return bool(word) and not is_function_word and not word.endswith(("s", ".", ":", ";"))
