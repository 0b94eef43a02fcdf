"""The shape that a German noun takes as the first part of a compound: Geschäfts-, Seiten-, Daten-."""

import functools
import re

from ssp_jax.language.dictionary import lemmas_starting_with, listed_lemma
from ssp_jax.language.lemmas import compound_heads
from ssp_jax.language.morphology.german import noun_forms

_TAKES_LINKING_S = re.compile("(?<=...)(ung|heit|keit|ität|schaft|[st]ion|gang|trag)$")
_MAY_BE_WEAK = re.compile("(ant|ent|(?<![Ff]r)ist)$")
_LINKS = "", "s", "es", "n", "en"
_SHORTEST_PART = 4
_RARE = 1 / 20  # Of the compounds that have the commonest link.


def as_first_part(noun: str, form: str | None = None, rare: float = _RARE) -> str:
    """The `form` of a noun, by default its own, unless that is `rare` before other nouns and a link is usual.

    Some suffixes always take an s, and a weak noun its -en. For others, the dictionary's compounds show it.
    """
    form = form or noun
    if _TAKES_LINKING_S.search(noun):
        return f"{noun}s"
    if _MAY_BE_WEAK.search(noun) and noun_forms(noun) == [f"{noun}en"]:
        return f"{noun}en"
    for cut in (0, *compound_heads(noun, "de")):
        head, found = noun[cut:].capitalize(), _compounds(form[cut:].capitalize())
        links = (*_LINKS, "e") if f"{head}e" in noun_forms(head) else _LINKS  # "Geräte-".
        link = max(links, key=lambda link: _compounds(head + link))
        usual = head + link
        is_another_word = listed_lemma(usual.lower(), "de") == usual.lower() and link == "s"  # "Links".
        # After a noun's e, an n is the usual link: "Spalten-".
        is_only_link = not found and link == "n" and head.endswith("e") and _compounds(usual) > 1
        if is_only_link or (rare * _compounds(usual) > max(found, 0.5) and not is_another_word):
            return noun + link
        if found:
            break
    return form


@functools.lru_cache(maxsize=2**12)
def _compounds(first: str) -> int:
    rests = (word[len(first) :].capitalize() for word in lemmas_starting_with(first, "de"))
    return sum(len(rest) >= _SHORTEST_PART and listed_lemma(rest, "de") == rest for rest in rests)
