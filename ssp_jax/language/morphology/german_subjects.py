"""Gives a German verb the number of the subject that opens its sentence."""

import re

from ssp_jax.language.morphology.features import Number
from ssp_jax.language.morphology.german_verbs import in_plural
from ssp_jax.language.spans import Span

_PAIRS = """
ist sind, war waren, hat haben, wird werden, wurde wurden,
kann können, muss müssen, darf dürfen, soll sollen, sollte sollten
"""
_PLURALS = dict(map(str.split, _PAIRS.split(",")))
_SUBJECT_OPENING = re.compile(r"(?:Die|Diese|Alle|Beide|Ihre|Unsere) (?:[a-zäöüß]+en )*")
# Such a verb may have another subject: "Die Regeln hat er", "Die Regeln hat der Rat".
_VERB = re.compile(r" (\w+) (?!(?:er|sie|es|man|ich|der|die|das|eine?|[A-ZÄÖÜ]\w+)\b)")


def with_plural_verb(text: str, subject: Span, number: Number | None, *, is_sure: bool = False) -> str:
    """A model that does not know a noun takes "Die Erwerber" for a feminine.

    Any verb but an auxiliary changes only if the source `is_sure` to have the noun as its subject.
    """
    verb = _VERB.match(text, subject[1])
    if number != "plural" or not verb or not _SUBJECT_OPENING.fullmatch(text, 0, subject[0]):
        return text
    plural = _PLURALS.get(verb[1]) or (in_plural(verb[1]) if is_sure else verb[1])
    return text[: verb.start(1)] + plural + text[verb.end(1) :]
