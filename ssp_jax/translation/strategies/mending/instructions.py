"""Makes a forced verb the imperative of its instruction.

A model that finds the verb unlikely starts with its own, and works the term in later: "Öffnen Sie den Treiber
aufdatieren", or "Si vous sauvegardez vos données".
"""

import dataclasses
import re

from ssp_jax.language.clauses import german_clause_end
from ssp_jax.language.inflection import word_class
from ssp_jax.language.morphology import romanian
from ssp_jax.language.morphology.french_lexicon import takes_elision
from ssp_jax.language.morphology.french_verbs import imperative_of, infinitive_of
from ssp_jax.language.morphology.german_verbs import is_particle, main_clause_forms
from ssp_jax.language.spans import Span
from ssp_jax.language.spelling import fold
from ssp_jax.language.tagging import possible_parts_of_speech
from ssp_jax.language.tags import base_language
from ssp_jax.terms.term import Term
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.constrained import forced_places, met_terms, search_from
from ssp_jax.translation.strategies.judging import Judge
from ssp_jax.translation.strategies.rewording import with_likeliest, with_text
from ssp_jax.translation.strategies.source_grammar import instruction_opening

_IMPERATIVE = {
    "de": re.compile(r"(?:Bitte )?\w+n Sie\b"),
    "fr": re.compile(r"(?:Ne |N['’])?\w+e[zr]\b"),
    "ro": re.compile(r"(?:Nu )?\w+[ţț]i\b"),
}
_NEGATIONS = "do not", "don't", "never"
_CORRELATE = re.compile("da(?:r(?:an|auf|über|um)|für|von|zu)")  # "Achten Sie darauf, dass"
_BEFORE_FRENCH_VERB = re.compile(r"(?i)(?!vous)(?:(?:veuillez|ne|pas|jamais|toujours|vous|se) |[ns]['’])*")
_FRENCH_PLURAL = re.compile(r"\w+ez\b")
_FRENCH_NEGATION = re.compile(r"\b(?:pas|jamais|plus|aucune?|rien)\b")


async def open_with_verb(draft: Draft, context: Context) -> Draft:
    """Searches on from the right opening. The free translation with the verb exchanged competes."""
    language = context.matcher.language
    if language not in _IMPERATIVE or draft.best == draft.free:
        return draft
    for i, place in forced_places(draft, context).items():
        term, text = draft.segment.terms[i], draft.best.text
        if (opening := _opening_of_instruction(term, draft, context)) is None:
            continue
        if language == "fr" and (mended := _as_french_imperative(term.targets[0], text, draft.free.text)):
            return with_text(draft, mended, context)
        missing_start = {"de": _german_start, "fr": _french_start, "ro": _romanian_start}[language]
        if prefix := missing_start(term.targets[0], opening, text, place):
            texts = await _continuations(prefix, draft, context)
            if language == "de":
                texts += _exchanged(draft.free.text, prefix, term.targets[0])
            elif language == "ro" and (own := _IMPERATIVE["ro"].match(draft.free.text)):
                texts.append(prefix + draft.free.text[own.end() :].removeprefix("-vă"))
            return await with_likeliest(draft, texts, context)
    return draft


async def _continuations(prefix: str, draft: Draft, context: Context) -> list[str]:
    """The true source alone comes second, since it draws a model to add its own verb."""
    search = search_from(prefix, draft, context)
    judge = Judge(dataclasses.replace(draft, candidates=[draft.free]), met_terms(draft, context), context)
    found = judge.best_of(await search.on_both_sources()) if search.can_switch else []
    if not found or judge.is_damaged(found[0]):
        found = judge.best_of(await search.on_true_source())
    return [each.text for each in found[:1] if not judge.is_damaged(each)]


def _opening_of_instruction(term: Term, draft: Draft, context: Context) -> str | None:
    """None unless the term is the verb of an English instruction. A heading may well end in an infinitive."""
    source, (src_lang, _), language = draft.segment.text, context.models.languages, context.matcher.language
    is_sentence = base_language(src_lang) == "en" and source.endswith((".", "!"))
    target = term.targets[0]
    has_verb = (
        romanian.polite_imperative(target) if language == "ro" else word_class(target, language) == "verb"
    )
    if not (is_sentence and term.span and has_verb):
        return None
    is_verb = possible_parts_of_speech(source, term.span, "en") == {"verb"}
    return (
        instruction_opening(term, source) if is_verb or _IMPERATIVE[language].match(draft.free.text) else None
    )


def _german_start(verb: str, opening: str, text: str, place: Span) -> str | None:
    before = text[: place[0]]
    is_imperative = before in ("", "Bitte ") and text.startswith(" Sie", place[1])
    is_infinitive = before and german_clause_end(text, 0) == place[1] and not re.search(r"\bSie\b", before)
    if is_imperative or is_infinitive:
        return None
    finite = main_clause_forms(verb)[0]
    return f"Bitte {finite} Sie" if opening == "please" else f"{finite.capitalize()} Sie"


def _exchanged(free: str, prefix: str, verb: str) -> list[str]:
    if not (own := _IMPERATIVE["de"].match(free)):
        return []
    end = german_clause_end(free, own.end())
    words = free[own.end() : end].split()
    words = words[:-1] if words and (is_particle(words[-1]) or _CORRELATE.fullmatch(words[-1])) else words
    particle = main_clause_forms(verb)[2]
    may_lose_pronoun = words[:1] == ["sich"] and not verb.startswith("sich ")
    middles = [words, words[1:]] if may_lose_pronoun else [words]
    return [" ".join([prefix, *middle, particle]).rstrip() + free[end:] for middle in middles]


def _as_french_imperative(verb: str, text: str, free: str) -> str | None:
    """An infinitive instructs too, but not among imperatives: "Saisir un nom et cliquez sur OK"."""
    is_mixed = text.startswith(f"{verb.capitalize()} ") and _FRENCH_PLURAL.match(free)
    if not (is_mixed and (finite := imperative_of(verb))):
        return None
    pronoun, infinitive, _ = verb.partition(infinitive_of(verb))
    return finite.capitalize() + "-vous" * bool(pronoun) + text[len(pronoun + infinitive) :]


def _french_start(verb: str, opening: str, text: str, place: Span) -> str | None:
    finite = imperative_of(verb)
    is_negated = opening in _NEGATIONS
    is_in_place = _BEFORE_FRENCH_VERB.fullmatch(text, 0, place[0])
    if not finite or (is_in_place and (not is_negated or _FRENCH_NEGATION.search(text))):
        return None
    if not is_negated:
        return finite.capitalize()
    return ("N'" if takes_elision(finite) else "Ne ") + finite + (" jamais" if opening == "never" else " pas")


def _romanian_start(verb: str, opening: str, text: str, place: Span) -> str | None:
    """A model that copies the infinitive seems to address a friend: "Amesteca sosul"."""
    is_negated = opening in _NEGATIONS
    prefix = romanian.polite_imperative(verb, is_negated=is_negated) if is_negated or not opening else None
    return None if prefix and fold(text).startswith(fold(prefix)) else prefix
