"""Gives a forced verb its reflexive pronoun and its German preposition, which a search does not ask for."""

import re

from ssp_jax.language.clauses import german_clause_end, german_clause_start, needs_participle
from ssp_jax.language.morphology.french_lexicon import takes_elision
from ssp_jax.language.morphology.french_verbs import is_participle
from ssp_jax.language.morphology.german_declension import is_determiner
from ssp_jax.language.morphology.german_verbs import without_preposition
from ssp_jax.language.spans import Span
from ssp_jax.terms.term import Term
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.constrained import forced_places
from ssp_jax.translation.strategies.rewording import with_likeliest
from ssp_jax.translation.strategies.source_grammar import has_object

_REFLEXIVE = re.compile("sich |se |s['’]")
_MOST_PLACES = 8
_GERMAN_PRONOUNS = {"ich": "mich", "wir": "uns", "du": "dich"}
_GERMAN_REFLEXIVE = re.compile(r"\b(?:sich|mich|mir|uns|dich|dir|euch)\b")
_INNER_WORD = re.compile(r" (\w+)(?= )")
# Before "nous" and "vous" there must be another word, or they are the subject.
_FRENCH_REFLEXIVE = re.compile(
    r"(?i)(?:\b[mst](?:e |['’])|\w (?<!que )(?<!si )[nv]ous )(?:(?:en|y|les?|la) |l['’])?\Z"
)
_FRENCH_PERSON = re.compile(r"(?i)\b(?:(vous|veuillez)|nous)\b")
_BEFORE_IMPERATIVE = re.compile(r"(?:\A|[,:] |\b(?:et|puis) )\Z")


async def add_complements(draft: Draft, context: Context) -> Draft:
    language, source = context.matcher.language, draft.segment.text
    additions = {"de": (_german_pronoun, _german_preposition), "fr": (_french_pronoun,)}.get(language)
    if not additions or draft.best == draft.free:
        return draft
    terms = draft.segment.terms
    verbs = [i for i, term in enumerate(terms) if len(term.targets) == 1 and _needs_more(term, source)]
    forced = forced_places(draft, context) if verbs else {}
    for i in (i for i in verbs if i in forced):
        for addition in additions:
            if place := context.matcher.locate(terms, draft.best.text)[i]:
                texts = addition(draft.best.text, place, terms[i].targets[0])
                draft = await with_likeliest(draft, texts, context)
    return draft


def _needs_more(term: Term, source: str) -> bool:
    """Where the source has an object, as in "logs the user out", a plain reflexive verb loses its pronoun."""
    (target,) = term.targets
    if reflexive := _REFLEXIVE.match(target):
        return " " in target[reflexive.end() :] or not has_object(term, source)
    return without_preposition(target) != target


def _german_pronoun(text: str, place: Span, verb: str) -> list[str]:
    """It stands early in its clause, and the model says where. A passive or a noun has none."""
    start, end = german_clause_start(text, place[0]), german_clause_end(text, place[1])
    clause = text[start:end].lower()
    is_passive = needs_participle(text, place) and not re.search(r"\bha(?:t|ben?|tten?)\b", clause)
    is_noun = text[place[0]].isupper() and text[start : place[0]].strip()
    if is_passive or is_noun or _GERMAN_REFLEXIVE.search(clause) or not _REFLEXIVE.match(verb):
        return []
    pronoun = next(filter(None, map(_GERMAN_PRONOUNS.get, clause.split())), "sich")
    gaps = [each.start() for each in re.compile(" |$").finditer(text, start, end)]
    return [f"{text[:gap]} {pronoun}{text[gap:]}" for gap in gaps[:_MOST_PLACES]]


def _german_preposition(text: str, place: Span, verb: str) -> list[str]:
    """The verb may do without it, so the text as it is competes."""
    start, end = german_clause_start(text, place[0]), german_clause_end(text, place[1])
    preposition = verb.removeprefix(without_preposition(verb)).strip()
    if not preposition or re.search(rf"(?i)\b(?:dar?)?{preposition}\b", text[start:end]):
        return []
    words = _INNER_WORD.finditer(text, start, end)
    gaps = [word.start() for word in words if is_determiner(word[1].lower()) and word[1] != "des"]
    return [text, *(f"{text[:gap]} {preposition}{text[gap:]}" for gap in gaps[:_MOST_PLACES])]


def _french_pronoun(text: str, place: Span, verb: str) -> list[str]:
    before, word = text[: place[0]], text[slice(*place)].split()[0]
    end = place[0] + len(word)
    has_pronoun = _REFLEXIVE.match(f"{word.lower()} ") or text.startswith(("-vous", "-nous", "-toi"), end)
    if has_pronoun or is_participle(word, verb) or _FRENCH_REFLEXIVE.search(before):
        return []
    if word.endswith("ez") and _BEFORE_IMPERATIVE.search(before):
        return [f"{text[:end]}-vous{text[end:]}"]
    person = _FRENCH_PERSON.search(re.split("[,;:]", before)[-1]) if word.lower() in verb else None
    if word.endswith("ez") or (person and person[1]):
        pronoun = "vous "
    elif word.endswith("ons") or person:
        pronoun = "nous "
    else:
        pronoun = "s'" if takes_elision(word) else "se "
    before = re.sub(r"(?i)\b([nd]|qu)['’]\Z", r"\1e ", before)
    return [f"{before}{pronoun}{text[place[0] :]}"] if before else []
