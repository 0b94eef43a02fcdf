"""Finds the source words that a model copied when it should have translated them."""

import re

from ssp_jax.language.dictionary import is_foreign
from ssp_jax.language.tags import base_language
from ssp_jax.translation.context import Context
from ssp_jax.translation.segments import Segment

_WORD = re.compile(r"\b[^\W\d_]{3,}\b")


def copied_words(text: str, segment: Segment, context: Context) -> list[str]:
    """The words of the segment that stand in `text` too, look foreign there, and belong to no target."""
    source, target = map(base_language, context.models.languages)
    targets = tuple(each.lower() for term in segment.terms for each in (*term.targets, *term.forms))
    written = set(_WORD.findall(text.lower()))
    return [
        word
        for word in dict.fromkeys(_WORD.findall(segment.text))
        if (small := word.lower()) in written
        and not (small.startswith(targets) or any(small in each for each in targets))
        and is_foreign(word, target, source)
    ]
