import pytest

from ssp_jax.language.morphology import pronouns
from tests.language.marking import marked


@pytest.mark.parametrize(
    ("text", "gender", "right"),
    [
        ("Sie hat ein [Aggregat], der leise läuft.", "neuter", ["das"]),
        ("Wählen Sie den [Anhang] aus, die Sie löschen.", "masculine", ["der", "den"]),
        ("Die [Kammer], in dem es liegt, ist zu.", "feminine", ["der"]),
        ("Die [Kammer], in der es liegt, ist zu.", "feminine", ["der"]),
        ("Prüfen Sie die Größe des [Anhangs], die begrenzt ist.", "masculine", ["die"]),
    ],
)
def test_a_german_relative_pronoun_follows_the_noun_unless_it_fits_the_one_before(text, gender, right):
    found = pronouns.german_relatives(*marked(text), gender)
    assert [each.partition(", ")[2].removeprefix("in ").split()[0] for each in found] == right


@pytest.mark.parametrize(
    ("text", "gender", "right"),
    [
        ("Prüfen Sie die [Litze] und ersetzen Sie es.", "feminine", ["sie."]),
        ("Prüfen Sie den [Dorn] und ersetzen Sie es.", "masculine", ["er.", "ihn."]),
        ("Legen Sie die [Litze] in das Fach und schließen Sie es.", "feminine", ["es."]),
        ("Prüfen Sie den [Dorn] an den Rädern und ersetzen Sie sie.", "masculine", ["sie."]),
        ("Prüfen Sie die [Litze], wenn es geht, und ersetzen Sie es.", "feminine", ["es."]),
    ],
)
def test_one_german_personal_pronoun_follows_the_noun_unless_it_fits_another(text, gender, right):
    assert [each.split()[-1] for each in pronouns.german_personals(*marked(text), gender, 1)] == right


@pytest.mark.parametrize(
    ("text", "gender", "right"),
    [
        ("Changez la [gaine] s'il est usé.", "feminine", "Changez la gaine si elle est usée."),
        ("Ôtez le [capot] et lavez-la.", "masculine", "Ôtez le capot et lavez-le."),
        ("Ouvrez l'[analyse] pour le modifier.", "feminine", "Ouvrez l'analyse pour la modifier."),
        ("Ôtez la [gaine] pour le laver s'il fuit.", "feminine", "Ôtez la gaine pour la laver si elle fuit."),
        ("Ôtez la [gaine] du câble s'il est usé.", "feminine", None),
        ("Ôtez la [gaine] et le couvercle.", "feminine", None),
    ],
)
def test_a_french_pronoun_follows_the_noun_unless_it_fits_another(text, gender, right):
    plain, noun = marked(text)
    assert pronouns.french_personals(plain, noun, gender, 2) == [right or plain]
