"""The words around a forced term agree with it. The table stands for the model."""

from unittest import mock

import pytest

from ssp_jax import Term
from tests.table_backend import TableBackend, table_translator, translate_line, with_entry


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
        ("fr", "zone", "Vérifiez le panneau.", "Vérifiez un éventuel zone.", "Vérifiez une éventuelle zone."),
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
        ("Quelle", "den Quelle", "die Quelle"),
        ("Position", "einen neuen Position", "eine neue Position"),
        ("Auftrag", "Ihre Auftrag", "Ihren Auftrag"),
        ("Beleg", "das Beleg", "den Beleg"),
        ("Absperrventil", "den neuen Absperrventil", "das neue Absperrventil"),
    ],
)
def test_an_article_that_the_nouns_gender_rules_out_loses_whatever_its_score(term, wrong, right):
    free, wrong, right = (f"Prüfen Sie {words}." for words in ("das Fenster", wrong, right))
    found, _ = translate_line("Check the panel.", {free: -1, wrong: -2, right: -9}, Term("panel", (term,)))
    assert found.text == right


def test_the_last_part_of_a_compound_has_the_gender():
    free, wrong, right = (
        f"Prüfen Sie {each}." for each in ("den Satz", "den Lagerprotokoll", "das Lagerprotokoll")
    )
    found, _ = translate_line(
        "Check the stock record.", {free: -1, wrong: -2, right: -9}, Term("stock", ("Lager",))
    )
    assert found.text == right


@pytest.mark.parametrize(
    ("source", "free", "forced", "other"),
    [
        (
            "Those with access.",
            "Leute, die Zutritt haben.",
            "Leute, die Zugriff haben.",
            "Leute, den Zugriff haben.",
        ),
        (
            "Check the access weekly list.",
            "Prüfen Sie die Rechte.",
            "Prüfen Sie die Zugriff Weekly Liste.",
            "Prüfen Sie den Zugriff Weekly Liste.",
        ),
    ],
)
def test_a_word_that_is_not_the_nouns_article_stays(source, free, forced, other):
    found, _ = translate_line(source, {free: -1, forced: -2, other: -5}, Term("access", ("Zugriff",)))
    assert found.text == forced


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
    assert translate_line(source, outputs, Term("group", ("Konzern",)), rerank=False)[0].text == (
        right or forced
    )


@pytest.mark.parametrize(
    ("continued", "taken"),
    [("reste vide et fermée", "reste vide et fermée"), ("reste vide et close", "reste vide et fermé")],
)
def test_what_follows_a_noun_of_another_gender_is_searched_again_and_taken_if_it_inflects_anew(
    continued, taken
):
    outputs = {
        "Le dossier reste vide et fermé.": -1,
        "Le chemise reste vide et fermé.": -2,
        f"La chemise {continued}.": -3,
    }
    table = {"The chemise is empty and closed.": outputs}
    found, _ = translate_line(
        "The folder is empty and closed.", outputs, Term("folder", ("chemise",)), table=table, tgt_lang="fr"
    )
    assert found.text == f"La chemise {taken}."


def test_a_german_plural_that_looks_like_its_singular_takes_the_number_of_the_source():
    outputs = ["Fragen Sie die Mieter.", "Fragen Sie den Pächter."]
    assert (
        translate_line("Ask the tenants.", outputs, Term("tenant", ("Pächter",)))[0].text
        == "Fragen Sie die Pächter."
    )


def test_a_forced_verb_that_became_a_noun_is_neuter():
    outputs = ["Die Sicherung schlug fehl.", "Die Speichern schlug fehl."]
    assert (
        translate_line("The save failed.", outputs, Term("save", ("speichern",)))[0].text
        == "Das Speichern schlug fehl."
    )


def test_an_adjective_of_a_term_keeps_its_small_letter():
    outputs = ["Es gilt für jeden.", "Es gilt für jedes Betroffenen Person."]
    found, _ = translate_line("It binds every subject.", outputs, Term("subject", ("betroffene Person",)))
    assert found.text == "Es gilt für jede betroffene Person."


@pytest.mark.parametrize(
    ("forced", "right"),
    [
        ("a Official Journal", "an Official Journal"),
        ("an European patent", "a European patent"),
        ("an user", "a user"),
        ("a uninstaller", "an uninstaller"),
        ("a hourly rate", "an hourly rate"),
        ("a SMS", "an SMS"),
        ("a X-ray", "an X-ray"),
        ("an UN report", "a UN report"),
        ("a NATO base", "a NATO base"),
    ],
)
def test_an_english_article_follows_the_sound_of_a_forced_term(forced, right):
    translator = table_translator(
        {"Hier ist ein Ding.": {"Here is a thing.": -1, f"Here is {forced}.": -2}}, "de", "en"
    )
    (found,) = translator.translate(
        ["Hier ist ein Ding."], terms=[[Term("Ding", (forced.partition(" ")[2],))]]
    )
    assert found.text == f"Here is {right}."


@pytest.mark.parametrize(
    ("language", "target", "gender", "wrong", "right"),
    [
        ("de", "Leiter", "feminine", "Prüfen Sie den Leiter.", "Prüfen Sie die Leiter."),
        ("de", "Schild", "neuter", "Prüfen Sie den neuen Schild.", "Prüfen Sie das neue Schild."),
        ("de", "Cookie", "masculine", "Prüfen Sie das Cookie.", "Prüfen Sie den Cookie."),
        ("fr", "voile", "feminine", "Vérifiez le voile.", "Vérifiez la voile."),
        ("fr", "mode d'emploi", "masculine", "Vérifiez la mode d'emploi.", "Vérifiez le mode d'emploi."),
    ],
)
@pytest.mark.parametrize("is_free", [False, True])
def test_the_glossarys_gender_decides(language, target, gender, wrong, right, is_free):
    outputs = {wrong: -2, right: -9} | ({} if is_free else {wrong.replace(target, "Element"): -1})
    term = Term("item", (target,), genders=((target, gender),))
    assert translate_line("Check the item.", outputs, term, tgt_lang=language)[0].text == right


@pytest.mark.parametrize("free", ["Prüfen Sie die Leitern.", "Steigen Sie von der Leiter."])
def test_a_free_translation_in_the_glossarys_gender_stays(free):
    term = Term("ladder", ("Leiter",), genders=(("Leiter", "feminine"),))
    outputs = {free: -1, "Prüfen Sie die Leiter.": -2}
    assert translate_line("Check the ladder.", outputs, term)[0].text == free


@pytest.mark.parametrize(
    ("source", "language", "target", "wrong", "right"),
    [
        ("We need a tool.", "de", "Beleg", "Wir brauchen ein Beleg.", "Wir brauchen einen Beleg."),
        ("It is in the tool and the town.", "de", "Gebiet", "Es liegt in Gebiet und Stadt.", None),
        ("It is in tool 3.", "de", "Gebiet", "Es liegt in Gebiet 3.", None),
        (
            "Stop using the tool.",
            "de",
            "Gerät",
            "Hör auf, die Gerät zu nutzen.",
            "Hör auf, das Gerät zu nutzen.",
        ),
        ("The tool must fit.", "de", "Schalter", "Die Schalter muss passen.", "Der Schalter muss passen."),
        ("That is a tool.", "de", "Beleg", "Das Ergebnis ist ein Beleg.", None),
        ("A tool appears.", "de", "Beleg", "In der Liste erscheint ein Beleg.", None),
        ("Take a tool that fits.", "de", "Gerät", "Nimm ein Gerät, der passt.", "Nimm ein Gerät, das passt."),
        (
            "Take the tool and use it.",
            "de",
            "Zange",
            "Nimm die Zange, nutze es.",
            "Nimm die Zange, nutze sie.",
        ),
        ("Take the tool if it is safe to do so.", "de", "Zange", "Nimm die Zange, wenn es geht.", None),
        (
            "The tool has its own case.",
            "de",
            "Zange",
            "Die Zange hat sein eigenes Etui.",
            "Die Zange hat ihr eigenes Etui.",
        ),
        (
            "The shop has the tool in its box.",
            "de",
            "Zange",
            "Der Laden hat die Zange in seiner Kiste.",
            None,
        ),
        ("He has the tool in his box.", "de", "Zange", "Er hat die Zange in seiner Kiste.", None),
        (
            "Go if there is a tool.",
            "de",
            "Beleg",
            "Geh, wenn es ein Beleg gibt.",
            "Geh, wenn es einen Beleg gibt.",
        ),
        ("The tool is used.", "fr", "pince", "La pince est utilisé.", "La pince est utilisée."),
        (
            "Take the tool if it fits.",
            "fr",
            "pince",
            "Prenez la pince s'il va.",
            "Prenez la pince si elle va.",
        ),
        ("Show a tool.", "fr", "permis", "Montrez une permise.", "Montrez un permis."),
        ("Do not tool this.", "fr", "broyer", "Ne broyer pas ceci.", "Ne pas broyer ceci."),
    ],
)
def test_the_rest_of_the_sentence_follows_the_term(source, language, target, wrong, right):
    free = " ".join("Xyzzy" if word.startswith(target) else word for word in wrong.split())
    outputs = {free: -1, wrong: -2} | ({right: -9} if right else {})
    found, _ = translate_line(source, outputs, Term("tool", (target,)), tgt_lang=language)
    assert found.text == (right or wrong)


@pytest.mark.parametrize(
    ("forced", "right"),
    [
        ("Die Pächter hat beide zu zahlen.", "Die Pächter haben beide zu zahlen."),
        ("Die Pächter hat er gefragt.", None),
    ],
)
def test_an_auxiliary_takes_the_number_of_a_forced_subject(forced, right):
    outputs = ["Die Mieter zahlen.", forced]
    found, _ = translate_line("The tenants must pay.", outputs, Term("tenant", ("Pächter",)), rerank=False)
    assert found.text == (right or forced)


@pytest.mark.parametrize(
    ("free", "right"),
    [
        ("Wir zeigen die Liste der Karte.", "Wir zeigen das Protokoll der Zuordnung."),
        ("Wir zeigen den Protokoll der Karte.", "Wir zeigen den Protokoll der Zuordnung."),
    ],
)
def test_another_noun_is_declined_only_if_forcing_brought_it_in(free, right):
    outputs = {free: -1, "Wir zeigen den Protokoll der Zuordnung.": -2}
    found, _ = translate_line("We show the log of the map.", outputs, Term("map", ("Zuordnung",)))
    assert found.text == right


@pytest.mark.parametrize(
    ("source", "forced"),
    [
        ("It is safer than that.", "Es ist gefahrloser als das."),
        ("It is the safest one.", "Es ist das gefahrloseste."),
    ],
)
def test_a_german_adjective_is_forced_in_the_degree_of_its_source(source, forced):
    outputs = ["Es ist doch sicherer.", "Es ist gefahrlos als das.", forced]
    assert translate_line(source, outputs, Term("safe", ("gefahrlos",)))[0].text == forced


@pytest.mark.parametrize(
    ("source", "forced", "other", "is_mended"),
    [
        (
            "Only authorised staff enter.",
            "Nur befugt Mitarbeiter gehen hinein.",
            "Nur befugte Mitarbeiter gehen hinein.",
            True,
        ),
        (
            "He is authorised to buy.",
            "Er ist befugt Waren zu kaufen.",
            "Er ist befugte Waren zu kaufen.",
            False,
        ),
    ],
)
def test_a_german_adjective_before_its_noun_is_declined(source, forced, other, is_mended):
    outputs = {"Nur wer es darf, tut es.": -1, forced: -2, other: -9}
    found, _ = translate_line(source, outputs, Term("authorised", ("befugt",)), rerank=False)
    assert found.text == (other if is_mended else forced)


@pytest.mark.parametrize(
    ("free", "expected"),
    [
        ("Es gilt auf das Ersuchen.", "Es gilt auf den Antrag."),
        ("Es gilt auf Ersuchen.", "Es gilt auf Antrag."),
    ],
)
def test_a_noun_gets_its_sources_article_unless_the_free_translation_has_none_either(free, expected):
    outputs = {free: -1, "Es gilt auf Antrag.": -2, "Es gilt auf den Antrag.": -9}
    assert with_entry("It applies at the request.", "request=Antrag", outputs) == expected


def test_an_article_that_forcing_lost_merges_with_its_preposition():
    outputs = {"Es liegt im Raum.": -1, "Es liegt in Gebiet.": -2, "Es liegt im Gebiet.": -9}
    assert with_entry("It is in the tool.", "tool=Gebiet", outputs) == "Es liegt im Gebiet."


def test_a_german_adjective_that_is_listed_for_a_noun_moves_before_the_other_noun():
    outputs = {"Die Quote ist hoch.": -1, "Der Anteil prozentual ist hoch.": -2}
    line = [Term("percentage", ("prozentual",))]
    translator = table_translator(lambda _: outputs)
    (found,) = translator.translate(["The match percentage is high."], terms=[line])
    assert found.text == "Der prozentuale Anteil ist hoch."


@pytest.mark.parametrize(
    ("source", "term", "wrong", "right"),
    [
        (
            "Each 15 mg pill is white.",
            "pill",
            "Jedes 15 mg Tablette ist weiß.",
            "Jede 15 mg Tablette ist weiß.",
        ),
        ("The 15 mg of pill are white.", "pill", "Die 15 mg Granulat sind weiß.", None),
        ("It has 98 pills.", "pills", "Es hat 98 Tablette.", "Es hat 98 Tabletten."),
        ("It has the minutes.", "minutes", "Es hat das Protokoll.", None),
    ],
)
def test_a_noun_agrees_across_a_measure_and_with_a_count(source, term, wrong, right):
    target = next(word for word in ("Tablette", "Granulat", "Protokoll") if word in wrong)
    outputs = {wrong.replace(target, "Ding"): -1, wrong: -2, right or "Es hat die Protokolle.": -5}
    assert translate_line(source, outputs, Term(term, (target,)))[0].text == (right or wrong)


@pytest.mark.parametrize(
    ("source", "entry", "forced", "right"),
    [
        (
            "Click the Go button.",
            "button=Schaltfläche",
            "Klicken Sie auf den Schaltfläche Los.",
            "Klicken Sie auf die Schaltfläche Los.",
        ),
        (
            "The resulting array fits.",
            "array=Matrix",
            "Das daraus folgende Matrix passt.",
            "Die daraus folgende Matrix passt.",
        ),
        (
            "It turns into a decision.",
            "decision=Entscheidung",
            "Es wird zu Entscheidung.",
            "Es wird zu einer Entscheidung.",
        ),
        ("It is in a paragraph.", "paragraph=Absatz", "Es ist in Absatz 1.", None),
        ("With this service it is possible to:", "service=Dienst", "Mit diesem Dienst ist es möglich:", None),
        ("See Windows 10 settings.", "settings=Einstellung", "Öffnen Sie die Einstellung.", None),
        (
            "Add the page count.",
            "page count=Seitenanzahl",
            "Nehmen Sie den Seitenanzahl.",
            "Nehmen Sie die Seitenanzahl.",
        ),
    ],
)
def test_a_german_phrase_gets_its_article(source, entry, forced, right):
    outputs = {"Das ist so.": -1, right or forced: -9, forced: -2}
    assert with_entry(source, entry, outputs, rerank=False) == (right or forced)
