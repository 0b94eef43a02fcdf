"""A forced term in the name of a button, a menu or a command. The table stands for the model."""

import pytest

from tests.table_backend import with_entry


def translated(source, entry, forced, tgt_lang):
    return with_entry(source, entry, ["Nichts.", forced], tgt_lang, rerank=False)


@pytest.mark.parametrize(
    ("language", "source", "entry", "forced", "right"),
    [
        (
            "de",
            "Then click Accept.",
            "accept=übernehmen",
            "Klicken Sie auf übernehmen.",
            "Klicken Sie auf Übernehmen.",
        ),
        (
            "de",
            "Choose Edit - Find.",
            "find=suchen",
            "Wählen Sie Bearbeiten - suchen.",
            "Wählen Sie Bearbeiten - Suchen.",
        ),
        ("de", "Then click accept.", "accept=übernehmen", "Klicken Sie auf übernehmen.", None),
        ("de", "Use it to Accept.", "accept=übernehmen", "Damit können Sie übernehmen.", None),
        (
            "fr",
            "Choose File - New.",
            "file=fichier",
            "Choisissez fichier - Neuf.",
            "Choisissez Fichier - Neuf.",
        ),
        (
            "fr",
            "Open the Notes tab.",
            "note=remarque",
            "Ouvrez l'onglet remarques.",
            "Ouvrez l'onglet Remarques.",
        ),
        ("fr", "Working with Files", "file=fichier", "Travailler sur des fichiers", None),
        (
            "ro",
            "Choose Tools > Language.",
            "language=limbă",
            "Alegeți Unelte > limbă.",
            "Alegeți Unelte > Limbă.",
        ),
    ],
)
def test_a_label_starts_with_a_capital(language, source, entry, forced, right):
    assert translated(source, entry, forced, language) == (right or forced)


@pytest.mark.parametrize(
    ("source", "entry", "forced", "right"),
    [
        ("See the Match Columns list.", "match=abgleichen", "Abgleichen Spalten", "Spalten abgleichen"),
        ("See the Insert Sheet list.", "sheet=Tabelle", "Einfügen Tabelle", "Tabelle einfügen"),
        ("See the Insert Sheet list.", "sheet=Tabelle", "Tabelle einfügen", None),
        ("See the Match Columns list.", "match=abgleichen", "Abgleichen von Spalten", None),
    ],
)
def test_the_verb_of_a_german_command_follows_its_object(source, entry, forced, right):
    assert translated(source, entry, f"Siehe unter {forced}.", "de") == f"Siehe unter {right or forced}."


def test_a_noun_that_could_be_an_infinitive_stays_before_the_term():
    found = translated(
        "See the Group Separator.", "separator=Trennzeichen", "Siehe Gruppen Trennzeichen.", "de"
    )
    assert found == "Siehe Gruppentrennzeichen."
