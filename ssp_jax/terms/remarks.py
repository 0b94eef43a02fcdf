"""Points out the entries of a glossary that deserve a look before it is forced on a text."""

import collections
import dataclasses
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, TypeAlias

from ssp_jax.language.tags import base_language
from ssp_jax.terms.term import Term

RemarkKind: TypeAlias = Literal["contradiction", "conflict", "duplicate", "misfire"]

_UNFINISHED = re.compile(r"tb[acd]|todo|xxx+|\?+", re.IGNORECASE)
ANNOTATED = re.compile(r"\S \([^()A-Z]+\)$|\S \[[^]]+]|\w\(\w{1,3}\)|\S(;| /| :) \S|\w\*$")
_MARKUP = re.compile(r"</\w+>|&#?\w+;|\*\*\w|[\0-\x1f]")
_MOST_WORDS = 10


@dataclasses.dataclass(frozen=True)
class Remark:
    """Something about a glossary entry that its owner should look at."""

    kind: RemarkKind
    source: str
    message: str  # Names the file and the lines where they matter.


def review_terms(terms: Sequence[Term], src_lang: str) -> Iterator[Remark]:
    """The terms that compete for the same text, and those that are likely to fire wrongly or never."""
    import stopwordsiso  # It loads the lists of all languages.

    alike = collections.defaultdict(list)
    for term in terms:
        if term.targets and not term.case_sensitive and not term.source.isupper():
            alike[term.source.lower(), term.part_of_speech].append(term)
    for first, *others in alike.values():
        for other in others:
            is_same = {text.lower() for text in first.targets} == {text.lower() for text in other.targets}
            message = f"{first.source!r} and {other.source!r} differ only in case"
            message += "." if is_same else ", so the capitals in the text choose the translation."
            yield Remark("duplicate" if is_same else "conflict", first.source, message)
    common = stopwordsiso.stopwords(base_language(src_lang))
    for term in terms:
        if reason := _misfire(term, common):
            yield Remark("misfire", term.source, f"{term.source!r} {reason}")


def _misfire(term: Term, common: Collection[str]) -> str | None:
    source = term.source
    needs_capitals = not source.islower() and (term.case_sensitive or source.isupper())
    if unfinished := [text for text in term.targets if _UNFINISHED.fullmatch(text) and text != source]:
        return f"has the placeholder {unfinished[0]!r} as its translation."
    if marked := list(filter(_MARKUP.search, (source, *term.targets))):
        return f"has markup or a control character in {marked[0]!r}, which is taken as text."
    if not any(map(str.isalpha, source)) or (len(source) == 1 and source.isascii()):
        return "is a number, a sign or a single letter, and matches wherever that stands."
    if source.lower() in common and not needs_capitals and term.strength == "required":
        if not term.part_of_speech:
            return "is a common word. Give it a part of speech, or make it suggested."
    elif ANNOTATED.search(source):
        return "seems to hold a note or alternatives, and matches only a text that has them too."
    elif annotated := list(filter(ANNOTATED.search, term.targets + term.forbidden)):
        return f"has {annotated[0]!r} as one translation, with its note or alternatives."
    elif len(source.split()) > _MOST_WORDS:
        return "is as long as a sentence, and will seldom match. It belongs in a translation memory."
    return None
