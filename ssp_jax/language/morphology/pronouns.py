"""Gives German and French pronouns the gender of the noun that they stand for.

Only a pronoun that fits no noun before it is changed, since it may mean any of those.
"""

import itertools
import re
from collections.abc import Iterable, Sequence

from ssp_jax.language.dictionary import is_content_word, listed_lemma
from ssp_jax.language.morphology import french
from ssp_jax.language.morphology.features import GENDERS, Gender
from ssp_jax.language.morphology.french_agreement import with_agreeing_predicate
from ssp_jax.language.morphology.french_lexicon import is_noun, noun_features
from ssp_jax.language.morphology.german_genders import genders_of, is_dictionary_form
from ssp_jax.language.spans import Span

# A row for each case, with a word for each gender.
_RELATIVE = ("der", "die", "das"), ("den", "die", "das"), ("dem", "der", "dem")
_PERSONAL = ("er", "sie", "es"), ("ihn", "sie", "es"), ("ihm", "ihr", "ihm")
_POSSESSIVE = (("sein", "ihr", "sein"),)
_FRENCH = {"masculine": ("s'il", "il", "le"), "feminine": ("si elle", "elle", "la")}

_GERMAN_RELATIVE = re.compile(r"(?: [a-zäöü]+){0,2}?, (?P<link>[a-zäöü]+ )??(?P<word>d(?:e[rnm]|ie|as)) ")
_GERMAN_PERSONAL = re.compile(r"\b(?P<word>er|sie|es|ihn|ihm)\b")
_GERMAN_POSSESSIVE = re.compile(r"\b(?P<word>sein|ihr)(?:e[mnrs]?)? (?:[a-zäöü]+e[mnrs]? )?[A-ZÄÖÜ]")
_GERMAN_NOUN = re.compile(r"(?<![^ -])(?!(?:Sie|Ihr(?:e[mnrs]?)?)\b)[A-ZÄÖÜ]\w+\b(?!-)")
_FRENCH_PERSONAL = re.compile(r"\b(?P<word>s['’]il|si elle|il|elle|(?<=-)l[ea]|l[ea](?= (?P<next>\w+)))\b")
_FRENCH_NOUN = re.compile(
    r"(?i)\b(?:(?:l[ea]|une?|d[ue]|au|ce(?:t|tte)?|[sm](?:on|a)|[vn]otre) |[ld]['’])(?=(\w+))"
)


def german_relatives(text: str, noun: Span, gender: Gender) -> list[str]:
    """`text` with the relative pronoun after the noun in each case that it may have."""
    found = _GERMAN_RELATIVE.match(text, noun[1])
    if not found:
        return [text]
    # As a dative, "der" nearly always follows a preposition.
    rows = _RELATIVE[1:] if found["link"] else _RELATIVE[:2] if found["word"] == "der" else _RELATIVE
    nearest = _GERMAN_NOUN.findall(text, 1, noun[0])[-1:]  # As in "die Größe des Anhangs, die".
    return [_replaced(text, [found], [word]) for word in _german_words(found["word"], rows, gender, nearest)]


def german_personals(text: str, noun: Span, gender: Gender, count: int) -> list[str]:
    """Likewise for the personal pronouns after the noun, if there are `count` of them."""
    pronouns = list(_GERMAN_PERSONAL.finditer(text, noun[1]))
    if len(pronouns) != count:
        return [text]
    nouns = [each for each in _GERMAN_NOUN.finditer(text, 1) if each.end() != noun[1]]
    choices = [
        _german_words(each[0], _PERSONAL, gender, [n[0] for n in nouns if n.end() < each.start()])
        for each in pronouns
    ]
    return [_replaced(text, pronouns, words) for words in itertools.product(*choices)]


def german_possessive(text: str, noun: Span, gender: Gender) -> str:
    """`text` with the stem of the first possessive after the noun in its gender: "die Firma und ihr Sitz"."""
    found = _GERMAN_POSSESSIVE.search(text, noun[1])
    if not found:
        return text
    nouns = (each for each in _GERMAN_NOUN.finditer(text, 0, found.start()) if each.end() != noun[1])
    rivals = [each[0] for each in nouns if is_content_word(each[0], "de")]
    return _replaced(text, [found], _german_words(found["word"], _POSSESSIVE, gender, rivals))


def french_personals(text: str, noun: Span, gender: Gender, count: int) -> list[str]:
    """`text` with the pronouns after the noun in its gender, if there are at most `count` besides "l'"."""
    candidates = _FRENCH_PERSONAL.finditer(text, noun[1])
    pronouns = [each for each in candidates if not each["next"] or _is_french_verb(each["next"])]
    if gender not in _FRENCH or len(pronouns) > count:
        return [text]
    (wrong,) = _FRENCH.keys() - {gender}
    corrections = dict(zip(_FRENCH[wrong], _FRENCH[gender], strict=True))
    for each in reversed(pronouns):
        rivals = [n[1] for n in _FRENCH_NOUN.finditer(text, 0, each.start()) if n.end() != noun[0]]
        rivals = list(itertools.filterfalse(_is_french_verb, rivals))
        word = corrections.get(each[0].replace("’", "'"))
        if word and all(own.gender != wrong for rival in rivals for own in noun_features(rival)):
            text = with_agreeing_predicate(_replaced(text, [each], [word]), each.start() + len(word), gender)
    return [text]


def _german_words(
    word: str, rows: Sequence[Sequence[str]], gender: Gender, rivals: Iterable[str]
) -> list[str]:
    shown = {each for row in rows for each, own in zip(GENDERS, row, strict=True) if own == word}
    if not shown or gender in shown or any(shown & _german_genders(rival) for rival in rivals):
        return [word]
    return list(dict.fromkeys(row[GENDERS.index(gender)] for row in rows if word in row))


def _german_genders(form: str) -> frozenset[Gender]:
    """A plural has the pronouns of the feminine."""
    if is_dictionary_form(form):
        return genders_of(form)
    return genders_of(listed_lemma(form, "de") or form) | {"feminine"}


def _is_french_verb(word: str) -> bool:
    """An infinitive or an imperative, before which "le" is no article."""
    is_verb = french.word_class(listed_lemma(word, "fr") or word) == "verb"
    return is_verb and word.endswith(("r", "re", "ez")) and not is_noun(word)


def _replaced(text: str, pronouns: Sequence[re.Match[str]], words: Sequence[str]) -> str:
    for pronoun, word in reversed(list(zip(pronouns, words, strict=True))):
        text = text[: pronoun.start("word")] + word + text[pronoun.end("word") :]
    return text
