"""Replaces a Romanian noun or adjective in its sentence by another, in the same form.

The words around it are left as they are. Each function gives None where those could not be made to agree.
"""

import re
from collections.abc import Iterator

from ssp_jax.language.dictionary import frequency, is_content_word, listed_lemma
from ssp_jax.language.morphology import romanian
from ssp_jax.language.morphology.features import Gender, Noun
from ssp_jax.language.morphology.romanian_adjectives import adjective_of, declined
from ssp_jax.language.morphology.romanian_agreement import PREPOSITION
from ssp_jax.language.morphology.romanian_nouns import Cell, declensions
from ssp_jax.language.morphology.romanian_verbs import is_verb
from ssp_jax.language.spans import Span
from ssp_jax.language.spelling import fold, with_capital_of
from ssp_jax.language.words import rest_of_word

# Pronouns, possessives and the articles of a genitive, and the verbs that a predicate follows.
_SHOWS_GENDER = re.compile(
    r"al|ale|ai|îl|îi|le|el|ea|ei|ele|său|sa|săi|sale|aces\w+a|aceasta|ce[al]|ce(?:i|le)"
    "|este|e|sunt|erau?|fost|fie?|devin\\w*|devenit|rămân\\w*|rămas|pare?"
)
_CLITIC = re.compile(r"\b(?:l-|(?:[șş]i|să) o )|-[lo]\b")
_ARTICLE = re.compile("ul(?:ui)?$")


def with_noun(text: str, own: Span, new: Noun) -> str | None:
    """In the number, the case and the article of the old one."""
    (start, end), head = own, rest_of_word(text, own[0])
    # After a preposition, a noun has an article only if something qualifies it.
    is_qualified_anew = (" " in text[start:end]) != (" " in new.phrase)
    may_change_article = is_qualified_anew and PREPOSITION.fullmatch("".join(fold(text[:start]).split()[-1:]))
    if may_change_article or text.endswith("-", 0, start) or text.startswith("-", end):
        return None
    readings = [(gender, cell) for gender, cell in _readings(fold(head)) if new.number in (None, cell.number)]
    genders = {gender for gender, _ in readings}
    declension = max(romanian.declined(new.phrase), key=lambda each: each.gender in genders, default=None)
    if not (readings and declension):
        return None
    # A bare feminine genitive, "unei liste", looks like a plural, and is much rarer.
    readings = [each for each in readings if each[1].is_definite or not each[1].is_oblique] or readings
    forms = {declension.forms.get(cell) for _, cell in readings}
    gender = new.gender or declension.gender
    keeps_gender = all(cell.takes_feminine(own) == cell.takes_feminine(gender) for own, cell in readings)
    if len(forms) > 1 or not (form := forms.pop()) or (not keeps_gender and _shows_gender(text[end:])):
        return None
    is_attested = form == new.phrase or frequency(rest_of_word(form, 0), "ro")  # A loan's forms are guessed.
    return text[:start] + with_capital_of(head, form) + text[end:] if is_attested else None


def with_adjective(text: str, own: Span, new: str) -> str | None:
    """Only a regular one, whose form shows its gender and number."""
    (start, end), word = own, fold(text[slice(*own)])
    old = adjective_of(word)
    if not (old and start and adjective_of(fold(new)) == declined(fold(new))):
        return None
    forms = {form for written, form in zip(old, declined(new), strict=True) if written == word}
    return text[:start] + forms.pop() + text[end:] if len(forms) == 1 else None


def _readings(word: str) -> Iterator[tuple[Gender, Cell]]:
    """A word that the dictionary lacks may still show a masculine article."""
    lemma = listed_lemma(word, "ro") or (_ARTICLE.sub("", word) if _ARTICLE.search(word) else "")
    for gender, forms in declensions(lemma) if lemma and not is_verb(lemma) else ():
        yield from ((gender, cell) for cell, form in forms.items() if form == word)


def _shows_gender(rest: str) -> bool:
    """Whether a word of what follows a noun may agree with it."""
    words = re.findall(r"\w+", fold(rest))
    if words and rest.startswith(" ") and (words[0] == "a" or _may_be_attribute(words[0])):
        return True
    return bool(_CLITIC.search(rest)) or any(
        _SHOWS_GENDER.fullmatch(word) or adjective_of(word) for word in words
    )


def _may_be_attribute(word: str) -> bool:
    return is_content_word(word, "ro") and not is_verb(listed_lemma(word, "ro") or word)
