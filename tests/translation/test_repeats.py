"""A term that is listed once for a line, and occurs again. The table stands for the model."""

import pytest

from tests.table_backend import table_translator


def translated(source, entry, table, tgt_lang="de"):
    word, target = entry.split("=")
    translator = table_translator(table, tgt_lang=tgt_lang)
    (found,) = translator.translate([source], terms=[[{"source": word, "targets": [target]}]])
    assert [term.how for term in found.terms] == ["forced"]
    return found.text


@pytest.mark.parametrize(
    ("second", "free", "forced", "is_forced"),
    [
        ("Stop the process.", "Stoppen Sie den Prozess.", "Stoppen Sie den Vorgang.", True),
        ("You can process it.", "Sie können es verarbeiten.", "Sie können es Vorgang.", False),
    ],
)
def test_it_is_forced_in_a_later_sentence_too_unless_it_is_a_verb_there(second, free, forced, is_forced):
    table = {
        "The process runs.": {"Der Prozess läuft.": -1, "Der Vorgang läuft.": -2},
        second: {free: -1, forced: -2},
    }
    found = translated(f"The process runs. {second}", "process=Vorgang", table)
    assert found == f"Der Vorgang läuft. {forced if is_forced else free}"


@pytest.mark.parametrize(
    ("language", "source", "entry", "outputs"),
    [
        (
            "de",
            "Copy the array to the array.",
            "array=Matrix",
            "Kopieren Sie das Feld in das Feld.|Kopieren Sie die Matrix in das Matrix.|"
            "Kopieren Sie die Matrix in die Matrix.",
        ),
        (
            "fr",
            "Split the slide into several slides.",
            "slide=diapo",
            "Coupez la page en plusieurs pages.|Coupez la diapo en plusieurs diapo.|"
            "Coupez la diapo en plusieurs diapos.",
        ),
    ],
)
def test_it_is_mended_at_each_occurrence(language, source, entry, outputs):
    free, forced, right = outputs.split("|")
    table = {source: {free: -1, forced: -2, right: -5}}
    assert translated(source, entry, table, language) == right
