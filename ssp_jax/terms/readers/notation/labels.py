"""Reads a gender or a word class that follows its term: "Leiter (f)", "Leiter, die", "update (v.)"."""

import re

from ssp_jax.language.inflection import word_class
from ssp_jax.language.morphology.features import parse_gender
from ssp_jax.language.morphology.french_lexicon import noun_features
from ssp_jax.language.morphology.german_genders import may_have_gender
from ssp_jax.language.parts_of_speech import parse_part_of_speech
from ssp_jax.terms.readers.concepts import Concept, ConceptTerm

_CLASS = r"v|vb|v\.? ?[it]|(?i:adj|adv|subst|noun|nom|verbe?|adverbe?|adje[ck]ti(?:ve?|f)|substantiv)"
_LABEL = rf"(?:n\.? ?)?[mf]|n|nt|masc|f[eé]m|neut|pl|der|die|das|{_CLASS}"
_LABELLED = re.compile(rf"(.+?)(?: [(\[{{]({_LABEL})\.?[)\]}}]|, ({_LABEL})\.?| ((?:n\. ?)?[mf]|adj)\.)")


def without_labels(concept: Concept) -> Concept:
    has_symbol = any(map(_has_symbol, (*concept.sources, *concept.targets)))
    return concept if has_symbol else concept.map_terms(_without_label)


def _has_symbol(term: ConceptTerm) -> bool:
    """Whether what looks like a label is a unit or a variable: "Länge (m)", "Geschwindigkeit (v)"."""
    text, bracket, language = term.text[:-4], term.text[-4:], term.base_language
    if language == "en":
        return bracket in (" (m)", " (f)")
    if bracket == " (v)" and language in ("de", "fr"):
        return word_class(text.lower(), language) != "verb"
    if bracket == " (m)" and language == "fr":
        return {each.gender for each in noun_features(text)} == {"feminine"}
    return (
        bracket == " (m)" and language == "de" and " " not in text and not may_have_gender(text, "masculine")
    )


def _without_label(term: ConceptTerm) -> ConceptTerm:
    if not (labelled := _LABELLED.fullmatch(term.text)):
        return term
    text, label = filter(None, labelled.groups())
    gender = parse_gender(re.sub(r"^n\.? ?(?=[mf]$)", "", label))
    is_in_doubt = label in ("n", "die")  # These also mark any noun, and any plural.
    if gender and is_in_doubt and not (term.base_language == "de" and may_have_gender(text, gender)):
        gender = None
    return term.reworded(text, gender=gender, part_of_speech=None if gender else parse_part_of_speech(label))
