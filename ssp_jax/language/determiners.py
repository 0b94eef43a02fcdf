"""Rewrites the determiner of a German or French noun phrase for each gender."""

import re
from collections.abc import Collection

import regex

from ssp_jax.language.dictionary import is_content_word
from ssp_jax.language.inflection import word_class
from ssp_jax.language.morphology.german_genders import GENDERS, Gender
from ssp_jax.language.spans import Span

# A row is one case. It has each gender's determiner, with the ending that an adjective takes after it.
# Where it has only two, the neuter's is the masculine's.
_DER_WORDS = ("er:e e:e es:e", "en:en e:e es:e", "em:en er:en")
_EIN_WORDS = (":er e:e :es", "en:en e:e :es", "em:en er:en")
_GERMAN = (
    *("der:e die:e das:e", "den:en die:e das:e", "dem:en der:en"),
    *("im:en in_der:en", "am:en an_der:en", "zum:en zur:en", "vom:en von_der:en", "beim:en bei_der:en"),
    *(re.sub(r"(^| )", rf"\1{stem}", row) for stem in ("dies", "jed") for row in _DER_WORDS),
    *(
        re.sub(r"(^| )", rf"\1{stem}", row)
        for stem in ("ein", "kein", "ihr", "mein", "unser")
        for row in _EIN_WORDS
    ),
)
_FRENCH = (
    *("le la l'", "un une", "ce cet cette", "du de_la de_l'", "au à_la à_l'", "mon ma", "son sa"),
    *("aucun aucune", "tout_le toute_la tout_l' toute_l'", "tous_les toutes_les", "certains certaines"),
)
_ADJECTIVES = {"de": r"(?:[a-zäöüß]{3,}e[nrsm]? ){0,2}", "fr": ""}
_STRONG = dict(zip(GENDERS, [("er", "en", "em"), ("e", "er"), ("es", "en", "em")], strict=True))
_BARE_ADJECTIVE = regex.compile(r"(?<![\w-]|(?:\b\p{Ll}\w*|^\w+e[nrs]?) )\p{L}{4,}?(e[rs]?) \Z")
_FRENCH_NOUN = regex.compile(
    r"(?i)(?<!\w|\b(?:à|de|dans|par|pour|sur|avec) |d['’])"
    r"(?:un|le|ce|cet|(?P<feminine>une|la|cette)) (?P<noun>\w+) \Z"
)
_DATIVE = re.compile(r"\b(?i:aus|bei|mit|nach|von|zu) (?:[a-zäöüß]+en )*\Z")


def _parsed(row: str) -> list[tuple[str, str]]:
    cells = (cell.replace("_", " ").partition(":") for cell in row.split())
    return [(word if word.endswith("'") else word + " ", ending) for word, _, ending in cells]


_ROWS = {"de": list(map(_parsed, _GERMAN)), "fr": list(map(_parsed, _FRENCH))}


def determiner_span(text: str, noun: int, language: str) -> Span | None:
    """The determiner before the noun that starts at `noun`, if the language and the determiner are known."""
    if language not in _ROWS:
        return None
    words = "|".join({word for row in _ROWS[language] for word, _ in row})
    start = max(noun - 80, 0)
    match = re.compile(rf"(?<![\w'])((?i:{words})){_ADJECTIVES[language]}\Z").search(text, start, noun)
    return match.span(1) if match else None


def strong_adjectives(text: str, noun: int, genders: Collection[Gender]) -> list[str]:
    """`text[:noun]` with each fitting ending, if a German adjective without a determiner has a wrong one."""
    match = _BARE_ADJECTIVE.search(text, 0, noun)
    if not match or word_class(match[0].strip().lower(), "de") != "adjective":
        return []
    endings = dict.fromkeys(each for gender in GENDERS if gender in genders for each in _STRONG[gender])
    return [] if match[1] in endings else [f"{text[: match.start(1)]}{ending} " for ending in endings]


def french_gender_before(text: str, adjective: int) -> Gender | None:
    """That of the singular noun before an adjective, if its determiner shows it and no noun may lead it."""
    match = _FRENCH_NOUN.search(text, 0, adjective)
    if not match or not is_content_word(match["noun"], "fr") or match["noun"] == "peu":
        return None
    return "feminine" if match["feminine"] else "masculine"


def takes_dative(text: str, noun: int) -> bool:
    """Whether a German preposition puts the noun that starts at `noun` into the dative."""
    return _DATIVE.search(text, 0, noun) is not None


def in_each_gender(
    text: str, determiner: Span, noun: int, language: str, genders: Collection[Gender] = GENDERS
) -> list[str]:
    """`text[:noun]` with the determiner and its adjectives in each gender that the noun may have.

    The case stays. `genders` narrows a German noun's down.
    """
    start, end = determiner
    written, adjectives = text[start:end], text[end:noun]
    found = []
    for row in _ROWS[language]:
        endings = [f"{ending} " for word, ending in row if word == written.lower()]
        if not endings or (adjectives and not adjectives.endswith(tuple(endings))):
            continue
        for word, ending in (row[GENDERS.index(each) % len(row)] for each in GENDERS if each in genders):
            cased = word.capitalize() if written[0].isupper() else word
            found.append(text[:start] + cased + re.sub(r"e[nrsm]? ", f"{ending} ", adjectives))
    return list(dict.fromkeys(found))
