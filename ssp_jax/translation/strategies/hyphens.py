"""Writes a German compound with a forced term as one word, where the model has put in a needless hyphen.

A hyphen lets a model start the term as it starts any noun: "Aktivitäts-Art", "Daten-Provider".
"""

import re

from ssp_jax.language.dictionary import is_foreign, listed_lemma
from ssp_jax.language.morphology.german import with_linking_s
from ssp_jax.language.tags import base_language
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.constrained import forced_places, with_text

_JOINT = re.compile(r"\b(?P<first>[A-ZÄÖÜ][a-zäöüß]{2,})-(?=(?P<last>[A-ZÄÖÜ][a-zäöüß]{2,})\b| und | oder )")
_LINK = re.compile("([^aeiouy]s|en)$")  # After a vowel, an s is a plural: "Kommandos".
_LONGEST_WORD = 30  # A longer one is easier to read with its hyphen.


async def close_compounds(draft: Draft, context: Context) -> Draft:
    """A hyphen that stays gets the linking s that it lacks: "Erneuerungs- und Kündigungsklauseln"."""
    if context.matcher.language != "de" or draft.best == draft.free:
        return draft
    text, forced = draft.best.text, forced_places(draft, context).values()
    targets = tuple(target for term in draft.segment.terms for target in term.targets)
    for joint in reversed(list(_JOINT.finditer(text))):
        first, last, end = joint["first"], joint["last"] or "", joint.end()
        if any(joint[0] in given for given in (draft.segment.text, *targets)):
            continue
        cuts_target = (first + last.lower()).startswith(targets) and not first.startswith(targets)
        if not cuts_target:
            if not any(start == end or stop == end - 1 for start, stop in forced):
                continue
            first = with_linking_s(first)
        closes = cuts_target or _is_better_closed(first, last, base_language(context.models.languages[0]))
        text = (
            text[: joint.start()] + first + (last.lower() if closes else f"-{last}") + text[end + len(last) :]
        )
    return await with_text(draft, text, context)


def _is_better_closed(first: str, last: str, src_lang: str) -> bool:
    """A first part with a linking letter is no word of its own. A loan is clearer when it stands apart."""
    stem = first[:-1]
    is_declined = listed_lemma(stem, "de") == stem and listed_lemma(first, "de") != first
    is_linked = first == with_linking_s(stem) or (is_declined and bool(_LINK.search(first)))
    is_native = not any(is_foreign(part.lower(), "de", src_lang) for part in (stem, last))
    return bool(last) and is_linked and is_native and len(first + last) <= _LONGEST_WORD
