"""Takes off a verb's "to", and what stands for its objects: "to notify sb.", "sich auf etw. beziehen"."""

import re

from ssp_jax.language.inflection import word_class
from ssp_jax.language.morphology.english import is_mostly_verb
from ssp_jax.terms.readers.concepts import Concept, ConceptTerm

_PLACEHOLDER = r"(?:(?:etw|jm?d[nms]?)\.|(?:sth|sb|qq?n|qq?ch?)\b\.?)"
_OBJECT = rf"\b{_PLACEHOLDER}(?:/{_PLACEHOLDER})?(?: [(\[]\+? ?(?:Akk|Dat|Gen)\.?[)\]])?"
_AFTER_PREPOSITION = re.compile(rf"^(sich )?(?:{_OBJECT} )?(?!sich )([a-zäöü]+) {_OBJECT} (.+)")
_INFINITIVE = re.compile(r"[Tt]o ([a-z].*)")
_LABEL = re.compile(r"(?i)\bzu |^(?:um|à|pour) ")  # "To do" for "zu erledigen" is no verb.


def with_bare_verbs(concept: Concept) -> Concept:
    concept = concept.map_terms(_without_objects)
    others = [term for term in (*concept.sources, *concept.targets) if term.base_language != "en"]

    def without_to(term: ConceptTerm) -> ConceptTerm:
        found = _INFINITIVE.fullmatch(term.text) if term.base_language == "en" else None
        if found and (term.marks.part_of_speech == "verb" or any(_is_verb(found[1], t) for t in others)):
            return term.reworded(found[1], part_of_speech="verb")
        return term

    return concept.map_terms(without_to)


def _without_objects(term: ConceptTerm) -> ConceptTerm:
    text = _AFTER_PREPOSITION.sub(r"\1\3 \2", term.text) if term.base_language == "de" else term.text
    return term.reworded(" ".join(re.sub(_OBJECT, "", text).split()) or text)


def _is_verb(english: str, translation: ConceptTerm) -> bool:
    text, language = translation.text, translation.base_language
    if language not in ("de", "fr"):
        verb = english.split()[0]
        return verb not in ("be", "do", "go") and is_mostly_verb(verb)
    text = text.lower() if " " not in text or language == "fr" else text
    return word_class(text, language) == "verb" and not _LABEL.search(text)
