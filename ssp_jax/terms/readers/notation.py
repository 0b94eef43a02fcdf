"""Takes the notation of dictionaries out of a table's terms: "to upload", "die Rechnung", "facture (n.f.)".

Taken as it stands, such a source would never match, and such a target would be forced into the sentence.
"""

import dataclasses
import itertools
import logging
import re
from collections.abc import Iterable, Iterator, Sequence

from ssp_jax.language.dictionary import is_content_word
from ssp_jax.language.inflection import is_noun_phrase, word_class
from ssp_jax.language.morphology import english, french_lexicon
from ssp_jax.language.morphology.features import Gender, parse_gender
from ssp_jax.language.morphology.german import is_declined_adjective
from ssp_jax.language.morphology.german_genders import genders_of, is_dictionary_form
from ssp_jax.language.parts_of_speech import parse_part_of_speech
from ssp_jax.language.tags import base_language
from ssp_jax.terms.readers.concepts import Concept, ConceptTerm, Skipped
from ssp_jax.terms.remarks import ANNOTATED

logger = logging.getLogger(__name__)

_CLASS = r"v|vb|v\.? ?[it]|(?i:adj|adv|subst|noun|nom|verbe?|adverbe?|adje[ck]ti(?:ve?|f)|substantiv)"
_LABEL = rf"(?:n\.? ?)?[mf]|n|nt|masc|f[eé]m|neut|pl|{_CLASS}"
_LABELLED = re.compile(
    rf"(.+?)(?: [(\[{{]({_LABEL}|der|die|das)\.?[)\]}}]|, ({_LABEL}|der|die|das)\.?| ((?:n\. ?)?[mf]|adj)\.)"
)
_OBJECT = r"(?:(?:etw|jm?d[nms]?)\.|(?:sth|sb|qq?n|qq?ch?)\.?)"
_OBJECTS = re.compile(rf"(?:[/ ]{_OBJECT})+$")
_GERMAN_OBJECT = re.compile(rf"^(sich )?(?:(\w+) )?(?:{_OBJECT}[/ ])+(.+)")  # "sich auf etw. beziehen"
_STRONG_ENDINGS = {"der": "er", "die": "e", "das": "es"}
_PLURAL = re.compile("[^isu]s$")
_ARTICLE = re.compile(r"(d(?:er|ie|as) |l(?:es?|a) |l['’])(.+)")
_INDEFINITE = re.compile("^(?:an?|eine?|une?) (?=.)")
_INFINITIVE = re.compile(r"[Tt]o ([a-z].*)")
_NOT_A_BARE_VERB = re.compile(r"(?i)(zu|um|à|pour) ")  # "to do" for "zu erledigen" is a label.
_OPTIONAL_PLURAL = re.compile(r"(?<=\w)\((?:e?[ns]|e|er|x)\)")
_BRACKETED = re.compile(r"([^()]+) \(([^()]+)\)")
_ABBREVIATION = re.compile(r"(?=(?:\S*[A-ZÄÖÜÉ]){2})\S{2,10}")
# Every text that has any of the above, or a note. It spares the others all further work.
_MAY_BE_NOTATION = re.compile(
    r"[(\[{.,;/:*]|^(?:[Tt]o|an?|une?|the|d(?:er|ie|as)|l(?:es?|a)) |^l['’]| (?:sth|sb|q\w+)$"
)


def without_notation(concepts: Iterable[Concept | Skipped]) -> Iterator[Concept | Skipped]:
    """Says in the end what it has changed, and what looks like a note that it could not read."""
    changed: list[tuple[Concept, Concept]] = []
    annotated: list[Concept] = []
    for concept in concepts:
        if isinstance(concept, Skipped) or not _may_have_notation(concept):
            yield concept
            continue
        plain = plain_concepts(concept)
        if plain != [concept]:
            changed.append((concept, plain[0]))
        if _is_annotated(plain[0]):
            annotated.append(concept)
        yield from plain
    for before, after in changed[:1]:
        message = "%s is read as %s. Entries in such notation: %d."
        logger.info(f"%s, line %d: {message}", *before[:2], _shown(before), _shown(after), len(changed))
    for first in annotated[:1]:
        message = "%s seems to hold a note or alternatives, but is taken as it stands. Such entries: %d."
        logger.warning(f"%s, line %d: {message}", *first[:2], _shown(first), len(annotated))


def plain_concepts(concept: Concept) -> list[Concept]:
    """The concept without its notation. One with abbreviations, or with an optional plural, makes two."""
    if not _may_have_notation(concept):
        return [concept]
    sources, targets = (
        [_without_label(term) for term in side] for side in (concept.sources, concept.targets)
    )
    if any(term.marks.gender and _language(term) == "en" for term in sources + targets):
        sources, targets = list(concept.sources), list(concept.targets)  # "Length (m)" has a unit.
    sources, targets = _without_articles(sources, targets)
    sources, targets = _as_verbs(sources, targets), _as_verbs(targets, sources)
    if len(classes := {term.marks.part_of_speech for term in targets} - {None}) == 1:
        sources = [_changed(term, term.text, part_of_speech=next(iter(classes))) for term in sources]
    plain = concept._replace(sources=sources, targets=targets)
    if any(_language(term) == "en" and "(s)" in term.text for term in sources + targets):
        return [_in_singular(plain), plain]  # A text may well have "file(s)" too.
    return _split_at_abbreviations(plain)


def _may_have_notation(concept: Concept) -> bool:
    terms = *concept.sources, *concept.targets
    is_literal = any(term.marks.is_literal for term in terms)
    return not is_literal and any(_MAY_BE_NOTATION.search(term.text) for term in terms)


def _is_annotated(concept: Concept) -> bool:
    sources, targets = ("\n".join(term.text for term in side) for side in (concept.sources, concept.targets))
    is_listing = ", " in targets and not re.search("[, ]", sources)
    return is_listing or any(map(ANNOTATED.search, [*sources.split("\n"), *targets.split("\n")]))


def _without_label(term: ConceptTerm) -> ConceptTerm:
    """Takes off a gender or a word class, and what stands for a verb's object."""
    if labelled := _LABELLED.fullmatch(term.text):
        text, label = filter(None, labelled.groups())
        gender = parse_gender(re.sub(r"^n\.? ?(?=[mf]$)", "", label))
        if label in ("n", "die"):  # These also mark any noun, and any plural.
            gender = _if_german_may_be(text, gender) if _language(term) == "de" else None
        part_of_speech = None if gender else parse_part_of_speech(label)
        term = _changed(term, text, gender=gender, part_of_speech=part_of_speech)
    text = _GERMAN_OBJECT.sub(r"\1\3 \2", term.text).strip()
    return term._replace(text=_OBJECTS.sub("", text) or text)


def _without_articles(*sides: list[ConceptTerm]) -> tuple[list[ConceptTerm], ...]:
    """An English "the" goes only with the other language's article, since "the first" is no "first"."""
    if all(_INDEFINITE.match(term.text) for side in sides for term in side):
        bare = tuple([term._replace(text=_INDEFINITE.sub("", term.text)) for term in side] for side in sides)
        nouns = (is_noun_phrase(t.text, t.language) and " " not in t.text for side in bare for t in side)
        return bare if any(nouns) else sides
    is_plural = any(_language(term) == "en" and _PLURAL.search(term.text) for side in sides for term in side)
    bare = tuple([_without_article(term, is_plural) for term in side] for side in sides)
    if bare == sides:
        return sides
    return tuple([term._replace(text=term.text.removeprefix("the ")) for term in side] for side in bare)


def _without_article(term: ConceptTerm, is_plural: bool) -> ConceptTerm:
    if not (found := _ARTICLE.fullmatch(term.text)):
        return term
    article, phrase = found[1].strip(), found[2]
    first, *others = phrase.split()
    gender = None if others or is_plural else parse_gender(article)
    if _language(term) == "de" and (bare := _german_noun_phrase(article, phrase)):
        return _changed(term, bare, gender=_if_german_may_be(bare, gender) if article == "die" else gender)
    if _language(term) == "fr" and article[0] == "l":
        is_noun = first.istitle() or (french_lexicon.is_noun(first) and is_content_word(first, "fr"))
        return _changed(term, phrase, gender=gender) if is_noun else term
    return term


def _german_noun_phrase(article: str, phrase: str) -> str | None:
    """The phrase as it stands without this article, if it is a noun phrase in the nominative."""
    words = phrase.split()
    if article not in _STRONG_ENDINGS or not words[-1][0].isupper():
        return None
    adjectives = list(itertools.takewhile(lambda word: is_declined_adjective(word.lower()), words[:-1]))
    noun, *rest = words[len(adjectives) :]
    is_genitive = article == "der" and not _if_german_may_be(noun, "masculine")
    if not noun[0].isupper() or is_genitive or (rest and rest[0].endswith(("e", "en"))):
        return None  # As in "der Kommission", and "die Umwelt schädigende Stoffe".
    return " ".join([*(re.sub("en?$", _STRONG_ENDINGS[article], word) for word in adjectives), noun, *rest])


def _if_german_may_be(noun: str, gender: Gender | None) -> Gender | None:
    is_plural = not is_dictionary_form(noun) or (gender == "feminine" and noun.endswith("en"))
    return gender if not is_plural and gender in genders_of(noun) else None


def _as_verbs(terms: Sequence[ConceptTerm], translations: Sequence[ConceptTerm]) -> list[ConceptTerm]:
    def is_verb(verb: str, other: ConceptTerm) -> bool:
        if _language(other) not in ("de", "fr"):
            return english.is_mostly_verb(verb.split()[0])
        text = other.text.lower() if " " not in other.text or _language(other) == "fr" else other.text
        return word_class(text, other.language) == "verb" and not _NOT_A_BARE_VERB.match(text)

    def bare(term: ConceptTerm) -> ConceptTerm:
        found = _INFINITIVE.fullmatch(term.text) if _language(term) == "en" else None
        if found and (term.marks.part_of_speech == "verb" or any(is_verb(found[1], t) for t in translations)):
            return _changed(term, found[1], part_of_speech="verb")
        return term

    return list(map(bare, terms))


def _in_singular(concept: Concept) -> Concept:
    sources, targets = (
        [term._replace(text=_OPTIONAL_PLURAL.sub("", term.text)) for term in side]
        for side in (concept.sources, concept.targets)
    )
    return concept._replace(sources=sources, targets=targets)


def _split_at_abbreviations(concept: Concept) -> list[Concept]:
    """Makes two entries of "European Central Bank (ECB)" for "Europäische Zentralbank (EZB)"."""
    sources = [_name_and_abbreviation(term) for term in concept.sources]
    abbreviations = [short.text for _, short in sources if short]
    if not abbreviations:
        return [concept]
    targets = [_name_and_abbreviation(term, abbreviations) for term in concept.targets]
    names, shorts = (
        concept._replace(sources=list(filter(None, own)), targets=list(filter(None, others)))
        for own, others in zip(zip(*sources, strict=True), zip(*targets, strict=True), strict=False)
    )
    return [names, shorts._replace(forms=())] if shorts.targets else [names]


def _name_and_abbreviation(
    term: ConceptTerm, known: Sequence[str] = ()
) -> tuple[ConceptTerm, ConceptTerm | None]:
    """A bracket that does not shorten the name, as in "Council (EU)", stays a part of it."""
    if found := _BRACKETED.fullmatch(term.text):
        short, name = sorted(found.groups(), key=len)
        if _ABBREVIATION.fullmatch(short) and (short in known or _shortens(short.lower(), name.lower())):
            return term._replace(text=name), term._replace(text=short)
    return term, None


def _shortens(short: str, name: str) -> bool:
    letters, initials = iter(name), [word[0] for word in name.split() if len(word) > 3]
    has_initials = set(initials) <= set(short) and (len(initials) > 1 or len(short) > 2)
    return has_initials and all(letter in letters for letter in short if letter.isalpha())


def _changed(
    term: ConceptTerm, text: str, *, gender: Gender | None = None, part_of_speech: str | None = None
) -> ConceptTerm:
    """What a column of its own says comes first."""
    marks = dataclasses.replace(
        term.marks,
        gender=term.marks.gender or gender,
        part_of_speech=term.marks.part_of_speech or part_of_speech,
    )
    return ConceptTerm(term.language, text, marks)


def _language(term: ConceptTerm) -> str:
    return base_language(term.language)


def _shown(concept: Concept) -> str:
    return " → ".join(repr(side[0].text) for side in (concept.sources, concept.targets) if side)
