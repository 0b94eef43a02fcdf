"""Runs a search in which the model may write the letters that its vocabulary lacks."""

import dataclasses
from collections.abc import Callable

from ssp_jax.inference.backend import Candidate, SearchJob
from ssp_jax.language.missing_letters import with_letters
from ssp_jax.translation.context import Context


async def search(job: SearchJob, context: Context, restore: Callable[[str], str] = str) -> list[Candidate]:
    """The outputs of `job`, with their true spelling. `restore` undoes any respelling of the job's own."""
    if context.missing_letters:
        found: dict[str, Candidate] = {}
        for candidate in await dataclasses.replace(job, writes_unknown=True):
            if text := with_letters(
                restore(candidate.text), context.missing_letters, context.matcher.language
            ):
                found.setdefault(text, candidate._replace(text=text))
        if found:
            return list(found.values())
    return [candidate._replace(text=restore(candidate.text)) for candidate in await job]
