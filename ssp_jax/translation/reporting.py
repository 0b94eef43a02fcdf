"""Checks a line's translation and reports on its terms, judging by the final text alone."""

import dataclasses
from collections.abc import Iterator, Sequence

from ssp_jax.checks.findings import review, worst_first
from ssp_jax.checks.term_use import TermUse, term_findings, uses_in
from ssp_jax.language.numbers import number_warnings
from ssp_jax.results import Alternative, Finding, TermResult, Translation
from ssp_jax.terms.senses import misfit
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.protecting import Line
from ssp_jax.translation.request import Request
from ssp_jax.translation.reranking import CUT_SHORT
from ssp_jax.translation.restoring import Output, plain_text, restore_outputs
from ssp_jax.translation.strategies.constrained import forced_places
from ssp_jax.translation.strategies.judging import COSTLY

_FURTHER_TERM = 10.0  # In nats: about what a rare word costs in a sentence that is sound.


async def report(
    request: Request, line: Line, drafts: Sequence[Draft], outputs: Sequence[Output], context: Context
) -> Translation:
    best, *others = outputs
    uses = uses_in(line.terms, best.plain, context.matcher)
    terms = tuple(_term_results(line, drafts, uses, context))
    free_text = None
    if any(term.how != "declined" for term in terms) and any(draft.best != draft.free for draft in drafts):
        unforced = [dataclasses.replace(draft, candidates=[draft.free]) for draft in drafts]
        free_text = (await restore_outputs(line, unforced, context))[0].text
    findings = [
        *term_findings(uses),
        *review(request.text, best.text, (), context.matcher, *context.models.languages),
        *_search_findings(drafts, context),
        *_misfits(line, terms, context),
        *(Finding("tag-placement", warning) for warning in best.warnings),
    ]
    return Translation(
        best.text,
        best.score,
        tuple(_warnings(line, drafts, best, uses, context)),
        terms,
        tuple(Alternative(other.text, other.score or 0.0) for other in others),
        max((draft.best.rounds or 0 for draft in drafts), default=0) or None,
        source=request.text,
        review=tuple(worst_first(findings)),
        free_text=free_text,
    )


def _term_results(
    line: Line, drafts: Sequence[Draft], uses: Sequence[TermUse], context: Context
) -> Iterator[TermResult]:
    hinted = {d.segment.numbers[i] for d in drafts for source in d.sources for i in source.hinted}
    inserted = {d.segment.numbers[i] for d in drafts for i in d.inserted}
    free = plain_text(line, drafts, [draft.free.text for draft in drafts], context) if uses else ""
    for i, (use, free_place) in enumerate(zip(uses, context.matcher.locate(line.terms, free), strict=True)):
        result = use.result()
        if declined := line.declined.get(i):
            result = TermResult(
                result.source, declined.term.targets, False, None, "declined", declined.reason
            )
        elif result.met and (i in inserted or (use.term.targets and free_place is None)):
            result = dataclasses.replace(result, how="forced")
        elif result.met and i in hinted:
            result = dataclasses.replace(result, how="hinted")
        yield result


def _search_findings(drafts: Sequence[Draft], context: Context) -> Iterator[Finding]:
    for draft in drafts:
        if draft.best.cut_short:
            yield CUT_SHORT
        if draft.lost:
            words = ", ".join(map(repr, dict.fromkeys(draft.lost)))
            yield Finding("omission", f"Forcing may have pushed out the translation of {words}.")
        cost = context.log_probability(draft.free) - context.log_probability(draft.best)
        further_terms = max(len(forced_places(draft, context)) - 1, 0) if cost > COSTLY else 0
        if cost > COSTLY + _FURTHER_TERM * further_terms:
            yield Finding(
                "costly-term",
                f"The model finds this far less likely than its free translation ({cost:.0f} nats). "
                "A term may not fit the sentence.",
            )


def _misfits(line: Line, results: Sequence[TermResult], context: Context) -> Iterator[Finding]:
    """A noun that is forced in the place of a verb nearly always breaks the sentence, and may cost little."""
    for term, result in zip(line.terms, results, strict=True):
        if result.how == "forced" and (reason := misfit(term, line.text, *context.models.languages)):
            advice = "If the entry does not apply, give it a part of speech."
            yield Finding("part-of-speech", f"{reason} {advice}")


def _warnings(
    line: Line, drafts: Sequence[Draft], output: Output, uses: Sequence[TermUse], context: Context
) -> Iterator[str]:
    models = context.models
    if any(draft.segment.continues for draft in drafts):
        yield f"The line has over {models.max_length} subwords, and was translated in {len(drafts)} pieces."
    if any(draft.segment.is_clause for draft in drafts):
        yield "The model left out a part of a sentence, which was then translated clause by clause."
    if lost := models.vocabulary.missing_characters(line.text, "source"):
        yield f"The model's vocabulary lacks {' '.join(sorted(lost))}. Fine-tuning adds such characters."
    for target in dict.fromkeys(target for use in uses if use.is_missing for target in use.term.targets):
        if lost := models.vocabulary.missing_characters(target, "target"):
            yield f"The model cannot write {target!r}: its vocabulary lacks {' '.join(sorted(lost))}."
    if any(draft.best.cut_short for draft in drafts):
        yield CUT_SHORT.message
    yield from (finding.message for finding in term_findings(uses) if finding.kind == "forbidden-term")
    yield from output.warnings
    yield from number_warnings(
        _without_slots(line.text, line), _without_slots(output.plain, line), *models.languages
    )


def _without_slots(text: str, line: Line) -> str:
    return line.markup.without_stand_ins(text) if line.markup else text
