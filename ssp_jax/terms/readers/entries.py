"""Turns the concepts of one termbase into glossary entries, and notes where its lines disagree.

A deprecated source still occurs in texts, so it stays a source. A deprecated target is forbidden.
"""

import collections
import dataclasses
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ssp_jax.formats.limits import MAX_TERM_LENGTH
from ssp_jax.terms.merging import genders_among, merge_repeats
from ssp_jax.terms.readers.concepts import Concept, ConceptTerm, Skipped
from ssp_jax.terms.readers.marks import UNMARKED
from ssp_jax.terms.remarks import Remark, RemarkKind
from ssp_jax.terms.term import Term


class _Entry(NamedTuple):
    term: Term
    file: str
    line: int
    preferred: Sequence[str] = ()


class EntryCollector:
    """Takes concepts one by one. Call `merged` after the last.

    Attributes:
        skipped: The concepts and the terms that gave no entry.
        remarks: On duplicates, conflicts and contradictions.
        unclear: The fields that were not understood and changed nothing, with the first line of each.
    """

    def __init__(self, src_lang: str, tgt_lang: str) -> None:
        self._src_lang, self._tgt_lang = src_lang, tgt_lang
        self._entries: list[_Entry] = []
        self.skipped: list[Skipped] = []
        self.remarks: list[Remark] = []
        self.unclear: dict[str, int] = {}

    def add(self, concept: Concept) -> None:
        terms = *concept.sources, *concept.targets
        if len(terms) == 2 and len(concept.sources) == 1 and not concept.forms:
            (_, source, source_marks), (_, target, target_marks) = terms
            # Most entries of most files are such bare pairs. This halves the time for reading them.
            if source_marks is target_marks is UNMARKED and len(source) + len(target) <= MAX_TERM_LENGTH:
                term = Term(source, (target,), (), concept.strength)
                self._entries.append(_Entry(term, concept.file, concept.line))
                return
        if any(len(term.text) > MAX_TERM_LENGTH for term in terms) or (
            concept.forms and max(map(len, concept.forms)) > MAX_TERM_LENGTH
        ):
            self._skip(concept, f"a term of more than {MAX_TERM_LENGTH:,} characters")
        elif not all(term.marks.translatable for term in terms):
            self._add_untranslated(concept)
        elif not concept.sources:
            self._skip(concept, f"no term in {self._src_lang}")
        elif not concept.targets:
            self._skip(concept, f"no term in {self._tgt_lang}")
        else:
            self._add_translated(concept)

    def merged(self) -> list[Term]:
        """One term for each source and part of speech, with the preferred targets first."""
        first: dict[str, _Entry] = {}
        repeats: dict[str, list[_Entry]] = {}
        for entry in self._entries:
            if (earlier := first.setdefault(entry.term.source, entry)) is not entry:
                repeats.setdefault(entry.term.source, [earlier]).append(entry)
        terms: list[Term] = []
        for source, entry in first.items():
            terms += self._merge(repeats[source]) if source in repeats else [entry.term]
        return terms

    def _add_untranslated(self, concept: Concept) -> None:
        sources = concept.sources or concept.targets  # Such a term is often given in one language only.
        own = {term.text for term in sources}
        if others := [t.text for t in concept.targets if t.text not in own and t.marks.status != "forbidden"]:
            problem = f"is not to be translated, yet has the translation {others[0]!r}. It stays as it is."
            self._remark("contradiction", sources[0].text, [concept], problem)
        bans = [term for term in concept.targets if term.marks.status == "forbidden"]
        for source in sources:
            itself = [] if source.text in {term.text for term in bans} else [ConceptTerm("", source.text)]
            self._add_translated(concept._replace(sources=[source], targets=[*itself, *bans], forms=()))

    def _add_translated(self, concept: Concept) -> None:
        targets, preferred, forbidden = self._sort_targets(concept)
        if not targets and not forbidden:
            return
        forms = (
            _unique(form for form in concept.forms if form not in forbidden)
            if concept.forms and targets
            else ()
        )
        genders = genders_among(targets, ((t.text, t.marks.gender) for t in concept.targets))
        # Rows of one concept repeat its source, and need not repeat its marks.
        for text in _unique(source.text for source in concept.sources):
            marks = [source.marks for source in concept.sources if source.text == text]
            part_of_speech = next((mark.part_of_speech for mark in marks if mark.part_of_speech), None)
            case_sensitive = any(mark.case_sensitive for mark in marks)
            conditions = part_of_speech, case_sensitive
            term = Term(text, targets, forbidden, concept.strength, None, forms, *conditions, genders)
            self._entries.append(_Entry(term, concept.file, concept.line, preferred))

    def _sort_targets(self, concept: Concept) -> tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
        """The allowed targets, the preferred ones among them, and the forbidden ones."""
        having = collections.defaultdict(list)
        for term in sorted(concept.targets, key=lambda term: -term.marks.stars):
            having[term.marks.status].append(term.text)
            if term.marks.status == "in doubt":
                self._skip(
                    concept, f"neither allowed nor forbidden, as it has {' and '.join(term.marks.unclear)}"
                )
            else:
                for field in term.marks.unclear:
                    self.unclear.setdefault(field, concept.line)
        allowed = _unique(having["preferred"] + having["admitted"])
        forbidden = _unique(having["forbidden"])
        targets = tuple(text for text in allowed if text not in forbidden)
        if both := [text for text in allowed if text in forbidden]:
            # A ban is the more deliberate statement, but a ban alone would drive the model to any other word.
            outcome = "It is forbidden." if targets else "It is left out."
            problem = f"has {both[0]!r} both as a translation and as forbidden. {outcome}"
            self._remark("contradiction", concept.sources[0].text, [concept], problem)
            if not targets:
                self._skip(concept, f"{both[0]!r} is both a translation and forbidden")
                forbidden = tuple(text for text in forbidden if text not in both)
        return targets, tuple(having["preferred"]), forbidden

    def _merge(self, entries: list[_Entry]) -> list[Term]:
        """The entries of one source, kept apart only where they name different parts of speech."""
        parts = list(dict.fromkeys(entry.term.part_of_speech for entry in entries))
        if len(set(parts) - {None}) < 2:  # People leave the marks off some rows.
            return [self._join(entries)]
        # A ban that names no part of speech holds for all.
        bans = [entry for entry in entries if not entry.term.targets and not entry.term.part_of_speech]
        rest = [entry for entry in entries if entry.term.targets or entry.term.part_of_speech]
        groups = ([entry for entry in rest if entry.term.part_of_speech == part] for part in parts)
        return [self._join(group + bans) for group in groups if group]

    def _join(self, group: list[_Entry]) -> Term:
        """One term that applies wherever one of the entries that allow something does."""
        self._compare(group)
        deciding = [entry.term for entry in group if entry.term.targets] or [group[0].term]
        part_of_speech = deciding[0].part_of_speech if all(term.part_of_speech for term in deciding) else None
        case_sensitive = all(term.case_sensitive for term in deciding)
        (term,) = merge_repeats(
            dataclasses.replace(entry.term, part_of_speech=part_of_speech, case_sensitive=case_sensitive)
            for entry in group
        )
        preferred = {text for entry in group for text in entry.preferred}
        return dataclasses.replace(
            term, targets=tuple(sorted(term.targets, key=lambda t: t not in preferred))
        )

    def _compare(self, group: list[_Entry]) -> None:
        source = group[0].term.source
        allowing, forbidding = collections.defaultdict(list), collections.defaultdict(list)
        for entry in group:
            for text in entry.term.targets:
                allowing[text].append(entry)
            for text in entry.term.forbidden:
                forbidding[text].append(entry)
        for text, entries in allowing.items():
            if text in forbidding:
                problem = (
                    f"has {text!r} as a translation in one entry and as forbidden in another. It is allowed."
                )
                self._remark("contradiction", source, entries + forbidding[text], problem)
            elif len(entries) > 1:
                self._remark("duplicate", source, entries, f"has the translation {text!r} more than once.")
        # Entries that share no translation compete, unless exactly one of them is marked as preferred.
        rivals = [entry for entry in group if entry.term.targets]
        is_settled = len({entry.preferred[0] for entry in rivals if entry.preferred}) == 1
        if rivals and not is_settled and all(len(entries) < len(rivals) for entries in allowing.values()):
            problem = f"has different translations ({' | '.join(allowing)}). Any of them meets the term."
            self._remark("conflict", source, rivals, problem)

    def _skip(self, concept: Concept, reason: str) -> None:
        self.skipped.append(Skipped(concept.file, concept.line, reason))

    def _remark(
        self, kind: RemarkKind, source: str, places: Sequence[Concept | _Entry], problem: str
    ) -> None:
        lines = collections.defaultdict(list)  # A workbook has them on several sheets.
        for file, line in sorted({(place.file, place.line) for place in places}):
            lines[file].append(str(line))
        where = "; ".join(f"{file}, line{'s' * (len(on) > 1)} {', '.join(on)}" for file, on in lines.items())
        self.remarks.append(Remark(kind, source, f"{where}: {source!r} {problem}"))


def _unique(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))
