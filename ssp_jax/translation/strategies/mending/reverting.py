"""Takes back what forcing has changed far from the terms, unless the model prefers the change.

A forced search spends beams on the terms, and may read a switched source, so it can lose the free
translation's wording elsewhere: "Aufbewahrungsfrist" becomes "Vorratszeit" beside another term.
"""

import difflib
import re

from ssp_jax.language.spans import overlap
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.copying import copied_words
from ssp_jax.translation.strategies.judging import Judge
from ssp_jax.translation.strategies.rewording import with_likeliest, with_text

_NEAR = 2  # In words. Those so close to a term may agree with it.
_FINAL_STOP = re.compile(r"\s?[.?!:]\Z")


async def revert_far_changes(draft: Draft, context: Context) -> Draft:
    if draft.best == draft.free or not context.may_retry:
        return draft
    segment, text, free = draft.segment, draft.best.text, draft.free.text.split(" ")
    words = list(re.finditer("[^ ]+", text))
    places = list(filter(None, context.matcher.locate(segment.terms, text)))
    terms = [i for i, word in enumerate(words) if any(overlap(word.span(), place) for place in places)]
    forced, chosen = [word[0] for word in words], []
    for kind, i, j, first, stop in difflib.SequenceMatcher(None, free, forced, autojunk=False).get_opcodes():
        is_near = any(first - _NEAR <= term < stop + _NEAR for term in terms)
        # A model finds an output likelier that leaves a word out, or leaves it untranslated.
        stays = is_near or kind in ("equal", "insert") or copied_words(" ".join(free[i:j]), segment, context)
        chosen += forced[first:stop] if stays else free[i:j]
    judge, reverted = Judge(draft, (), context), draft.best._replace(text=" ".join(chosen))
    if chosen == forced or judge.faults(reverted) > judge.faults(draft.best) or judge.is_damaged(reverted):
        return draft
    return await with_likeliest(draft, [text, reverted.text], context)


def restore_final_stop(draft: Draft, context: Context) -> Draft:
    """A search that has run out of length may end right after its last term."""
    stop, text = _FINAL_STOP.search(draft.free.text), draft.best.text
    is_lost = stop and text[-1:].isalnum() and _FINAL_STOP.search(draft.segment.text)
    return with_text(draft, text + stop[0], context) if stop and is_lost else draft
