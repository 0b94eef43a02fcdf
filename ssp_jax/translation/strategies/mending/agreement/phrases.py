"""Makes the words around a forced term agree with it.

A search picks the article several steps before it reaches the noun, for the word that the model had in mind.
Grammar says which phrases may be right. Where that leaves a choice, such as the case, the model makes it.
"""

import re

from ssp_jax.language.morphology import english
from ssp_jax.language.spans import Span
from ssp_jax.language.tags import base_language
from ssp_jax.language.words import rest_of_word
from ssp_jax.terms.term import Term
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.mending.agreement import french, german, romanian
from ssp_jax.translation.strategies.mending.agreement.changes import is_unchanged
from ssp_jax.translation.strategies.rewording import with_likeliest

_INDEFINITE_ARTICLE = re.compile(r"(?:(?<![\w'’-])a|(?:^|(?<=[.:] ))A)(n?) \Z")


async def make_phrases_agree(draft: Draft, context: Context) -> Draft:
    terms, matcher = draft.segment.terms, context.matcher
    languages = {
        "de": german.rewordings,
        "en": _in_english,
        "fr": french.rewordings,
        "ro": romanian.rewordings,
    }
    rewordings = languages.get(matcher.language)
    if not rewordings or (draft.best == draft.free and not any(term.genders for term in terms)):
        return draft
    for i in (i for i in range(len(terms)) if i not in draft.segment.stand_ins):
        place = matcher.locate(terms, draft.best.text)[i]
        is_own = bool(place and is_unchanged(place, draft))
        if not place or (is_own and not terms[i].genders):
            continue
        texts = rewordings(terms[i], place, draft, base_language(context.models.languages[0]))
        if not (is_own and draft.best.text in texts):
            draft = await with_likeliest(draft, texts, context)
    return await german.decline_other_nouns(draft, context) if matcher.language == "de" else draft


def _in_english(term: Term, place: Span, draft: Draft, src_lang: str) -> list[str]:
    text = draft.best.text
    written = _INDEFINITE_ARTICLE.search(text, 0, place[0])
    article = english.indefinite_article(rest_of_word(text, place[0]).partition("-")[0])
    return [text[: written.start(1)] + article[1:] + text[written.end(1) :]] if written and article else []
