"""Writes a forced term as an interface has it, where an English sentence names a button, a menu or a command.

A model follows the glossary's small letter and the source's order: "Choisissez fichier", or
"im Abschnitt Abgleichen Spalten".
"""

import re

from ssp_jax.language.dictionary import listed_lemma
from ssp_jax.language.inflection import word_class
from ssp_jax.language.morphology.english import is_conjugable
from ssp_jax.language.morphology.german_genders import is_dictionary_form, is_noun_of_its_own
from ssp_jax.language.spans import Span, contains
from ssp_jax.language.tags import base_language
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.constrained import forced_places
from ssp_jax.translation.strategies.rewording import with_text

_SEPARATOR = " [-–>]"  # In a path through menus.
_LABEL = re.compile(
    rf"(?:\b[a-z]+|^(?:Choose|Click|Press|Select|Tap)|{_SEPARATOR}) "
    r"(?P<all>(?P<first>[A-Z][a-z]+)(?: [A-Z][\w-]*)*)"
)
_BEFORE_LABEL = re.compile(
    r"(?i)(?:\b(?:auf|dann|unter|wählen Sie"
    r"|choisissez|sélectionnez|(?:cliquez|appuyez) sur|bouton|onglet"
    rf"|(?:alege|selecta)[ţț]i|butonul)|{_SEPARATOR}) \Z"
)
_GERMAN_OBJECT = re.compile(r"(?: (?!Sie\b|Ihr)[A-ZÄÖÜ][\w-]*)*")
_WORD_BEFORE = re.compile(r"(?<= )[A-ZÄÖÜ]\w+(?= \Z)")


def write_labels(draft: Draft, context: Context) -> Draft:
    if draft.best == draft.free or base_language(context.models.languages[0]) != "en":
        return draft
    text, labels = draft.best.text, list(_LABEL.finditer(draft.segment.text))
    for i, place in forced_places(draft, context).items():  # The text keeps its length, so the places hold.
        term, start = draft.segment.terms[i], place[0]
        label = next((each for each in labels if term.span and contains(each.span("all"), term.span)), None)
        if not (label and term.span):
            continue
        is_first = term.span[0] == label.start("all")
        if context.matcher.language == "de" and " " in label["all"] and is_conjugable(label["first"].lower()):
            text = _with_verb_last(text, place if is_first else _verb_before(text, start))
        if is_first and not term.case_sensitive and _BEFORE_LABEL.search(text, 0, start):
            text = text[:start] + text[start].title() + text[start + 1 :]
    return with_text(draft, text, context)


def _verb_before(text: str, start: int) -> Span:
    """The word before a noun, unless it may be a noun too. The span is then empty."""
    word = _WORD_BEFORE.search(text, 0, start)
    return word.span() if word and is_dictionary_form(word[0]) and not is_noun_of_its_own(word[0]) else (0, 0)


def _with_verb_last(text: str, verb: Span) -> str:
    """In a German command, the infinitive follows its object."""
    (start, end), word = verb, text[slice(*verb)].lower()
    rest = _GERMAN_OBJECT.findall(text, end)[0]
    if not (start and rest and listed_lemma(word, "de") == word and word_class(word, "de") == "verb"):
        return text
    return f"{text[:start]}{rest.lstrip()} {word}{text[end + len(rest) :]}"
