"""Takes the article off a noun phrase, since a sentence needs it in any case and number."""

import itertools
import re

from ssp_jax.language.dictionary import frequency, is_content_word
from ssp_jax.language.inflection import is_noun_phrase
from ssp_jax.language.morphology import french_lexicon
from ssp_jax.language.morphology.features import parse_gender
from ssp_jax.language.morphology.german import STRONG_ENDINGS, is_declined_adjective
from ssp_jax.language.morphology.german_genders import may_have_gender
from ssp_jax.language.tagging import FUNCTION_WORDS
from ssp_jax.terms.readers.concepts import Concept, ConceptTerm

_DEFINITE = re.compile(r"(d(?:er|ie|as) |l(?:es?|a) |l['’])(.+)")
_INDEFINITE = re.compile("^(?:an?|eine?|une?) (?=.)")
_PLURAL = re.compile("[^isu]s$")
_QUANTITY_FREQUENCY = 1.5e-4  # "A lot", "a bit" and "a couple" are at least as common.


def without_articles(concept: Concept) -> Concept:
    """An English article goes only with that of its translation, since "the first" is no "first"."""
    english = concept.texts_in("en")
    if any(text.split()[0].lower() in FUNCTION_WORDS for text in english):
        return concept  # "At night" is "la nuit".
    if all(_INDEFINITE.match(term.text) for term in (*concept.sources, *concept.targets)):
        bare = concept.map_terms(lambda term: term.reworded(_INDEFINITE.sub("", term.text)))
        is_noun = any(is_noun_phrase(term.text, term.language) for term in (*bare.sources, *bare.targets))
        is_quantity = any(frequency(text, "en") > _QUANTITY_FREQUENCY for text in bare.texts_in("en"))
        return bare if is_noun and not is_quantity else concept
    is_plural = any(map(_PLURAL.search, english))
    bare = concept.map_terms(lambda term: _without_definite(term, is_plural))
    if bare.texts_in("de", "fr") == concept.texts_in("de", "fr"):
        return concept
    return bare.map_terms(lambda term: term.reworded(term.text.removeprefix("the ")))


def _without_definite(term: ConceptTerm, is_plural: bool) -> ConceptTerm:
    if not (found := _DEFINITE.fullmatch(term.text)):
        return term
    article, phrase = found[1].strip(), found[2]
    first, *others = phrase.split()
    gender = None if others or is_plural else parse_gender(article)
    if term.base_language == "de" and (bare := _german_noun_phrase(article, phrase)):
        is_sure = article != "die" or may_have_gender(bare, "feminine")
        return term.reworded(bare, gender=gender if is_sure else None)
    if term.base_language == "fr" and article[0] == "l" and not phrase.endswith((" de", " à")):
        is_noun = first.istitle() or (french_lexicon.is_noun(first) and is_content_word(first, "fr"))
        return term.reworded(phrase, gender=gender) if is_noun else term
    return term


def _german_noun_phrase(article: str, phrase: str) -> str | None:
    """The phrase as it stands without this article, if it is a noun phrase in the nominative."""
    words = phrase.split()
    if article not in STRONG_ENDINGS or not words[-1][0].isupper():
        return None
    adjectives = list(itertools.takewhile(lambda word: is_declined_adjective(word.lower()), words[:-1]))
    noun, *rest = words[len(adjectives) :]
    is_genitive = article == "der" and not may_have_gender(noun, "masculine")  # "der Kommission"
    is_abstract = article == "das" and is_declined_adjective(noun.lower())  # "das Gleiche"
    is_object = rest and rest[0].endswith(("e", "en"))  # "die Umwelt schädigende Stoffe"
    if not noun[0].isupper() or is_genitive or is_abstract or is_object:
        return None
    return " ".join([*(re.sub("en?$", STRONG_ENDINGS[article], word) for word in adjectives), noun, *rest])
