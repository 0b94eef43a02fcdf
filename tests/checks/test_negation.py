import pytest

from ssp_jax import check
from tests.table_backend import translate_line


@pytest.mark.parametrize(
    ("language", "source", "translation", "is_flagged"),
    [
        ("de", "Do not swallow the tablet.", "Schlucken Sie die Tablette.", True),
        ("de", "Don’t swallow the tablet.", "Schlucken Sie die Tablette.", True),
        ("de", "Swallow the tablet.", "Schlucken Sie die Tablette nicht.", True),
        ("de", "Never take other tablets.", "Nehmen Sie andere Tabletten.", True),
        ("de", "Do not swallow the tablet.", "Schlucken Sie keine Tablette.", False),
        ("de", "That is not allowed here.", "Das ist hier unzulässig.", False),
        ("de", "That is invalid here.", "Das gilt hier nicht.", False),
        ("de", "Costs including but not limited to fees.", "Kosten, insbesondere auch alle Gebühren.", False),
        ("de", "Pay not later than today.", "Zahlen Sie bis heute.", False),
        ("de", "Say whether or not it fits.", "Sagen Sie, ob es passt.", False),
        ("fr", "Do not open the lid.", "Ouvrez le couvercle.", True),
        ("fr", "Open the lid now.", "N’ouvrez pas le couvercle.", True),
        ("fr", "Do not open the lid.", "Ne pas ouvrir le couvercle.", False),
        ("es", "Do not open the lid.", "Abra la tapa ahora.", False),
    ],
)
def test_a_negation_on_one_side_only_is_flagged(language, source, translation, is_flagged):
    (result,) = check([translation], src=[source], src_lang="en", tgt_lang=language).results
    assert [finding.kind for finding in result.review] == ["negation"] * is_flagged


def test_a_candidate_that_keeps_the_negation_is_taken():
    outputs = ["Schlucken Sie die Tablette.", "Schlucken Sie die Tablette nicht."]
    assert translate_line("Do not swallow the tablet.", outputs)[0].text == outputs[1]
