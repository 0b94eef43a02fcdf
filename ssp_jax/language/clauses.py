"""Finds where the parts of a verb stand in a clause, such as the "hoch" of "Laden Sie die Datei hoch"."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from ssp_jax.language.morphology.german_verbs import is_finite, is_particle
from ssp_jax.language.spans import Span

_SENTENCE_ENDS = frozenset(".!?;")
_JOINTS = frozenset({",", "und", "oder", "aber", "sondern", "bzw", "sowie"})
_AFTER_CLAUSE = _JOINTS | {"als", "wie"}
_GERMAN_REACH, _OTHER_REACH = 60, 4  # In words and marks.
_TAKES_PARTICIPLE = re.compile("ha(t|ben|tte|tten)|ist|sind|sein|war(en)?|wird|werden|worden|w[uü]rden?")
_MODAL = re.compile(
    "kann|können|konnten?|mu(ss|ß)|müssen|mussten?|darf|dürfen|soll(en|ten?)?|will|wollen|möchten?|lässt|lassen"
)
_SUBORDINATOR = re.compile(
    "(?i)bevor|damit|da(ss|ß)|falls|indem|nachdem|ob|obwohl|sobald|sodass|sofern|solange|weil|wenn"
)
_MAY_SUBORDINATE = re.compile("(?i)als|bis|da|seit|um|während|was|wie|wo")
_RELATIVE = re.compile("welche[rnms]?|d(e[rnm]|ie|as|eren|essen)")
_BREAK = re.compile(r"[;:!?]|\.(?! ?[a-zäöü]|\w)|\Z|(?P<joint>,| (?:und|oder|aber|sondern)\b)")
_CLAUSE_START = re.compile(r"(?:[^,;:.!?(]|\.\w)*\Z")
_OPENING_SUBJECT = re.compile(r"(?:D(?:er|ie|as)|Eine?|(?:Jed|Dies)e[rs]?|Ihre?|Sie) ")
_SURE_SUBJECT = re.compile(r"(?i:\b(?:wir|ich|man|er|es gibt|gibt es)\b)|\w Sie\b")
_TAKES_NOMINATIVE = re.compile(
    "ist|sind|sein|sei|w[aä]re?n?|w[eiuü]rden?|wird|bleib(t|en)|blieb|hei(ß|ss)t|lautet|als|wie"
)
_WORD = re.compile(r"\w+")


def _clause_before(text: str, position: int) -> str:
    return _CLAUSE_START.findall(text, 0, position)[0]


def german_clause_start(text: str, position: int) -> int:
    """Just after the last comma or stop before `position`."""
    return position - len(_clause_before(text, position))


def german_clause_end(text: str, start: int) -> int:
    """Where the clause ends that is under way at `start`. A comma or "und" in a list does not end it."""
    breaks = list(_BREAK.finditer(text, start))
    for each, following in zip(breaks, [*breaks[1:], breaks[-1]], strict=True):
        words = _WORD.findall(text, each.end(), following.start())
        has_verb = any(word.islower() and (is_finite(word) or is_auxiliary(word)) for word in words)
        if (
            not each["joint"]
            or has_verb
            or {"um", "zu"} & set(words)
            or _SUBORDINATOR.fullmatch("".join(words[:1]))
        ):
            break
    return each.start()


def verb_position(text: str, start: int) -> Literal["here", "last"] | None:
    """Where a German verb that stands at `start` belongs, by the words before it. None in doubt."""
    opening = _clause_before(text, start)
    words = [word for word in _WORD.findall(opening) if len(word) > 1 and not word.isdigit()]
    joint = max((i + 1 for i, word in enumerate(words) if word in _JOINTS), default=0)
    if any(map(_SUBORDINATOR.fullmatch, words)):
        return "last"
    if any(is_auxiliary(word.lower()) for word in words):
        return None if joint else "last"
    follows_comma = text.endswith(f",{opening}", 0, start) and joint != 1
    may_be_relative = follows_comma and any(map(_RELATIVE.fullmatch, words[:2]))
    has_verb = words[joint + 1 : joint + 2] == ["Sie"] or any(
        word.islower() and is_finite(word) for word in words[joint:]
    )
    return None if may_be_relative or has_verb or _MAY_SUBORDINATE.fullmatch("".join(words[:1])) else "here"


def needs_participle(text: str, verb: Span) -> bool:
    """Whether a German verb stands last, or last but for its auxiliary, in a perfect or a passive."""
    end = german_clause_end(text, verb[1])
    before, after = _clause_before(text, verb[0]).split(), text[verb[1] : end].split()
    is_coordinated = not _JOINTS.isdisjoint(before)
    auxiliaries = after[:1] or [word.lower() for word in before if not is_coordinated]
    return any(map(_TAKES_PARTICIPLE.fullmatch, auxiliaries))


def follows_subject(text: str, start: int) -> bool:
    """Whether the German phrase at `start` can be no nominative, since its clause has had its subject."""
    before = _clause_before(text, start).strip()
    words = before.split() + text[start : german_clause_end(text, start)].split()
    if not _JOINTS.isdisjoint(before.split()) or any(map(_TAKES_NOMINATIVE.fullmatch, words)):
        return False
    is_main_clause = not text[:start].rstrip().removesuffix(before).strip()
    subject = _OPENING_SUBJECT.match(before) if is_main_clause else None
    has_verb = subject and any(word.islower() and is_finite(word) for word in before.split()[1:])
    return bool(has_verb or _SURE_SUBJECT.search(before) or ("es" in before.split() and words[-1] == "gibt"))


def is_auxiliary(word: str) -> bool:
    """Whether it is a German auxiliary or modal verb."""
    return bool(_TAKES_PARTICIPLE.fullmatch(word) or _MODAL.fullmatch(word))


def second_part_starts(words: Sequence[str], verb: int, part: Sequence[str], language: str) -> Iterator[int]:
    """The positions at which `part` would complete the verb `words[verb]`. Marks count as words."""
    if language == "de":
        yield from _german_starts(words, verb, part)
        return
    for start in range(verb + 1, min(verb + 1 + _OTHER_REACH, len(words))):
        if not words[start][0].isalnum():
            return
        yield start


def _german_starts(words: Sequence[str], verb: int, part: Sequence[str]) -> Iterator[int]:
    """The verb's clause may be broken by a list or a relative clause, but not taken over by another verb."""
    before = words[verb - 1] if verb else "."
    if before == "zu" or (words[verb].istitle() and before.isalnum() and not before.isdigit()):
        return  # An infinitive, or a noun: "im Laden".
    is_past_joint, has_own_verb = False, False
    for start in range(verb + 1, min(verb + _GERMAN_REACH, len(words))):
        word, stop = words[start], start + len(part)
        is_last = stop >= len(words) or words[stop] in _AFTER_CLAUSE or _is_closing(words, stop)
        if not has_own_verb and (is_last or not is_particle(part[-1].lower())):
            yield start
        if _ends_sentence(words, start) or (word == "," and start == verb + 1):
            return
        if word == "," or (word in _JOINTS and not has_own_verb):
            if has_own_verb and not is_finite(words[start - 1]):
                return  # That was a main clause. A subordinate one ends in its verb.
            is_past_joint, has_own_verb = True, False
        elif is_past_joint and word.islower() and (is_finite(word) or _is_imperative(words, start)):
            has_own_verb = True


def _is_imperative(words: Sequence[str], position: int) -> bool:
    """The dictionary has some verbs as adjectives alone: "und schicken Sie"."""
    return (
        words[position].endswith("en")
        and words[position - 1] in _JOINTS
        and "Sie" in words[position + 1 : position + 2]
    )


def _is_closing(words: Sequence[str], position: int) -> bool:
    """Whether this is a mark that ends a clause, and no quote or placeholder that a preposition leads to."""
    following = words[position + 1] if position + 1 < len(words) else ""
    return words[position] in ".!?;:()[]–—" or (words[position] in "\"'“”«»<-" and not following.isalnum())


def _ends_sentence(words: Sequence[str], position: int) -> bool:
    if words[position] != ".":
        return words[position] in _SENTENCE_ENDS
    following = words[position + 1] if position + 1 < len(words) else ""
    return (
        len(words[position - 1]) > 1
        and words[position - 1] not in ("bzw", "ggf", "ca", "Nr")
        and following.istitle()
    )
