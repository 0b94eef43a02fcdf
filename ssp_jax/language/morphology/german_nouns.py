"""The cases and plurals of a German noun, from the dictionary, its last part or its ending.

The dictionary has forms that nobody writes, such as "Teste" and "Faktore". It also gives each form to one
lemma only, so that "Staat" lacks "Staaten". How often a form is written puts both right.
"""

import functools
import re

from ssp_jax.language.dictionary import by_frequency, frequency, listed_forms, listed_lemma
from ssp_jax.language.lemmas import compound_heads
from ssp_jax.language.morphology.german_noun_list import OTHER_FORMS
from ssp_jax.language.morphology.german_verbs import is_verb
from ssp_jax.language.spelling import fold

FEMININE_SUFFIX = re.compile(
    "(?:(?<=[^r]ung|heit|keit|ität)|(?<=[^p]rung)|(?<=[^c][st]ion)|(?<=gion|nion)|(?<=schaft))$"
)
# For a noun that the dictionary has no forms of: its ending, what surely replaces it, and what may.
_BY_ENDING: tuple[tuple[str, list[str], list[str]], ...] = (
    (FEMININE_SUFFIX.pattern, ["en"], []),
    ("(?<=enz|anz|ant|ist)$|(?<=ur|ik|ei)$", ["en"], []),
    ("(?<=erin)$", ["nen"], []),
    ("(?<=nis)$", ["se", "sen", "ses"], []),
    ("(?<=ism)us$|(?<=ur)a$", ["en"], []),
    ("(?<=[sxzß])$", [], []),
    ("um$", ["ums"], ["en"]),
    ("a$", [], ["as", "en"]),
    ("(?<=e)$", [], ["s", "n"]),
    ("(?<=er)$", ["n", "s"], []),
    ("(?<=tor)$", ["en", "s"], []),
    ("$", ["s"], []),
)
_OTHER_FORMS = {noun: forms for noun, *forms in map(str.split, OTHER_FORMS.split(","))}
_RARE = 1 / 100  # Of the lemma's frequency. An irregular form below it is archaic or wrong.
_USUAL = 1 / 20
_COMMON = 1 / 10
_MEASURABLE = 1e-6  # The list of frequencies ends at a hundredth of this.
_OUTWEIGHS = 5  # A plural that is written so many times as often as another is the only one.
_NEEDS_ENDING = re.compile("(?<!e)[lnr]$|[aeiouäöü]e[lnr]$|[^aeiouylnrs]$")  # In its plural.


@functools.lru_cache(maxsize=2**14)
def declined_noun(noun: str) -> tuple[str, ...]:
    """The other forms of a single word, the commonest first."""
    if noun in _OTHER_FORMS or FEMININE_SUFFIX.search(noun):
        return tuple(_OTHER_FORMS.get(noun) or _guessed_noun_forms(noun))
    listed = _listed_noun_forms(noun)
    found = _inherited(noun, listed)
    if found is None:
        found = _with_usual_plural(noun, _guessed_noun_forms(noun) if listed is None else listed)
    elif any(frequency(form, "de") > _MEASURABLE / 5 for form in found if not form.endswith("s")):
        # The last part may be chance: a "Faktor" is no "Tor".
        found = _with_usual_plural(noun, found)
    if noun + "s" in found and len(re.findall("[aeiouäöü]+", noun.lower())) > 1:
        found = [form for form in found if form != noun + "es"]  # Stilted in all but short words.
    return tuple(found)


def has_plural_in_s(noun: str) -> bool:
    """Whether its form in -s is English, or too common for a genitive, alone or as its last part."""
    return any(
        declined_noun(word) == (word + "s",)
        and not word.endswith(("ium", "kum", "tum"))
        and (_is_english_plural(word + "s") or is_common(word + "s", word))
        for word in (noun, _last_part(noun) or noun)
    )


def is_common(form: str, noun: str) -> bool:
    """Whether it is written so often that it is more than a genitive or an old dative."""
    return frequency(form, "de") > _COMMON * frequency(noun, "de")


def _last_part(noun: str) -> str | None:
    parts = (noun[cut:].capitalize() for cut in compound_heads(noun, "de"))
    return next((part for part in parts if _listed_noun_forms(part) is not None), None)


def _inherited(noun: str, listed: list[str] | None) -> list[str] | None:
    """The forms of a compound's last part. The dictionary often has only some of them for the compound."""
    if not (head := _last_part(noun)):
        return None
    possible, usual = (
        [noun[: -len(head)] + form.lower() for form in forms]
        for forms in (_listed_noun_forms(head) or (), declined_noun(head))
    )
    if listed is not None and not (listed and set(listed) <= {*possible, *usual}):
        return None
    # Of "Banken" and "Bänke", a "Datenbank" has one.
    changed = [form for form in usual if not form.startswith(noun)]
    plain = [form for form in usual if form not in changed and not form.endswith("s")]
    rarer, commoner = sorted((changed, plain), key=lambda forms: sum(frequency(form, "de") for form in forms))
    is_settled = any(frequency(form, "de") for form in commoner)
    return [form for form in usual if not (is_settled and form in rarer)]


def _is_english_plural(form: str) -> bool:
    return frequency(form, "en") > frequency(form, "de") / _OUTWEIGHS


def _with_usual_plural(noun: str, forms: list[str]) -> list[str]:
    """Where one plural outweighs the others, it takes their place."""
    if (
        not (forms and _NEEDS_ENDING.search(noun))
        or (listed_lemma(noun, "de") or noun).lower() != noun.lower()
    ):
        return forms
    genitives = [form for form in forms if form.endswith("s")]
    plurals = [form for form in forms if form not in genitives]
    in_s = frequency(noun + "s", "de")
    is_shortened = listed_lemma(noun + "e", "de") == noun + "e"  # "Truppen" are those of "Truppe".
    if not (plurals or is_shortened or _is_english_plural(noun + "s")):
        least = max(_USUAL * frequency(noun, "de"), in_s * _has_verb(noun), _MEASURABLE / 100)
        plurals = by_frequency([noun + "e", noun + "en"], "de", least)
        plurals = plurals if plurals != [noun + "en"] or not _has_verb(noun) else []
    weights = {form: _weight(form, plurals) for form in plurals}
    if _is_english_plural(noun + "s") and in_s > _OUTWEIGHS * max(weights.values(), default=0):
        return [noun + "s"]
    usual = [form for form in plurals if _OUTWEIGHS * weights[form] >= max(weights.values())]
    return by_frequency([*genitives, *usual], "de")


def _weight(plural: str, plurals: list[str]) -> float:
    """How often it is written. What may be a dative counts as its nominative, unless it is far commoner."""
    own = frequency(plural, "de")
    if not (plural.endswith("n") and plural[:-1] in plurals):
        return own
    return max(frequency(plural[:-1], "de"), 0 if listed_lemma(plural.lower(), "de") else own / 2)


def _has_verb(stem: str) -> bool:
    verb = f"{stem}en".lower()
    return bool(listed_forms(verb, "de")) and is_verb(verb)


def _listed_noun_forms(noun: str) -> list[str] | None:
    """None if the dictionary says nothing of how `noun` declines."""
    if noun in _OTHER_FORMS:
        return _OTHER_FORMS[noun]
    lemma = listed_lemma(noun, "de") or noun
    listed = list(listed_forms(noun, "de"))
    if lemma.replace("ß", "ss") == noun != lemma:  # It has "Prozess" under the old spelling.
        listed += [form for form in listed_forms(lemma, "de") if "ß" not in form]
    listed = [form for form in listed if not noun.startswith(form) and ("ß" in form) <= ("ß" in noun)]
    if not listed:
        if (fold(lemma) == fold(noun) and not is_verb(lemma)) or (lemma.islower() and not noun.endswith("n")):
            return None
        # It is inflected already. A plural still has its dative.
        return [noun + "n"] if listed_lemma(noun + "n", "de") == lemma else []
    share = functools.partial(_share, noun)
    if {noun + "s", noun + "es"} & set(listed) and any(_umlauts(form) > _umlauts(noun) for form in listed):
        listed = [form for form in listed if form not in (noun + "e", noun + "en")]  # Pläne, so not Planen.
    if noun + "e" in listed and noun + "en" not in listed:
        # It is the old dative, "dem Kinde", unless the dictionary gives the plural to a noun in -e.
        is_shared = listed_lemma(noun + "en", "de") == noun + "e"
        if (is_shared and noun + "es" in listed) or (not is_shared and share(noun + "e") > _USUAL):
            listed.append(noun + "en")  # Rechte, Rechten.
        else:
            listed.remove(noun + "e")
            listed += [noun + "en"] if is_shared and share(noun + "en") > share(noun + "e") else []  # Typen.
    if re.search("[^ei]e$", noun) and share(noun + "s") > max(3 * share(noun + "n"), _RARE):
        return [noun + "s"]  # A loan, such as "Service".
    regular = {noun + "n", noun + "en"} | ({noun + "s"} if noun[-2:] != "en" or share(noun + "s") else set())
    usual = regular | {form for form in listed if share(form) >= _RARE}
    return by_frequency((form for form in listed if form in usual or form.removesuffix("n") in usual), "de")


def _umlauts(word: str) -> int:
    return len(re.findall("[äöüÄÖÜ]", word))


def _share(lemma: str, form: str) -> float:
    """The frequency of a form beside that of its lemma. Of a word that is too rare to tell, all are usual."""
    whole = frequency(lemma, "de")
    return frequency(form, "de") / whole if whole > _MEASURABLE else _RARE


def _guessed_noun_forms(noun: str) -> list[str]:
    pattern, sure, possible = next(rule for rule in _BY_ENDING if re.search(rule[0], noun))
    sure, possible = ([re.sub(pattern, end, noun, count=1) for end in ends] for ends in (sure, possible))
    attested = [form for form in by_frequency(possible, "de") if frequency(form, "de")]
    return sure + attested[:1] or possible[:1]
