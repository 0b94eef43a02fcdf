"""What is tried when the whole beam fails a check. The table stands for the model."""

import pytest

from ssp_jax import Glossary, Term
from ssp_jax.translation.clauses import as_clause
from tests.table_backend import table_translator

FIRST = "The operator shall close every valve of the plant before the inspection begins,"
SECOND = "unless the authority has agreed in writing that a pump may stay in operation."
ERSTE = "Der Betreiber schließt jedes Ventil der Anlage, bevor die Inspektion beginnt"
ZWEITE = "ofern die Behörde nicht schriftlich zugestimmt hat, dass eine Pumpe in Betrieb bleibt."
SOURCE, WHOLE = f"{FIRST} {SECOND}", f"{ERSTE}, s{ZWEITE}"


def translate(whole, source=SOURCE, table=(), **options):
    table = {SOURCE: whole, FIRST: f"{ERSTE}.", SECOND: f"S{ZWEITE}", **dict(table)}
    return table_translator(table).translate([source], **options)[0]


@pytest.mark.parametrize("incomplete", [f"{ERSTE}.", WHOLE[:-10]])
def test_a_sentence_that_loses_its_end_is_translated_clause_by_clause(incomplete):
    found = translate(incomplete)
    assert (found.text, found.review) == (WHOLE, ())
    assert "clause by clause" in found.warnings[0]


def test_a_complete_sentence_is_not_cut():
    whole = WHOLE.replace("jedes", "jedes einzelne")
    assert translate(whole).text == whole


@pytest.mark.parametrize("option", ["rerank", "split_sentences"])
def test_cutting_can_be_turned_off(option):
    found = translate(f"{ERSTE}.", **{option: False})
    assert (found.text, found.review[0].kind) == (f"{ERSTE}.", "omission")


def test_clauses_that_are_no_better_are_not_taken():
    assert translate(f"{ERSTE}.", table={FIRST: "Zu.", SECOND: "Auf."}).text == f"{ERSTE}."


def test_each_clause_keeps_its_terms_and_tags():
    outputs = {f"S{ZWEITE}": -1, f"S{ZWEITE}".replace("Pumpe", "Turbine"): -2}
    glossary = Glossary([Term("valve", ("Ventil",)), Term("pump", ("Turbine",))], "en", "de")
    source = SOURCE.replace("pump", "<b>pump</b>")
    found = translate(f"{ERSTE}.", source, {SECOND: outputs}, glossary=glossary)
    assert found.text == WHOLE.replace("Pumpe", "<b>Turbine</b>")
    assert [term.how for term in found.terms] == ["unaided", "forced"]


@pytest.mark.parametrize(
    ("text", "clause"),
    [
        (", wenn es geht.", "wenn es geht;"),
        ("Verfahren enden;", None),
        ("Sie gehen;", None),
        ("EU-weit;", None),
    ],
)
def test_a_clause_loses_only_the_marks_of_a_sentence(text, clause):
    assert as_clause(text, "if it goes;", "de") == (clause or text)


@pytest.mark.parametrize("rerank", [True, False])
def test_a_beam_of_copies_is_searched_again_without_the_copied_words(rerank):
    source, right = "Save your model to make it available.", "Speichern Sie Ihr Modell, um es freizugeben."
    translator = table_translator({source: {**{source + " " * n + "!": -1 for n in range(5)}, right: -90}})
    assert (translator.translate([source], rerank=rerank)[0].text == right) is rerank
