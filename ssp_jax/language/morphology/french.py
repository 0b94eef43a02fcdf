"""Inflects French nouns, adjectives and verbs, and makes the words of a phrase agree."""

import re

from ssp_jax.language.dictionary import by_frequency, frequency, listed_forms, listed_lemma
from ssp_jax.language.morphology.features import Tense
from ssp_jax.language.morphology.french_lexicon import ANY_FEATURES, Features, adjective_forms, is_noun

_LINK = re.compile("à|au|aux|avec|contre|dans|de|des|du|en|entre|et|ou|par|pour|sans|sous|sur|vers")
_FIRST_GROUP = "e", "ez", "é", "ent", "ée", "és", "ées", "ant", "era", "eront", "ons", "ait", "aient", "erait"
_STEM_CHANGES = (
    ("(?:é(?=[^aeéiouy]+$)|e(?=[lmnrstv]$))", "è"),
    ("(?<=e)([lt])$", r"\1\1"),
    ("(?<=[aou])y$", "i"),
)
_FEMININE = {"if": "ive", "el": "elle", "en": "enne", "on": "onne", "eux": "euse", "er": "ère", "": "e"}
_ADJECTIVE = re.compile(r".+(aire|ique|[ai]ble|ale?|el(le)?|i(f|ve)|ée?|eu(x|se)|[ae]nte?|en(ne)?)")
# Adjectives whose feminine the dictionary may give to a noun or a verb: "la normale", "il fréquente".
_SURELY_ADJECTIVE = re.compile(
    ".{2,}(iel|[io]nnel|inel|[iyu]eux|[oe]ureux|ial|mal|[tu]ral|ntal|[^m]inal|onal|[gd]ical|ian|quent)"
    "|brun|brut|chaud|cher|clair|commun|constant|digital|flou|innocent|lent|moyen|prêt|rond|violent"
)
_PREFIX = re.compile("^(?:télé|auto|pré|dés?|ré?|re|sur|sous-|co)(?=.{6})")
_LITERARY = re.compile(r".+([âîû](t|mes|tes)|[èiu]rent|ass(e|es|ent|ions|iez))")
# The endings that a form of a tense never has, in the first group of verbs and in the others.
_OTHER_TENSE = {
    ("present", True): "|ée?s?",
    ("present", False): "|(i|is|it|ert|[^q]u)e|[iusûé]",
    ("past", True): "|[^é]e|[^i]ent|ant",
    ("past", False): "|ant|[^i]ent",
}
_PLURAL_PRESENT = {
    "first plural": re.compile("(?<![ei]r)(?<!dr)ons$"),
    "third plural": re.compile("(?<!ai)ent$|^[fsv]?ont$"),
}
_OTHER_STEM = "avoir", "être", "savoir"
_RARE = 1 / 200  # Of the lemma's frequency.


def forms(phrase: str, part_of_speech: str | None) -> list[tuple[str, ...]]:
    first, *rest = words = phrase.split(" ")
    if part_of_speech in ("proper noun", "adverb") or _LINK.fullmatch(first):
        return []
    verb = re.sub("^s['’]", "", rest.pop(0) if first == "se" and rest else first)
    if part_of_speech != "noun" and _is_verb(verb, part_of_speech == "verb"):
        conjugated, tail = _conjugate(verb), " ".join(rest)
        joined: list[tuple[str, ...]] = [(f"{form} {tail}".strip(),) for form in conjugated]
        return joined + [(form, tail) for form in conjugated if tail[:1].isalnum()]  # Ne mettez pas à jour.
    if first in ("se", "ne"):
        return []  # A verb that is conjugated already.
    if not rest:
        feminine = None if part_of_speech == "noun" else _feminine(first, part_of_speech == "adjective")
        found = [_plural(first), *([feminine, feminine + "s"] if feminine else [])]
        return [(form,) for form in by_frequency(found, "fr")]
    if _plural(first) == first and listed_lemma(first.lower(), "fr") != first.lower():
        return []  # It is a plural already, or a name.
    end = next(
        (i for i, word in enumerate(words) if _LINK.fullmatch(word) or re.match("[dl]['’]", word)), len(words)
    )
    end = max(end, 1)
    followers = [word if _is_invariable(word) else _plural(word) for word in words[1:end]]
    found = [" ".join([_plural(first), *followers, *words[end:]])]
    if end == 2 and not _is_adjective(first) and _is_bare_noun(words[1]):
        found.append(" ".join([_plural(first), *words[1:]]))  # A second noun may stay: cartes mémoire.
    return [(form,) for form in found]


def forms_in_tense(verb: str, inflected: list[tuple[str, ...]], tense: Tense) -> list[tuple[str, ...]]:
    """Those of a verb's `inflected` forms that may translate this tense."""
    infinitive = re.sub("^(se |s')", "", verb).split()[0]
    if tense in _PLURAL_PRESENT:
        return [form for form in inflected if _PLURAL_PRESENT[tense].search(form[0].split()[0])]
    other_tense = _OTHER_TENSE[tense.removeprefix("active "), infinitive.endswith("er")]
    if tense != "present" and infinitive.endswith("ir"):
        other_tense += "|[^a]it"  # "Bannit" would pass for the participle.
    other = re.compile(f"{re.escape(infinitive)}|.+(ra|ront|ez|ons{other_tense})")
    found = [form for form in inflected if not other.fullmatch(form[0].split()[0])]
    if infinitive.endswith("éer"):  # Its third person ends as a participle does: "il crée".
        third = [form for form in inflected if form[0].split()[0] == infinitive[:-1]]
        return third + found if tense == "present" else [form for form in found if form not in third]
    return found


def plurals(phrase: str, inflected: list[str]) -> list[str]:
    """Those of a noun phrase's `inflected` forms that are plurals. None if it hardly has one: "épargne"."""
    noun = phrase.partition(" ")[0]
    if _is_invariable(noun):
        return []
    return [form for form in inflected if (first := form.partition(" ")[0]) != noun and first[-1] in "sx"]


def declined_adjective(word: str) -> dict[Features, str]:
    """The forms of an adjective or participle that has this form. Another word has none."""
    masculine = word.removesuffix("s").removesuffix("e")
    if listed := adjective_forms(word):
        return listed
    if is_noun(word) or not masculine or _feminine(masculine, False) != f"{masculine}e":
        return {}
    endings = "", "" if masculine.endswith("s") else "s", "e", "es"
    return dict(zip(ANY_FEATURES, (masculine + ending for ending in endings), strict=True))


def word_class(word: str) -> str | None:
    """Only verbs can be told by their forms."""
    return "verb" if _is_verb(re.sub("^s['’]", "", word), False) else None


def _is_verb(word: str, is_expected: bool) -> bool:
    if not (word.islower() and word.endswith(("er", "ir", "re"))):
        return False
    if is_expected or any(form.endswith(("ez", "ons", "ait")) for form in listed_forms(word, "fr")):
        return True
    if (stem := _PREFIX.sub("", word)) != word and not is_noun(word) and _is_verb(stem, False):
        return True
    return word.endswith(("iser", "ifier")) or (word.endswith("er") and frequency(word[:-2] + "ée", "fr") > 0)


def _conjugate(verb: str) -> list[str]:
    listed = [form for form in listed_forms(verb, "fr") if not _LITERARY.fullmatch(form)]
    least = max(_RARE * frequency(verb, "fr"), 1e-9)
    if not verb.endswith("er") or verb == "aller":
        # The dictionary gives "mise" and "prise" to other lemmas.
        participles = [form for form in listed if form.endswith(("mis", "pris", "uit", "crit", "ert"))]
        participles += [verb[:-1]] if verb[:-1] in listed and verb.endswith("ir") else []
        listed += [form + ending for form in participles for ending in ("e", "es")]
        # The form for "nous" is rare in print, and has the stem of the present participle.
        first_plurals = [
            form[:-3] + "ons" for form in listed if form.endswith("ant") and verb not in _OTHER_STEM
        ]
        return list(dict.fromkeys([verb, *by_frequency(listed, "fr", least), *first_plurals]))
    stem = verb[:-2]
    soft = re.sub("c$", "ç", re.sub("g$", "ge", stem))
    # Before a silent e the stem may change: gère, appelle, envoie.
    changed = [re.sub(*change, stem) for change in _STEM_CHANGES]
    stressed = max(changed, key=lambda other: (other != stem, frequency(other + "e", "fr")))
    found = [verb]
    for ending in _FIRST_GROUP:
        form = (soft if ending[0] in "ao" else stressed if ending in ("e", "ent") else stem) + ending
        if stressed == stem or not ending.startswith("er"):
            found.append(form)
    return found


def _plural(word: str) -> str:
    head, hyphen, tail = word.rpartition("-")
    if hyphen:
        first, link, rest = word.partition("-")
        if _LINK.fullmatch(rest.split("-")[0]):
            return _plural(first) + link + rest  # Arcs-en-ciel.
        candidates = [
            f"{head}-{_plural(tail)}",
            f"{_plural(head)}-{_plural(tail)}",
            f"{_plural(head)}-{tail}",
        ]
        return next((form for form in candidates if form != word and listed_lemma(form, "fr")), candidates[0])
    lower = word.lower()
    if not word.isalpha() or word[1:] != lower[1:] or len(word) < 2 or word[-1] in "sxz":
        return word
    if word != lower and listed_lemma(lower, "fr") is None:
        return word  # A name.
    candidates = [word + "s", word + "x", re.sub("ai?l$", "aux", word)]
    listed = [form for form in candidates if form != word and form.lower() in listed_forms(lower, "fr")]
    if listed:
        return by_frequency(listed, "fr")[0]
    return candidates[2 if word.endswith("al") else 1 if word.endswith(("au", "eu")) else 0]


def _feminine(word: str, is_adjective: bool) -> str | None:
    if not word.islower() or word[-1] == "e" or (word.endswith("eur") and not is_adjective):
        return None  # An "utilisatrice" is another word.
    declined = adjective_forms(word)
    if declined.get(Features("masculine", "singular")) == word and (is_adjective or not is_noun(word)):
        return declined[Features("feminine", "singular")]
    listed = listed_forms(word, "fr")
    if found := by_frequency(
        (form for form in listed if form[-1] == "e"), "fr", _RARE * frequency(word, "fr")
    ):
        return found[0]
    ending = next(ending for ending in _FEMININE if word.endswith(ending))
    form = word.removesuffix(ending) + _FEMININE[ending]
    lemma = listed_lemma(word, "fr") or word
    is_participle = lemma != word and word[-1] in "iut" and _is_verb(lemma, False)
    is_participle = is_participle or (
        bool(re.search("[^q]u$|i$", word))
        and not is_noun(word)
        and all(frequency(each, "fr") for each in (word, form))
    )
    is_adjective = is_adjective or (bool(_SURELY_ADJECTIVE.fullmatch(word)) and frequency(form, "fr") > 0)
    if is_adjective or is_participle or (word.endswith(("if", "é")) and not word.endswith("ité")):
        return form if is_adjective or frequency(form, "fr") >= _RARE * frequency(word, "fr") else None
    return None


def _is_adjective(word: str) -> bool:
    lemma = listed_lemma(word, "fr") or word
    return bool(_ADJECTIVE.fullmatch(word)) or lemma != word or _feminine(word, False) is not None


def _is_bare_noun(word: str) -> bool:
    is_mostly_singular = frequency(_plural(word), "fr") < frequency(word, "fr") / 4
    return word.endswith("e") and is_mostly_singular and not _is_adjective(word)


def _is_invariable(word: str) -> bool:
    """Whether the plural is too rare to be right, as it is for adverbs and for the "web" of "site web"."""
    return frequency(word, "fr") > 1e-5 and frequency(_plural(word), "fr") < frequency(word, "fr") / 50
