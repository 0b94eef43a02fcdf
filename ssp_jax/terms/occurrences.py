"""Finds the occurrences of one target in a translation: as written, inflected, or inside a compound."""

import collections
import dataclasses
import functools
import re
from collections.abc import Iterator, Mapping, Sequence

from ssp_jax.language import lemmas
from ssp_jax.language.clauses import second_part_starts
from ssp_jax.language.inflection import inflected_forms, is_also_noun
from ssp_jax.language.spans import Span
from ssp_jax.language.spelling import fold, keeps_capitals, plain, same_word
from ssp_jax.terms.units import UnitText

_SENTENCES = 512  # Forcing goes back and forth between the candidates of many lines.


@dataclasses.dataclass(frozen=True)
class _Forms:
    """The inflected forms of a target."""

    by_first_key: Mapping[str, Sequence[tuple[Sequence[str], ...]]]  # The units of each part of each form.
    words: frozenset[str]  # Folded, the forms that are one word.


class ExactFinder:
    """Finds a target as it is written. Its small letters also match capitals, unless `exact_case`."""

    def __init__(self, language: str, *, substring: bool = False, exact_case: bool = False) -> None:
        self._language, self._exact_case = language, exact_case
        # One sentence is searched for many targets in a row, and the same targets come up again and again.
        read = functools.partial(UnitText, language=language, substring=substring)
        self.sentence = functools.lru_cache(_SENTENCES)(read)
        self._phrase = functools.lru_cache(2**16)(read)

    def find(self, target: str, text: str, part_of_speech: str | None) -> list[Span]:
        phrase, sentence = self._phrase(target), self.sentence(text)
        units = phrase.units
        starts = sentence.positions(phrase.keys[0]) if units else ()
        return [sentence.span(i, i + len(units)) for i in starts if self._stands_at(i, units, sentence)]

    def _stands_at(self, first: int, units: Sequence[str], sentence: UnitText) -> bool:
        words = sentence.units[first : first + len(units)]
        if words == units:
            return True
        return len(words) == len(units) and all(
            same_word(unit, word) and self._has_case(unit, word)
            for unit, word in zip(units, words, strict=True)
        )

    def _has_case(self, unit: str, word: str) -> bool:
        return keeps_capitals(unit, word) and (not self._exact_case or keeps_capitals(word, unit))


class InflectedFinder(ExactFinder):
    """Also finds the forms that `inflected_forms` gives, and any other that the dictionary allows."""

    def __init__(self, language: str, *, compounds: bool, exact_case: bool = False) -> None:
        super().__init__(language, exact_case=exact_case)
        self._compounds = compounds
        self._forms = functools.lru_cache(2**14)(self._inflect)
        self._positions = functools.lru_cache(_SENTENCES)(self._index)
        self._shortened = functools.lru_cache(_SENTENCES)(self._complete)
        # Each stage of forcing asks again, and many lines take turns.
        self._found = functools.lru_cache(2**12)(self._search)

    def find(self, target: str, text: str, part_of_speech: str | None) -> list[Span]:
        return list(self._found(target, text, part_of_speech))

    def _search(self, target: str, text: str, part_of_speech: str | None) -> list[Span]:
        units, sentence = self._phrase(target).units, self.sentence(text)
        if not units:
            return []
        if part_of_speech == "noun" and is_also_noun(target, self._language):  # "Il peut" has no "pouvoir".
            words = {target, re.sub("er$", "ère", target)}
            nouns = {form[0] for word in words for form in inflected_forms(word, self._language, "noun")}
            return sorted(span for noun in nouns for span in ExactFinder.find(self, noun, text, None))
        forms, positions = self._forms(target, part_of_speech), self._positions(text)
        spans: set[Span] = set()
        keys = lemmas.lemmas(units[0], self._language) | forms.words
        for first in {position for key in keys for position in positions.get(key, ())}:
            if first + len(units) <= len(sentence.units):
                spans.update(self._word_by_word(first, units, forms, sentence))
        for key, alike in forms.by_first_key.items():
            for first in positions.get(key, ()):
                found = (parts for parts in alike if self._has_form(first, parts, sentence))
                spans.update(sentence.span(first, first + len(parts[0])) for parts in found)
        if self._compounds and len(units) == 1:
            for key in keys:
                for span, word in self._shortened(text).get(key, ()):
                    spans.update(self._in_shortened(span, word, units[0], forms))
        return sorted(spans)

    def _complete(self, text: str) -> dict[str, list[tuple[Span, str]]]:
        """The words that a hyphen shortens, with their spans and in full, under their keys."""
        found = collections.defaultdict(list)
        for span, word in lemmas.shortened_compounds(text, self._language):
            for key in lemmas.compound_keys(word, self._language):
                found[key].append((span, word))
        return found

    def _in_shortened(self, span: Span, word: str, unit: str, forms: _Forms) -> Iterator[Span]:
        """In "Regel- und Zeilenarten", "Regel-" is a Regelart, and its hyphen an Art."""
        start, end = span
        if self._accepts(unit, word, False) or (fold(word) in forms.words and self._has_case(unit, word)):
            yield span
        for first, stop in self._parts(unit, word, False, forms.words):
            if stop == len(word):
                yield min(start + first, end - 1), end

    def _index(self, text: str) -> dict[str, list[int]]:
        """The positions of the units of `text`, under each word that they may be or hold a form of."""
        positions = collections.defaultdict(list)
        for position, unit in enumerate(self.sentence(text).units):
            for key in (lemmas.compound_keys if self._compounds else lemmas.lemmas)(unit, self._language):
                positions[key].append(position)
        return positions

    def _inflect(self, target: str, part_of_speech: str | None) -> _Forms:
        forms = inflected_forms(target, self._language)
        forms += inflected_forms(target, self._language, part_of_speech) if part_of_speech else []
        if self._compounds:  # A phrase takes hyphens inside a compound: Machine-Learning-Bibliothek.
            forms += [("-".join(form[0].split()),) for form in forms if len(form) == 1]
        by_first_key = collections.defaultdict(list)
        words = set()
        for form in dict.fromkeys(forms):
            parts = tuple(self._phrase(part).units for part in form)
            by_first_key[fold(parts[0][0])].append(parts)
            if len(parts) == len(parts[0]) == 1:
                words.add(fold(form[0]))
        return _Forms(by_first_key, frozenset(words))

    def _has_form(self, first: int, parts: Sequence[Sequence[str]], sentence: UnitText) -> bool:
        if not self._stands_at(first, parts[0], sentence):
            return False
        return len(parts) == 1 or any(
            self._stands_at(start, parts[1], sentence)
            for start in second_part_starts(sentence.units, first, parts[1], self._language)
        )

    def _word_by_word(
        self, first: int, units: Sequence[str], forms: _Forms, sentence: UnitText
    ) -> Iterator[Span]:
        stop = first + len(units)
        words, in_phrase = sentence.units[first:stop], len(units) > 1
        start, end = sentence.span(first, stop)
        accepted = [self._accepts(unit, word, in_phrase) for unit, word in zip(units, words, strict=True)]
        if all(accepted):
            yield start, end
        elif self._compounds and all(accepted[1:-1]):
            is_open = plain(sentence.text[end : end + 1]) == "-"
            if not in_phrase:
                yield from (
                    (start + i, start + j) for i, j in self._parts(units[0], words[0], is_open, forms.words)
                )
                return
            # A phrase can reach into a compound at either end, but nothing may stand inside it.
            heads = [i for i, j in self._parts(units[0], words[0], False) if j == len(words[0])]
            tails = [j - len(words[-1]) for i, j in self._parts(units[-1], words[-1], is_open) if i == 0]
            if (heads or accepted[0]) and (tails or accepted[-1]):
                yield start + (0 if accepted[0] else heads[0]), end + (0 if accepted[-1] else tails[0])

    def _accepts(self, unit: str, word: str, in_phrase: bool) -> bool:
        if unit == word:
            return True
        return lemmas.is_form_of(word, unit, self._language, in_phrase=in_phrase) and self._has_case(
            unit, word
        )

    def _parts(self, unit: str, word: str, is_open: bool, forms: frozenset[str] = frozenset()) -> list[Span]:
        """Where `unit` is a part of `word`. A noun loses its first capital there; an acronym keeps all."""
        ends: dict[int, int] = {}
        for start, end in lemmas.compound_parts(word, unit, self._language, forms, is_open=is_open):
            if keeps_capitals(unit[1:], word[start + 1 : end]):
                ends.setdefault(start, end)
        return list(ends.items())
