"""Writes a German compound with a forced term as one word, where the model has put in a needless hyphen.

A hyphen lets a model start the term as it starts any noun: "Aktivitäts-Art", "Daten-Provider".
"""

import re

from ssp_jax.language.dictionary import frequency, is_foreign, listed_lemma
from ssp_jax.language.morphology.german_genders import is_dictionary_form
from ssp_jax.language.morphology.german_links import as_first_part
from ssp_jax.language.tags import base_language
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.constrained import forced_places
from ssp_jax.translation.strategies.rewording import with_text

_JOINT = re.compile(r"\b(?P<first>[A-ZÄÖÜ][a-zäöüß]{2,})-(?=(?P<last>[A-ZÄÖÜ][a-zäöüß]{2,})\b)")
_LINK = re.compile("([^aeiouy]s|en)$")  # After a vowel, an s is a plural: "Kommandos".
_LOAN = 3  # "Account" is over so many times as common in English as in German, and "Text" is not.
_LONGEST_WORD = 30  # A longer one is easier to read with its hyphen.


def close_compounds(draft: Draft, context: Context) -> Draft:
    if context.matcher.language != "de" or draft.best == draft.free:
        return draft
    text, forced = draft.best.text, forced_places(draft, context).values()
    targets = tuple(target for term in draft.segment.terms for target in term.targets)
    src_lang = base_language(context.models.languages[0])
    for joint in reversed(list(_JOINT.finditer(text))):
        first, last, end = joint["first"], joint["last"], joint.end()
        if any(joint[0] in given for given in (draft.segment.text, *targets)):
            continue
        cuts_target = (first + last.lower()).startswith(targets) and not first.startswith(targets)
        is_beside = any(start == end or stop == end - 1 for start, stop in forced)
        if cuts_target or (is_beside and _is_better_closed(first, last, draft.free.text, src_lang)):
            text = text[: joint.start()] + first + last.lower() + text[end + len(last) :]
    return with_text(draft, text, context)


def _is_better_closed(first: str, last: str, free: str, src_lang: str) -> bool:
    """A loan is clearer when it stands apart."""
    has_link = _has_link(first)
    parts = first[:-1] if has_link else first, last
    if len(first + last) > _LONGEST_WORD or any(is_foreign(part.lower(), "de", src_lang) for part in parts):
        return False
    return has_link or _was_closed(first, last, free, src_lang)


def _has_link(first: str) -> bool:
    """A first part with a linking letter is no word of its own."""
    stem = first[:-1]
    is_declined = listed_lemma(stem, "de") == stem and bool(_LINK.search(first))
    return listed_lemma(first, "de") != first and (is_declined or first == as_first_part(stem))


def _was_closed(first: str, last: str, free: str, src_lang: str) -> bool:
    """Whether the free translation has one of the parts in a single word: "Regeltypen" for "Regel-Arten"."""
    is_whole = is_dictionary_form(first) and as_first_part(first) == first
    is_in_one_word = re.search(rf"\b{first}\w{{3}}|\w{{3}}{last.lower()}\b", free)
    return bool(is_whole and is_in_one_word) and all(_is_native(part, src_lang) for part in (first, last))


def _is_native(noun: str, src_lang: str) -> bool:
    return bool(listed_lemma(noun, "de")) and _LOAN * frequency(noun, "de") > frequency(noun, src_lang)
