"""Gives a forced German verb its place in the clause.

A model that finds a verb unlikely writes it in one piece where the source has it: "Das System auslagert
Daten", or "Aufklappen Zeilen" for "Expand rows".
"""

import re

from ssp_jax.language.clauses import german_clause_end, is_auxiliary, needs_participle, verb_position
from ssp_jax.language.inflection import word_class
from ssp_jax.language.morphology.german_verbs import (
    is_finite,
    is_verb,
    main_clause_forms,
    participle_of,
    past_forms,
    separated,
    without_preposition,
    zu_infinitive,
)
from ssp_jax.language.spans import Span
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.constrained import forced_places
from ssp_jax.translation.strategies.rewording import with_likeliest, with_text
from ssp_jax.translation.strategies.source_grammar import is_imperative

_NEXT_WORD = re.compile(r" (?!(?:und|oder|sowie|bzw)\b)(\w+)")
# With these after it, the infinitive is a noun: "Aufklappen der Zeilen".
_OBJECT = re.compile(r" (?!(?:vo[nm]|de[rs]|eine[rs]|und|oder|sowie|bzw|zu)\b)(\w+)")
_PLAIN_LABEL = re.compile(r"(?i)(?!.*\b(?:to|for|without|instead)\b)[\w -]+")
_LABEL_WITH_ZU = re.compile(r"(?!Um |Ohne )([\w -]+) zu (\w+)")
_VERBS_AS_NOUNS = re.compile(r"(\w+) (?:und|oder) ([a-zäöüß]+) (?:von|des|eines) ")
_ARTICLE = re.compile(r" (?:d(?:en|ie|as)|k?ein(?:en?)?) ")
_AFTER_JOINT = re.compile(r"\b(?:und|oder) \Z")


async def place_verbs(draft: Draft, context: Context) -> Draft:
    if context.matcher.language != "de" or draft.best == draft.free:
        return draft
    source, terms = draft.segment.text, draft.segment.terms
    places = sorted(forced_places(draft, context).items(), key=lambda item: item[1], reverse=True)
    is_instruction = draft.best.text.split()[1:2] == ["Sie"] or any(
        place[0] == 0 and is_imperative(terms[i], source) for i, place in places
    )
    for i, place in places:  # From the right, so that the places hold.
        text, span = draft.best.text, terms[i].span
        if span and span[0] and source[span[0]].isupper() and not source.endswith(": ", 0, span[0]):
            continue  # The label of a button stays as it is.
        verbs = [without_preposition(each) for each in terms[i].targets if word_class(each, "de") == "verb"]
        lead, (start, end) = text[: place[0]], place
        if not lead or (lead.endswith(": ") and text[start].isupper()):
            is_order = is_imperative(terms[i], source)
            texts = [lead + _as_opening(verb, (0, end - start), text[start:], is_order) for verb in verbs]
        else:
            texts = [_inside(verb, place, text, is_instruction) for verb in verbs]
        pasts = [each for verb in verbs for each in _as_past_tense(verb, place, text)]
        draft = await with_likeliest(draft, pasts or [each for each in texts if each != text][:1], context)
    draft = with_text(draft, _without_stray_zu(draft), context)
    return with_text(draft, _with_nouns_in_a_row(draft.best.text), context)


def _with_nouns_in_a_row(text: str) -> str:
    """In "Anlegen und Verwalten von Aufgaben", the second verb is a noun too."""
    row = _VERBS_AS_NOUNS.match(text)
    if not (row and is_verb(row[1].lower()) and is_verb(row[2])):
        return text
    return text[: row.start(2)] + row[2].capitalize() + text[row.end(2) :]


def _without_stray_zu(draft: Draft) -> str:
    """A label such as "Create category" ends in a bare infinitive, and not in "zu erstellen"."""
    text, stray = draft.best.text, _LABEL_WITH_ZU.fullmatch(draft.best.text)
    if not stray or not _PLAIN_LABEL.fullmatch(draft.segment.text) or not is_verb(stray[2]):
        return text
    return text if any(map(is_finite, stray[1].split())) else f"{stray[1]} {stray[2]}"


def _as_opening(verb: str, place: Span, text: str, is_order: bool) -> str:
    written, following = text[0].lower() + text[1 : place[1]], _OBJECT.match(text, place[1])
    plural, third, particle = main_clause_forms(verb)
    if separated(verb, written) == (third, particle) and written != participle_of(verb):
        return _clause(text, place, third.capitalize(), particle)
    is_informal = is_order and written == verb.removesuffix("n") and not particle  # "Übertrage Leads"
    if (written == verb or is_informal) and following and (is_order or following[1] == "Sie"):
        end = following.end() if following[1] == "Sie" else place[1]
        return _clause(text, (0, end), f"{plural.capitalize()} Sie", particle)
    return text


def _as_past_tense(verb: str, place: Span, text: str) -> list[str]:
    """A participle needs an auxiliary: "Der Richter verworfen den Antrag"."""
    (start, end), third = place, main_clause_forms(verb)[1]
    is_stray = start > 0 and text[start:end] == participle_of(verb) and text[start:end] not in (third, verb)
    if not (is_stray and _ARTICLE.match(text, end) and verb_position(text, start) == "here"):
        return []
    return [] if "," in text[:start] else [_clause(text, place, *form) for form in past_forms(verb)]


def _inside(verb: str, place: Span, text: str, is_instruction: bool) -> str:
    (start, end), written = place, text[slice(*place)]
    if written == verb and text.endswith(" zu ", 0, start):
        return text[: start - len("zu ")] + zu_infinitive(verb) + text[end:]
    parts = separated(verb, written)
    if not parts:
        return text
    if parts[0] == main_clause_forms(verb)[1] and needs_participle(text, place):
        return text[:start] + participle_of(verb) + text[end:]
    following = (_OBJECT if written == verb else _NEXT_WORD).match(text, end)
    position = verb_position(text, start)
    if german_clause_end(text, end) == end:
        is_conjugated = written not in (verb, participle_of(verb)) and "," not in text[:start]
        return _clause(text, place, *parts) if is_conjugated and position == "here" else text
    if not following or is_auxiliary(following[1]) or is_finite(following[1]):
        return text
    if position == "last":
        return _clause(text, (start - 1, end), "", written)
    lacks_subject = (
        is_instruction and written == verb and following[1] != "Sie" and _AFTER_JOINT.search(text, 0, start)
    )
    return _clause(text, place, parts[0] + " Sie" * bool(lacks_subject), parts[1]) if position else text


def _clause(text: str, place: Span, finite: str, closing: str) -> str:
    """`text` with `finite` at `place`, and with `closing` at the end of that clause."""
    end = german_clause_end(text, place[1])
    middle = text[place[1] : end].rstrip().removesuffix(f" {closing}")  # The model may have written it too.
    return f"{text[: place[0]]}{finite}{middle} {closing}".rstrip() + text[end:]
