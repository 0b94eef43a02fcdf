"""A line's own term that asks for a noun where the source has a verb. The table stands for the model."""

import pytest

from ssp_jax import Term
from tests.table_backend import table_translator

FREE, RIGHT = "Sie können die Daten herunterladen.", "Sie können einen Download der Daten vornehmen."


def translated(source, table, *terms):
    translator = table_translator(table)
    (found,) = translator.translate([source], terms=[[Term(word, (target,)) for word, target in terms]])
    return found


@pytest.mark.parametrize(
    ("forced", "is_reworded"),
    [("Sie können die Daten Download.", True), ("Sie können die Daten zum Download wählen.", False)],
)
def test_the_source_gets_a_light_verb_unless_the_noun_has_found_a_phrase(forced, is_reworded):
    source = "You can download the data."
    table = {source: {FREE: -1, forced: -2, RIGHT: -9}, "You can make a download of the data.": RIGHT}
    found = translated(source, table, ("download", "Download"))
    assert found.text == (RIGHT if is_reworded else forced)
    assert [finding.kind for finding in found.review] == ["part-of-speech"]


def test_a_help_text_opens_with_its_verb_and_keeps_its_other_terms():
    source, right = "Lists the fields.", "Erstellt eine Liste der Spalten."
    table = {
        source: {"Zeigt die Felder.": -1, "Listen die Spalten.": -2, right: -9},
        "Makes a list of the fields.": {"Erstellt eine Liste der Felder.": -1, right: -2},
    }
    assert translated(source, table, ("list", "Liste"), ("field", "Spalte")).text == right


def test_a_participle_gets_no_light_verb():
    source, forced = "They have displaced many people.", "Sie haben viele Menschen Vertriebene."
    table = {source: {"Sie haben viele Menschen verjagt.": -1, forced: -2}}
    translator = table_translator(lambda text: table.get(text, "Sie machen einen Vertriebene von Menschen."))
    assert translator.translate([source], terms=[[Term("displaced", ("Vertriebene",))]])[0].text == forced


def test_a_rewording_that_loses_something_is_not_taken():
    source, forced = "You can download 12 files.", "Sie können 12 Dateien Download."
    table = {
        source: {"Sie können 12 Dateien laden.": -1, forced: -2},
        "You can make a download of 12 files.": "Sie können einen Download von Dateien vornehmen.",
    }
    assert translated(source, table, ("download", "Download")).text == forced
