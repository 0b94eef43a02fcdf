"""One search of a segment in which its terms are constraints."""

import dataclasses
from collections.abc import Sequence

from ssp_jax.inference.backend import Candidate, SearchJob
from ssp_jax.language.spans import Span
from ssp_jax.language.tags import base_language
from ssp_jax.search.patterns import Spelling
from ssp_jax.terms.term import Term
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.encoding import EncodedSource
from ssp_jax.translation.searching import search
from ssp_jax.translation.strategies.copying import copied_words
from ssp_jax.translation.strategies.requirements import forbidden_texts, requirements, without_implied
from ssp_jax.translation.strategies.respelling import Respeller
from ssp_jax.translation.strategies.source_grammar import source_degree
from ssp_jax.translation.strategies.spellings import Freedom, nominalised, term_spellings

_LEAST_BEAMS = 3  # One is furthest along with the terms, one waits for their place, and one is free.
_GROWTH = 1.25  # Besides its new terms, a forced output may well be this much longer than the free one.
_SWITCHED_SHARE = 0.5
_DEGREE_WORDS = {None: "", "comparative": "more ", "superlative": "most "}  # Or "cheapest" would lose it.
_ASIDES = "(", "&"  # As in "Leerzeichen (Space)" and "&#160;Space".


class ConstrainedSearch:
    """Its outputs have the `chosen` terms of the draft's segment, and none of the forbidden targets."""

    def __init__(
        self, draft: Draft, chosen: Sequence[int], freedom: Freedom, context: Context, prefix: str = ""
    ) -> None:
        self._draft = draft
        self._prefix = context.encoder.encode_target(prefix) if prefix else []
        self._freedom = freedom
        self._context = context
        unknown = context.missing_letters if freedom == Freedom.ANY else ()
        self._respeller = Respeller(context.models.patterns.can_spell, draft.segment.text, unknown)
        terms = draft.segment.terms
        places = context.matcher.locate(terms, draft.best.text)
        longest_first = sorted(chosen, key=lambda i: (-len(terms[i].targets[0]), " " in terms[i].targets[0]))
        self._spellings = {
            i: [
                dataclasses.replace(spelling, text=self._respeller.spellable(spelling.text))
                for spelling in term_spellings(terms[i], draft, places[i], freedom, context)
            ]
            for i in sorted(without_implied(terms, longest_first, context.matcher))
        }
        # The prefix may hold a form that is too rare to be among a term's spellings.
        for i, place in enumerate(context.matcher.locate(terms, prefix) if prefix else ()):
            if place and i in self._spellings:
                self._spellings[i].append(Spelling(prefix[slice(*place)]))
        self._targets = {i: spellings[0].text for i, spellings in self._spellings.items()}
        self._missing = {i: target for i, target in self._targets.items() if places[i] is None}

    @property
    def can_switch(self) -> bool:
        """Whether switching the missing terms would change the source, and no model reads hints instead."""
        terms = self._draft.segment.terms
        positions = self._draft.sources[0].term_positions
        changes = any(positions[i] and terms[i].source != target for i, target in self._missing.items())
        return changes and not self._draft.is_hinted

    async def on_true_source(self) -> list[Candidate]:
        return await self._search(self._draft.sources, (1.0,))

    async def on_both_sources(self) -> list[Candidate]:
        """Mixes in a reading of the source in which the missing terms are replaced by their targets.

        A model copies such a word into its right place, and is no longer drawn to its own word for it. The
        true source keeps the grammar, and keeps the model from copying the rest too.
        """
        shares = _SWITCHED_SHARE, 1 - _SWITCHED_SHARE
        return await self._search([*self._switched_sources(), *self._draft.sources], shares)

    async def on_switched_source(self) -> list[Candidate]:
        """The last resort for a term that the true source gives no chance, since the grammar suffers."""
        return await self._search(self._switched_sources(), (1.0,))

    async def by_copying(self) -> list[Candidate]:
        """A free search of the switched source. It keeps a long list in order, but guarantees no term."""
        sources = self._switched_sources()
        config = dataclasses.replace(self._context.beam_config, sampling=None)
        return await self._outputs(SearchJob([source.input for source in sources], sources[0].length, config))

    def _switched_sources(self) -> list[EncodedSource]:
        segment, language = self._draft.segment, base_language(self._context.models.languages[0])
        targets = self._missing
        if self._context.matcher.language != "de":  # Its spellings are compared already.
            targets = {
                i: _DEGREE_WORDS[source_degree(segment.terms[i], segment.text, language)] + target
                for i, target in targets.items()
            }
        return [
            each.switched(segment.text, segment.terms, targets, segment.mentions)
            for each in self._context.models.encoders
        ]

    async def _search(self, sources: Sequence[EncodedSource], shares: tuple[float, ...]) -> list[Candidate]:
        draft, context = self._draft, self._context
        lengths = {i: len(context.encoder.encode_target(target)) for i, target in self._targets.items()}
        room = sum(lengths.values())
        if self._freedom != Freedom.ANY:  # At worst a term comes out byte by byte.
            room = sum(len(target.encode()) + 2 for target in self._targets.values())
        job = SearchJob(
            [source.input for source in sources],
            draft.sources[0].length + (room + 1) // 2,
            dataclasses.replace(
                context.beam_config,
                beams=max(context.beam_config.beams, _LEAST_BEAMS),
                sampling=None,
            ),
            requirements(self._spellings, sources[0].term_positions, context.matcher.language),
            [*forbidden_texts(draft.segment.terms, context.matcher), *self._bans()],
            # A score is a mean, so the search would ramble on to dilute the cost of an unlikely term.
            length_budget=round(_GROWTH * len(draft.best.ids)) + sum(lengths[i] for i in self._missing),
            shares=shares,
            prefix=self._prefix,
        )
        found = await self._outputs(job)
        # A term that looks foreign can set a model copying what it had translated without the term.
        copied = (
            copied_words(found[0].text, draft.segment, context)
            if found and self._freedom == Freedom.ANY
            else []
        )
        if new := [word.lower() for word in copied if word.lower() not in draft.free.text.lower()]:
            return [*await self._outputs(dataclasses.replace(job, forbidden=[*job.forbidden, *new])), *found]
        return found

    def _bans(self) -> list[str]:
        """The ways around an unlikely term: adding it to the model's own word, or making a verb a noun."""
        if self._freedom != Freedom.ANY:
            return []
        texts = self._draft.segment.text, self._draft.free.text, *self._targets.values()
        marks = [mark for mark in _ASIDES if not any(mark in text for text in texts)]
        is_german = self._context.matcher.language == "de"
        return marks + [ban for i in self._missing if is_german for ban in nominalised(self._draft, i)]

    async def _outputs(self, job: SearchJob) -> list[Candidate]:
        free, terms = self._draft.free.text, self._draft.segment.terms
        found = await search(job, self._context, self._respeller.restore)
        return [candidate._replace(text=_capitalised(candidate.text, free, terms)) for candidate in found]


def search_from(prefix: str, draft: Draft, context: Context) -> ConstrainedSearch:
    """Its outputs start with `prefix`, and have all the terms that the draft's best one has."""
    unforced = dataclasses.replace(draft, candidates=[draft.free])
    return ConstrainedSearch(unforced, met_terms(draft, context), Freedom.ANY, context, prefix)


def met_terms(draft: Draft, context: Context) -> list[int]:
    return [
        i for i, place in enumerate(context.matcher.locate(draft.segment.terms, draft.best.text)) if place
    ]


def forced_places(draft: Draft, context: Context) -> dict[int, Span]:
    """Where the best output has each of the user's terms that the free translation lacks."""
    segment = draft.segment
    before, after = (context.matcher.locate(segment.terms, each.text) for each in (draft.free, draft.best))
    return {
        i: place for i, place in enumerate(after) if place and not before[i] and i not in segment.stand_ins
    }


def _capitalised(text: str, free: str, terms: Sequence[Term]) -> str:
    """Starts `text` with a capital if the free translation does, but for a name like "iPhone"."""
    first_word = text.partition(" ")[0]
    is_name = any(term.case_sensitive and first_word in term.targets for term in terms)
    return text[0].upper() + text[1:] if free[:1].isupper() and first_word.islower() and not is_name else text
