"""What forcing asks of the search, and which of its outputs it takes. The table stands for the model."""

from unittest import mock

import pytest

from ssp_jax import Glossary, Term, check
from ssp_jax.inference.backend import SearchJob
from ssp_jax.translation.strategies.respelling import Respeller
from tests.table_backend import TableBackend, table_translator


def translate(source, outputs, *terms, table=(), tgt_lang="de", **options):
    """`outputs` are the model's, best first, one nat apart."""
    scored = (
        {text: -1.0 - rank for rank, text in enumerate(outputs)} if isinstance(outputs, list) else outputs
    )
    translator = table_translator({source: scored, **dict(table)}, tgt_lang=tgt_lang)
    (found,) = translator.translate([source], glossary=Glossary(terms, "en", tgt_lang), **options)
    return found, [job for job in translator.jobs if isinstance(job, SearchJob)]


@pytest.mark.parametrize(
    ("source", "term", "free", "wrong", "right"),
    [
        (
            "Upload a file.",
            ("upload", "hochladen"),
            "Senden Sie eine Datei.",
            "Laden Sie hoch eine Datei.",
            "Laden Sie eine Datei hoch.",
        ),
        (
            "We have new vendors.",
            ("vendor", "Lieferant"),
            "Wir haben neue Anbieter.",
            "Wir haben neue Lieferantx.",
            "Wir haben neue Lieferanten.",
        ),
        (
            "Store all invoices.",
            ("invoice", "Faktura"),
            "Speichern Sie alle Rechnungen.",
            "Speichern Sie alle Fakten.",
            "Speichern Sie alle Fakturen.",
        ),
        (
            "Check the data storage.",
            ("storage", "Speicher"),
            "Prüfen Sie das Datenlager.",
            "Prüfen Sie den Speichel.",
            "Prüfen Sie den Datenspeicher.",
        ),
        (
            "Check the assignment.",
            ("assignment", "Einsatz"),
            "Prüfen Sie die Aufgabe.",
            "Prüfen Sie die Einsatzaufgabe.",
            "Prüfen Sie den Einsatz.",
        ),
        (
            "Check the storage size.",
            ("storage", "Speicher"),
            "Prüfen Sie die Lagergröße.",
            "Prüfen Sie die Speiche.",
            "Prüfen Sie die Speichergröße.",
        ),
    ],
)
def test_the_likeliest_form_of_a_term_is_found_in_one_search(source, term, free, wrong, right):
    found, searches = translate(source, [free, wrong, right], Term(term[0], (term[1],)))
    assert (found.text, found.free_text, found.terms[0].how) == (right, free, "forced")
    assert len(searches) == 2


def test_a_french_phrase_agrees():
    outputs = ["Ajoutez deux cartes de crédit.", "Ajoutez deux cartes bancaires."]
    found, _ = translate("Add two cards.", outputs, Term("card", ("carte bancaire",)), tgt_lang="fr")
    assert found.text == outputs[1]


def test_a_right_free_translation_is_left_alone():
    found, searches = translate(
        "Upload a file.", ["Laden Sie eine Datei hoch."], Term("upload", ("hochladen",))
    )
    assert (found.terms[0].how, found.free_text, found.review, len(searches)) == ("unaided", None, (), 1)


def test_inflected_sources_match_unless_that_is_turned_off():
    term = Term("vendor", ("Lieferant",))
    found = [
        translate("New vendors.", ["Neue Lieferanten."], term, source_lemmas=s)[0] for s in (None, False)
    ]
    assert [len(each.terms) for each in found] == [1, 0]


@pytest.mark.parametrize(("target", "written"), [("eigen", "Eigene "), ("iOS", "iOS-")])
def test_a_term_takes_a_capital_at_the_start_unless_it_has_its_own(target, written):
    outputs = ["Besondere Felder fehlen.", f"{written[0].lower()}{written[1:]}Felder fehlen."]
    found, _ = translate("Custom fields are missing.", outputs, Term("custom", (target,)))
    assert found.text == f"{written}Felder fehlen."


def test_a_target_inside_anothers_compound_is_asked_for_once():
    outputs = ["Schließen Sie die Klappe und den Hahn.", "Schließen Sie das Ventil und das Zapfventil."]
    terms = Term("valve", ("Ventil",)), Term("tap", ("Zapfventil",))
    found, (_, forced) = translate("Close the valve and the tap.", outputs, *terms)
    assert found.text == outputs[1]
    assert [requirement.count for requirement in forced.requirements] == [1, 1]


def test_a_term_inside_a_longer_term_is_not_written_again():
    source, right = "Ask the data provider.", "Fragen Sie den Datenprovider."
    translator = table_translator({source: {"Fragen Sie den Anbieter.": -1, right: -2}})
    terms = [Term("data provider", ("Datenprovider",)), Term("provider", ("Provider",))]
    (found,) = translator.translate([source], terms=[terms])
    assert (found.text, [term.how for term in found.terms]) == (right, ["forced", "forced"])


@pytest.mark.parametrize(
    ("bad", "log_prob"), [("Zapfen öffnen Sie bitte.", -30), ("Öffnen Sie den Hahn, den Zapfen.", -2)]
)
def test_a_costly_or_doubled_term_is_searched_again_with_the_source_switched(bad, log_prob):
    right = "Öffnen Sie den Zapfen."
    outputs = {"Öffnen Sie den Hahn.": -1, bad: log_prob, right: -35}
    found, searches = translate(
        "Open the tap.", outputs, Term("tap", ("Zapfen",)), table={"Open the Zapfen.": right}
    )
    assert found.text == right
    assert [job.shares for job in searches] == [(1.0,), (1.0,), (0.5, 0.5)]
    assert [finding.kind for finding in found.review] == ["costly-term"]


def test_an_entry_for_another_part_of_speech_is_declined_with_the_reason():
    term = Term("book", ("Handbuch",), part_of_speech="noun")
    found, searches = translate("Please book a room.", ["Bitte buchen Sie ein Zimmer."], term)
    assert (found.terms[0].how, found.terms[0].met, len(searches)) == ("declined", False, 1)
    assert "is for the noun" in found.terms[0].reason


@pytest.mark.parametrize(
    ("source", "target", "free", "is_flagged"),
    [
        ("Please book a room.", "Handbuch", "Bitte buchen Sie.", True),
        ("Please read the book.", "buchen", "Bitte lesen Sie.", True),
        ("Please read the book.", "Handbuch", "Bitte lesen Sie.", False),
        ("Please book a room.", "Buchung", "Bitte zur Buchung.", False),
    ],
)
def test_a_term_that_was_forced_for_another_part_of_speech_is_kept_and_flagged(
    source, target, free, is_flagged
):
    found, _ = translate(source, [free, f"Bitte jetzt {target}."], Term("book", (target,)))
    assert (found.terms[0].met, [f.kind for f in found.review]) == (True, ["part-of-speech"] * is_flagged)


def test_translate_and_check_both_decline_an_entry_inside_a_set_phrase():
    source, free, term = (
        "Log on in order to print.",
        "Melden Sie sich an, um zu drucken.",
        Term("order", ("Auftrag",)),
    )
    found, _ = translate(source, [free, "Melden Sie sich im Auftrag an, um zu drucken."], term)
    checked = check([free], src=[source], src_lang="en", tgt_lang="de", glossary=Glossary([term], "en", "de"))
    assert (found.text, found.terms[0].how, found.review) == (free, "declined", ())
    assert (checked.results[0].terms, checked.results[0].review) == (found.terms, ())


@pytest.mark.parametrize("aside", ["Hahn (Zapfen)", "Hahn &#160;Zapfen"])
def test_a_term_is_not_added_as_an_aside(aside):
    outputs = [f"Öffnen Sie den {words}." for words in ("Hahn", aside, "Zapfen")]
    _, (_, forced, *_) = translate("Open the tap.", outputs, Term("tap", ("Zapfen",)))
    assert any(mark in aside for mark in forced.forbidden)


@pytest.mark.parametrize(("rerank", "taken", "kinds"), [(True, 1, []), (False, 0, ["number"])])
def test_a_candidate_that_passes_the_checks_beats_a_likelier_one(rerank, taken, kinds):
    outputs = ["Warten Sie 51 Minuten.", "Warten Sie 15 Minuten."]
    found, _ = translate("Wait 15 minutes.", outputs, rerank=rerank)
    assert (found.text, [finding.kind for finding in found.review]) == (outputs[taken], kinds)


@pytest.mark.parametrize(
    ("target", "spelling"),
    [
        ("Änderung", "änderung"),
        ("œuvre", "oeuvre"),
        ("Skýdrif™", "SkydrifTM"),
        ("云盘", "Y2"),
        ("Tür", "Tür"),
    ],
)
def test_a_target_that_the_vocabulary_lacks_is_written_otherwise_and_put_right(target, spelling):
    respeller = Respeller(lambda text: all(c.isascii() or c in "äü" for c in text), "Open Y1.")
    assert respeller.spellable(target) == spelling
    assert (
        respeller.restore(f"Y1, ({spelling}), Ver{spelling}")
        == f"Y1, ({target}), Ver{spelling if spelling != 'Y2' else target}"
    )


@pytest.mark.parametrize(
    ("language", "term", "free", "kept", "right"),
    [
        ("de", "Bereich", "Prüfen Sie das Fenster.", "Prüfen Sie das Bereich.", "Prüfen Sie den Bereich."),
        (
            "de",
            "Zone",
            "Ein neues Fenster fehlt.",
            "Ein neues Zone fehlt.",
            "Eine neue Zone fehlt.",
        ),
        ("de", "Zone", "Klicken Sie im Fenster.", "Klicken Sie im Zone.", "Klicken Sie in der Zone."),
        ("de", "Bereich", "Prüfen Sie die Tafel.", "Prüfen Sie die Bereiche.", "Prüfen Sie den Bereich."),
        ("fr", "zone", "Vérifiez le panneau.", "Vérifiez le zone.", "Vérifiez la zone."),
        ("fr", "zone", "Vérifiez le panneau.", "Vérifiez un zone.", "Vérifiez une zone."),
        ("fr", "espace", "Vérifiez le panneau.", "Vérifiez le espace.", "Vérifiez l'espace."),
    ],
)
def test_an_article_that_left_the_beam_is_found_by_its_score(language, term, free, kept, right):
    source = "Check the equipment."
    translator = table_translator({source: {free: -1, kept: -7, right: -4}}, tgt_lang=language)
    with mock.patch.object(TableBackend, "beam_lacks", {right}):
        (found,) = translator.translate([source], terms=[[Term("equipment", (term,))]])
    assert found.text == right


@pytest.mark.parametrize(
    ("term", "wrong", "right"),
    [
        ("Art", "den Art", "die Art"),
        ("Position", "einen neuen Position", "eine neue Position"),
        ("Auftrag", "Ihre Auftrag", "Ihren Auftrag"),
        ("Beleg", "das Beleg", "den Beleg"),
        ("Absperrventil", "den neuen Absperrventil", "das neue Absperrventil"),
    ],
)
def test_an_article_that_the_nouns_gender_rules_out_loses_whatever_its_score(term, wrong, right):
    free, wrong, right = (f"Prüfen Sie {words}." for words in ("das Fenster", wrong, right))
    found, _ = translate("Check the panel.", {free: -1, wrong: -2, right: -9}, Term("panel", (term,)))
    assert found.text == right


def test_the_last_part_of_a_compound_has_the_gender():
    free, wrong, right = (
        f"Prüfen Sie {each}." for each in ("den Satz", "den Lagerprotokoll", "das Lagerprotokoll")
    )
    found, _ = translate(
        "Check the stock record.", {free: -1, wrong: -2, right: -9}, Term("stock", ("Lager",))
    )
    assert found.text == right


@pytest.mark.parametrize(
    ("free", "forced", "other"),
    [
        ("Leute, die Zutritt haben.", "Leute, die Zugriff haben.", "Leute, den Zugriff haben."),
        ("Prüfen Sie die Rechte.", "Prüfen Sie die Zugriff Liste.", "Prüfen Sie den Zugriff Liste."),
    ],
)
def test_a_word_that_is_not_the_nouns_article_stays(free, forced, other):
    found, _ = translate(
        "Those with access.", {free: -1, forced: -2, other: -5}, Term("access", ("Zugriff",))
    )
    assert found.text == forced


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
    assert translate("Expand the rows.", outputs, Term("expand", (verb,)))[0].text == right


@pytest.mark.parametrize(
    ("source", "verb", "forced", "right"),
    [
        ("Moves the row.", "bewegen", "Bewegen Sie die Zeile.", "Bewegt die Zeile."),
        ("Moves the row.", "umsetzen", "Umsetzen Sie die Zeile.", "Setzt die Zeile um."),
        ("Moves the row.", "umsetzen", "Setzen Sie die Zeile um.", "Setzt die Zeile um."),
        ("Moves rows up.", "hochschieben", "Hochschiebt Zeilen.", "Schiebt Zeilen hoch."),
        ("Moves the row.", "umsetzen", "Setzt die Zeile um.", None),
        ("Move the row.", "bewegen", "Bewegen Sie die Zeile.", None),
        ("Moves the row and saves.", "bewegen", "Bewegen Sie die Zeile und speichern Sie.", None),
    ],
)
def test_a_description_that_opens_with_a_forced_verb_stays_one(source, verb, forced, right):
    outputs = {"Verlegt die Zeile.": -1, forced: -2}
    assert translate(source, outputs, Term("move", (verb,)))[0].text == (right or forced)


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
        ("Link", "Link-Ziel", None),
    ],
)
def test_the_first_part_of_a_forced_compound_takes_its_usual_link(target, forced, right):
    found, _ = translate("See the sort entry.", ["Siehe dies.", f"Siehe {forced}."], Term("sort", (target,)))
    assert (found.text, found.terms[0].how) == (f"Siehe {right or forced}.", "forced")


@pytest.mark.parametrize(
    ("term", "forced", "right"),
    [
        (("median", "médian"), "une estimation médian", "une estimation médiane"),
        (("median", "médian"), "le coût médiane", "le coût médian"),
        (("median", "médian"), "le coût de la dose médian", None),
        (("median", "médian"), "une dose un peu médiane", None),
        (("customer", "client"), "la carte client", None),
    ],
)
def test_a_forced_french_adjective_agrees_with_its_noun(term, forced, right):
    source, target = term
    outputs = ["Voici cela.", f"Voici {forced}."]
    found, _ = translate(f"Here is a {source} one.", outputs, Term(source, (target,)), tgt_lang="fr")
    assert found.text == f"Voici {right or forced}."


def test_the_determiner_of_a_forced_french_plural_is_scored_in_each_gender():
    right = "Fermez tous les rassemblements."
    outputs = {"Fermez toutes les réunions.": -1, right: -2, "Fermez toutes les rassemblements.": -3}
    with mock.patch.object(TableBackend, "beam_lacks", {right}):
        found, _ = translate(
            "Close all gatherings.", outputs, Term("gathering", ("rassemblement",)), tgt_lang="fr"
        )
    assert found.text == right


@pytest.mark.parametrize(
    ("source", "term", "forced", "right"),
    [
        ("See the audit results.", "Revision", "Siehe Revision Ergebnisse.", "Siehe Revisionsergebnisse."),
        ("See the audit results.", "Audit", "Siehe Audit Ergebnisse.", "Siehe Audit-Ergebnisse."),
        ("See the SQL audit.", "Kontrolle", "Siehe SQL Kontrolle.", "Siehe SQL-Kontrolle."),
        ("See the audit results.", "Test", "Siehe des Tests Ergebnisse.", None),
        ("The audit has results.", "Kontrolle", "Hat die Kontrolle Ergebnisse.", None),
        ("Please audit now.", "Kontrolle", "Starten Sie Kontrolle jetzt.", None),
        ("See the Weekly audit.", "Kontrolle", "Siehe Weekly Kontrolle.", None),
    ],
)
def test_a_compound_that_the_model_wrote_apart_is_joined(source, term, forced, right):
    found, _ = translate(source, ["Siehe Prüfung.", forced], Term("audit", (term,)), rerank=False)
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
    found, _ = translate("See the sort entry.", ["Siehe dies.", f"Siehe {forced}."], Term("sort", (target,)))
    assert (found.text, found.terms[0].how) == (f"Siehe {right or forced}.", "forced")


@pytest.mark.parametrize(
    ("source", "target", "likelier", "taken"),
    [
        ("record", "Beleg", "Belege", "Beleg"),
        ("zone", "Zone", "Zonen", "Zone"),
        ("client", "Kunde", "Kunden", "Kunden"),
        ("information", "Angabe", "Angaben", "Angaben"),
    ],
)
def test_a_singular_that_can_be_counted_is_not_forced_as_a_plural(source, target, likelier, taken):
    outputs = [f"Löschen Sie {noun}." for noun in ("Daten", likelier, target)]
    assert (
        translate(f"Delete the {source}.", outputs, Term(source, (target,)))[0].text
        == f"Löschen Sie {taken}."
    )


@pytest.mark.parametrize(
    ("source", "ways"), [("Start the upload.", "unaided"), ("Load the upload.", "unmet")]
)
def test_a_term_that_is_only_part_of_another_word_is_met_by_that_words_target(source, ways):
    translator = table_translator({source: "Starten Sie den Upload."})
    terms = [Term("load", ("Load",)), Term("upload", ("Upload",))]
    (found,) = translator.translate([source], terms=[terms])
    assert [term.how for term in found.terms] == [ways, "unaided"]


def test_a_term_that_is_only_inside_an_identifier_is_declined_as_check_does():
    source, terms = "Set format_string now.", [[Term("string", ("Zeichenfolge",))]]
    translator = table_translator(lambda text: {"Setzen Sie X1.": -1, "Setzen Sie X1. Zeichenfolge.": -2})
    (found,) = translator.translate([source], terms=terms)
    (checked,) = check([found.text], src=[source], terms=terms, src_lang="en", tgt_lang="de").results
    assert (found.text, found.terms[0].how, found.review) == ("Setzen Sie format_string.", "declined", ())
    assert "inside format_string" in found.terms[0].reason
    assert (checked.terms, checked.review) == (found.terms, ())


@pytest.mark.parametrize(
    ("source", "taken"), [("Delete the records.", "Belege"), ("Delete the record.", "Beleg")]
)
def test_a_plural_noun_is_forced_as_a_plural(source, taken):
    outputs = [f"Löschen Sie {noun}." for noun in ("Daten", "Beleg", "Belege")]
    assert translate(source, outputs, Term("record", ("Beleg",)))[0].text == f"Löschen Sie {taken}."


def test_a_term_that_is_listed_once_is_switched_wherever_it_stands():
    source, right = "Open the tap near the tap.", "Öffnen Sie den Zapfen am Zapfen."
    outputs = {"Öffnen Sie den Hahn am Hahn.": -1, "Öffnen Sie den Zapfen am Hahn.": -2, right: -3}
    translator = table_translator({source: outputs, "Open the Zapfen near the Zapfen.": right})
    assert translator.translate([source], terms=[[Term("tap", ("Zapfen",))]])[0].text == right


@pytest.mark.parametrize(
    ("free", "taken"), [("Die Steuerung der Arbeit.", "der Arbeit"), ("Die Steuerung of work.", "of work")]
)
def test_forcing_copies_no_source_word_that_the_free_output_translated(free, taken):
    outputs = [free, "Die Controls of work.", "Die Controls der Arbeit."]
    found, _ = translate("The controls of work.", outputs, Term("control", ("Control",)), rerank=False)
    assert found.text == f"Die Controls {taken}."


@pytest.mark.parametrize(
    ("source", "forced", "right"),
    [
        ("External group", "Externes Konzern", "Externer Konzern"),
        ("External group", "Externer Konzern", None),
        ("Which external group", "Welcher externe Konzern", None),
        ("Sorted by groups", "Sortiert nach großen Konzerne", "Sortiert nach großen Konzernen"),
        ("Sorted for groups", "Sortiert für Konzerne", None),
    ],
)
def test_a_noun_without_an_article_agrees_with_its_adjective_and_preposition(source, forced, right):
    outputs = {"Die Gruppe": -1, forced: -2, right or forced: -3}
    assert translate(source, outputs, Term("group", ("Konzern",)), rerank=False)[0].text == (right or forced)
