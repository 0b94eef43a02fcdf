"""Finds terms in sources and translations, for every command alike. See docs/matching.md."""

import collections
import dataclasses
import math
import typing
from collections.abc import Iterable, Iterator, Sequence

from ssp_jax.errors import UserError
from ssp_jax.language import lemmas as word_forms
from ssp_jax.language.dictionary import has_dictionary
from ssp_jax.language.idioms import idiom_around
from ssp_jax.language.spans import Span, TakenText, contains, overlap
from ssp_jax.language.spelling import fold, fold_all, is_acronym, keeps_capitals, plain, same_word
from ssp_jax.language.tagging import split_verbs
from ssp_jax.language.tags import base_language
from ssp_jax.terms.assignment import assign
from ssp_jax.terms.list_capitals import ListCapitals
from ssp_jax.terms.occurrences import ExactFinder, InflectedFinder
from ssp_jax.terms.senses import choose_senses
from ssp_jax.terms.source_forms import is_source_form
from ssp_jax.terms.term import MatchMode, Term, entry_key
from ssp_jax.terms.units import PhraseIndex, UnitText, cut
from ssp_jax.terms.variants import VariantIndex


class SourceMatcher:
    """Finds the terms of a glossary in source sentences.

    `lemmas` also finds inflected forms; None does so if the language has a dictionary. With a
    `tgt_lang`, the targets tell nouns from verbs for that, and lose a capital that is only their list's.
    `substring` drops word boundaries and `exact_case` drops case folding; the two together match as the
    program of Lee et al. (2021) does.
    """

    def __init__(
        self,
        terms: Sequence[Term],
        language: str,
        *,
        lemmas: bool | None = False,
        tgt_lang: str | None = None,
        substring: bool = False,
        exact_case: bool = False,
    ) -> None:
        self._terms, self._language = terms, base_language(language)
        self._substring, self._exact_case = substring, exact_case
        self._tgt_lang = tgt_lang and base_language(tgt_lang)
        lemmas = has_dictionary(self._language) if lemmas is None else lemmas
        self._inflects = lemmas and _inflects(self._language, substring)
        self._index = PhraseIndex(fold_all(self._units(term)) for term in terms)
        self._root_index = PhraseIndex(self._roots(self._units(term)) for term in terms if self._inflects)
        self._inflects_english = self._inflects and self._language == "en"
        self._variants = VariantIndex(terms if self._inflects_english else ())
        self._capitals = ListCapitals(terms, self._language, self._tgt_lang) if self._tgt_lang else None

    def find(self, text: str) -> list[Term]:
        """The terms that apply in `text`, with their spans, in its order."""
        return choose_senses(text, self._language, self.find_senses(text))[0]

    def find_senses(self, text: str) -> list[Term]:
        """The longest matches in `text`, with an entry for each part of speech that the glossary has."""
        taken = TakenText(text)
        found: dict[Span, list[Term]] = {}
        split = list(self._split_verbs(text))
        rests = {span: rest for span, rest, _ in reversed(split)}
        for span, term in [*((span, term) for span, _, term in split), *self.candidates(text)]:
            if taken.claim(span):
                found[span] = [term]
                if span in rests:
                    taken.claim(rests[span])
            elif span in found and all(
                t.part_of_speech not in (None, term.part_of_speech) for t in found[span]
            ):
                found[span].append(term)
        terms = [dataclasses.replace(term, span=span) for span in sorted(found) for term in found[span]]
        return [self._capitals.as_in_sentence(term, text) for term in terms] if self._capitals else terms

    def candidates(self, text: str) -> list[tuple[Span, Term]]:
        """Every occurrence of every term: longest first, then leftmost, then the closest in spelling."""
        sentence = UnitText(text, self._language, self._substring)
        hits = set(self._index.find(sentence.keys))
        if self._inflects:
            hits.update(self._root_index.find(self._roots(sentence.units)))
        distances = dict.fromkeys(self._in_other_spellings(text), math.inf)
        for number, first, stop in hits:
            term = self._terms[number]
            start, end = span = sentence.span(first, stop)
            distance = 0 if text[start:end] == term.source else self._distance(term, sentence, first, stop)
            if distance is not None and self._on_boundaries(sentence, span):
                distances[number, span] = distance

        def rank(hit: tuple[int, Span]) -> tuple[float, ...]:
            (number, (start, end)), term = hit, self._terms[hit[0]]
            breadth = (not term.part_of_speech) + (not term.case_sensitive)
            return start - end, start, distances[hit], breadth, number

        return [(span, self._terms[number]) for number, span in sorted(distances, key=rank)]

    def _in_other_spellings(self, text: str) -> Iterator[tuple[int, Span]]:
        for number, (start, end), spelling in self._variants.find(text) if self._inflects_english else ():
            term, respelt = self._terms[number], text[:start] + spelling + text[end:]
            span = start, start + len(spelling)
            if spelling == term.source or is_source_form(term, respelt, span, "en", self._tgt_lang):
                yield number, (start, end)

    def _split_verbs(self, text: str) -> Iterator[tuple[Span, Span, Term]]:
        """The entry "turn off" in "turn the device off", after the spans of its verb and its rest."""
        for verb, rest in split_verbs(text) if self._inflects_english else ():
            joined = f"{text[slice(*verb)]} {text[slice(*rest)]}"
            yield from ((verb, rest, t) for span, t in self.candidates(joined) if span == (0, len(joined)))

    def _units(self, term: Term) -> list[str]:
        return cut(term.source.strip(), self._language, self._substring)[1::2]

    def _roots(self, units: Iterable[str]) -> list[str]:
        return [word_forms.root(unit, self._language) for unit in units]

    def _distance(self, term: Term, sentence: UnitText, first: int, stop: int) -> int | None:
        """How far `sentence.units[first:stop]` are from the term's spelling, or None if they are not it."""
        exact_case = self._exact_case or term.case_sensitive
        distance, inflected = 0, []
        for unit, word in zip(
            map(plain, self._units(term)), map(plain, sentence.units[first:stop]), strict=True
        ):
            if exact_case and not (keeps_capitals(unit, word) and keeps_capitals(word, unit)):
                return None
            if (is_acronym(unit) or term.source.isupper()) and not keeps_capitals(unit, word):
                return None
            if same_word(unit, word):
                distance += sum(a != b for a, b in zip(unit, word, strict=False))
            else:
                inflected.append((word, unit))
        if inflected and not (self._inflects and self._is_form(term, sentence, first, stop, inflected)):
            return None
        return distance + len(inflected) * (len(term.source) + 1)  # Further than any change of case.

    def _is_form(
        self, term: Term, sentence: UnitText, first: int, stop: int, inflected: list[tuple[str, str]]
    ) -> bool:
        language, in_phrase = self._language, stop - first > 1
        if any(fold(word) == fold(unit) for word, unit in inflected):
            return False  # "Masse" is no form of "Maße".
        if language in word_forms.WITH_RULES:
            if is_source_form(term, sentence.text, sentence.span(first, stop), language, self._tgt_lang):
                return True
            if language == "en" or not in_phrase:
                return False
        return all(word_forms.is_form_of(*pair, language, in_phrase=in_phrase) for pair in inflected)

    def _on_boundaries(self, sentence: UnitText, span: Span) -> bool:
        if self._substring:
            return True
        if self._language == "zh":
            return sentence.is_chinese_phrase(span)
        return self._language != "ko" or sentence.is_korean_phrase(span)


class TargetMatcher:
    """Finds prescribed translations in target sentences. The switches are those of `SourceMatcher`."""

    def __init__(
        self, language: str, mode: MatchMode = "exact", *, substring: bool = False, exact_case: bool = False
    ) -> None:
        if mode not in typing.get_args(MatchMode):
            raise UserError(f"Unknown term match {mode!r}. Use {', '.join(typing.get_args(MatchMode))}.")
        self.language, self.mode = base_language(language), mode
        self._substring = substring
        if mode != "exact" and _inflects(self.language, substring):
            self._finder: ExactFinder = InflectedFinder(
                self.language, compounds=mode == "compound", exact_case=exact_case
            )
        else:
            self._finder = ExactFinder(self.language, substring=substring, exact_case=exact_case)

    def find(self, target: str, text: str, part_of_speech: str | None = None) -> list[Span]:
        """Every occurrence of `target` in `text`, in its order. Of a split verb, it is the first part."""
        spans = self._finder.find(target.strip(), text, part_of_speech)
        if self.language == "ko" and not self._substring:
            sentence = self._finder.sentence(text)
            return [s for s in spans if sentence.is_korean_phrase(s, in_compounds=self.mode == "compound")]
        return spans

    def spellings(self, term: Term) -> tuple[str, ...]:
        """The texts to look for: the term's targets and, unless matching is exact, their listed forms."""
        return term.targets if self.mode == "exact" else term.targets + term.forms

    def locate(self, terms: Sequence[Term], text: str) -> list[Span | None]:
        """For each term, the occurrence of one of its targets that meets it.

        The same or nested text meets two terms only if they may come from the same source words, so a term
        that the source has twice needs two occurrences.
        """
        options = self._occurrences(terms, text)
        if self.mode == "compound":
            found = [(term, spans) for term, spans in zip(terms, options, strict=True) if spans]
            options = [own or _as_part_of(term, found) for term, own in zip(terms, options, strict=True)]
        return assign(terms, options, in_compounds=self.mode == "compound")

    def violations(self, terms: Sequence[Term], text: str) -> list[list[Span]]:
        """For each term, the occurrences of its forbidden targets that no term's target accounts for."""
        if not any(term.forbidden for term in terms):
            return [[] for _ in terms]
        entries = [dataclasses.replace(term, span=None) for term in terms]
        distinct = list(dict.fromkeys(entries))
        wanted = collections.defaultdict(list)  # By each of their characters.
        for entry, spans in zip(distinct, self._occurrences(distinct, text), strict=True):
            for span in spans:
                for offset in range(*span):
                    wanted[offset].append((entry, span))

        def is_wanted(term: Term, span: Span) -> bool:
            # A term's own target can match its forbidden spelling too ("internet", but not "Internet").
            spelt_out = text[slice(*span)] in term.forbidden
            return any(
                contains(outer, span) and not (spelt_out and outer == span and other.source == term.source)
                for other, outer in wanted[span[0]]
            )

        found = {
            entry: [
                s
                for s in self._find_any(entry.forbidden, text, entry.part_of_speech)
                if not is_wanted(entry, s)
            ]
            for entry in distinct
        }
        return [found[entry] for entry in entries]

    def _occurrences(self, terms: Sequence[Term], text: str) -> list[list[Span]]:
        """For each term, where its targets stand. Terms with the same targets get the same list."""
        wanted = [(tuple(self.spellings(term)), term.part_of_speech) for term in terms]
        found = {(targets, kind): self._find_any(targets, text, kind) for targets, kind in set(wanted)}
        return [found[key] for key in wanted]

    def _find_any(self, targets: Iterable[str], text: str, part_of_speech: str | None) -> list[Span]:
        spans = {span for target in targets for span in self.find(target, text, part_of_speech)}
        return sorted(spans, key=lambda span: (span[0], -span[1]))


def _as_part_of(term: Term, found: Sequence[tuple[Term, list[Span]]]) -> list[Span]:
    """For a term that is no word of the source, the occurrences of another that holds it on both sides.

    The entries "load" to "Load" and "upload" to "Upload" vouch for a compound that no dictionary would cut.
    """
    if term.span or not term.targets:
        return []
    source, target = term.source.lower(), term.targets[0].lower()
    holders = (
        spans
        for other, spans in found
        if other.span
        and source in other.source.lower()[1:]
        and all(t.lower().endswith(target) for t in other.targets)
    )
    return next(holders, [])


def default_match_mode(language: str) -> MatchMode:
    """The most lenient mode that `language` has, which accepts a correctly inflected target."""
    language = base_language(language)
    if language in word_forms.COMPOUNDING or language == "ko":
        return "compound"
    return "lemma" if has_dictionary(language) else "exact"


def with_spans(terms: Sequence[Term], text: str, language: str, *, lemmas: bool = True) -> list[Term]:
    """Gives terms without a span the place of their source in `text`, where it has one left for them.

    With `lemmas`, a source that is not there as written may be there inflected.
    """
    for term in terms:
        if term.span and not 0 <= term.span[0] < term.span[1] <= len(text):
            raise UserError(
                f"The span {list(term.span)} of the term {term.source!r} does not lie in its sentence of "
                f"{len(text)} characters. Give [start, end] in characters from 0, or leave the span out."
            )
    placed = _place(terms, text, language, lemmas=False)
    return _place(placed, text, language, lemmas=None) if lemmas else placed


def _place(terms: Sequence[Term], text: str, language: str, *, lemmas: bool | None) -> list[Term]:
    placed = list(terms)
    missing = [i for i, term in enumerate(terms) if term.span is None]
    if not missing:
        return placed
    spans_of = collections.defaultdict(list)
    for span, term in sorted(
        SourceMatcher([terms[i] for i in missing], language, lemmas=lemmas).candidates(text),
        key=lambda found: (bool(idiom_around(text, found[0], language)), found[0]),
    ):
        spans_of[id(term)].append(span)
    for i in sorted(missing, key=lambda i: -len(terms[i].source)):
        # A repeated term needs another occurrence. Another spelling or sense may be the same one.
        own = {term.span for term in placed if entry_key(term) == entry_key(terms[i])}
        spans = [span for span in spans_of[id(terms[i])] if span not in own]
        # "filter" beside "air filter" means another filter, if the sentence has one.
        apart = (span for span in spans if not any(t.span and overlap(t.span, span) for t in placed))
        if spans:
            placed[i] = dataclasses.replace(terms[i], span=next(apart, spans[0]))
    return placed


def _inflects(language: str, substring: bool) -> bool:
    """Whether matching by lemma makes a difference. Refuses it where it cannot be done."""
    if substring:
        raise UserError("Substring matching has no words to inflect. Use it with exact matching only.")
    if language in word_forms.UNINFLECTED:
        return False
    word_forms.require_lemmas(language)
    return True
