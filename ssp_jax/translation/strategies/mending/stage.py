"""Runs the mends in turn, where a search has left the grammar as it was for other words."""

import dataclasses
import difflib
import re

from ssp_jax.language.lemmas import root
from ssp_jax.language.words import rest_of_word
from ssp_jax.terms.mentions import as_terms
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.constrained import forced_places, met_terms, search_from
from ssp_jax.translation.strategies.hinting import with_further_terms
from ssp_jax.translation.strategies.judging import Judge
from ssp_jax.translation.strategies.mending.agreement.phrases import make_phrases_agree
from ssp_jax.translation.strategies.mending.agreement.pronouns import make_pronouns_agree
from ssp_jax.translation.strategies.mending.agreement.romanian import unify_diacritics
from ssp_jax.translation.strategies.mending.complements import add_complements
from ssp_jax.translation.strategies.mending.compounding import join_compounds
from ssp_jax.translation.strategies.mending.elision import elide
from ssp_jax.translation.strategies.mending.hyphens import close_compounds
from ssp_jax.translation.strategies.mending.instructions import open_with_verb
from ssp_jax.translation.strategies.mending.labels import write_labels
from ssp_jax.translation.strategies.mending.linking import link_compounds
from ssp_jax.translation.strategies.mending.reverting import restore_final_stop, revert_far_changes
from ssp_jax.translation.strategies.mending.verb_order import place_verbs
from ssp_jax.translation.strategies.rewording import scored

_PRONOUNS = frozenset({"il", "elle", "ils", "elles", "er", "sie", "es", "ihn", "ihm", "ihr"})
_WORD = re.compile(r"\w+")
# Nothing else after a German noun shows its gender.
_GERMAN_DEPENDANT = re.compile(r"\b(?:er|sie|es|ihn|ihm)\b|, (?:\w+ )?d(?:e[rnm]|ie|as) ")


async def mend(draft: Draft, context: Context) -> Draft:
    """A term that was listed once for its line is mended at its other occurrences too."""
    segment = draft.segment
    repeats = as_terms([each for each in segment.mentions if segment.terms[each.term].span], segment.terms)
    if not repeats or draft.is_hinted or draft.best == draft.free:
        return await _mended(draft, context)
    mended = await _mended(with_further_terms(draft, repeats, context), context)
    return dataclasses.replace(draft, candidates=mended.candidates)


async def _mended(draft: Draft, context: Context) -> Draft:
    """Once a noun has another gender or number, the rest is searched again, so that its verb follows."""
    reworded = await _reworded(await revert_far_changes(draft, context), context)
    mended = await make_phrases_agree(reworded, context)
    prefix = _changed_opening(reworded, mended, context)
    if prefix and (continued := await _continued(mended, prefix, context)):
        mended = await make_phrases_agree(await _reworded(continued, context), context)
    return unify_diacritics(await make_pronouns_agree(mended, context), context)


async def _reworded(draft: Draft, context: Context) -> Draft:
    draft = write_labels(elide(draft, context), context)
    for reword in place_verbs, open_with_verb, add_complements, join_compounds:
        draft = await reword(draft, context)
    return restore_final_stop(close_compounds(link_compounds(draft, context), context), context)


def _changed_opening(before: Draft, after: Draft, context: Context) -> str:
    """The best output to the end of the first forced term whose phrase changed, if more may depend on it."""
    text = after.best.text
    if text == before.best.text:
        return ""
    ends = (end + len(rest_of_word(text, end)) for _, end in forced_places(after, context).values())
    end = min((end for end in ends if not before.best.text.startswith(text[:end])), default=len(text))
    may_agree = _GERMAN_DEPENDANT if context.matcher.language == "de" else _WORD
    may_be_new_plural = text.startswith("Die ") and not before.best.text.startswith("Die ")
    return text[:end] if (_WORD if may_be_new_plural else may_agree).search(text, end) else ""


async def _continued(draft: Draft, prefix: str, context: Context) -> Draft | None:
    """None unless the new output agrees better. Other changes are as often for the worse."""
    search, judge = search_from(prefix, draft, context), Judge(draft, met_terms(draft, context), context)
    for found in await (search.on_both_sources() if search.can_switch else search.on_true_source()):
        is_sound = judge.faults(found) <= judge.faults(draft.best) and not judge.is_damaged(found)
        if is_sound and _differ_in_agreement(draft.best.text, found.text, context.matcher.language):
            return dataclasses.replace(
                draft, candidates=[await scored(found, draft, context), *draft.candidates[1:]]
            )
        if _WORD.findall(found.text, len(prefix))[:1] == _WORD.findall(draft.best.text, len(prefix))[:1]:
            break  # The model goes on as it did before.
    return None


def _differ_in_agreement(text: str, other: str, language: str) -> bool:
    """Whether a word of one is, in the other, another form of itself or a pronoun of another gender."""
    words, others = _WORD.findall(text.lower()), _WORD.findall(other.lower())
    return any(
        {a, b} <= _PRONOUNS or root(a, language) == root(b, language)
        for kind, i, j, k, m in difflib.SequenceMatcher(None, words, others).get_opcodes()
        if kind == "replace"
        for a, b in zip(words[i:j], others[k:m], strict=False)
    )
