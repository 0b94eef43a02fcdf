import csv

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ssp_jax import Glossary, Term, UserError
from ssp_jax.formats.lines import tidy
from ssp_jax.terms.writing import write_glossary

AWKWARD = (
    Term("=SUMME(A1)", ("=SUM(A1)", "+1"), forms=("@sums",)),
    Term("'=zitiert", ("'tis", "''-x"), strength="suggested"),
    Term("a|b", ("|", "x\\|y", "ends in \\", "z")),
    Term('"=1+1"', ('5" disk', "a, b; c")),
    Term("nein", ("nope",), forbidden=("no",)),
    Term("Strich", (), forbidden=("-",)),
    Term("entfällt", ("n/a",), forbidden=("Y",)),
    Term("#NV", ("#N/A",)),
    Term("unübersetzt lassen", ("do not translate",)),
    Term("Stufe", ("Grad", "Leiter", "Maß"), genders=(("Leiter", "feminine"), ("Maß", "neuter"))),
    Term("Laut", ("sound",), part_of_speech="noun", case_sensitive=True),
    Term("Laut", ("Laut",), part_of_speech="proper noun"),
)
TEXTS = st.text("ab=+-@'\"|\\,; ä", min_size=1, max_size=5).map(tidy).filter(bool)


def written(path, terms, note="=cmd"):
    write_glossary(path, [(term, {"example": note, "count": 3}) for term in terms], "de", "en")
    return path


@pytest.mark.parametrize("name", ["g.tsv", "g.csv", "g.json", "g.jsonl", "g.txt", "g", "g.tbx", "g.xlsx"])
def test_a_written_glossary_is_read_back_exactly(tmp_path, name):
    glossary = Glossary.read(written(tmp_path / name, AWKWARD), "de", "en")
    assert (glossary.terms, glossary.skipped) == (AWKWARD, ())


@settings(max_examples=150, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(TEXTS, min_size=6, max_size=6, unique=True), st.sampled_from(["g.tsv", "g.csv"]))
def test_any_punctuation_survives_a_table(tmp_path, texts, name):
    terms = (Term(texts[0], tuple(texts[1:3]), (texts[3],), forms=(texts[4],)), Term(texts[5], (texts[0],)))
    assert Glossary.read(written(tmp_path / name, terms, texts[1]), "de", "en").terms == terms


@pytest.mark.parametrize(("name", "delimiter"), [("g.tsv", "\t"), ("g.csv", ",")])
def test_no_cell_opens_as_a_formula(tmp_path, name, delimiter):
    with written(tmp_path / name, AWKWARD, "\t=cmd").open(encoding="utf-8-sig") as file:
        cells = [cell for row in csv.reader(file, delimiter=delimiter) for cell in row]
    assert {"'=SUMME(A1)", "'=cmd"} <= set(cells)
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@\t\r"))]


def test_a_name_that_promises_another_format_is_refused(tmp_path):
    with pytest.raises(UserError, match="TSV, CSV or JSON"):
        written(tmp_path / "g.ods", AWKWARD)


def test_no_cell_of_a_workbook_is_a_formula(tmp_path):
    sheet = openpyxl.load_workbook(written(tmp_path / "g.xlsx", AWKWARD)).active
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}


def test_tbx_is_read_the_other_way_round_without_the_targets_forms(tmp_path):
    Glossary([Term("Rat", ("council",), ("advice",), forms=("councils",))], "de", "en").write(
        tmp_path / "g.tbx"
    )
    assert Glossary.read(tmp_path / "g.tbx", "en", "de").terms == (
        Term("council", ("Rat",)),
        Term("advice", ("Rat",)),
    )


def test_a_character_that_xml_cannot_hold_is_refused(tmp_path):
    with pytest.raises(UserError, match="control character"):
        written(tmp_path / "g.tbx", [Term("a\x01", ("b",))])
