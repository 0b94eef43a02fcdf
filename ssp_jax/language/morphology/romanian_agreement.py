"""Gives a Romanian word the form that its place calls for, and makes the words around a noun agree."""

import re
from typing import NamedTuple

from ssp_jax.language.dictionary import is_content_word, listed_forms, listed_lemma
from ssp_jax.language.morphology import romanian
from ssp_jax.language.morphology.features import Gender, Number
from ssp_jax.language.morphology.romanian_adjectives import adjective_of
from ssp_jax.language.morphology.romanian_determiners import after_determiner
from ssp_jax.language.morphology.romanian_nouns import Cell, Declension
from ssp_jax.language.morphology.romanian_verbs import conjugation, is_verb
from ssp_jax.language.spans import Span
from ssp_jax.language.spelling import fold, with_capital_of

_ALL = {"masculine": "toți", "feminine": "toate", "neuter": "toate"}
_OBLIQUE_AFTER = re.compile("al?|ai|ale|asupra|conform|datorită|deasupra|potrivit|tuturor|împotriva|înaintea")
# After one of these, a noun that nothing qualifies has no article. "Cu" is the exception.
PREPOSITION = re.compile("ca|către|de|despre|din|după|fără|la|pe|pentru|peste|prin|spre|sub|în|(?:din|în)tre")
_HAS_ARTICLE = re.compile(r"\w\w+(?:ul|le|ii|a|lui|ei|lor)")
_GENITIVE_AHEAD = re.compile(r" \w+(?:lui|ei|lor)\b")
_PREDICATE = re.compile(
    r" (?:nu )?(?:este|sunt|erau?|au? fost|(?:va|vor|poate|pot|ar putea) fi|trebuie(?: să fie)?) (\w+)"
)
_PLURAL_COPULA = re.compile(r"\b(?:sunt|erau|au fost|vor fi|pot fi)(?: \w+ (?:[şș]i|sau))? \Z")
_SUBJUNCTIVE = re.compile(r"\bsă (?:nu )?(?:se |îl |o |le )?\Z")
_WORDS_BEFORE = re.compile(r"(?:(?<![\w-])|(?<=ntr-))(?:\w+ ){0,2}\Z")  # Also the "un" of "într-un".
_PARTITIVE = re.compile(r"\b([Uu]n)(?:ul|a)(?= dintre \Z)")
_CONTRACTING = re.compile(r"(?i)\b(în|din|prin) \Z")
_NEXT_WORD = re.compile(r" (\w+)")
_REACH = 60  # In characters before a noun.


class Usage(NamedTuple):
    """What the source shows of a noun."""

    number: Number | None = None
    is_definite: bool = False
    is_possessor: bool = False


def agreeing(text: str, noun: Span, phrase: str, usage: Usage, gender: Gender | None = None) -> list[str]:
    """`text` with each form of the noun `phrase` that fits at `noun`. There are none for another word."""
    found = (
        _in_declension(text, noun, each._replace(gender=gender or each.gender), usage)
        for each in romanian.declined(phrase)
    )
    return next(filter(None, found), [])


def _in_declension(text: str, noun: Span, declension: Declension, usage: Usage) -> list[str]:
    (start, end), (gender, forms) = noun, declension
    own = [cell for cell, form in forms.items() if fold(form) == fold(text[start:end])]
    if not own:
        return []
    before = "".join(_WORDS_BEFORE.findall(text, max(start - _REACH, 0), start)[:1]).split()
    numbers = (
        {usage.number} if usage.number and Cell(usage.number) in forms else {cell.number for cell in own}
    )
    if not (choices := after_determiner(list(map(fold, before)), numbers, gender)):
        previous = fold("".join(before[-1:]))
        is_all = previous in _ALL.values()
        cells = _without_determiner(previous, text[end:], own, usage, {"plural"} if is_all else numbers)
        choices = [([_ALL[gender]] * is_all, cell) for cell in cells]
    found = []
    for words, cell in (choice for choice in choices if choice[1] in forms):
        first = start - sum(len(word) + 1 for word in before[len(before) - len(words) :])
        new = " ".join([*words, text[start] + forms[cell][1:]])
        new = with_capital_of(text[first], new)
        new = text[first:end] if fold(new) == fold(text[first:end]) else new
        lead = _PARTITIVE.sub(r"\1a" if gender == "feminine" else r"\1ul", text[:first])
        lead = _CONTRACTING.sub(r"\1tr-", lead) if words[:1] in (["un"], ["o"]) else lead
        rest = _with_attribute(text[end:], gender, cell) if words and " " not in forms[cell] else text[end:]
        found.append(
            lead + new + (_with_predicate(rest, gender) if first == 0 and not cell.is_oblique else rest)
        )
    return list(dict.fromkeys(found))


def plural_predicates(text: str, place: Span) -> list[str]:
    """After "sunt", `text` with a singular adjective in the plural of each gender."""
    (start, end), adjective = place, adjective_of(fold(text[slice(*place)]))
    if (
        not (adjective and _PLURAL_COPULA.search(text, 0, start))
        or fold(text[start:end]) in adjective.plurals
    ):
        return []
    return [text[:start] + form + text[end:] for form in dict.fromkeys(adjective.plurals)]


def subjunctives(text: str, infinitive: Span) -> list[str]:
    """No infinitive follows "să". Gives `text` with the verb in each person that is usual there."""
    (start, end), verb = infinitive, fold(text[slice(*infinitive)])
    if not (_SUBJUNCTIVE.search(text, 0, start) and is_verb(verb)):
        return []
    forms = conjugation(verb)
    return [
        text[:start] + form + text[end:] for form in (forms.subjunctive, forms.polite, forms.first_plural)
    ]


def _without_determiner(
    previous: str, rest: str, own: list[Cell], usage: Usage, numbers: set[Number]
) -> list[Cell]:
    """A noun keeps the article and the case that it was written in, unless they are ruled out."""
    kinds = {(cell.is_definite, cell.is_definite and cell.is_oblique) for cell in own}
    has_article = any(cell.is_definite for cell in own)
    follows_article = (
        _HAS_ARTICLE.fullmatch(previous) and is_content_word(previous, "ro") and not _counts(previous)
    )
    if _OBLIQUE_AFTER.fullmatch(previous):
        kinds = {(True, True)}
    elif PREPOSITION.fullmatch(previous):
        kinds = {(True, False)} if _GENITIVE_AHEAD.match(rest) and usage.is_definite else kinds
        numbers = {"plural"} if previous == "dintre" and usage.number != "singular" else numbers
    elif follows_article and usage.is_possessor:
        kinds = {(True, True)}
    elif follows_article and (_is_adjective(previous) or previous.endswith(("ul", "le"))):
        return []  # That word carries the phrase's article: "lunga conductă".
    elif (usage.is_definite or previous in _ALL.values()) and not has_article and not _counts(previous):
        kinds = {(True, False)}
    return [Cell(number, *kind) for number in sorted(numbers) for kind in sorted(kinds)]


def _with_attribute(rest: str, gender: Gender, cell: Cell) -> str:
    """What follows a noun, with an adjective that opens it in the noun's gender."""
    word = _NEXT_WORD.match(rest)
    if not word or not (adjective := adjective_of(fold(word[1]))) or cell.is_oblique:
        return rest
    is_plural = cell.number == "plural"
    form = adjective.form(gender, is_plural=is_plural)
    # In the other number it belongs to another noun, and in "-ți" it may be a verb: "ce fișă doriți".
    is_other = (fold(word[1]) in adjective.plurals) != is_plural or fold(word[1]).endswith("ți")
    return rest if is_other or form == fold(word[1]) else f" {form}{rest[word.end() :]}"


def _with_predicate(rest: str, gender: Gender) -> str:
    """What follows a subject, with the adjective or participle after "a fi" in the subject's gender."""
    found = _PREDICATE.match(rest)
    if not found or not (adjective := adjective_of(fold(found[1]))):
        return rest
    form = adjective.form(gender, is_plural=fold(found[1]) in adjective.plurals)
    return rest if form == fold(found[1]) else rest[: found.start(1)] + form + rest[found.end() :]


def _is_adjective(word: str) -> bool:
    """Only an adjective has the articles of both genders."""
    forms = listed_forms(listed_lemma(word, "ro") or word, "ro")
    return any(form.endswith("lui") for form in forms) and any(form.endswith(("ă", "a")) for form in forms)


def _counts(word: str) -> bool:
    """After a numeral the article stands apart: "cele trei piese", "a doua piesă"."""
    numerals = "trei|patru|cinci|șase|șapte|opt|nouă|zece|doua|treia|patra|cincea|.+lea"
    return word.isdecimal() or bool(re.fullmatch(numerals, word))
