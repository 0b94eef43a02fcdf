"""Runs every check on one translation."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from ssp_jax.checks.codes import code_findings
from ssp_jax.checks.copies import find_copy
from ssp_jax.checks.coverage import coverage_finding
from ssp_jax.checks.negation import negation_finding
from ssp_jax.checks.prose import STAND_IN, parse_line
from ssp_jax.checks.repeats import find_repeat
from ssp_jax.checks.term_use import TermUse, term_findings, term_uses
from ssp_jax.language.numbers import changed_numbers
from ssp_jax.language.tags import base_language
from ssp_jax.results import FINDING_KINDS, Finding
from ssp_jax.terms.matcher import TargetMatcher
from ssp_jax.terms.term import Term

_LONGEST_QUOTE = 80
_BROKEN = "\N{REPLACEMENT CHARACTER}"  # What is left when a model writes only some of a character's bytes.


def review(
    source: str, translation: str, terms: Sequence[Term], matcher: TargetMatcher, src_lang: str, tgt_lang: str
) -> list[Finding]:
    """The reasons for a person to look at a translation, worst first. Both texts may hold codes."""
    uses = term_uses(terms, parse_line(translation, tgt_lang), matcher)
    return review_with_uses(source, translation, uses, src_lang, tgt_lang)


def review_with_uses(
    source: str, translation: str, uses: Iterable[TermUse], src_lang: str, tgt_lang: str
) -> list[Finding]:
    """As `review`, for a caller that has looked for the terms already."""
    if source.strip() and not translation.strip():
        return [Finding("omission", "The translation is empty.")]
    original, translated = parse_line(source, src_lang), parse_line(translation, tgt_lang)
    languages = base_language(src_lang), base_language(tgt_lang)
    return worst_first(
        [
            *term_findings(uses),
            *code_findings(original, translated),
            *_prose_findings(original.prose, translated.prose, *languages),
        ]
    )


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    """Sorts findings by the gravity of their kind, and drops those that repeat another."""
    return sorted(dict.fromkeys(findings), key=lambda finding: FINDING_KINDS.index(finding.kind))


def _prose_findings(source: str, translation: str, src_lang: str, tgt_lang: str) -> Iterator[Finding]:
    missing, added = changed_numbers(source, translation, src_lang, tgt_lang)
    if missing or added:
        yield Finding("number", _number_message(missing, added))
    if copy := find_copy(source, translation, src_lang, tgt_lang):
        yield Finding("untranslated", f"{_quoted(copy)} is still in the source language.")
    elif coverage := coverage_finding(source, translation, src_lang, tgt_lang):
        yield coverage
    if not copy and (negation := negation_finding(source, translation, src_lang, tgt_lang)):
        yield negation
    if translation.count(_BROKEN) > source.count(_BROKEN):
        yield Finding("broken-character", f"The translation has a broken character ({_BROKEN}).")
    if repeat := find_repeat(source, translation, tgt_lang):
        yield Finding("repetition", f"{_quoted(repeat.text)} stands {repeat.times} times in a row.")


def _number_message(missing: Sequence[str], added: Sequence[str]) -> str:
    lost, new = (textwrap.shorten(", ".join(numbers), _LONGEST_QUOTE) for numbers in (missing, added))
    if lost and new:
        return f"The source has {lost}, but the translation has {new}."
    return f"The translation lacks {lost}." if lost else f"The translation has {new}, which the source lacks."


def _quoted(text: str) -> str:
    text = " ".join(text.replace(STAND_IN, "…").split())
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…")
