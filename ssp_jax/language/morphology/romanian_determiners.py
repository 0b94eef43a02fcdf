"""Declines the words that stand before a Romanian noun."""

from ssp_jax.language.morphology.features import Gender, Number
from ssp_jax.language.morphology.romanian_nouns import Cell

# In a row: the masculine and the feminine, their obliques, the two plurals, and the oblique plural.
# A noun after one of these has no article of its own.
_DETERMINERS = """
un o unui unei niște niște unor
acest această acestui acestei acești aceste acestor
acel acea acelui acelei acei acele acelor
același aceeași aceluiași aceleiași aceiași aceleași acelorași
niciun nicio niciunui niciunei - - -
vreun vreo vreunui vreunei - - -
alt altă altui altei alți alte altor
fiecare fiecare fiecărui fiecărei - - -
orice orice oricărui oricărei orice orice oricăror
ce ce - - ce ce -
- - - - doi două -
- - - - ambii ambele ambelor
- - - - mulți multe multor
- - - - unii unele -
- - - - câțiva câteva câtorva
primul prima primului primei primii primele primelor
ultimul ultima ultimului ultimei ultimii ultimele ultimelor
noul noua noului noii noii noile noilor
următorul următoarea următorului următoarei următorii următoarele următoarelor
actualul actuala actualului actualei actualii actualele actualelor
propriul propria propriului propriei propriii propriile propriilor
singurul singura singurului singurei singurii singurele singurelor
vechiul vechea vechiului vechii vechii vechile vechilor
întregul întreaga întregului întregii - - -
"""
# Those that stand between a determiner and its noun.
_ADJECTIVES = """
alt altă alt alte alți alte alte
nou nouă nou noi noi noi noi
mic mică mic mici mici mici mici
bun bună bun bune buni bune bune
mare mare mare mari mari mari mari
singur singură singur singure singuri singure singure
anumit anumită anumit anumite anumiți anumite anumite
"""
_DETERMINER_ROWS, _ADJECTIVE_ROWS = (
    [row.split() for row in table.strip().splitlines()] for table in (_DETERMINERS, _ADJECTIVES)
)
_COLUMNS = [Cell("singular")] * 2 + [Cell("singular", is_oblique=True)] * 2
_COLUMNS += [Cell("plural"), Cell("plural"), Cell("plural", is_oblique=True)]


def after_determiner(before: list[str], numbers: set[Number], gender: Gender) -> list[tuple[list[str], Cell]]:
    """The words before the noun in its gender, and in each case that the determiner may show."""
    for words in before[-2:], before[-1:]:
        rows = [_row(*each) for each in zip(words, (_DETERMINER_ROWS, _ADJECTIVE_ROWS), strict=False)]
        if rows and all(rows):
            shown = dict.fromkeys(
                cell for cell, word in zip(_COLUMNS, rows[0], strict=True) if word == words[0]
            )
            cells = [cell for cell in shown if cell.number in numbers] or shown
            return [([row[_column(cell, gender)] for row in rows], cell) for cell in cells]
    return []


def _row(word: str, rows: list[list[str]]) -> list[str]:
    return next((row for row in rows if word in row), [])


def _column(cell: Cell, gender: Gender) -> int:
    return _COLUMNS.index(cell) + (cell.takes_feminine(gender) and _COLUMNS.count(cell) > 1)
