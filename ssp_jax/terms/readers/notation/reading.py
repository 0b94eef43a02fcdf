"""Takes all notation off an entry. With it, a source would never match, and a target be forced as it is."""

import logging
import re
from collections.abc import Iterable, Iterator

from ssp_jax.terms.readers.concepts import Concept, Skipped
from ssp_jax.terms.readers.notation.abbreviations import split_at_abbreviations
from ssp_jax.terms.readers.notation.articles import without_articles
from ssp_jax.terms.readers.notation.labels import without_labels
from ssp_jax.terms.readers.notation.verbs import with_bare_verbs
from ssp_jax.terms.remarks import ANNOTATED

logger = logging.getLogger(__name__)

_OPTIONAL_PLURAL = re.compile(r"(?<=\w)\((?:e?[ns]|e|er|x)\)")
# Every text that has notation, or a note. It spares the others all further work.
_MAY_BE_NOTATION = re.compile(
    r"(?:[Tt]o|an?|une?|the|d(?:er|ie|as)|l(?:es?|a)) |l['’]|[^(（\[{.,;/:*]*+.|.* (?:sth|sb|qq?[cn]h?)\b"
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
    if changed:
        before, after = changed[0]
        message = "%s, line %d: %s is read as %s. Entries in such notation: %d."
        logger.info(message, before.file, before.line, _shown(before), _shown(after), len(changed))
    if annotated:
        first = annotated[0]
        message = (
            "%s, line %d: %s seems to hold a note or alternatives, and stays as it is. Such entries: %d."
        )
        logger.warning(message, first.file, first.line, _shown(first), len(annotated))


def plain_concepts(concept: Concept) -> list[Concept]:
    """The concept without its notation. One with abbreviations, or with an optional plural, makes two."""
    if not _may_have_notation(concept):
        return [concept]
    plain = _with_class_of_targets(with_bare_verbs(without_articles(without_labels(concept))))
    if len({term.text for term in plain.targets}) < len({term.text for term in concept.targets}):
        return [concept]  # The notation is its point, as where "das Blog" is right and "der Blog" forbidden.
    if any("(s)" in text for text in plain.texts_in("en")):  # A text may well have "file(s)" too.
        return [plain.map_terms(lambda term: term.reworded(_OPTIONAL_PLURAL.sub("", term.text))), plain]
    return split_at_abbreviations(plain)


def _may_have_notation(concept: Concept) -> bool:
    terms = *concept.sources, *concept.targets
    for term in terms:  # A plain loop, since every row of a table passes here.
        if _MAY_BE_NOTATION.match(term.text):
            return bool(concept.sources and concept.targets) and not any(t.marks.is_literal for t in terms)
    return False


def _with_class_of_targets(concept: Concept) -> Concept:
    kind, *others = {term.marks.part_of_speech for term in concept.targets}
    sources = [term.reworded(term.text, part_of_speech=kind) for term in concept.sources]
    return concept if others else concept._replace(sources=sources)


def _is_annotated(concept: Concept) -> bool:
    is_one_word = all(term.text.isalpha() for term in concept.sources)
    is_listing = is_one_word and any(", " in term.text for term in concept.targets)
    return is_listing or any(ANNOTATED.search(term.text) for term in (*concept.sources, *concept.targets))


def _shown(concept: Concept) -> str:
    return f"{concept.sources[0].text!r} → {concept.targets[0].text!r}"
