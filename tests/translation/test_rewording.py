"""German verbs and compounds are put right after a forced search. The table stands for the model."""

import pytest

from ssp_jax import Term
from tests.table_backend import TableBackend, translate_line, with_entry


@pytest.mark.parametrize(
    ("verb", "forced", "right"),
    [
        ("aufklappen", "Aufklappen Zeilen, um sie zu sehen.", "Klappen Sie Zeilen auf, um sie zu sehen."),
        ("abrufen", "Abrufen Sie die Zeilen.", "Rufen Sie die Zeilen ab."),
        ("erweitern", "Erweitern alle Zeilen", "Erweitern Sie alle Zeilen"),
        ("aufklappen", "Aufklappen der Zeilen", "Aufklappen der Zeilen"),
        ("aufklappen", "Zeilen aufklappen", "Zeilen aufklappen"),
    ],
)
def test_an_infinitive_that_opens_an_instruction_becomes_an_imperative(verb, forced, right):
    outputs = {"Zeigen Sie die Zeilen.": -1, right: -9, forced: -2}
    assert translate_line("Expand the rows", outputs, Term("expand", (verb,)))[0].text == right


@pytest.mark.parametrize(
    ("source", "forced", "right"),
    [
        ("Moves rows.", "Auslagert Zeilen.", "Lagert Zeilen aus."),
        ("Moves what is old.", "Auslagert, was alt ist.", "Lagert aus, was alt ist."),
        (
            "It moves rows.",
            "Es auslagert Zeilen, wenn sie alt sind.",
            "Es lagert Zeilen aus, wenn sie alt sind.",
        ),
        ("It moves rows.", "Es auslagert Zeilen, Zellen und Text.", "Es lagert Zeilen, Zellen und Text aus."),
        ("It moves rows.", "Es auslagert Zeilen und löscht Text.", "Es lagert Zeilen aus und löscht Text."),
        (
            "If it moves rows, wait.",
            "Wenn es auslagert Zeilen, warten Sie.",
            "Wenn es Zeilen auslagert, warten Sie.",
        ),
        ("The job moves.", "Der Job auslagert, wenn er kann.", "Der Job lagert aus, wenn er kann."),
        (
            "Jobs wait, and move it.",
            "Er wartet, und die Jobs auslagern ihn.",
            "Er wartet, und die Jobs lagern ihn aus.",
        ),
        ("Whatever it moves, wait.", "Was es auslagert, ist alt.", None),
        ("It can move rows.", "Es kann auslagern die Zeilen.", "Es kann die Zeilen auslagern."),
        ("Try to move rows.", "Versuchen Sie, Zeilen zu auslagern.", "Versuchen Sie, Zeilen auszulagern."),
        ("It must move rows.", "Es hat Zeilen auslagert.", "Es hat Zeilen ausgelagert."),
        ("Wait and move rows.", "Warten Sie und auslagern Zeilen.", "Warten Sie und lagern Sie Zeilen aus."),
        ("If it moves rows, wait.", "Wenn es Zeilen auslagert, warten Sie.", None),
        ("If it can move rows, wait.", "Wenn es Zeilen auslagern kann, warten Sie.", None),
        ("Moves rows.", "Auslagert Zeilen aus.", "Lagert Zeilen aus."),
        ("Old: moves rows.", "Alt: Auslagert Zeilen.", "Alt: Lagert Zeilen aus."),
        ("Choose move in the menu.", "Wählen Sie auslagern im Menü.", None),
    ],
)
def test_a_separable_verb_that_was_written_in_one_piece_takes_its_place(source, forced, right):
    assert translate_line(source, ["Verschiebt.", forced], Term("move", ("auslagern",)), rerank=False)[
        0
    ].text == (right or forced)


@pytest.mark.parametrize(
    ("target", "forced", "right"),
    [
        ("Geschäft", "Geschäftetypen", "Geschäftstypen"),
        ("Operation", "Operationendetails", "Operationsdetails"),
        ("Seite", "Seite-Layout", "Seitenlayout"),
        ("Überschrift", "Tabellenzelle-Überschrift", "Tabellenzellenüberschrift"),
        ("Verknüpfung", "Verknüpfungstabelle", None),
        ("Anlage", "Anlagenart", None),
        ("Datum", "Datum-Feld", None),
        ("Kind", "Kindeswohl", None),
        ("Mandant", "Mandant-Name", "Mandanten-Name"),
        ("Kontingent", "Kontingent-Name", None),
        ("Lieferfrist", "Lieferfrist-Ende", None),
        ("Link", "Link-Ziel", None),
    ],
)
def test_the_first_part_of_a_forced_compound_takes_its_usual_link(target, forced, right):
    found, _ = translate_line(
        "See the sort entry.", ["Siehe dies.", f"Siehe {forced}."], Term("sort", (target,))
    )
    assert (found.text, found.terms[0].how) == (f"Siehe {right or forced}.", "forced")


@pytest.mark.parametrize(
    ("source", "term", "forced", "right"),
    [
        ("See the audit results.", "Revision", "Siehe Revision Ergebnisse.", "Siehe Revisionsergebnisse."),
        ("See the audit results.", "Audit", "Siehe Audit Ergebnisse.", "Siehe Audit-Ergebnisse."),
        ("See the SQL audit.", "Kontrolle", "Siehe SQL Kontrolle.", "Siehe SQL-Kontrolle."),
        ("See the audit results.", "Test", "Siehe des Tests Ergebnisse.", None),
        ("The audit has results.", "Kontrolle", "Hat die Kontrolle Ergebnisse.", None),
        ("Start audit now.", "Kontrolle", "Starten Sie Kontrolle jetzt.", None),
        ("See the Weekly audit.", "Kontrolle", "Siehe Weekly Kontrolle.", None),
        ("See the Aging audit.", "Kontrolle", "Siehe die Aging Kontrolle.", "Siehe die Aging-Kontrolle."),
        ("See Stop Aging audit.", "Kontrolle", "Siehe Stop Aging Kontrolle.", None),
        ("Firms can furnish audit data.", "Beweis", "Weil Firmen Beweis liefern.", None),
        ("This audit detects errors.", "Kontrolle", "So findet Kontrolle Fehler.", None),
        ("See the audit records.", "Audit", "Siehe Audit Belege.", "Siehe Audit-Belege."),
        ("See the audit results.", "Gemeinsame", "Siehe Gemeinsame Ergebnisse.", None),
        ("See audit II.", "Phase", "Siehe Phase II.", None),
        ("See audit II data.", "Phase", "Siehe Phase II-Daten.", "Siehe Phase-II-Daten."),
        ("See the audit results.", "Anzeige", "Siehe Anzeige Ergebnisse.", "Siehe Anzeige-Ergebnisse."),
        ("Give 12 audit IU.", "Million", "Nimm 12 Millionen IE.", None),
        ("See the audit results.", "Audit", "Siehe audit-Ergebnisse.", "Siehe Audit-Ergebnisse."),
        ("Data model audit", "Kontrolle", "Datenmodell Kontrolle", "Datenmodell-Kontrolle"),
        ("See the table audit.", "Kontrolle", "Siehe Tabelle Kontrolle.", "Siehe Tabellenkontrolle."),
        ("See the R1C1 audit.", "Kontrolle", "Siehe R1C1 Kontrolle.", "Siehe R1C1-Kontrolle."),
        ("See the logarithmic audit.", "Kontrolle", "Siehe die Zeit der Logarithmischen Kontrolle.", None),
        ("Open the Edit Audit dialog.", "Kontrolle", "Öffne Dialog Kontrolle bearbeiten.", None),
        ("If the audit contains limits", "Kontrolle", "Wenn die Kontrolle Grenzen enthält", None),
    ],
)
def test_a_compound_that_the_model_wrote_apart_is_joined(monkeypatch, source, term, forced, right):
    words = (
        "Ergebnisse=results Belege=records Datenmodell=model Tabelle=table Dialog=dialog Grenzen=limits "
        "Fehler=errors Firmen=Firms IE=IU Logarithmischen=logarithmic"
    )
    monkeypatch.setattr(TableBackend, "aligned", dict(pair.split("=") for pair in words.split()))
    found, _ = translate_line(source, ["Siehe Prüfung.", forced], Term("audit", (term,)), rerank=False)
    assert found.text == (right or forced)


@pytest.mark.parametrize(
    ("target", "forced", "right"),
    [
        ("Art", "Aktivitäts-Art", "Aktivitätsart"),
        ("Position", "Listen-Position", "Listenposition"),
        ("Entwurf", "Entwurfs-Zeit-Modell", "Entwurfszeit-Modell"),
        ("Zuordnung", "Zuordnung-Regel", "Zuordnungsregel"),
        ("Erneuerung", "Erneuerung- und Kündigungsfrist", "Erneuerungs- und Kündigungsfrist"),
        ("Datenprovider", "Datenprovider oder Daten-Provider", "Datenprovider oder Datenprovider"),
        ("Übersicht", "Übersichts-Page", None),
        ("Fenster", "Kommandos-Fenster", None),
        ("Fenster", "Status-Fenster", None),
        ("Auftrags-Art", "Auftrags-Art", None),
        ("Zusammenstellung", "Zusammenstellungs-Automatisierungsstufe", None),
        ("Art", "Art der Listen-Position", None),
    ],
)
def test_a_needless_hyphen_beside_a_forced_term_is_closed(target, forced, right):
    found, _ = translate_line(
        "See the sort entry.", ["Siehe dies.", f"Siehe {forced}."], Term("sort", (target,))
    )
    assert (found.text, found.terms[0].how) == (f"Siehe {right or forced}.", "forced")


@pytest.mark.parametrize(
    ("source", "entry", "free", "forced", "right"),
    [
        ("Create rows", "row=Zeile", "Reihen erstellen", "Zeilen zu erstellen", "Zeilen erstellen"),
        ("Rows to create", "row=Zeile", "Reihen zu erstellen", "Zeilen zu erstellen", None),
        ("Move Leads", "move=übertragen", "Leads bewegen", "Übertrage Leads", "Übertragen Sie Leads"),
        (
            "Open document",
            "document=Beleg",
            "Öffnen Sie das Dokument",
            "Öffnen Sie Beleg",
            "Öffnen Sie den Beleg",
        ),
        ("Choose document", "document=Beleg", "Wählen Sie Dokument", "Wählen Sie Beleg", None),
        (
            "Account at customer",
            "customer=Debitor",
            "Konto beim Kunden",
            "Konto bei Debitor",
            "Konto beim Debitor",
        ),
    ],
)
def test_a_label_keeps_its_shape(source, entry, free, forced, right):
    word, target = entry.split("=")
    assert translate_line(source, [free, forced], Term(word, (target,)))[0].text == (right or forced)


@pytest.mark.parametrize(
    ("source", "term", "forced", "right"),
    [
        ("Rule types", ("type", "Art"), "Regeln-Arten", "Regel-Arten"),
        ("Next type", ("type", "Art"), "Nächste-Art", "Nächste-Art"),
        ("Column type", ("type", "Art"), "Spalte-Art", "Spaltenart"),
        (
            "Create and manage tasks",
            ("create", "anlegen"),
            "Anlegen und verwalten von Aufgaben",
            "Anlegen und Verwalten von Aufgaben",
        ),
    ],
)
def test_the_words_beside_a_term_in_a_heading_take_their_form(source, term, forced, right):
    found, _ = translate_line(source, ["Eine Sache", forced], Term(term[0], term[1:]), rerank=False)
    assert found.text == right


def test_a_term_that_is_tacked_on_after_the_full_stop_loses():
    outputs = ["Der Filter wird verkauft.", "Der Filter wird verkauft.Sieb", "Das Sieb wird verkauft."]
    assert translate_line("The filter is sold.", outputs, Term("filter", ("Sieb",)))[0].text == outputs[2]


@pytest.mark.parametrize(
    ("free", "forced", "right"),
    [
        ("Regeltypen", "Regel-Arten", "Regelarten"),
        ("Texttypen", "Text-Arten", "Textarten"),
        ("Regel-Typen", "Regel-Arten", None),
        ("Accounttypen", "Account-Arten", None),
        ("Elementetypen", "Elemente-Arten", None),
    ],
)
def test_a_compound_that_the_free_translation_had_as_one_word_stays_one(free, forced, right):
    found, _ = translate_line(
        "See the rule types.", [f"Siehe {free}.", f"Siehe {forced}."], Term("type", ("Art",))
    )
    assert found.text == f"Siehe {right or forced}."


@pytest.mark.parametrize(
    ("source", "free", "forced", "right"),
    [
        ("It comes from the revenue.", "Es kommt von den Einnahmen.", "Es kommt von den Umsatzerlöse.",
         "Es kommt von den Umsatzerlösen."),
        ("The revenue rose by half.", "Der Umsatz stieg um die Hälfte.",
         "Die Umsatzerlöse stieg um die Hälfte.", "Die Umsatzerlöse stiegen um die Hälfte."),
        ("Everybody knows the revenue.", "Den Umsatz kennt jeder hier.", "Die Umsatzerlöse kennt jeder hier.",
         "Die Umsatzerlöse kennt jeder hier."),
        ("The revenue in nearly all shops rose.", "Die Einnahmen fast aller Läden stiegen.",
         "Die Umsatzerlöse fast aller Läden stiegen.", "Die Umsatzerlöse fast aller Läden stiegen."),
    ],
)  # fmt: skip
def test_an_entry_in_the_plural_has_its_dative_and_a_plural_verb(source, free, forced, right):
    assert with_entry(source, "revenue=Umsatzerlöse", [free, forced]) == right


def test_spare_spaces_in_a_target_are_ignored():
    outputs = ["Wir wollen einen Bericht.", "Wir wollen einen technischen Namen."]
    found, _ = translate_line("We want a title.", outputs, Term("title", (" technischer  Name ",)))
    assert (found.text, found.terms[0].met) == (outputs[1], True)
