"""Tells what forcing has changed, which is all that may be mended."""

import re

from ssp_jax.language.spans import Span
from ssp_jax.language.words import rest_of_word
from ssp_jax.translation.draft import Draft


def is_unchanged(place: Span, draft: Draft) -> bool:
    """Whether the free translation has the term too, after the same word."""
    before = draft.best.text[: place[0]].split(" ")[-2:]
    phrase = " ".join(before) + draft.best.text[slice(*place)] + rest_of_word(draft.best.text, place[1])
    return re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", draft.free.text) is not None
