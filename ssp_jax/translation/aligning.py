"""Asks the model where it looks as it writes a finished translation."""

import numpy as np

from ssp_jax.inference.backend import AlignJob
from ssp_jax.markup.alignment import SegmentAttention
from ssp_jax.translation.context import Context


async def attention(source: str, output: str, context: Context) -> SegmentAttention:
    """It is empty if either text has no words."""
    encoder = context.encoder
    columns = encoder.encode(source)
    rows = context.models.vocabulary.encode(output, context.models.languages[1], "target")
    if not columns.ids or not rows.ids:
        return SegmentAttention(np.zeros((0, 0)), [], [])
    weights = await AlignJob(encoder.plain(source).input, rows.ids)
    of_words = weights[:, len(encoder.direction.prefix) :][:, : len(columns.ids)]
    return SegmentAttention(of_words, columns.offsets, rows.offsets)
