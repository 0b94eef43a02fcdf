"""Tells the part of speech of a phrase from the words around it, where they leave no doubt.

General taggers learn from news, and read the verbs of instructions and labels as nouns. They also always
answer, and a wrong answer here costs the user a required term.
"""

import dataclasses
import re
from collections.abc import Iterator

from ssp_jax.language.dictionary import frequency, is_content_word, listed_lemma
from ssp_jax.language.inflection import word_class
from ssp_jax.language.morphology.english import PARTICLES, is_conjugable, is_mostly_adjective, is_past
from ssp_jax.language.spans import Span
from ssp_jax.language.spelling import plain
from ssp_jax.language.tags import base_language

ANY = frozenset({"noun", "verb", "adjective", "adverb"})
_NOUN = frozenset({"noun"})
_VERB = frozenset({"verb"})
_ADJECTIVE_ONLY = frozenset({"adjective"})
_NO_VERB = ANY - _VERB
_REACH = 80  # In characters, on each side.
_TOKEN = re.compile(r"\w+(?:'(?:t|s|ll|re|ve|d)\b)?|\S")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ARTICLES = _words("a an the my your our their its his every another no")
_DETERMINERS = _ARTICLES | _words("this these those all any each some both several")
_OBJECTS = _words("it them me us him yourself everything something anything")
_BEFORE_VERB = _words(
    "please i we they he she can cannot could may might must shall should will would can't won't don't "
    "doesn't didn't couldn't shouldn't let's you'll we'll who"
)
_PREPOSITIONS = _words("of in on at for with from by about into per without during between under via through")
_AUXILIARIES = _words("is are was were has have had can cannot could may must should will would does did")
_COPULAS = _words("is are was were be been being")
_ADVERBS = _words("also always never often then now just only first not still simply already again")
_CLAUSE_OPENERS = _words(". ! ? : ; , ( - – • * and or but")
_SUBORDINATORS = _words("if when that which before after until unless once where while because as then")
_BEFORE_SUBJECT = _SUBORDINATORS | _AUXILIARIES | _ADVERBS | _words("and or but so do how what why shall")
QUANTIFIERS = _words("two three four five six seven eight nine ten many few several")
_TIMES = _words("every each this")  # "The service updates every night" proves nothing.
_DO = _words("do does did")
_BEFORE_BARE_VERB = _DO | _words("let lets help helps make makes and or can should will must to")
_BEFORE_INFINITIVE = _words(
    "able unable how want wants need needs try tries like wish have has failed here tap click "
    "order used needed required designed intended obliged possible"
)
_PHRASE_ENDS = _PREPOSITIONS | _AUXILIARIES | _words(". ! ? : ; ) to that")
FUNCTION_WORDS = (
    _PREPOSITIONS | _AUXILIARIES | _SUBORDINATORS | _words("shall might nor within against whose")
)
_VERBS_WITH_OF = "approve", "consist", "dispose", "inform", "notif", "think"
_OWN_PARTICIPLE = re.compile(
    r"(?:re|pre|off|in|out|over|broad|fore)?(?:set|put|cut|shut|split|cast|run|read|spread|hit)"
)
_LY = re.compile(r".{4,}(?<![bp])ly")
_ADJECTIVE = re.compile(r"new|old|last|latest|same|other|own|current|.{3,}(ous|ful|[ai]ble|ical)")
_ADJECTIVE_ENDING = re.compile(r"..(al|ive|ar)$")  # Not -ent or -ic: "current limit", "logic gate".
# After a particle these start no noun phrase, which would make it a preposition: "turn the knob on the left".
_AFTER_PARTICLE = (_PREPOSITIONS | _SUBORDINATORS) - {"of", "that", "which"} | _words(
    r"again and every first now or \w+ly"
)
_SECOND_PREPOSITION = re.compile(r" (?:and|or) \w+ (?:the|an?) ")  # "the value in and around the table"
_END_OF_VERB = rf"(?:\s*[,.;:!?)]|\Z| (?:{'|'.join(_AFTER_PARTICLE)})\b)"
_SHORT_OBJECT = rf"{'|'.join(_OBJECTS)}|(?:{'|'.join(_DETERMINERS)})(?: [\w-]+){{1,3}}?"
_SPLIT_VERB = re.compile(rf"\b(?=(\w+) (?:{_SHORT_OBJECT}) ({'|'.join(PARTICLES)}){_END_OF_VERB})")
# With a phrase in the particle's place. Before any other than "into", a bare noun is seldom an object.
_SPLIT_IDIOM = re.compile(
    rf"\b(?=(\w+) (?:{_SHORT_OBJECT}|\w+(?: \w+)?(?= into)) "
    rf"((?:into|out of|in|on|at|under) \w+|available|public)(?:{_END_OF_VERB}|(?<=available) to ))"
)

_FRENCH_DETERMINERS = _words("un une des du au aux cet cette ces mon ma mes son sa ses votre vos notre nos")
_FRENCH_BEFORE_VERB = _words("je j tu il elle on ils elles ne n se s qui veuillez")


@dataclasses.dataclass(frozen=True)
class _Neighbours:
    before: list[str]  # The nearest first. The start and end of the text read as full stops.
    words: list[str]
    after: list[str]


def possible_parts_of_speech(text: str, span: Span, language: str) -> frozenset[str]:
    """What `text[span]` may be, out of `ANY`. Languages other than English, German and French give all."""
    start, end = span
    pieces = text[max(0, start - _REACH) : start], text[start:end], text[end : end + _REACH]
    before, words, after = (_TOKEN.findall(plain(piece)) for piece in pieces)
    rule = {"en": _english, "de": _german, "fr": _french}.get(base_language(language))
    if not (rule and words) or "-" in (pieces[0][-1:], pieces[2][:1]):
        return ANY
    return rule(_Neighbours([*reversed(before), ".", ".", "."], words, [*after, ".", ".", "."]))


def split_verbs(text: str) -> Iterator[tuple[Span, Span]]:
    """Each English word that an object may part from the rest of its verb, and that rest.

    So in "turn it off" and in "take the risk into account".
    """
    for found in (*_SPLIT_IDIOM.finditer(text), *_SPLIT_VERB.finditer(text)):
        if found[1].lower() not in FUNCTION_WORDS and not _SECOND_PREPOSITION.match(text, found.end(2)):
            yield found.span(1), found.span(2)


def _english(context: _Neighbours) -> frozenset[str]:
    before, after = _without_numerals(context)
    word = context.words[0].lower()
    is_participle = is_past(word) or (word.endswith("ing") and listed_lemma(word, "en") not in (None, word))
    if is_participle and len(context.words) > 1:
        return ANY  # A "stored procedure", or "logged in".
    is_label = context.words[0].istitle() and before[0].isalpha()  # "The Create View dialog", "Choose Save".
    ends_phrase = after[0] in _PHRASE_ENDS
    if len(context.words) == 1 and _is_attribute(word, _after_coordination(after)):
        return ANY if is_label else _ADJECTIVE_ONLY
    if _opens_noun_phrase(before, context.words[-1].lower()):
        return _NOUN if ends_phrase else ANY if is_participle or is_label else _NO_VERB
    while before[0] in _ADVERBS or _LY.fullmatch(before[0]):
        before = ["don't", *before[2:]] if before[1] in _DO and before[0] == "not" else before[1:]
    if word in _ADVERBS or _LY.fullmatch(word):
        return ANY
    is_after_modal = before[0] in _BEFORE_VERB and before[1] not in _ARTICLES  # Not in "the May report".
    if is_after_modal or (before[0] == "you" and before[1] in _CLAUSE_OPENERS | _SUBORDINATORS):
        return _VERB
    if is_participle:
        return _VERB if after[0] in _ARTICLES | _OBJECTS else ANY - _NOUN if word.endswith("ed") else ANY
    if before[0] in _COPULAS:
        return ANY if word.endswith("ing") or _OWN_PARTICIPLE.fullmatch(word) else _NO_VERB
    if before[0] in _PREPOSITIONS and after[0] not in _ARTICLES:
        return ANY if word.endswith("ing") else _NO_VERB
    if _heads_clause(before, word, after):
        return _VERB if is_conjugable(word) else ANY  # "among its revenue and expenditure those which"
    if before[0] in ("to", "that", "which") or is_label:
        return ANY
    is_subject = after[0] in _AUXILIARIES or (after[0] == "failed" and not after[1].isalpha())
    if is_subject or (after[0] == "of" and not word.startswith(_VERBS_WITH_OF)):
        return _NO_VERB
    return _NO_VERB if ends_phrase and _lacks_subject(before, word) else ANY


def _without_numerals(context: _Neighbours) -> tuple[list[str], list[str]]:
    """Both sides in small letters. "Type I" has no pronoun, and "Decision No 3" and "User A" no article."""
    before, after = ([word.lower() for word in side] for side in (context.before, context.after))
    if before[0] == "i" and context.before[1].isalpha() and before[1] not in _BEFORE_SUBJECT:
        before[0] = "1"
    is_letter = context.after[0] == "A" and not context.after[1].istitle()
    if is_letter or (after[0] == "no" and (after[1].isdigit() or (after[1] == "." and after[2].isdigit()))):
        after[0] = "1"
    return before, after


def _after_coordination(after: list[str]) -> str:
    """The word that follows, or the noun of "national and regional authorities"."""
    is_paired = after[0] in ("and", "or", ",") and _ADJECTIVE_ENDING.search(after[1])
    return _after_coordination(after[2:]) if is_paired else after[0]


def _is_attribute(word: str, following: str) -> bool:
    """Whether `word` is an adjective before a noun."""
    if not (_ADJECTIVE_ENDING.search(word) and following.isalpha() and is_content_word(following, "en")):
        return False
    is_verb = following in _AUXILIARIES or following.endswith(("ed", "ing"))
    return not is_verb and is_mostly_adjective(word)


def _opens_noun_phrase(before: list[str], last: str) -> bool:
    word = before[0]
    if word in _ARTICLES | QUANTIFIERS or (word.endswith("'s") and word not in ("let's", "it's", "that's")):
        return True
    if word in _DETERMINERS:
        # These can be subjects too, as in "This updates the list", but then the verb agrees with them.
        return before[1] in _PREPOSITIONS or (word == "this") != _has_s(last)
    # An adjective has no plural, unlike a "cable" or a "variable".
    return bool(_ADJECTIVE.fullmatch(word)) and frequency(word + "s", "en") < frequency(word, "en") / 10


def _heads_clause(before: list[str], word: str, after: list[str]) -> bool:
    """Whether `word` is an imperative, an infinitive or a third person."""
    if before[:2] == [".", "."] and _has_s(word):  # "Lists the fields", but not "Costs the buyer must bear".
        has_own_verb = after[2] in _AUXILIARIES | _BEFORE_VERB or is_past(after[2])
        return after[0] in ("a", "an", "the") and not has_own_verb
    if before[0] in _CLAUSE_OPENERS or before[0] == "to":
        is_button = after[0] in ("now", "here") and not after[1].isalpha()
        is_infinitive = before[0] == "to" and before[1] in _BEFORE_INFINITIVE
        return not _has_s(word) and (
            is_button or is_infinitive or after[0] in _DETERMINERS | _OBJECTS | QUANTIFIERS
        )
    # A clause may follow a noun, as in "files the system made", so there must be a subject.
    has_subject = before[0] in ("it", "that", "which") or not _DETERMINERS.isdisjoint(before[1:4])
    return _has_s(word) and has_subject and after[0] in (_DETERMINERS | _OBJECTS) - _TIMES


def _lacks_subject(before: list[str], word: str) -> bool:
    """Whether a form without -s follows a singular, which cannot be its subject: "the security update"."""
    if _has_s(word) or not before[0].isalpha() or before[0] in _CLAUSE_OPENERS | _OBJECTS | {"you"}:
        return False
    is_plural = _has_s(before[0]) or before[0] in ("data", "people", "children", "staff", "criteria")
    return not is_plural and _BEFORE_BARE_VERB.isdisjoint(before[:4])


def _has_s(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us"))


def _german(context: _Neighbours) -> frozenset[str]:
    if all(word.islower() for word in context.words):
        return ANY - _NOUN
    if context.words[-1].istitle() and context.before[0].isalpha():
        return _NOUN
    return _VERB if context.after[0] == "Sie" and len(context.words) == 1 else ANY


def _french(context: _Neighbours) -> frozenset[str]:
    before = [word.lower() for word in context.before if word != "'"]
    if before[0] in ("le", "la", "les", "l"):  # Before a verb, these are its object.
        may_be_verb = before[1] in _FRENCH_BEFORE_VERB | {"vous", "nous"} or word_class(
            context.words[0], "fr"
        )
        return ANY if may_be_verb else _NO_VERB
    if before[0] in _FRENCH_DETERMINERS:
        return _NO_VERB
    return _VERB if before[0] in _FRENCH_BEFORE_VERB else ANY
