"""Gives a forced German verb that opens a sentence the mood and the word order of its source.

A model that finds a verb unlikely gets it over with in its dictionary form: "Aufklappen Zeilen, um ...". Or
it makes an instruction of a description: "Bewegen Sie den Eintrag" for "Moves the entry".
"""

import re

from ssp_jax.language.morphology.german_verbs import is_verb, main_clause_forms
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.constrained import forced_places, with_text

# With these after it, the infinitive is a noun: "Aufklappen der Zeilen".
_OPENING = re.compile(r"(\w+) (?:(Sie) |(?!(?:vo[nm]|de[rs]|eine[rs]|und|oder|bzw)\b)(?=\w))")
_CLAUSE_END = re.compile(r"[,;:!?]|\.(?! ?[a-zäöü]|\w)| und \w+ Sie\b|\Z")
# An article shows that the first word is no plural.
_DESCRIPTION = re.compile(r"\w+s (?:the|an?|all) ")
_ADDRESSES_READER = re.compile(r"\b(?:und|oder) \w+ Sie\b|^\w+ Sie sich\b")


async def mend_opening_verb(draft: Draft, context: Context) -> Draft:
    segment, text = draft.segment, draft.best.text
    opening = _OPENING.match(text)
    if context.matcher.language != "de" or not opening or draft.best == draft.free:
        return draft
    first, rest = opening[1].lower(), text[opening.end() :]
    describes = _DESCRIPTION.match(segment.text) and not _ADDRESSES_READER.search(text)
    terms = (segment.terms[i] for i in forced_places(draft, context))
    for term in (term for term in terms if term.span and term.span[0] == 0):
        is_bare = segment.text.lower().startswith(f"{term.source.lower()} ")
        for verb in filter(is_verb, term.targets):
            plural, third, particle = main_clause_forms(verb)
            due = "" if first == plural else particle  # After the bare verb, it is in its place already.
            is_unseparated = first == verb.removesuffix(plural) + third and not opening[2]  # "Einfügt".
            if is_unseparated or (first in (verb, plural) and describes and not is_bare):
                return await with_text(draft, _clause(third, rest, due), context)
            if first == verb and (is_bare or opening[2]):
                return await with_text(draft, _clause(f"{plural} Sie", rest, due), context)
    return draft


def _clause(opening: str, rest: str, particle: str = "") -> str:
    """A separable verb's particle closes the clause."""
    end = next(_CLAUSE_END.finditer(rest)).start()
    return f"{opening[0].upper()}{opening[1:]} {rest[:end].rstrip()} {particle}".rstrip() + rest[end:]
