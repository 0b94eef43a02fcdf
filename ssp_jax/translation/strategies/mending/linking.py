"""Gives the first part of a German compound with a forced term its linking letters.

A search may start a compound with any form of a term: "Geschäftetypen", "Zuordnung-Regel".
"""

import re
from collections.abc import Iterator

from ssp_jax.language.dictionary import is_known, listed_lemma
from ssp_jax.language.morphology.german_genders import is_dictionary_form
from ssp_jax.language.morphology.german_links import as_first_part
from ssp_jax.language.spans import Span
from ssp_jax.language.words import rest_of_word
from ssp_jax.terms.term import Term
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.constrained import forced_places
from ssp_jax.translation.strategies.rewording import with_text

_HYPHEN = re.compile(r"-(?![IVX]+\b|\d)")  # "Phase-II-Studie" has no link.
_PART_BEFORE = re.compile(r"(?:\b([A-ZÄÖÜ][a-zäöüß]{2,})-)?\Z")


def link_compounds(draft: Draft, context: Context) -> Draft:
    if context.matcher.language != "de" or draft.best == draft.free:
        return draft
    terms, text = draft.segment.terms, draft.best.text
    given = [draft.segment.text, *(each for term in terms for each in (*term.targets, *term.forms))]
    parts = {
        span: noun
        for i, place in forced_places(draft, context).items()
        for span, noun in _first_parts(terms[i], place, text)
    }
    for (start, end), noun in sorted(parts.items(), reverse=True):
        word = rest_of_word(text, start)
        linked = as_first_part(noun, text[start:end])
        # The matcher may cut "Prüfungstabelle" before "Stabelle".
        has_link = len(linked) > end - start and word.startswith(linked)
        if not (has_link or is_known(word, "de") or any(word in each for each in given)):
            text = text[:start] + linked + text[end:]
    return with_text(draft, text, context)


def _first_parts(term: Term, place: Span, text: str) -> Iterator[tuple[Span, str]]:
    """The noun before the term and the term itself, where they lead a compound, each with its bare form."""
    start, end = place
    if before := _PART_BEFORE.findall(text, 0, start)[0]:
        lemma = listed_lemma(before, "de")
        is_plural = before in (f"{lemma}e", f"{lemma}n") and not is_dictionary_form(before)
        yield (start - 1 - len(before), start - 1), lemma if lemma and is_plural else before
    written, rest = text[start:end], rest_of_word(text, end)
    leads = _HYPHEN.match(rest) or (rest and listed_lemma(rest.capitalize(), "de"))
    if leads and written.istitle() and written.isalpha():
        lemma = listed_lemma(written, "de")
        yield place, lemma if lemma and lemma in term.targets else written
