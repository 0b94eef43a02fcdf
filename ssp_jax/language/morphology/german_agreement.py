"""Declines the determiner, the adjectives and the noun of a German phrase so that they agree."""

import itertools
import re

from ssp_jax.language.clauses import follows_subject
from ssp_jax.language.dictionary import is_foreign
from ssp_jax.language.morphology import german, german_noun_list, german_plurals
from ssp_jax.language.morphology.features import GENDERS, Gender, Number
from ssp_jax.language.morphology.german_declension import (
    ADJECTIVE_ENDING,
    CASES,
    CONTRACTIONS,
    DETERMINERS,
    GOVERNED,
    PRONOUN,
    STRONG,
    Cell,
    adjective_ending,
)
from ssp_jax.language.morphology.german_genders import genders_of, is_dictionary_form
from ssp_jax.language.morphology.german_phrases import JOINTS, Opening, opening_of
from ssp_jax.language.morphology.german_verbs import is_verb
from ssp_jax.language.spans import Span
from ssp_jax.language.spelling import with_capital_of

# As in "einer der Schalter", where it has the gender of the plural noun.
_PARTITIVE = re.compile(
    r"(?i)(?<![\w-])(?:(?P<preposition>\w+) )?(?P<stem>k?ein|jed|welch)(?P<ending>e[rnms]?|s) \Z"
)
_FINAL_INFINITIVE = re.compile(r" ([a-zäöüß]+n)\Z")
_RELATIVE_PRONOUNS = frozenset({"der", "die", "das", "dem", "den", "welche", "welcher", "welches"})
_NOUN_AND_COMMA = re.compile(r" (?!Sie\b)[A-ZÄÖÜ].*, \Z|^[\w-]+, \Z")
_NEEDS_NO_ARTICLE = re.compile(r" (?:und |oder |\d)")  # "Aus Start und Ziel", "in Absatz 1".
_ONLY_PLURAL = tuple(german_noun_list.ONLY_PLURAL.lower().split())


def agreeing(
    text: str, noun: Span, lemma: str, number: Number | None = None, gender: Gender | None = None
) -> list[str]:
    """`text` with the noun's phrase in each gender that the noun, and each case that its words, may have.

    The noun is a form of `lemma`. If a word before it may not belong to it, `text` itself is among them.
    """
    opening, written = opening_of(text, noun[0]), text[slice(*noun)]
    if opening is None:
        return []
    is_dative_plural = number == "plural" and GOVERNED.get(opening.preposition) == ("dative",)
    if not (opening.determiner or opening.adjectives or is_dative_plural):
        return []  # A bare noun is not declined: "von Kunde zu Kunde".
    paradigms = (each for each in DETERMINERS if opening.determiner in each.values())
    determiners = next(paradigms, dict.fromkeys(STRONG, ""))
    genders = [gender] if gender else [each for each in GENDERS if each in genders_of(lemma)]
    plural = _plural(lemma, written, gender)
    columns, given = _columns(lemma, written, number, genders, plural), text[opening.start : noun[0]]
    cases = _cases(opening, determiners, "plural" in columns)
    # A model may leave "ein" as it was for a neuter object.
    if follows_subject(text, opening.start) or _is_object_of_label(text, (opening.start, noun[1])):
        cases = ["accusative" if case == "nominative" else case for case in cases]
    leads = [text[: opening.start]]
    may_be_genitive = "plural" in columns and opening.determiner.endswith("er") and not opening.preposition
    if may_be_genitive and (partitives := _partitives(leads[0], genders)):
        leads, columns, cases = partitives, ["plural"], ["genitive"]
    found = [
        lead
        + _written(opening, given, determiners, cell)
        + _declined(lemma, written, plural or lemma, cell, determiners)
        + text[noun[1] :]
        for lead in leads
        for cell in itertools.product(columns, cases)
        if cell in determiners
    ]
    # A relative pronoun has a noun before it, and no bare singular after it that can be counted.
    is_in_doubt = opening.determiner in _RELATIVE_PRONOUNS and number != "singular"
    is_in_doubt = is_in_doubt and _NOUN_AND_COMMA.search(text, 0, opening.start) is not None
    return list(dict.fromkeys([text] * is_in_doubt + found))


def with_own_gender(text: str, noun: Span) -> list[str]:
    """For a noun that is no term, `text` with another determiner if its own cannot be right."""
    word, opening = text[slice(*noun)], opening_of(text, noun[0])
    # One in -n may be a plural or a verb, one in -e an adjective, and a loan's gender is a guess.
    is_plain = not (word.endswith("n") or german.is_declined_adjective(word.lower()))
    is_plain = is_plain and is_dictionary_form(word) and not is_foreign(word.rpartition("-")[2], "de", "en")
    if not (is_plain and opening and opening.determiner and len(genders_of(word)) == 1):
        return []
    found = agreeing(text, noun, word)
    return [] if text in found else [each for each in found if each.endswith(text[noun[0] :])]


def with_article(text: str, noun: Span, lemma: str, gender: Gender | None, *, definite: bool) -> list[str]:
    """For a bare singular after a preposition or "Sie", `text` with an article in each case."""
    start, end = noun
    before = "".join(text[:start].split()[-1:])
    if not (before.lower() in GOVERNED or before == "Sie") or _NEEDS_NO_ARTICLE.match(text, end):
        return []
    found = []
    for article in ("die ", "der ") if definite else ("eine ", "einer "):
        moved = start + len(article), end + len(article)
        found += agreeing(text[:start] + article + text[start:], moved, lemma, "singular", gender)
    return list(dict.fromkeys(found))


def _is_object_of_label(text: str, phrase: Span) -> bool:
    """As in "Neuen Typ erstellen"."""
    verb = _FINAL_INFINITIVE.match(text, phrase[1])
    return phrase[0] == 0 and verb is not None and is_verb(verb[1])


def _partitives(lead: str, genders: list[Gender]) -> list[str]:
    """If the text before a genitive plural ends in "einer" or "jedes", its versions in these genders."""
    found = _PARTITIVE.search(lead)
    if not found:
        return []
    written = "es" if found["ending"] == "s" else found["ending"]
    allowed = GOVERNED.get((found["preposition"] or "").lower(), CASES)
    shown = [case for case in allowed if any(PRONOUN[gender, case] == written for gender in GENDERS)]
    cases = shown or list(allowed)
    if found.start("stem") == 0 and "nominative" in cases:
        cases = ["nominative"]
    elif follows_subject(lead, found.start("stem")):
        cases = [case for case in cases if case != "nominative"] or ["accusative"]
    endings = dict.fromkeys(PRONOUN[cell] for cell in itertools.product(genders, cases))
    return [f"{lead[: found.end('stem')]}{ending} " for ending in endings]


def _columns(
    lemma: str, written: str, number: Number | None, genders: list[Gender], plural: str | None
) -> list[str]:
    if german.is_adjectival(lemma):
        return ["plural"] if number == "plural" else ["masculine"] + ["plural"] * (number is None)
    if lemma.lower().endswith(_ONLY_PLURAL):
        return ["plural"]
    is_surely_singular = number == "singular" and (len(genders) == 1 or written != lemma)
    if is_surely_singular or plural is None:
        return [*genders, "plural"] if number == "plural" else [*genders]  # "Die Relais".
    return ["plural"] if number == "plural" else [*genders, "plural"]


def _cases(opening: Opening, determiners: dict[Cell, str], may_be_plural: bool) -> list[str]:
    """Those that the words show, whatever the gender in which the model meant them."""
    cells = [cell for cell, word in determiners.items() if word == opening.determiner]
    cells = [cell for cell in cells if may_be_plural or cell[0] != "plural"] or cells
    if opening.adjectives:
        ending = ADJECTIVE_ENDING.findall(opening.adjectives[0])[0]
        cells = [cell for cell in cells if adjective_ending(determiners, cell) == ending] or cells
    allowed = GOVERNED.get(opening.preposition, CASES)
    if not (opening.start or opening.preposition) and any(case == "nominative" for _, case in cells):
        return ["nominative"]  # "Der Mappe" seldom opens a sentence as a dative.
    return [case for case in allowed if any(case == each for _, each in cells)] or [*allowed]


def _written(opening: Opening, given: str, determiners: dict[Cell, str], cell: Cell) -> str:
    """The opening in another cell. It keeps the capitals of the `given` one."""
    determiner = determiners[cell]
    if "Ihr" in given and determiner.startswith("ihr"):
        determiner = determiner.capitalize()
    lead = f"{opening.preposition} {determiner}".strip()
    if determiner != opening.determiner or given.lower().partition(" ")[0] in CONTRACTIONS:
        lead = next((short for short, whole in CONTRACTIONS.items() if whole == lead), lead)
    ending = adjective_ending(determiners, cell)
    adjectives = [
        word if word in JOINTS else ADJECTIVE_ENDING.sub(ending, word) for word in opening.adjectives
    ]
    words = "".join(f"{word} " for word in (lead, *opening.adverbs, *adjectives) if word)
    return with_capital_of(given, words)


def _declined(lemma: str, written: str, plural: str, cell: Cell, determiners: dict[Cell, str]) -> str:
    """The written form stays wherever it may be right: "im Sinne", "des Service"."""
    if german.is_adjectival(lemma):
        return ADJECTIVE_ENDING.sub(adjective_ending(determiners, cell), lemma)
    (column, case), forms = cell, german.noun_forms(lemma)
    if column == "plural":
        return f"{plural}n" if case == "dative" and f"{plural}n" in forms else plural
    if column == "feminine" or case == "nominative":
        return lemma
    genitives = german.genitives(lemma)
    weak = [form for form in forms if form in (f"{lemma}n", f"{lemma}en") and column == "masculine"]
    if weak and f"{weak[0]}s" in genitives:  # "Den Namen", "des Namens".
        return weak[0] + "s" * (case == "genitive")
    if weak and german_plurals.may_be_weak(lemma) and (written in weak or not genitives):
        return weak[0]
    if case != "genitive":
        return written if case == "dative" and written == f"{lemma}e" else lemma
    is_right = written in (f"{lemma}s", f"{lemma}es") or (written == lemma and is_foreign(lemma, "de", "en"))
    return written if is_right else next(iter(genitives), lemma)


def _plural(lemma: str, written: str, gender: Gender | None) -> str | None:
    """The nominative, if the written form may be a plural."""
    plurals = german_plurals.plurals(lemma, german.noun_forms(lemma))
    if gender != "feminine" and german_plurals.is_same_in_plural(lemma):
        return written if written not in (f"{lemma}n", f"{lemma}s") else lemma
    if written in (lemma, f"{lemma}es"):
        return None
    return german_plurals.nominative(written, plurals)
