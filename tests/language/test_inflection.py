import pytest

from ssp_jax.language.inflection import inflected_forms, plural_forms, tense_forms, word_class
from ssp_jax.language.morphology.german import compared_forms


def forms(phrase, language, part_of_speech=None):
    given, *others = inflected_forms(phrase, language, part_of_speech)
    assert given == (phrase,)
    return ["…".join(form) for form in others]


@pytest.mark.parametrize(
    ("language", "phrase", "expected"),
    [
        ("de", "Lieferant", "Lieferanten"),
        ("de", "Vertrag", "Verträge, Vertrags, Verträgen"),
        ("de", "Vorgang", "Vorgänge, Vorgängen, Vorgangs"),
        ("de", "Industrie", "Industrien"),
        ("de", "Recht", "Rechte, Rechten, Rechts, Rechtes"),
        ("de", "Log", "Logs"),
        ("de", "Typ", "Typen, Typs"),
        ("de", "Olympische Spiele", "Olympischen Spiele, Olympischer Spiele, Olympischen Spielen"),
        ("fr", "contact étroit", "contacts étroits"),
        ("de", "Konto", "Konten, Kontos"),
        ("de", "Prozess", "Prozesse, Prozesses, Prozessen"),
        ("de", "Überwachung", "Überwachungen"),
        ("de", "Faktura", "Fakturen"),
        ("de", "Space", "Spaces"),
        ("de", "Service", "Services"),
        ("de", "Knowledge Base", "Knowledge Bases"),
        ("de", "Sechskantschraube", "Sechskantschrauben"),
        ("de", "Terminplan", "Terminpläne, Terminplänen, Terminplans"),
        ("de", "API-Schlüssel", "API-Schlüssels, API-Schlüsseln"),
        ("de", "Verträge", "Verträgen"),
        ("de", "hoch", "hohe, hohen, hoher, hohes, hohem"),
        ("de", "personenbezogene Daten", "personenbezogenen Daten, personenbezogener Daten"),
        ("fr", "normal", "normale, normales, normaux"),
        ("fr", "partiel", "partielle, partielles, partiels"),
        ("fr", "fréquent", "fréquente, fréquentes, fréquents"),
        ("fr", "carte bancaire", "cartes bancaires"),
        ("fr", "pomme de terre", "pommes de terre"),
        ("fr", "système d'exploitation", "systèmes d'exploitation"),
        ("fr", "site web", "sites web"),
        ("fr", "bail", "baux"),
        ("fr", "cheval", "chevaux"),
        ("fr", "courriel", "courriels"),
        ("fr", "utilisateur", "utilisateurs"),
        ("fr", "actif", "active, actifs, actives"),
        ("en", "point of sale", "points of sale"),
        ("en", "child", "children"),
        ("en", "deploy", "deploys, deployed, deploying"),
        ("it", "carta bancaria", "carte bancarie"),
        ("it", "fattura", "fatture"),
        ("fr", "aigu", "aiguë, aigus, aiguës"),
        ("de", "Betroffener", "Betroffene, Betroffenen, Betroffenem"),
        ("en", "cancel", "cancels, canceled, cancelled, canceling, cancelling"),
        ("de", "Ort", "Orte, Orten, Ortes, Orts"),
        ("de", "Tagesdosis", "Tagesdosen"),
        ("de", "Dragee", "Dragees"),
        ("ro", "mapă", "mapa, mape, mapei, mapele, mapelor"),
        ("ro", "canulă", "canula, canulei, canule, canulele, canulelor"),
        (
            "ro",
            "cod de acces",
            "codul de acces, codului de acces, coduri de acces, codurile de acces, codurilor de acces",
        ),
        (
            "ro",
            "reacție adversă",
            "reacția adversă, reacției adverse, reacții adverse, reacțiile adverse, reacțiilor adverse",
        ),
    ],
)
def test_a_term_has_its_usual_forms_and_no_others(language, phrase, expected):
    assert sorted(forms(phrase, language)) == sorted(expected.split(", "))


@pytest.mark.parametrize(
    ("language", "phrase", "expected"),
    [
        ("de", "hochladen", "laden…hoch, lädt…hoch, hochlädt, hochgeladen, hochzuladen, hochgeladene"),
        ("de", "Datei hochladen", "laden…Datei hoch, Datei hochgeladen, Datei hochzuladen"),
        ("de", "zur Verfügung stellen", "stellt…zur Verfügung, zur Verfügung zu stellen"),
        ("de", "wiederherstellen", "stellen…wieder her, wiederhergestellt"),
        ("de", "übernehmen", "übernimmt, übernommen"),
        ("de", "auffrischen", "frischt…auf, aufgefrischt"),
        ("de", "anbieten", "bietet…an, angeboten"),
        ("de", "entstehen", "entsteht, entstanden, entstand"),
        ("de", "neu hochfahren", "fährt…neu hoch, neu hochgefahren"),
        ("de", "abschließen", "schließt…ab, abgeschlossen"),
        ("de", "begleiten", "begleitet, begleitete"),
        ("de", "absolvieren", "absolviert, absolvierte"),
        ("de", "erkennen", "erkennt, erkannt"),
        ("de", "umsetzen", "setzt…um, umgesetzt"),
        ("de", "benutzerdefiniert", "benutzerdefinierte, benutzerdefinierten, benutzerdefiniertes"),
        ("de", "europäische Union", "europäischen Union, europäischen Unionen"),
        ("de", "das Vereinigte Königreich", "Vereinigtes Königreich, Vereinigten Königreichs"),
        ("de", "Rat der Europäischen Union", "Rates der Europäischen Union"),
        ("ro", "rezilia", "reziliat, reziliată, reziliate, reziliați, reziliază"),
        ("fr", "générer", "génère, générez, généré"),
        ("fr", "gérer", "gère, gérez, géré, gérées"),
        ("fr", "télécharger", "téléchargez, téléchargeant"),
        ("fr", "mettre à jour", "mettez à jour, mis à jour, mise à jour"),
    ],
)
def test_the_forms_that_running_text_needs_are_among_the_first_twelve(language, phrase, expected):
    assert set(expected.split(", ")) <= set(forms(phrase, language)[:11])


@pytest.mark.parametrize(
    ("language", "phrase"),
    [
        *(("de", text) for text in ("Daten", "Einstellungen", "API", "PowerPoint", "in Kraft", "online", "")),
        *(("en", text) for text in ("settings", "information", "custom", "new")),
        ("fr", "données personnelles"),
        ("vi", "tệp"),
        ("zh", "文件"),
    ],
)
def test_names_plurals_and_words_without_forms_stay_as_they_are(language, phrase):
    assert forms(phrase, language) == []


@pytest.mark.parametrize(
    ("noun", "plurals"),
    [
        ("Regel", ["Regeln"]),
        ("Boden", ["Böden"]),
        ("Ziel", ["Ziele", "Zielen"]),
        ("Test", ["Tests"]),
        ("Pumpentest", ["Pumpentests"]),
        ("Klick", ["Klicks"]),
        ("Quellcode", ["Quellcodes"]),
        ("Hotel", ["Hotels"]),
        ("Film", ["Filme", "Filmen"]),
        ("Faktor", ["Faktoren"]),
        ("Staat", ["Staaten"]),
        ("Datenbank", ["Datenbanken"]),
        ("Kopfschmerz", ["Kopfschmerzen"]),
        ("Textfeld", ["Textfelder", "Textfeldern"]),
        ("Gemeinde", ["Gemeinden"]),
        ("Phänomen", ["Phänomene", "Phänomenen"]),
        ("Sitzbank", ["Sitzbänke", "Sitzbänken"]),
        ("Unterschied", ["Unterschiede", "Unterschieden"]),
        ("Drehzahlbereich", ["Drehzahlbereichen", "Drehzahlbereiche"]),
        ("Visier", ["Visiere", "Visieren"]),
        ("Stillstand", []),
        ("Wachstum", []),
        ("Schalter", []),
        ("Ufer", []),
        ("Wohngebäude", []),
    ],
)
def test_a_german_noun_has_plurals_of_its_own_unless_its_singular_is_one(noun, plurals):
    assert plural_forms(noun, "de") == plurals


def test_a_verb_whose_prefix_does_not_separate_stays_whole():
    assert not any(
        "…" in form for verb in ("übersetzen", "umfassen", "antworten") for form in forms(verb, "de")
    )


def test_the_part_of_speech_settles_what_the_spelling_leaves_open():
    assert forms("book", "en", "noun") == ["books"]
    assert "booked" in forms("book", "en", "verb")
    assert forms("pouvoir", "fr", "noun") == ["pouvoirs"]
    assert forms("Microsoft", "de-AT", "proper noun") == []


def test_an_unknown_word_inflects_like_common_words_with_its_ending():
    assert "tokenizzazioni" in forms("tokenizzazione", "it")


def test_german_spelling_shows_the_word_class():
    phrases = "Handbuch", "offene Position", "Datei hochladen", "offen"
    assert [word_class(phrase, "de") for phrase in phrases] == ["noun", "noun", "verb", "adjective"]


def test_the_third_person_of_a_verb_in_eer_is_no_participle():
    assert tense_forms("créer", "fr", "present")[0] == ("crée",)
    assert ("crée",) not in tense_forms("créer", "fr", "past")


def test_the_present_of_a_verb_in_ir_is_no_participle():
    forms = [form for (form,) in tense_forms("établir", "fr", "present")]
    assert "établit" in forms
    assert not {"établi", "établie", "établis", "établies"} & set(forms)


@pytest.mark.parametrize(
    ("verb", "participle"),
    [
        ("remplir", "rempli"),
        ("ouvrir", "ouvert"),
        ("révéler", "révélé"),
        ("résoudre", "résolu"),
        ("téléverser", "téléversé"),
        ("préremplir", "prérempli"),
    ],
)
def test_a_french_past_starts_with_the_participle(verb, participle):
    assert tense_forms(verb, "fr", "past")[0] == (participle,)


def test_a_french_noun_in_x_is_its_own_plural():
    assert plural_forms("contentieux", "fr") == []


@pytest.mark.parametrize(
    "forms",
    [
        "kurz kürzer kürzeste",
        "gut besser beste",
        "groß größer größte",
        "teuer teurer teuerste",
        "gefahrlos gefahrloser gefahrloseste",
    ],
)
def test_a_german_adjective_is_compared(forms):
    adjective, *compared = forms.split()
    assert [compared_forms(adjective, degree)[0] for degree in ("comparative", "superlative")] == compared
