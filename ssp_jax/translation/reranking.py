"""Where the best candidate of a search fails a check, looks for a sounder one among the others."""

from collections.abc import Sequence

from ssp_jax.checks.findings import review
from ssp_jax.inference.backend import Candidate
from ssp_jax.results import Finding, gravity
from ssp_jax.terms.term import Term
from ssp_jax.translation.context import Context

CUT_SHORT = Finding(
    "cut-short", "The translation reached the length limit, and may be incomplete or repeat itself."
)


def findings_of(candidate: Candidate, source: str, context: Context) -> list[Finding]:
    """What the checks find. Terms are not looked at."""
    findings = review(source, candidate.text, (), context.matcher, *context.models.languages)
    return [*findings, CUT_SHORT] if candidate.cut_short else findings


def damage(candidate: Candidate, source: str, context: Context) -> tuple[int, ...]:
    return gravity(findings_of(candidate, source, context))


def soundest_first(candidates: Sequence[Candidate], source: str, context: Context) -> list[Candidate]:
    """Moves the first of those with the least damage to the front."""
    if not context.options.rerank or len(candidates) < 2 or not damage(candidates[0], source, context):
        return list(candidates)
    best = min(candidates, key=lambda candidate: damage(candidate, source, context))
    return [best, *(candidate for candidate in candidates if candidate is not best)]


def most_terms_first(
    candidates: Sequence[Candidate], terms: Sequence[Term], source: str, context: Context
) -> list[Candidate]:
    """Moves those that meet the most required `terms` to the front, and the soundest of them first.

    Where a model passes over a hint, the beam mostly holds a translation that takes it.
    """
    required = [term for term in terms if term.strength == "required"] if context.options.rerank else []
    if not required:
        return soundest_first(candidates, source, context)
    counts = [context.matcher.locate(required, each.text).count(None) for each in candidates]
    best = [each for each, count in zip(candidates, counts, strict=True) if count == min(counts)]
    others = [each for each, count in zip(candidates, counts, strict=True) if count > min(counts)]
    return [*soundest_first(best, source, context), *others]
