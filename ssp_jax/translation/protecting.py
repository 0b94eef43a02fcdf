"""Takes out of a line what the model must not translate, or cannot spell."""

import dataclasses
import functools
import unicodedata
from collections.abc import Mapping, Sequence

import regex

from ssp_jax.errors import UserError
from ssp_jax.language.spans import Span
from ssp_jax.markup.access_keys import access_key_codes
from ssp_jax.markup.overlay import Finders
from ssp_jax.markup.parsing import Markup
from ssp_jax.markup.unspellable import Alphabet
from ssp_jax.markup.verbatim import line_break_codes, verbatim_codes
from ssp_jax.terms.matcher import with_spans
from ssp_jax.terms.mentions import Mention
from ssp_jax.terms.senses import Declined
from ssp_jax.terms.term import Term
from ssp_jax.terms.term_lines import parse_terms
from ssp_jax.translation.context import Context
from ssp_jax.translation.request import Request

# An alphabet remembers the characters that it has seen, so lines share one.
_alphabet = functools.lru_cache(maxsize=16)(Alphabet)


@dataclasses.dataclass(frozen=True)
class Line:
    """A line as the model is to read it."""

    text: str  # In NFC, and without its markup.
    markup: Markup | None = None
    terms: Sequence[Term] = ()  # Their spans lie in `text`.
    declined: Mapping[int, Declined] = dataclasses.field(default_factory=dict)  # Those that ask for nothing.
    mentions: Sequence[Mention] = ()

    @property
    def stand_ins(self) -> list[Term]:
        """The terms that keep the places of placeholders. They are not the user's, and are not reported."""
        slots = self.markup.slots if self.markup and self.text else ()
        # An ordinal such as "71st" may take an ending in the translation, which forcing would forbid.
        return [slot.term for slot in slots if not regex.match(r"\p{Latin}", self.text[slot.span[1] :][:1])]


def protect(request: Request, context: Context) -> Line:
    text = unicodedata.normalize("NFC", request.text)
    language = context.models.languages[0]
    syntax = [request.wording.codes] if request.wording else []
    finders = Finders(
        around=[*syntax, functools.partial(access_key_codes, language=language), verbatim_codes],
        between=[line_break_codes, _alphabet(context.models.vocabulary, language).codes],
    )
    markup = context.options.parser.parse(text, finders)
    # A term that is a whole address or name prescribes its translation, which comes before keeping it.
    if markup and (spared := _term_spans(text, request, context)):
        markup = context.options.parser.parse(text, dataclasses.replace(finders, spared=spared))
    if markup:
        text = "" if markup.is_all_codes else markup.text
    return Line(text, markup)


def _term_spans(text: str, request: Request, context: Context) -> list[Span]:
    if request.glossary is not None:
        terms = request.glossary.match(text, lemmas=request.options.source_lemmas)
    else:
        try:
            given = parse_terms(request.terms, *context.models.languages)
            terms = with_spans(given, text, context.models.languages[0])
        except UserError:  # `find_terms` reports it, with the line's place.
            return []
    return [term.span for term in terms if term.span and term.targets]
