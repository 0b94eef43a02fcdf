"""Makes the determiner and the adjectives of a French noun agree with it."""

import re

from ssp_jax.language.dictionary import is_content_word, listed_lemma
from ssp_jax.language.morphology.features import Gender
from ssp_jax.language.morphology.french import declined_adjective
from ssp_jax.language.morphology.french_lexicon import (
    ANY_FEATURES,
    Features,
    adjective_forms,
    is_noun,
    noun_features,
    takes_elision,
)
from ssp_jax.language.spans import Span

# In a row: the masculine and the feminine, each before a consonant and before a vowel, and then the plurals.
_DETERMINERS = """
le l' la l' les les
un un une une des des
du de_l' de_la de_l' des des
au à_l' à_la à_l' aux aux
ce cet cette cette ces ces
mon mon ma mon mes mes
ton ton ta ton tes tes
son son sa son ses ses
notre notre notre notre nos nos
votre votre votre votre vos vos
leur leur leur leur leurs leurs
quel quel quelle quelle quels quelles
aucun aucun aucune aucune aucuns aucunes
tout tout toute toute tous toutes
tout_le tout_l' toute_la toute_l' tous_les toutes_les
de d' de d' de d'
chaque chaque chaque chaque - -
- - - - certains certaines
- - - - plusieurs plusieurs
- - - - tous_ces toutes_ces
- - - - tous_vos toutes_vos
"""
_ROWS = [[cell.replace("_", " ") for cell in row.split()] for row in _DETERMINERS.strip().splitlines()]
_ROWS += [[*"----", number, number] for number in ("deux", "trois", "quatre", "cinq", *"23456789")]
_ROWS += [
    [*"----", f"{one} {of}", f"{one}e {of}"]
    for one in ("l'un", "un", "chacun", "aucun")
    for of in ("des", "de ces", "de mes", "de ses", "de nos", "de vos", "de leurs")
]
_BEFORE_VOWEL = {"beau": "bel", "nouveau": "nouvel", "vieux": "vieil"}
# Those that stand before their noun. Any other word there may be the noun that the term qualifies.
LEADING_ADJECTIVE = (
    r"(?:autre|même|seule?|tel(?:le)?|(?:prem|dern)i(?:er|ère)|\w+ième|seconde?|prochaine?|principa(?:le?|ux)"
    r"|nouv(?:eaux?|el(?:le)?)|be(?:aux?|l(?:le)?)|vie(?:ux|il(?:le)?)|ancien(?:ne)?|(?:grand|petit|meilleur)e?"
    r"|bon(?:ne)?|mauvaise?|différente?|diverse?|nombreu(?:x|se)|propre|présente?"
    r"|sévère|grave|faible|éventuel(?:le)?|importante?|lég(?:er|ère)|simple|véritable|excellente?|large|vaste)s?"
)
_DETERMINER = "|".join(
    cell.replace("'", "['’]") + " " * (not cell.endswith("'"))
    for cell in {cell for row in _ROWS for cell in row} - {"-"}
)
_OPENING = re.compile(
    rf"(?i)(?<![\w.-])(?<!\bl['’])(?P<determiner>{_DETERMINER})"
    rf"(?P<adjectives>(?:{LEADING_ADJECTIVE} ){{0,2}})\Z"
)
_CLAUSE = re.compile(r"[\w '’-]*\Z")
_WORD = re.compile(r"[\w-]+")
_WORD_AFTER = re.compile(r"\A (\w+)")
# A present participle with its object, or the first of "les gouvernements américain et canadien".
_STAYS = re.compile(r"\w+ant \w|\w+ et ")
_LINKS = frozenset({"à", "au", "aux", "avec", "d", "dans", "de", "des", "du", "en", "par", "pour", "sur"})
_ADVERBS = frozenset({"bien", "mal", "moins", "pas", "peu", "plus", "point", "tout", "être", "été"})
_CLAUSE_START = re.compile(r"(?i)(?:^|, |\b(?:si|que|lorsque|quand|car) )\Z")
_PLURAL_COPULA = re.compile(
    r"(?<!\bse )\b(?:sont|seront|étaient|soient|ont été|(?:doi|peu)vent être)(?: pas)? \Z"
)
_PREDICATE = re.compile(
    r" (?:ne |n['’])?(?P<verb>est|sont|(?:étai|soi|avai)(?:t|ent)|(?:se|dev|pour)r(?:a|ont)|a|ont"
    r"|doi(?:t|vent)|peu(?:t|vent))(?: pas| plus)?"
    r"(?P<be> été| (?:pu )?être)?(?: déjà| trop| très| \w+ment)?"
    r" (?P<first>\w+)(?: (?:et|ou) (?P<second>\w+ée?s?\b))?(?= (?P<next>\w+)|)"
)
_SUPERLATIVE = re.compile(r"\b(l[ea]) (?:plus|moins) \Z")
_COPULA = re.compile("est|sont|(?:étai|soi)(?:t|ent)|ser(?:a|ont)")
_REACH = 80  # In characters before a noun.


def agreeing(text: str, noun: Span, gender: Gender | None = None) -> list[str]:
    """`text` with the words before the noun in each gender and number that it may have."""
    written = text[slice(*noun)]
    opening = _OPENING.search(text, max(noun[0] - _REACH, 0), noun[0])
    if not opening:
        return []
    determiner = opening["determiner"].strip().lower().replace("’", "'")
    rows = [row for row in _ROWS if determiner in row]
    features = {
        each._replace(gender=gender or each.gender) for each in noun_features(written) or ANY_FEATURES
    }
    numbers = {"plural" if i > 3 else "singular" for row in rows for i in range(6) if row[i] == determiner}
    found = []
    for each in sorted([each for each in features if each.number in numbers] or features):
        words = [written]
        for adjective in reversed(opening["adjectives"].split()):
            words.insert(0, _leading(adjective, each, words[0]))
        is_elided = takes_elision(words[0]) if noun_features(words[0]) else determiner.endswith("'")
        for new in (_cell(row, each, is_elided) for row in rows):
            new = new.capitalize() if opening[0][0].isupper() else new
            new = new.replace("'", "’") if "’" in text else new
            phrase = new + ("" if new[-1] in "'’" else " ") + " ".join(words)
            agreed = text[: opening.start()] + phrase + text[noun[1] :]
            if _CLAUSE_START.search(text, 0, opening.start()):
                agreed = with_agreeing_predicate(agreed, opening.start() + len(phrase), each.gender)
            found += [agreed] * (new != "-")
    return list(dict.fromkeys(found))


def with_agreeing_adjective(text: str, adjective: Span, *, of_one_noun: bool = False) -> str:
    """`text` with an adjective that fits no noun near it in the form for the noun that it follows.

    If its source is `of_one_noun`, a noun with an article of its own is that one, whatever comes before.
    """
    (start, end), forms = adjective, declined_adjective(text[slice(*adjective)])
    if forms and (superlative := _SUPERLATIVE.search(text, 0, start)):
        gender: Gender = "feminine" if superlative[1] == "la" else "masculine"
        return text[:start] + forms[Features(gender, "singular")] + text[end:]
    before = _WORD.findall(_CLAUSE.findall(text, max(start - _REACH, 0), start)[0])
    if (
        not (forms and before)
        or not text.endswith(f"{before[-1]} ", 0, start)
        or not _may_be_noun(before[-1])
    ):
        return text
    own = set(noun_features(before[-1]))
    # A noun of either gender has that of its article: "la mémoire".
    article = "".join(before[-2:-1]).lower()
    own = {each for each in own if any(article == _cell(row, each, False) for row in _ROWS)} or own
    is_complement = not _LINKS.isdisjoint(before[-3:-1]) or bool(adjective_forms(before[-1]))
    is_complement = is_complement and not (of_one_noun and article in ("l", "la", "le", "les"))
    others = [*before[:-1] * is_complement, *_WORD_AFTER.findall(text[end:])]
    fitting = {each for word in others if is_content_word(word, "fr") for each in noun_features(word)}
    if (
        len(own) != 1
        or text[start:end] in map(forms.get, fitting)
        or "et" in before[-3:]
        or _STAYS.match(text, start)
    ):
        return text
    return text[:start] + forms[next(iter(own))] + text[end:]


def with_agreeing_predicate(text: str, subject_end: int, gender: Gender) -> str:
    """`text` with the participles or adjectives after a subject and "être" in its gender."""
    found = _PREDICATE.match(text, subject_end)
    if not found or not (found["be"] or _COPULA.fullmatch(found["verb"])):
        return text
    is_invariable = len(set(declined_adjective(found["next"] or "").values())) < 2  # As "avant" is.
    if found["first"] in _ADVERBS or not is_invariable:  # As in "fort utile".
        return text
    features = Features(gender, "plural" if found["verb"].endswith("nt") else "singular")
    for part in filter(found.group, ("second", "first") if declined_adjective(found["first"]) else ()):
        form = declined_adjective(found[part]).get(features, found[part])
        text = text[: found.start(part)] + form + text[found.end(part) :]
    return text


def with_plural_noun(text: str, noun: Span, plural: str) -> str:
    """`text` with the `plural` of a noun whose determiner can be nothing else: "plusieurs diapo"."""
    opening = _OPENING.search(text, max(noun[0] - _REACH, 0), noun[0])
    determiner = opening["determiner"].strip().lower() if opening else ""
    is_plural = any(determiner in row[4:] for row in _ROWS) and all(
        determiner not in row[:4] for row in _ROWS
    )
    return text[: noun[0]] + plural + text[noun[1] :] if is_plural else text


def with_plural_participle(text: str, participle: Span) -> str:
    """After "sont" or "seront", its number is sure, however far off the subject is."""
    start, end = participle
    is_plural = _PLURAL_COPULA.search(text, max(start - _REACH, 0), start)
    return f"{text[:end]}s{text[end:]}" if is_plural and text[end - 1] != "s" else text


def with_negation_first(text: str, infinitive: Span) -> str:
    """An infinitive follows both parts of its negation: "ne pas broyer"."""
    start, end = infinitive
    before = re.search(r"\b([Nn])(?:e |['’])\Z", text[:start])
    after = re.match(r" (pas|jamais|plus)\b", text[end:])
    if not (before and after):
        return text
    return f"{text[: before.start()]}{before[1]}e {after[1]} {text[start:end]}{text[end + after.end() :]}"


def _may_be_noun(word: str) -> bool:
    is_name = word[0].isupper() and not listed_lemma(word.lower(), "fr")
    return is_content_word(word, "fr") and word not in _ADVERBS and (is_noun(word) or is_name)


def _cell(row: list[str], features: Features, is_elided: bool) -> str:
    is_feminine = features.gender == "feminine"
    if features.number == "singular" or row[0] == "de":
        return row[2 * is_feminine + is_elided]
    return row[4 + is_feminine]


def _leading(adjective: str, features: Features, following: str) -> str:
    plain = next((word for word, other in _BEFORE_VOWEL.items() if other == adjective.lower()), adjective)
    form = adjective_forms(plain.lower()).get(features, adjective)
    form = (
        _BEFORE_VOWEL.get(form, form) if features.number == "singular" and takes_elision(following) else form
    )
    return adjective[0] + form[1:]
