"""Replaces a French noun or adjective in its sentence by another, in the same gender and number.

The words around it are left as they are. Each function gives None where those would no longer agree.
"""

import re

from ssp_jax.language.inflection import plural_forms
from ssp_jax.language.morphology.features import Noun
from ssp_jax.language.morphology.french import declined_adjective
from ssp_jax.language.morphology.french_agreement import LEADING_ADJECTIVE
from ssp_jax.language.morphology.french_lexicon import is_noun, noun_features
from ssp_jax.language.spans import Span
from ssp_jax.language.spelling import with_capital_of
from ssp_jax.language.words import rest_of_word

_WORD_BEFORE = re.compile(r"(\w+) \Z")
_BARE_COMPLEMENT = re.compile(r" de \w{4}")
_COPULAS = frozenset({"est", "sont", "était", "étaient", "sera", "seront", "soit", "soient", "être", "pas"})


def with_noun(text: str, own: Span, new: Noun) -> str | None:
    """Only for the same gender, since adjectives and participles show it anywhere in the sentence."""
    (start, end), head = own, rest_of_word(text, own[0])
    if not is_noun(head) or text.endswith("-", 0, start) or text.startswith("-", end):
        return None
    if " de " in new.phrase and " " not in text[start:end] and _BARE_COMPLEMENT.match(text, end):
        return None  # That may be the rest of the model's own term.
    features = {each for each in noun_features(head) if new.number in (None, each.number)}
    for form in new.phrase, *plural_forms(new.phrase, "fr"):
        listed = noun_features(rest_of_word(form, 0))
        fitting = {each._replace(gender=new.gender or each.gender) for each in listed}
        if len({each.gender for each in features | fitting}) == 1 and features & fitting:
            return text[:start] + (with_capital_of(head, form) if head.istitle() else form) + text[end:]
    return None


def with_adjective(text: str, own: Span, new: str) -> str | None:
    """Only after its noun or "être", where nearly any may stand, and if the old one shows its gender."""
    (start, end), word, forms = own, text[slice(*own)], declined_adjective(new)
    before = "".join(_WORD_BEFORE.findall(text, 0, start))
    may_follow = before in _COPULAS or (is_noun(before) and not re.fullmatch(LEADING_ADJECTIVE, new))
    fitting = {forms.get(features) for features, form in declined_adjective(word).items() if form == word}
    if not may_follow or text.startswith("-", end) or len(fitting) != 1 or not (form := fitting.pop()):
        return None
    return text[:start] + form + text[end:]
