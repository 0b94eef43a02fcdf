"""What forcing asks of the search, and which of its outputs it takes. The table stands for the model."""

import pytest

from ssp_jax import Glossary, Term, check
from ssp_jax.translation.strategies.respelling import Respeller
from tests.table_backend import table_translator, translate_line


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
    found, searches = translate_line(source, [free, wrong, right], Term(term[0], (term[1],)))
    assert (found.text, found.free_text, found.terms[0].how) == (right, free, "forced")
    assert len(searches) == 2


@pytest.mark.parametrize(
    ("language", "source", "verb", "wrong", "right"),
    [
        ("de", "It was moved.", "auslagern", "Es wurde auslagern.", "Es wurde ausgelagert."),
        ("de", "Moves the row.", "bewegen", "Bewegen Sie die Zeile.", "Bewegt die Zeile."),
        ("fr", "It moves the row.", "décaler", "Il décaler la ligne.", "Il décale la ligne."),
        ("fr", "It moves the row.", "remettre", "Il remise la ligne.", "Il remet la ligne."),
        ("fr", "It must be moved.", "décaler", "Il doit être décale.", "Il doit être décalé."),
        ("fr", "It moves the row.", "décaler", "Il décalera la ligne.", "Il décale la ligne."),
    ],
)
def test_a_verb_is_forced_in_the_tense_of_its_source(language, source, verb, wrong, right):
    assert (
        translate_line(
            source, ["Ganz anders.", wrong, right], Term("move", (verb,)), tgt_lang=language, rerank=False
        )[0].text
        == right
    )


def test_a_verb_whose_form_in_that_tense_is_forbidden_takes_another():
    term = Term("move", ("bewegen",), forbidden=("bewegt",))
    found, _ = translate_line("Moves the row.", ["Verlegt die Zeile.", "Die Zeile bewegen."], term)
    assert found.text == "Die Zeile bewegen."


def test_a_french_phrase_agrees():
    outputs = ["Ajoutez deux cartes de crédit.", "Ajoutez deux cartes bancaires."]
    found, _ = translate_line("Add two cards.", outputs, Term("card", ("carte bancaire",)), tgt_lang="fr")
    assert found.text == outputs[1]


def test_a_right_free_translation_is_left_alone():
    found, searches = translate_line(
        "Upload a file.", ["Laden Sie eine Datei hoch."], Term("upload", ("hochladen",))
    )
    assert (found.terms[0].how, found.free_text, found.review, len(searches)) == ("unaided", None, (), 1)


def test_inflected_sources_match_unless_that_is_turned_off():
    term = Term("vendor", ("Lieferant",))
    found = [
        translate_line("New vendors.", ["Neue Lieferanten."], term, source_lemmas=s)[0] for s in (None, False)
    ]
    assert [len(each.terms) for each in found] == [1, 0]


@pytest.mark.parametrize(("target", "written"), [("eigen", "Eigene "), ("iOS", "iOS-")])
def test_a_term_takes_a_capital_at_the_start_unless_it_has_its_own(target, written):
    outputs = ["Besondere Felder fehlen.", f"{written[0].lower()}{written[1:]}Felder fehlen."]
    found, _ = translate_line("Custom fields are missing.", outputs, Term("custom", (target,)))
    assert found.text == f"{written}Felder fehlen."


def test_a_target_inside_anothers_compound_is_asked_for_once():
    outputs = ["Schließen Sie die Klappe und den Hahn.", "Schließen Sie das Ventil und das Zapfventil."]
    terms = Term("valve", ("Ventil",)), Term("tap", ("Zapfventil",))
    found, (_, forced) = translate_line("Close the valve and the tap.", outputs, *terms)
    assert found.text == outputs[1]
    assert [requirement.count for requirement in forced.requirements] == [1, 1]


@pytest.mark.parametrize(
    ("source", "forced"),
    [
        (
            "One state of origin asks another state of origin.",
            "Ein Ursprungsstaat fragt einen Ursprungsstaat.",
        ),
        ("The state budget lists state debts.", "Der Staatshaushalt nennt Staatsschulden."),
        ("The state budget is for the state.", "Der Staatshaushalt gilt dem Ursprungsstaat."),
    ],
)
def test_a_term_that_is_needed_twice_may_stand_in_compounds(source, forced):
    outputs = ["Ein Land fragt ein Land.", forced, "Staat Staat ein Land fragt."]
    assert translate_line(source, outputs, Term("state", ("Staat",)))[0].text == forced


def test_a_term_inside_a_longer_term_is_not_written_again():
    source, right = "Ask the data provider.", "Fragen Sie den Datenprovider."
    translator = table_translator({source: {"Fragen Sie den Anbieter.": -1, right: -2}})
    terms = [Term("data provider", ("Datenprovider",)), Term("provider", ("Provider",))]
    (found,) = translator.translate([source], terms=[terms])
    assert (found.text, [term.how for term in found.terms]) == (right, ["forced", "forced"])


@pytest.mark.parametrize(("log_prob", "count"), [(-20, 2), (-40, 1)])
def test_a_term_that_is_listed_once_is_forced_at_its_repeat_unless_that_wrecks_the_line(log_prob, count):
    source, form = "A tap is near all taps.", "Ein {} ist bei allen {}."
    once = {form.format("Zapfen", word): -3 for word in ("Hähnen", "Kränen", "Röhren", "Düsen", "Enden")}
    outputs = {form.format("Hahn", "Hähnen"): -1, **once, form.format("Zapfen", "Zapfen"): log_prob}
    translator = table_translator(lambda _: outputs)
    (found,) = translator.translate([source], terms=[[Term("tap", ("Zapfen",))]])
    assert (found.text.count("Zapfen"), [term.how for term in found.terms]) == (count, ["forced"])


@pytest.mark.parametrize(
    ("bad", "log_prob"), [("Zapfen öffnen Sie bitte.", -30), ("Öffnen Sie den Hahn, den Zapfen.", -2)]
)
def test_a_costly_or_doubled_term_is_searched_again_with_the_source_switched(bad, log_prob):
    right = "Öffnen Sie den Zapfen."
    outputs = {"Öffnen Sie den Hahn.": -1, bad: log_prob, right: -35}
    found, searches = translate_line(
        "Open the tap.", outputs, Term("tap", ("Zapfen",)), table={"Open the Zapfen.": right}
    )
    assert found.text == right
    assert [job.shares for job in searches[:3]] == [(1.0,), (1.0,), (0.5, 0.5)]
    assert [finding.kind for finding in found.review] == ["costly-term"]


@pytest.mark.parametrize(
    ("log_prob", "taken"), [(-31, "Öffnen Sie den Zapfen."), (-40, "Öffnen Sie den Hahn Zapfen.")]
)
def test_a_very_costly_output_gives_way_to_a_clearly_likelier_one_from_the_switched_source(log_prob, taken):
    free, mixed, switched = "Öffnen Sie den Hahn.", "Öffnen Sie den Hahn Zapfen.", "Öffnen Sie den Zapfen."
    answers = iter([mixed, switched])
    outputs = {free: -1, mixed: -35, switched: log_prob}
    translator = table_translator(lambda source: next(answers) if "Zapfen" in source else outputs)
    assert translator.translate(["Open the tap."], terms=[[Term("tap", ("Zapfen",))]])[0].text == taken


@pytest.mark.parametrize("afterthought", ["Das ist ein Zapfen.", "- - - Zapfen"])
def test_a_term_is_not_added_after_the_sentence(afterthought):
    outputs = [
        "Öffnen Sie bitte den Hahn.",
        f"Öffnen Sie bitte den Hahn. {afterthought}",
        "Öffnen Sie den Zapfen.",
    ]
    table = {"Please open the Zapfen now.": dict(zip(outputs, (-1, -2, -3), strict=True))}
    found, _ = translate_line("Please open the tap now.", outputs, Term("tap", ("Zapfen",)), table=table)
    assert found.text == outputs[2]


def test_an_entry_for_another_part_of_speech_is_declined_with_the_reason():
    term = Term("book", ("Handbuch",), part_of_speech="noun")
    found, searches = translate_line("Please book a room.", ["Bitte buchen Sie ein Zimmer."], term)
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
def test_a_lines_own_term_that_was_forced_for_another_part_of_speech_is_kept_and_flagged(
    source, target, free, is_flagged
):
    translator = table_translator({source: {free: -1, f"Bitte jetzt {target}.": -2}})
    (found,) = translator.translate([source], terms=[[Term("book", (target,))]])
    assert (found.terms[0].met, [f.kind for f in found.review]) == (True, ["part-of-speech"] * is_flagged)


def test_translate_and_check_both_decline_an_entry_inside_a_set_phrase():
    source, free, term = (
        "Log on in order to print.",
        "Melden Sie sich an, um zu drucken.",
        Term("order", ("Auftrag",)),
    )
    found, _ = translate_line(source, [free, "Melden Sie sich im Auftrag an, um zu drucken."], term)
    checked = check([free], src=[source], src_lang="en", tgt_lang="de", glossary=Glossary([term], "en", "de"))
    assert (found.text, found.terms[0].how, found.review) == (free, "declined", ())
    assert (checked.results[0].terms, checked.results[0].review) == (found.terms, ())


@pytest.mark.parametrize("aside", ["Hahn (Zapfen)", "Hahn &#160;Zapfen"])
def test_a_term_is_not_added_as_an_aside(aside):
    outputs = [f"Öffnen Sie den {words}." for words in ("Hahn", aside, "Zapfen")]
    _, (_, forced, *_) = translate_line("Open the tap.", outputs, Term("tap", ("Zapfen",)))
    assert any(mark in aside for mark in forced.forbidden)


@pytest.mark.parametrize(("rerank", "taken", "kinds"), [(True, 1, []), (False, 0, ["number"])])
def test_a_candidate_that_passes_the_checks_beats_a_likelier_one(rerank, taken, kinds):
    outputs = ["Warten Sie 51 Minuten.", "Warten Sie 15 Minuten."]
    found, _ = translate_line("Wait 15 minutes.", outputs, rerank=rerank)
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
        translate_line(f"Delete one {source}.", outputs, Term(source, (target,)))[0].text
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
    ("source", "taken"), [("Delete the records.", "Belege"), ("Delete one record.", "Beleg")]
)
def test_a_plural_noun_is_forced_as_a_plural(source, taken):
    outputs = [f"Löschen Sie {noun}." for noun in ("Daten", "Beleg", "Belege")]
    assert translate_line(source, outputs, Term("record", ("Beleg",)))[0].text == f"Löschen Sie {taken}."


def test_of_the_outputs_that_meet_a_term_that_is_listed_once_one_that_has_it_each_time_wins():
    outputs = {
        f"Öffnen Sie den {a} am {b}.": -1 - i
        for i, (a, b) in enumerate([("Hahn", "Hahn"), ("Zapfen", "Hahn"), ("Zapfen", "Zapfen")])
    }
    translator = table_translator(lambda source: outputs)
    (found,) = translator.translate(["Open the tap near the tap."], terms=[[Term("tap", ("Zapfen",))]])
    assert found.text == "Öffnen Sie den Zapfen am Zapfen."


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
    found, _ = translate_line("The controls of work.", outputs, Term("control", ("Control",)), rerank=False)
    assert found.text == f"Die Controls {taken}."


@pytest.mark.parametrize(
    ("source", "wrong", "right"),
    [
        ("The motor does not start.", "Der Motor ist nicht anspringen.", "Der Motor springt nicht an."),
        ("Did the motor start?", "Ist der Motor anspringen?", "Ist der Motor angesprungen?"),
        ("The motor did not start.", "Der Motor angesprungene nicht.", "Der Motor sprang nicht an."),
        ("The motor is not starting.", "Der Motor ist nicht anspringen.", "Der Motor springt nicht an."),
        ("Start the motor.", "Anspringen des Motors.", "Springen Sie den Motor an."),
    ],
)
def test_a_verb_keeps_the_sources_tense_and_mood(source, wrong, right):
    free = (
        "Starten Sie den Motor."
        if source.startswith("Start")
        else "Der Motor startet" + " nicht" * ("not" in source) + "."
    )
    found, _ = translate_line(source, [free, wrong, right], Term("start", ("anspringen",)))
    assert found.text == right


@pytest.mark.parametrize(("log_prob", "kinds"), [(-31, []), (-41, ["costly-term"])])
def test_two_terms_may_cost_more_than_one_before_the_line_is_flagged(log_prob, kinds):
    forced = "Der Akteur sammelt Taler."
    outputs, switched = (
        {"Der Spieler sammelt Münzen.": -1, forced: log_prob},
        {"The Akteur collects Taler.": forced},
    )
    terms = Term("player", ("Akteur",)), Term("coin", ("Taler",))
    found, _ = translate_line("The player collects coins.", outputs, *terms, table=switched)
    assert [finding.kind for finding in found.review] == kinds
