"""Checks each entry of a glossary against the user's own translations, and gives it a strength to match."""

import collections
import dataclasses
import typing
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal, TypeAlias

from ssp_jax.corpus.pairs import Corpora
from ssp_jax.corpus.parallel import parallel_map, useful_workers
from ssp_jax.errors import option, require
from ssp_jax.language.spans import Span, contains
from ssp_jax.markup.verbatim import find_verbatim
from ssp_jax.mining.translations import read_translations
from ssp_jax.progress import track
from ssp_jax.storage import PathLike
from ssp_jax.terms.forms import FormTally
from ssp_jax.terms.glossary import Glossary, glossary_for
from ssp_jax.terms.matcher import SourceMatcher, TargetMatcher, default_match_mode
from ssp_jax.terms.senses import choose_entries
from ssp_jax.terms.term import MatchMode, Strength, Term, entry_key
from ssp_jax.terms.writing import Notes, write_glossary

Verdict: TypeAlias = Literal["confirmed", "contradicted", "doubtful", "rare", "unseen"]
RareEntries: TypeAlias = Literal["estimate", "keep"]
SentencePair: TypeAlias = tuple[str, str]

_STRENGTHS: dict[Verdict, Strength] = {
    "confirmed": "required",
    "contradicted": "suggested",
    "doubtful": "suggested",
}
_BENEFIT_OF_DOUBT = 20  # It takes about this many entries to cast doubt on the rest of their glossary.
_BEST_EXAMPLE_LENGTH, _LONGEST_EXAMPLE = 100, 500  # In characters.
_ENTRIES_SHOWN = 10


@dataclasses.dataclass
class Evidence:
    """What the corpus shows of one entry."""

    occurrences: int = 0  # Of its source.
    agreements: int = 0  # Occurrences whose translation has one of its targets.
    violations: int = 0  # Occurrences whose translation has a forbidden target.
    agreeing: SentencePair | None = None
    differing: SentencePair | None = None

    @property
    def agreement(self) -> float | None:
        return self.agreements / self.occurrences if self.occurrences else None

    def add(self, pair: SentencePair, *, met: bool, violated: bool) -> None:
        self.occurrences += 1
        self.agreements += met
        self.violations += violated
        if met:
            self.agreeing = min(self.agreeing or pair, pair, key=_length_penalty)
        else:
            self.differing = min(self.differing or pair, pair, key=_length_penalty)


@dataclasses.dataclass(frozen=True)
class AuditedEntry:
    term: Term  # With its new strength, and the forms that the corpus shows.
    verdict: Verdict
    evidence: Evidence


@dataclasses.dataclass(frozen=True)
class Audit:
    entries: Sequence[AuditedEntry]  # In the glossary's order.
    src_lang: str
    tgt_lang: str
    pairs: int  # Distinct sentence pairs that were checked.

    @property
    def glossary(self) -> Glossary:
        return Glossary((entry.term for entry in self.entries), self.src_lang, self.tgt_lang)

    def write(self, path: PathLike) -> None:
        write_glossary(path, [(e.term, _notes(e)) for e in self.entries], self.src_lang, self.tgt_lang)

    def to_json(self) -> dict[str, Any]:
        verdicts = collections.Counter(entry.verdict for entry in self.entries)
        return {
            "pairs": self.pairs,
            "entries": len(self.entries),
            "verdicts": {verdict: verdicts[verdict] for verdict in typing.get_args(Verdict)},
            "suggested": sum(entry.term.strength == "suggested" for entry in self.entries),
            "with_forms": sum(bool(entry.term.forms) for entry in self.entries),
        }

    def to_text(self) -> str:
        totals = self.to_json()
        lines = [
            f"{len(self.entries):,} entries, checked against {self.pairs:,} distinct pairs",
            *(f"  {verdict:<13}{count:>8,}" for verdict, count in totals["verdicts"].items()),
            f"Suggested: {totals['suggested']:,}. With inflected forms: {totals['with_forms']:,}.",
        ]
        contradicted = [entry for entry in self.entries if entry.verdict == "contradicted"]
        contradicted.sort(key=lambda entry: entry.evidence.agreements - entry.evidence.occurrences)
        if contradicted:
            lines.append("Most often translated otherwise:")
        for entry in contradicted[:_ENTRIES_SHOWN]:
            used = f"used {entry.evidence.agreements:,} of {entry.evidence.occurrences:,} times"
            lines.append(f"  {entry.term.source} -> {' | '.join(entry.term.targets)}  ({used})")
        return "\n".join(lines)


def audit(
    glossary: Glossary | PathLike | Sequence[PathLike],
    train: Corpora,
    *,
    src_lang: str,
    tgt_lang: str,
    term_match: MatchMode | None = None,
    source_lemmas: bool | None = False,
    min_count: int = 5,
    min_agreement: float = 0.5,
    rare: RareEntries = "estimate",
    **reading: Any,
) -> Audit:
    """Finds sources and targets as `translate` does. A repeated sentence pair counts once.

    Args:
        train: As for `prepare`, which also has the options in `reading`.
        min_count: An entry whose source occurs this often is judged by its own record alone.
        min_agreement: An entry is required if its target is used at least this share of the time.
        rare: Whether the other entries are suggested where their estimated agreement is too low, or all
            keep their strength.
    """
    require(min_count >= 1, f"{option('min_count')} must be at least 1, not {min_count}.")
    require(
        0 <= min_agreement <= 1, f"{option('min_agreement')} is a share from 0 to 1, not {min_agreement}."
    )
    require(rare in typing.get_args(RareEntries), f"{option('rare')} is estimate or keep, not {rare!r}.")
    glossary = glossary_for(glossary, src_lang, tgt_lang, reading.get("encoding"))
    sources = SourceMatcher(glossary.terms, src_lang, lemmas=source_lemmas, tgt_lang=tgt_lang)
    targets = TargetMatcher(tgt_lang, term_match or default_match_mode(tgt_lang))
    pairs = list(dict.fromkeys(filter(all, read_translations(train, src_lang, tgt_lang, **reading))))
    evidence, forms = _gather(pairs, sources, targets, src_lang)

    usual = _usual_agreement(evidence[entry_key(term)] for term in glossary.terms if term.targets)
    entries = []
    for term in glossary.terms:
        verdict = _verdict(
            evidence[entry_key(term)], usual if rare == "estimate" else None, min_count, min_agreement
        )
        strength = _STRENGTHS.get(verdict, term.strength) if term.targets else term.strength
        term = dataclasses.replace(forms.applied_to(term), strength=strength)
        entries.append(AuditedEntry(term, verdict, evidence[entry_key(term)]))
    return Audit(entries, src_lang, tgt_lang, len(pairs))


def _gather(
    pairs: Sequence[SentencePair], sources: SourceMatcher, targets: TargetMatcher, src_lang: str
) -> tuple[dict[Hashable, Evidence], FormTally]:
    def check(pair: SentencePair) -> list[tuple[Term, Span | None, list[Span]]]:
        matched = _in_prose(sources.find_senses(pair[0]), pair[0])
        # Where the part of speech is in doubt, the sentence says nothing of any one of several entries.
        entries = {(entry_key(term), term.span) for term in matched}
        # A noun that stands for a verb counts against its entry, which also misfires where that is in doubt.
        applied, _ = choose_entries(pair[0], src_lang, matched)
        terms = [term for term in applied if (entry_key(term), term.span) in entries]
        return list(
            zip(terms, targets.locate(terms, pair[1]), targets.violations(terms, pair[1]), strict=True)
        )

    evidence: dict[Hashable, Evidence] = collections.defaultdict(Evidence)
    forms = FormTally()
    checked = parallel_map(check, pairs, useful_workers(len(pairs)))
    for pair, findings in zip(pairs, track(checked, "Auditing", len(pairs)), strict=True):
        for term, place, violations in findings:
            met = bool(place) if term.targets else not violations
            evidence[entry_key(term)].add(pair, met=met, violated=bool(violations))
            # The first part of "Laden Sie ... hoch" is no form by itself.
            if place and _is_whole(term, pair[1][slice(*place)], targets):
                forms.add(term, pair[1], place)
    return evidence, forms


def _in_prose(matches: Sequence[Term], text: str) -> list[Term]:
    """A part of an address or identifier is never translated, so it says nothing of its entry."""
    kept = [found.span for found in find_verbatim(text)]
    return [t for t in matches if t.span and not any(contains(s, t.span) and s != t.span for s in kept)]


def _is_whole(term: Term, found: str, matcher: TargetMatcher) -> bool:
    return found in term.targets or matcher.locate([term], found)[0] is not None


def _usual_agreement(entries: Iterable[Evidence]) -> float:
    """The mean over entries, not over occurrences, which a few common terms would decide."""
    agreements = [entry.agreement for entry in entries if entry.agreement is not None]
    return (sum(agreements) + _BENEFIT_OF_DOUBT) / (len(agreements) + _BENEFIT_OF_DOUBT)


def _verdict(evidence: Evidence, presumed: float | None, min_count: int, min_agreement: float) -> Verdict:
    """Judges an entry. The occurrences that it lacks of `min_count` agree at the `presumed` rate."""
    lacking = min_count - evidence.occurrences
    if lacking <= 0:
        return "confirmed" if evidence.agreements / evidence.occurrences >= min_agreement else "contradicted"
    if presumed is not None and (evidence.agreements + lacking * presumed) / min_count < min_agreement:
        return "doubtful"
    return "rare" if evidence.occurrences else "unseen"


def _length_penalty(example: SentencePair) -> int:
    """How far an example is from the length that shows context and is still read at a glance."""
    return max(abs(len(side) - _BEST_EXAMPLE_LENGTH) for side in example)


def _notes(entry: AuditedEntry) -> Notes:
    evidence = entry.evidence
    return {
        "verdict": entry.verdict,
        "occurrences": evidence.occurrences,
        "agreements": evidence.agreements,
        "agreement_percent": "" if evidence.agreement is None else round(100 * evidence.agreement),
        "violations": evidence.violations,
        "agreeing_example": _shown(evidence.agreeing),
        "differing_example": _shown(evidence.differing),
    }


def _shown(example: SentencePair | None) -> str:
    sides = (
        side if len(side) <= _LONGEST_EXAMPLE else side[:_LONGEST_EXAMPLE] + "…" for side in example or ()
    )
    return " → ".join(sides)
