"""A forced verb gets its mood and its complements. The table stands for the model."""

import pytest

from ssp_jax import Term
from tests.table_backend import TableBackend, translate_line, with_entry


@pytest.mark.parametrize(
    ("language", "source", "entry", "outputs"),
    [
        (
            "de",
            "Fit the sensor.",
            "fit=anbringen",
            "Montage des Sensors.|Anbringen des Sensors.|Bringen Sie den Sensor an.",
        ),
        (
            "de",
            "Never open it.",
            "open=aufschrauben",
            "Nie öffnen.|Nie schrauben es auf.|Schrauben Sie es nie auf.",
        ),
        (
            "de",
            "Please keep it.",
            "keep=aufheben",
            "Bitte halten.|Sie können es aufheben.|Bitte heben Sie es auf.",
        ),
        (
            "fr",
            "Save the data.",
            "save=sauvegarder",
            "Garder les données.|Si vous sauvegardez les données.|Sauvegardez les données.",
        ),
        ("fr", "Do not use it.", "use=employer", "Ne pas utiliser.|N'employer ceci.|N'employez pas ceci."),
    ],
)
def test_an_instruction_is_searched_again_from_its_imperative(language, source, entry, outputs):
    outputs = outputs.split("|")
    assert with_entry(source, entry, outputs, language) == outputs[-1]


def test_after_we_a_verb_is_in_the_present():
    outputs = ["Nous gardons tout.", "Nous héberger tout.", "Nous hébergerons tout.", "Nous hébergeons tout."]
    assert with_entry("We store it all.", "store=héberger", outputs, "fr") == outputs[-1]


def test_a_participle_after_a_plural_of_etre_is_a_plural():
    outputs = ["Ceux qui trichent seront bloqués.", "Ceux qui trichent seront banni."]
    found = with_entry("Those who cheat will be blocked.", "block=bannir", outputs, "fr")
    assert found == "Ceux qui trichent seront bannis."


def test_a_rare_imperative_is_not_written_twice():
    outputs = ["Garder les données.", "Vous pouvez les reconduire.", "Reconduisez-les."]
    assert with_entry("Renew them.", "renew=reconduire", outputs, "fr") == outputs[-1]


def test_the_verb_of_the_free_instruction_can_be_exchanged():
    outputs = ["Melden Sie sich mit dem Code an, um zu drucken.", "Melden Sie sich einwählen mit dem Code."]
    found = with_entry("Log in with the code to print.", "log in=sich einwählen", outputs, "de")
    assert found == "Wählen Sie sich mit dem Code ein, um zu drucken."


@pytest.mark.parametrize(
    ("source", "forced"),
    [
        ("Fit the sensor.", "Den Sensor anbringen."),
        ("Fit the sensor", "Anbringen des Sensors"),
        ("Fit guides help.", "Hilfen zum Anbringen helfen."),
    ],
)
def test_an_infinitive_a_heading_and_a_statement_stay(source, forced):
    outputs = ["Montage hilft.", forced, "Bringen Sie den Sensor an."]
    assert with_entry(source, "fit=anbringen", outputs, "de") == forced


@pytest.mark.parametrize(
    ("language", "source", "target", "forced", "right"),
    [
        ("de", "He joins now.", "sich anschließen", "Er schließt jetzt an.", "Er schließt sich jetzt an."),
        (
            "de",
            "Today we join.",
            "sich anschließen",
            "Heute schließen wir an.",
            "Heute schließen wir uns an.",
        ),
        ("de", "He was joined.", "sich anschließen", "Er wurde angeschlossen.", None),
        ("de", "He joins the pipes.", "sich anschließen", "Er schließt die Rohre an.", None),
        (
            "de",
            "He joins the trial.",
            "teilnehmen an",
            "Er nimmt der Studie teil.",
            "Er nimmt an der Studie teil.",
        ),
        ("de", "Now he joins.", "teilnehmen an", "Jetzt nimmt der Mann teil.", None),
        ("fr", "He joins now.", "s'affilier", "Il affilie maintenant.", "Il s'affilie maintenant."),
        ("fr", "He hardly joins.", "s'affilier", "Il n'affilie jamais.", "Il ne s'affilie jamais."),
        (
            "fr",
            "You can join now.",
            "s'affilier",
            "Vous pouvez affilier ici.",
            "Vous pouvez vous affilier ici.",
        ),
        ("fr", "Then join now.", "s'affilier", "Ensuite, affiliez ici.", "Ensuite, affiliez-vous ici."),
        ("fr", "You can join now.", "s'affilier", "Vous pouvez vous affilier ici.", None),
        ("fr", "He has joined.", "s'affilier", "Il est affilié.", None),
    ],
)
def test_a_verb_gets_its_pronoun_and_its_preposition(monkeypatch, language, source, target, forced, right):
    free = {"de": "Er tritt jetzt bei.", "fr": "Il adhère maintenant."}[language]
    outputs = {free: -1, forced: -2} | ({right: -1.5} if right else {})
    monkeypatch.setattr(TableBackend, "beam_lacks", {right})
    assert with_entry(source, f"join={target}", outputs, language) == (right or forced)


@pytest.mark.parametrize(
    ("verb", "forced", "right"),
    [
        ("verwerfen", "Der Richter verworfen den Antrag.", "Der Richter verwarf den Antrag."),
        ("abweisen", "Die Richter abgewiesen den Antrag.", "Die Richter wiesen den Antrag ab."),
        ("verwerfen", "Der Richter hat den Antrag verworfen.", "Der Richter hat den Antrag verworfen."),
    ],
)
def test_a_participle_without_an_auxiliary_becomes_the_past_tense(verb, forced, right):
    outputs = {"Das Gericht lehnte den Antrag ab.": -1, right: -9, forced: -2}
    found, _ = translate_line("The court dismissed the claim.", outputs, Term("dismiss", (verb,)))
    assert found.text == right


@pytest.mark.parametrize(
    ("free", "right"), [("Inscrivez le nom.", "Saisissez le nom."), ("Inscrire le nom.", "Saisir le nom.")]
)
def test_a_french_instruction_keeps_the_mood_of_the_free_translation(free, right):
    assert with_entry("Enter the name.", "enter=saisir", [free, "Saisir le nom."], "fr") == right
