"""Finds out which of a line's terms its translation meets."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence

from ssp_jax.checks.prose import ParsedLine, branch_texts
from ssp_jax.results import Finding, How, TermResult
from ssp_jax.terms.matcher import TargetMatcher
from ssp_jax.terms.senses import Declined
from ssp_jax.terms.term import Term


@dataclasses.dataclass(frozen=True)
class TermUse:
    term: Term
    found: str | None  # The words that meet it.
    forbidden: tuple[str, ...]  # The words that it forbids, where the translation has them.

    @property
    def is_missing(self) -> bool:
        return bool(self.term.targets) and self.found is None

    def result(self) -> TermResult:
        met = not self.forbidden and not self.is_missing
        how: How = "unaided"
        if not met:
            how = "declined" if self.term.strength == "suggested" and not self.forbidden else "unmet"
        return TermResult(self.term.source, self.term.targets, met, self.found, how)


def declined_as_verbatim(term: Term, source: ParsedLine) -> Declined | None:
    """Sets a line's own term aside if it is only a part of an identifier, an address or a placeholder."""
    word = term.source.lower()
    for code in (*source.identifiers, *source.addresses, *source.placeholders):
        if word in code.lower() and word != code.lower() and word not in source.prose.lower():
            return Declined(term, f'"{term.source}" stands only inside {code}, which is kept as it is.')
    return None


def term_uses(terms: Sequence[Term], translation: ParsedLine, matcher: TargetMatcher) -> list[TermUse]:
    if not terms:
        return []
    text = translation.text
    if translation.message:  # The languages have different branches, so each term counts once, in any.
        text = "\n".join(branch_texts(translation.message))
        terms = list({(term.source, term.targets): term for term in terms}.values())
    return uses_in(terms, text, matcher)


def uses_in(terms: Sequence[Term], text: str, matcher: TargetMatcher) -> list[TermUse]:
    """Takes a translation without codes."""
    places, violations = matcher.locate(terms, text), matcher.violations(terms, text)
    return [
        TermUse(term, text[slice(*place)] if place else None, tuple(text[slice(*span)] for span in spans))
        for term, place, spans in zip(terms, places, violations, strict=True)
    ]


def term_findings(uses: Iterable[TermUse]) -> Iterator[Finding]:
    for use in uses:
        source, targets = use.term.source, " or ".join(map(repr, use.term.targets))
        for words in use.forbidden:
            yield Finding("forbidden-term", f"{words!r} is a forbidden translation of {source!r}.")
        if use.is_missing and use.term.strength == "required":
            yield Finding("unmet-term", f"{source!r} is not translated as {targets}.")
