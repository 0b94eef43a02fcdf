"""The genders of French nouns and the forms of adjectives and verbs, from Guy Lapalme's pyrealb."""

import collections
import functools
import importlib.metadata
import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ssp_jax.language.morphology.features import Gender, Number

if TYPE_CHECKING:
    from ssp_jax.language.word_table import WordTable

_GENDERS: dict[str, Gender] = {"m": "masculine", "f": "feminine"}
_NUMBERS: dict[str, Number] = {"s": "singular", "p": "plural"}
_LONGEST_ENDING = 7
_SURE_SHARE = 0.85  # Of the nouns with an ending, those that must agree for another to follow them.
_LEAST_MODELS = 3
# The usual forms of a verb, the commonest first, each with its tense and its place in pyrealb's tables.
VERB_CELLS = {
    "third": ("p", 2),
    "second plural": ("p", 4),
    "participle": ("pp", 0),
    "third plural": ("p", 5),
    "feminine participle": ("pp", 1),
    "plural participle": ("pp", 2),
    "feminine plural participle": ("pp", 3),
    "gerund": ("pr", 0),
    "future": ("f", 2),
    "plural future": ("f", 5),
    "first plural": ("p", 3),
    "imperfect": ("i", 2),
    "plural imperfect": ("i", 5),
    "conditional": ("c", 2),
    "subjunctive": ("s", 2),
}


class Features(NamedTuple):
    gender: Gender
    number: Number


ANY_FEATURES = [Features(gender, number) for gender in _GENDERS.values() for number in _NUMBERS.values()]


def noun_features(noun: str) -> frozenset[Features]:
    """What a form may be. A noun that the lexicon lacks follows those that end like it, if they agree."""
    word = noun.lower()
    if listed := _table("nouns").get(word):
        return frozenset(map(_features, listed.split()))
    if not word.isalpha() or noun[1:] != word[1:]:
        return frozenset()  # An acronym, or a compound whose head may be either part.
    stem = word.removesuffix("s")
    endings = (_table("endings").get(stem[-size:]) for size in range(_LONGEST_ENDING, 0, -1))
    is_clipped = stem.endswith("o")  # It has the gender of the whole word: "une diapo", but "un frigo".
    genders = "mf" if is_clipped else next(filter(None, endings), "mf")
    numbers = "s" if stem == word else "sp" if word.endswith(("is", "us", "os")) else "p"
    return frozenset(_features(gender + number) for gender in genders for number in numbers)


def is_noun(word: str) -> bool:
    return word.lower() in _table("nouns")


def adjective_forms(word: str) -> dict[Features, str]:
    """Those of the adjective that has this form. Another word has none."""
    cells = (cell.partition(":") for cell in (_table("adjectives").get(word) or "").split())
    return {_features(code): form for code, _, form in cells}


def is_listed_verb(word: str) -> bool:
    return word in _table("verbs")


def conjugation(verb: str) -> dict[str, str]:
    """Its forms by their `VERB_CELLS`. A verb that the lexicon lacks follows those that end like it."""
    keys = verb, *(f"-{verb[-size:]}" for size in range(_LONGEST_ENDING, 1, -1))
    if not (model := next(filter(None, map(_table("verbs").get, keys)), None)):
        return {}
    own, *endings = model.split(" ")
    return {
        cell: verb.removesuffix(own) + end
        for cell, end in zip(VERB_CELLS, endings, strict=True)
        if end != "-"
    }


def takes_elision(word: str) -> bool:
    """Whether "le" becomes "l'" before it."""
    word = word.lower()
    is_aspirated = word in _table("aspirated") or word.startswith(("onz", "oui", "huit", "upload"))
    return word.startswith(tuple("aàâeéèêiîoôœuh")) and not is_aspirated


def _features(code: str) -> Features:
    return Features(_GENDERS[code[0]], _NUMBERS[code[1]])


@functools.cache
def _table(name: str) -> "WordTable":
    from ssp_jax.language.word_table import WordTable

    loaders = {
        "nouns": _nouns,
        "endings": _endings,
        "adjectives": _adjectives,
        "aspirated": _aspirated,
        "verbs": _verbs,
    }
    return WordTable("pyrealb", name, loaders[name])


def _nouns() -> dict[str, str]:
    codes = collections.defaultdict(list)
    for _, forms in _declensions("N"):
        for code, form in forms.items():
            codes[form].append(code)
    return {form: " ".join(own) for form, own in codes.items() if form.islower()}


def _endings() -> dict[str, str]:
    """The gender of the singulars with each ending, or both genders."""
    votes: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for noun, codes in _nouns().items():
        genders = {code[0] for code in codes.split() if code[1] == "s"}
        for size in range(1, min(len(noun), _LONGEST_ENDING) + 1) if noun.isalpha() else ():
            votes[noun[-size:]].update(genders)
    return {
        ending: next((gender for gender in "mf" if own[gender] >= _SURE_SHARE * own.total()), "mf")
        for ending, own in votes.items()
        if own.total() >= _LEAST_MODELS
    }


def _adjectives() -> dict[str, str]:
    return {
        form: " ".join(map(":".join, forms.items()))
        for _, forms in _declensions("A")
        if len(forms) == len(_GENDERS) * len(_NUMBERS)
        for form in forms.values()
        if " " not in form
    }


def _aspirated() -> dict[str, str]:
    entries = (*_declensions("N"), *_declensions("A"))
    return {form: "" for entry, forms in entries if entry.get("h") for form in forms.values()}


def _verbs() -> dict[str, str]:
    """For each verb, and each "-ending" of several: the ending of the infinitive, and those of its forms."""
    lexicon, rules = _read()
    models = {}
    votes: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for verb, entries in lexicon.items():
        if table := rules["conjugation"].get(entries.get("V", {}).get("tab")):
            rows = {tense: row if isinstance(row, list) else [row] * 6 for tense, row in table["t"].items()}
            if table["ending"].endswith("er"):  # The tables have "révelé" and "pésé".
                rows["pp"] = [table["ending"][:-2] + ending for ending in ("é", "ée", "és", "ées")]
            endings = (rows[tense][place] for tense, place in VERB_CELLS.values())
            models[verb] = " ".join([table["ending"], *("-" if each is None else each for each in endings)])
            for size in range(max(len(table["ending"]), 2), min(len(verb), _LONGEST_ENDING) + 1):
                votes[f"-{verb[-size:]}"][models[verb]] += 1
    return models | {
        key: own.most_common(1)[0][0] for key, own in votes.items() if own.total() >= _LEAST_MODELS
    }


def _declensions(word_class: str) -> Iterator[tuple[dict[str, Any], dict[str, str]]]:
    """Each entry, with its forms by their codes, such as "fs" for the feminine singular."""
    lexicon, rules = _read()
    for lemma, entries in lexicon.items():
        if (entry := entries.get(word_class)) and (table := rules["declension"].get(entry["tab"])):
            stem = lemma.removesuffix(table["ending"])
            cells = (cell for cell in table["declension"] if entry.get("g", "x") in ("x", cell.get("g")))
            yield entry, {cell["g"] + cell["n"]: stem + cell["val"] for cell in cells}


def _read() -> list[Any]:
    """The lexicon and the rules."""
    folder = Path(str(importlib.metadata.distribution("pyrealb").locate_file("pyrealb/data")))
    return [json.loads((folder / f"{name}-fr.json").read_bytes()) for name in ("lexicon", "rules")]
