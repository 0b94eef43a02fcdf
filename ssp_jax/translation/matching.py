"""Finds the terms of a line: the glossary's matches, or the places of the line's own terms."""

import dataclasses
import functools
import re
import unicodedata

from ssp_jax.checks.prose import parse_line
from ssp_jax.checks.term_use import declined_as_verbatim
from ssp_jax.errors import UserError
from ssp_jax.terms.assignment import overlap
from ssp_jax.terms.matcher import with_spans
from ssp_jax.terms.mentions import find_mentions
from ssp_jax.terms.senses import choose_entries, choose_senses, with_sure_noun
from ssp_jax.terms.term import Term
from ssp_jax.terms.term_lines import parse_terms
from ssp_jax.translation.context import Context
from ssp_jax.translation.protecting import Line
from ssp_jax.translation.request import Request


def find_terms(line: Line, request: Request, context: Context) -> Line:
    """An entry that does not apply stays in the line for the report, but asks for nothing."""
    src_lang, tgt_lang = context.models.languages
    unplaced = []
    if request.glossary is None:
        try:
            given = parse_terms(request.terms, src_lang, tgt_lang)
            terms = _placed(given, line, request, src_lang)
        except UserError as error:
            raise UserError(f"In the terms of {request.place}: {error}") from None
        unplaced = [i for i, term in enumerate(given) if term.span is None]
        terms = [with_sure_noun(term, line.text, src_lang, tgt_lang) for term in terms]
        _, set_aside = choose_senses(line.text, src_lang, terms)
        if line.markup:
            source = parse_line(request.text, src_lang)
            set_aside += filter(None, (declined_as_verbatim(t, source) for t in terms if not t.span))
    else:
        slots = [term.span for term in line.stand_ins if term.span]
        matches = request.glossary.match(line.text, lemmas=request.options.source_lemmas)
        matches = [term for term in matches if not any(term.span and overlap(term.span, s) for s in slots)]
        applied, set_aside = choose_entries(line.text, src_lang, matches, tgt_lang)
        terms = sorted([*applied, *(each.term for each in set_aside)], key=lambda term: term.span or (0, 0))
    declined = {i: each for each in set_aside for i, term in enumerate(terms) if term is each.term}
    terms = [
        without_demands(term) if i in declined else _with_tidy_targets(term) for i, term in enumerate(terms)
    ]
    lemmas = request.options.source_lemmas is not False
    mentions = find_mentions([*terms, *line.stand_ins], unplaced, line.text, src_lang, lemmas=lemmas)
    return dataclasses.replace(line, terms=terms, declined=declined, mentions=mentions)


def without_demands(term: Term) -> Term:
    return dataclasses.replace(term, targets=(), forbidden=(), forms=())


def _with_tidy_targets(term: Term) -> Term:
    """A program may build a term with spaces that the readers of files would have removed."""
    tidy = {target: re.sub("  +", " ", target.strip()) for target in term.targets}
    genders = tuple((tidy.get(target, target), gender) for target, gender in term.genders)
    return dataclasses.replace(term, targets=tuple(tidy.values()), genders=genders)


def _placed(given: list[Term], line: Line, request: Request, src_lang: str) -> list[Term]:
    locate = functools.partial(
        with_spans, language=src_lang, lemmas=request.options.source_lemmas is not False
    )
    placed = locate(given, request.text)
    if line.markup:  # Only given spans count, since the search of the raw line looked inside its tags.
        return locate(
            [line.markup.moved(_with_nfc_span(term, request.text)) for term in given], line.markup.text
        )
    if line.text != request.text:
        return locate([_with_nfc_span(term, request.text) for term in placed], line.text)
    return placed


def _with_nfc_span(term: Term, text: str) -> Term:
    if term.span is None:
        return term
    start, end = (len(unicodedata.normalize("NFC", text[:offset])) for offset in term.span)
    return dataclasses.replace(term, span=(start, end))
