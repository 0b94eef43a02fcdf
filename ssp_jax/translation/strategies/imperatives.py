"""Turns a forced German infinitive that opens an instruction into an imperative.

A model that finds a verb unlikely gets it over with in its dictionary form: "Aufklappen Zeilen, um ...".
"""

import re

from ssp_jax.language.inflection import inflected_forms
from ssp_jax.language.morphology.german_verbs import is_verb
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.constrained import with_text

# With these after it, the infinitive is a noun: "Aufklappen der Zeilen".
_OPENING = re.compile(r"(\w+) (?:(Sie) |(?!(?:vo[nm]|de[rs]|eine[rs]|und|oder|bzw)\b)(?=\w))")
_CLAUSE_END = re.compile(r"[,;:!?]|\.(?! ?[a-zäöü]|\w)| und \w+ Sie\b|\Z")


async def make_imperative(draft: Draft, context: Context) -> Draft:
    terms, matcher, text = draft.segment.terms, context.matcher, draft.best.text
    opening = _OPENING.match(text)
    if matcher.language != "de" or not opening or draft.free.text.startswith(opening[1]):
        return draft
    verb = opening[1].lower()
    is_asked = any(
        verb in term.targets and draft.segment.text.lower().startswith(f"{term.source.lower()} ")
        for term in terms
    )
    if not (is_asked and is_verb(verb)):
        return draft
    return await with_text(draft, _imperative(verb, text[opening.end() :]), context)


def _imperative(verb: str, rest: str) -> str:
    """A separable verb's particle closes the clause."""
    finite, *particle = next((form for form in inflected_forms(verb, "de") if form[1:]), (verb,))
    end = next(_CLAUSE_END.finditer(rest)).start()
    return " ".join([finite.capitalize(), "Sie", rest[:end].rstrip(), *particle]) + rest[end:]
