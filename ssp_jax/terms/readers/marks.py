"""Reads what the fields of a termbase say about a term: its status, part of speech, gender and case rule.

A field is a column of a table or a data category of an XML entry. Tools and people name and fill them in
many ways. What is not understood is never taken for "allowed" in silence.
"""

import dataclasses
import functools
import re
from typing import Literal, NamedTuple, TypeAlias

from ssp_jax.formats.headings import key_of
from ssp_jax.language.morphology.features import Gender, parse_gender
from ssp_jax.language.parts_of_speech import parse_part_of_speech

# From the weakest to the strongest. A term whose status is in doubt is neither allowed nor forbidden.
Status: TypeAlias = Literal["admitted", "preferred", "in doubt", "forbidden"]
_STRENGTH_OF_STATUS = ("admitted", "preferred", "in doubt", "forbidden")

# Spreadsheets write truth values in the language of the computer.
YES = {"yes", "y", "true", "x", "1", "✓", "✔", "ja", "j", "wahr", "oui", "vrai", "sí", "sì", "verdadero"}
YES |= {"vero", "verdadeiro", "waar", "prawda", "да", "истина", "是", "예", "はい"}
NO = {"", "no", "n", "false", "0", "-", "–", "n/a", "nein", "falsch", "non", "faux", "falso", "nee", "onwaar"}
NO |= {"fałsz", "нет", "ложь", "否", "아니요", "いいえ"}

# These patterns are for text in lower case and without spaces or punctuation.
_FORBIDDEN = (
    "deprecated|superseded|obsolete|outdated|forbidden|prohibited|banned|rejected|bl[ao]cklist(ed)?|avoid(ed)?"
    "|not(recommended|allowed|permitted)|disallowed|(donot|dont|never|notto)use|nottobeused|nonterm"
    "|verboten|veraltet|abgelehnt|gesperrt|unzulässig|unerwünscht|(zu)?vermeiden|negativ(e|benennung)?"
    "|nicht(verwenden|benutzen|empfohlen|erlaubt|zulässig)"
    "|incorrect|wrong|invalid|ungültig|interdite?|déconseillée?|obsolète|àéviter|prohibid[oa]|obsolet[oa]|vietato|禁用|禁止|금지"
)
_PREFERRED = "preferred|bevorzugt|vorzug(sbenennung)?|préférée?|privilégiée?|preferid[oa]|preferito|首选"
_APPROVED = (
    "approved|allowed|permitted|admitted|accepted|valid|active|ok"
    "|erlaubt|zugelassen|zulässig|freigegeben|genehmigt|gültig|aktiv"
)
_ADMITTED = (
    f"{_APPROVED}|admise?|admitido|standardi[sz]ed|standard|legal|regulated|recommended|official|required"
    "|mandatory|suggested|optional|validated|verified|confirmed|checked|reviewed|final(i[sz]ed)?|done"
    "|complete(d)?|correct|current|published|released|use|synonym|variant|alternative|translated|empfohlen"
    "|geprüft|bestätigt|genormt|new|draft|proposed|pending|(in|under)review|inprogress|candidate"
    "|unprocessed|provisionallyprocessed|neu|entwurf|vorgeschlagen|vorschlag|notspecified|none|na|yes|ja"
)
_UNTRANSLATED = "(donot|dont|never)translate|dnt|(no[nt]|un)translatable|notranslate|nichtübersetzen"
_MAY_SAY_UNTRANSLATED = re.compile("transl|dnt|übersetzen")
_OF_TERMS = (
    "(terms?|translations?|targets|words?|synonyms?|variants?|e?(benennung|begriff|übersetzung)(en|e)?)*"
)

_KINDS = {
    "status": "(term|usage|administrative|translation|verwendungs|benennungs)?status"
    "|normativeauthori[sz]ation|statut|estado|stato|状态|상태",
    "usage": "usage|use|verwendung|state|approval|freigabe|.*status",  # A status, or something else.
    "forbidden": f"(is)?{_OF_TERMS}(to)?({_FORBIDDEN}){_OF_TERMS}",
    "preferred": f"(is)?({_PREFERRED}){_OF_TERMS}",
    "approved": f"(is)?({_APPROVED}){_OF_TERMS}",
    "synonyms": r"(synonym[se]?|alternatives?)\d?",
    "translatable": "(is|entry|concept)?translatable|translate|translation(needed|required)|übersetzbar",
    "untranslated": f"(is)?({_UNTRANSLATED})",
    "part of speech": "(term)?(partofspeech|pos)|wordclass|wortart|词性|품사",
    "gender": "(term)?(grammatical)?gender|genus|(grammatisches)?geschlecht|artikel",
    "case": "(is|term)?case(sensitive|sensitivity)?|matchcase|großkleinschreibung",
    "memoq": "terminfo",
    "strength": "x?strength",
    "forms": "(x|inflected)?(forms|inflections)",
    "domain": "(entry|concept)?(domains?|subject(field)?)|fachgebiet",
    "reliability": "reliabilitycode",
}
_MEMOQ_SETTINGS = re.compile(
    r"case(permissive|insens\w*)|\w*prefix|exact|fuzzy|custom|other"
    r"|(gender:|number:)?(masc(uline)?|fem(inine)?|neut(er)?|singular|sg|plural|pl)"
)

_STARS = {"reliability not verified": 1, "minimum reliability": 2, "reliable": 3, "very reliable": 4}
# IATE's older TBX exports give the stars, and the newer ones a code on TBX's scale of ten.
_STARS |= {str(code): stars for code, stars in enumerate([1, 2, 3, 4, 2, 2, 2, 2, 3, 4], 1)}


class TermField(NamedTuple):
    kind: str  # A key of `_KINDS`.
    name: str  # As the file spells it.
    value: str


@dataclasses.dataclass(frozen=True, slots=True)
class Marks:
    status: Status = "admitted"
    part_of_speech: str | None = None
    case_sensitive: bool = False
    translatable: bool = True
    gender: Gender | None = None
    stars: int = 0  # IATE's reliability from 1 to 4, or 0 if not rated.
    unclear: tuple[str, ...] = ()  # The fields that were not understood, for a message.
    is_literal: bool = False  # Whether its cell asks to be taken as it stands.


UNMARKED = Marks()


@functools.lru_cache(maxsize=1024)
def kind_of_field(name: str) -> str | None:
    """What a field called "Term status" or "partOfSpeech" holds, or None if it is of no use here."""
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, key_of(name))), None)


@functools.lru_cache(maxsize=1024)
def parse_status(text: str) -> Status:
    """Reads "Deprecated", "preferredTerm-admn-sts", "approved; do not use" and the like."""
    statuses: list[Status] = []
    for key in map(key_of, re.split(r"[|;,/(:]| [-–] ", text)):
        if re.match(_FORBIDDEN, key) or key in ("never", "no", "nein"):
            statuses.append("forbidden")
        elif re.match(_PREFERRED, key):
            statuses.append("preferred")
        elif not re.fullmatch(rf"(({_ADMITTED})(term)?(admnsts)?)*(\d{{4,8}})?", key) or "?" in text:
            statuses.append("in doubt")
    return max(statuses, key=_STRENGTH_OF_STATUS.index, default="admitted")


def is_answer(text: str) -> bool:
    """Whether `text`, in a column such as "forbidden", answers for the row and is no term of its own."""
    answers = "tbd", "maybe", "vielleicht", "forbidden", "nonterm", "do not use", "not allowed"
    return text.lower() in YES or text.lower() in NO or text.lower() in answers


def is_ban(text: str) -> bool:
    """Whether `text` is a status that forbids, and no more."""
    return len(text) < 40 and re.fullmatch(f"({_FORBIDDEN})(term)?(admnsts)?", key_of(text)) is not None


def says_untranslated(text: str) -> bool:
    """Whether `text` is, or has the sentence, "Do not translate"."""
    if not _MAY_SAY_UNTRANSLATED.search(text.lower()):  # This is asked of every row.
        return False
    return any(re.fullmatch(_UNTRANSLATED, key_of(part)) for part in re.split(r"[.;,:!()]| [-–] ", text))


@functools.lru_cache(maxsize=4096)
def parse_marks(fields: tuple[TermField, ...]) -> Marks:
    """What the fields of one term say together. Of several statuses, the strongest holds."""
    marks = UNMARKED
    for field in fields:
        for said in _read_field(field):
            marks = Marks(
                max(marks.status, said.status, key=_STRENGTH_OF_STATUS.index),
                marks.part_of_speech or said.part_of_speech,
                marks.case_sensitive or said.case_sensitive,
                marks.translatable and said.translatable,
                marks.gender or said.gender,
                marks.stars or said.stars,
                marks.unclear + said.unclear,
            )
    return UNMARKED if marks == UNMARKED else marks


def _read_field(field: TermField) -> list[Marks]:
    kind, name, value = field
    unclear = (f"{name} {value[:40]!r}",)
    answer = True if value.lower() in YES else False if value.lower() in NO else None
    match kind, answer:
        case _ if not value:
            return []
        case "status" | "usage", _ if says_untranslated(value):
            return [Marks(translatable=False)]
        case "status" | "usage", _ if (status := parse_status(value)) != "in doubt":
            return [Marks(status)]
        case "usage", _:  # A whole sentence is a note or an example.
            return [Marks(unclear=unclear)] if len(value.split()) < 4 else []
        case "forbidden" | "approved", None if is_ban(value):
            return [Marks("forbidden")]
        case "forbidden", bool():
            return [Marks("forbidden" if answer else "admitted")]
        case "preferred", bool():
            return [Marks("preferred" if answer else "admitted")]
        case "approved", True:
            return []
        case "approved", None if parse_status(value) in ("admitted", "preferred"):
            return []
        case ("approved", False) | ("status" | "forbidden", _):
            return [Marks("in doubt", unclear=unclear)]
        case "translatable", bool():
            return [Marks(translatable=bool(answer))]
        case "untranslated", _ if answer is not None or says_untranslated(value):
            return [Marks(translatable=answer is False)]
        case "case", _ if answer is not None or re.fullmatch(
            r"(case)?((in)?sens(e|itive)|permissive)", key_of(value)
        ):
            return [Marks(case_sensitive=bool(answer or re.match("(case)?sens", key_of(value))))]
        case "case", _ if key_of(name) == "case":  # A grammatical or a legal one.
            return []
        case "part of speech", _:
            return [Marks(part_of_speech=parse_part_of_speech(value))]
        case "gender", _:
            return [Marks(gender=parse_gender(value))]
        case "reliability", _:
            return [Marks(stars=_STARS.get(value.lower(), 0))]
        case "memoq", _:
            return [
                _read_memoq_setting(name, part.strip()) for part in re.split("[;,]", value) if part.strip()
            ]
    return [Marks(unclear=unclear)]


def _read_memoq_setting(name: str, setting: str) -> Marks:
    if is_ban(setting):
        return Marks("forbidden")
    if setting.lower().startswith("casesens"):
        return Marks(case_sensitive=True)
    if _MEMOQ_SETTINGS.fullmatch(setting.lower()):
        return Marks(gender=parse_gender(setting.rpartition(":")[2]))
    part_of_speech = parse_part_of_speech(setting)
    return Marks(part_of_speech=part_of_speech, unclear=() if part_of_speech else (f"{name} {setting!r}",))
