"""Elides a French word before a vowel, where forcing has brought the two together: "que un", "l' ancre"."""

import re

from ssp_jax.language.morphology.french_lexicon import takes_elision
from ssp_jax.translation.context import Context
from ssp_jax.translation.draft import Draft
from ssp_jax.translation.strategies.rewording import with_text

_ELIDED = {
    "au": "à l'",
    "du": "de l'",
    **{word: word[:-1] + "'" for word in ("de", "la", "le", "ne", "que", "se")},
}
# After a hyphen, "le" is the object of an imperative: "mettez-le en marche".
_BEFORE_WORD = re.compile(rf"(?i)(?<![\w-])(?P<word>{'|'.join(_ELIDED)}) (?=(?P<next>(?-i:[^\W\dA-Z]\w+)))")
_LOOSE_APOSTROPHE = re.compile(r"(?i)(?<![\w'’])((?:[dlns]|qu)['’]) (?=\w)")


def elide(draft: Draft, context: Context) -> Draft:
    if context.matcher.language != "fr" or draft.best == draft.free:
        return draft
    text = draft.best.text
    given = [draft.free.text, *(target for term in draft.segment.terms for target in term.targets)]

    def elided(found: re.Match[str]) -> str:
        word, following = found["word"], found["next"]
        is_word = following.isalpha() and following not in ("et", "ou")  # "Du ou des fichiers"
        if not (is_word and takes_elision(following)) or any(found[0] + following in each for each in given):
            return found[0]
        short = _ELIDED[word.lower()].replace("'", "’" if "’" in text else "'")
        return short.capitalize() if word.istitle() else short

    return with_text(draft, _BEFORE_WORD.sub(elided, _LOOSE_APOSTROPHE.sub(r"\1", text)), context)
