import pytest

from ssp_jax.language.morphology.french_lexicon import noun_features
from ssp_jax.language.morphology.german import is_feminine
from ssp_jax.language.morphology.german_genders import genders_of


@pytest.mark.parametrize(
    ("nouns", "feminine"),
    [
        ("Art Norm ID-Art Zuordnung Geldpolitik Überschrift", True),
        ("Auftrag Bereich Protokoll Seitenbereich Terminplan", False),
        ("Lieferant Kunde Herz Arbeit App Provider Daten Einstellungen", None),
    ],
)
def test_a_german_nouns_forms_show_whether_it_is_feminine_or_leave_doubt(nouns, feminine):
    assert {noun: is_feminine(noun) for noun in nouns.split()} == dict.fromkeys(nouns.split(), feminine)


@pytest.mark.parametrize(
    ("nouns", "genders"),
    [
        ("Beleg Lagerbestand SAP-Bericht Debitor Mitgliedstaat Zeitraum Apparat", {"masculine"}),
        ("Aufkleber Behandler Platzhalter Kunde Faktor Textumlauf Anstieg", {"masculine"}),
        ("Ventil Zapfventil Zentrum Dokument Ergebnis Quadrat Amtsblatt Arzneimittel", {"neuter"}),
        ("Speichern Monitoring Bläschen Lagerfeuer Voriconazol Digoxin", {"neuter"}),
        ("Frist Arbeit Erlaubnis Tastatur Zuordnung Meldepflicht Plombe Kanüle Ärztin", {"feminine"}),
        ("Kundin Akteurin Seitenanzahl Schrittweite Ölakte", {"feminine"}),
        ("Gehalt", {"masculine", "neuter"}),
        ("Daten Einstellungen Leiter Umsatzsteuer", {"masculine", "feminine", "neuter"}),
    ],
)
def test_a_german_noun_has_the_gender_of_its_last_part_or_its_derivation(nouns, genders):
    assert {noun: genders_of(noun) for noun in nouns.split()} == dict.fromkeys(nouns.split(), genders)


@pytest.mark.parametrize(
    ("nouns", "features"),
    [
        ("bordereau soluté Carter blablatage", {("masculine", "singular")}),
        ("gélule collaboratrice blablatisation", {("feminine", "singular")}),
        ("gélules blablatisations", {("feminine", "plural")}),
        ("livre mémoire", {("masculine", "singular"), ("feminine", "singular")}),
        ("prix", {("masculine", "singular"), ("masculine", "plural")}),
        ("PDF blabla-truc", set()),
    ],
)
def test_a_french_noun_is_listed_or_follows_those_that_end_like_it(nouns, features):
    assert {noun: noun_features(noun) for noun in nouns.split()} == dict.fromkeys(nouns.split(), features)
