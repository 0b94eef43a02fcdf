"""Finds a negation that only one side has. A lost "not" reads well, and says the opposite.

There are many ways to negate: "not allowed" is "unzulässig" or "verboten". So a plain negation on one side
counts only if the other has no word to spare that may stand for it. The lists are model-written.
"""

import re
from typing import NamedTuple

from ssp_jax.language.spelling import plain
from ssp_jax.results import Finding


class _Words(NamedTuple):
    plain: re.Pattern[str]  # Negations that a translation needs, unlike those of "not later than".
    negating: re.Pattern[str]
    negative: re.Pattern[str]  # They may translate a negation, or each other.


def _words(*alternatives: str) -> _Words:
    return _Words(*(re.compile(rf"(?i)\b(?:{each})(?!\w)") for each in alternatives))


_WORDS = {
    "en": _words(
        r"(?<!or )not(?! (?:only|just|least|\w+er than|less|more|limited|(?:to )?exceed\w*)\b)"
        r"|never|cannot|\w+n ?'t",
        r"not|no(?!\.? ?\d)|non\w*|nor|neither|never|cannot|\w+n ?'t|nothing|nobody|nowhere|zero|\w+less",
        r"without|only|until|except\w*|out(?:side)?|other(?:wise)?|free|rather|instead|hardly|little|false|off"
        r"|un(?!der|it|ion|ive)\w+|in(?:ac|ad|ap|comp|cons|corr|def|dep|eff|elig|oper|suff|val|vis)\w+|empty"
        r"|im(?:poss|prop)\w+|irre\w+|ille\w+|dis(?!play|c[ou]|t)\w+|mis\w+|fail\w*|lack\w*|absen\w*|short"
        r"|(?:ex|pre)clu\w*|exempt\w*|prohibit\w*|forbid\w*|ban(?:s|ned)?|prevent\w*|avoid\w*|refrain\w*"
        r"|refus\w*|ignor\w*|ceas\w*|hid\w*|omit\w*|remain\w*|den(?:y|ie)\w*|contraindicated|optional"
        r"|m(?:ax|in)imum",
    ),
    "de": _words(
        r"(?<!oder )nicht(?! (?:nur|zuletzt|\w+er als|mehr als|über\w+)\b)|nie|niemals|kein(?:e[mnrs]?)?",
        r"nicht\w*|kein\w*|nie|niemals|nein|weder|niemand\w*|nirgend\w*|es sei denn",
        r"ohne|nur|erst|lediglich|au(?:ß|ss)er\w*|ander\w*|sonst\w*|kaum|(?:höch|minde|späte|frühe)stens"
        r"|un(?!d\b|ser|s\b|ter|ion|te?n\b)\w+|in(?:akt|komp|kons)\w+|ille\w+|\w*(?:los|frei)(?:e[mnrs]?)?"
        r"|fehl\w*|mangel\w*|aus(?:ge|zu)?(?:schl|nomm|nahm)\w+|entf[aä]ll\w*|verb(?:iet|ot)\w*|falsch\w*"
        r"|unter(?:sag|lass|bleib)\w*|ver(?:hinder|meid|mied|zicht|weiger|säum)\w*|deaktiv\w*|ignor\w*|leer\w*",
    ),
    "fr": _words(
        r"n(?:e |' ?)(?:\w+[ '-]){0,3}(?:pas(?! (?:seulement|uniquement)\b)|jamais|aucune?)",
        r"ne|n(?=')|non|pas|ni|nul\w*|aucun\w*|jamais|rien|à moins",
        r"sans|seul\w*|uniquement|sauf|hors|autre\w*|faute|défaut|échec|facultati\w+|interdi\w+|absen\w*"
        r"|in(?!for|ter|di[cq]|dus|s[tc]|tro|t[eé]g|fec|ves)\w+|im(?:poss|prop)\w+|irr\w+|ill[eéi]\w+|dés\w+"
        r"|manqu\w*|exclu\w*|exempt\w*|évit\w*|empêch\w*|refus\w*|ignor\w*",
    ),
}


def negation_finding(source: str, translation: str, src_lang: str, tgt_lang: str) -> Finding | None:
    """Takes the prose of both sides, and base languages."""
    if src_lang not in _WORDS or tgt_lang not in _WORDS:
        return None
    sides = (plain(source), _WORDS[src_lang]), (plain(translation), _WORDS[tgt_lang])
    if lost := _unanswered(*sides[0], *sides[1]):
        return Finding("negation", f"The source has {lost!r}, and the translation no negation.")
    if added := _unanswered(*sides[1], *sides[0]):
        return Finding("negation", f"The translation has {added!r}, and the source no negation.")
    return None


def _unanswered(text: str, words: _Words, other: str, other_words: _Words) -> str | None:
    if not (found := words.plain.search(text)) or other_words.negating.search(other):
        return None
    return None if len(other_words.negative.findall(other)) > len(words.negative.findall(text)) else found[0]
