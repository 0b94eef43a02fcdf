import pytest

from ssp_jax.language.inflection import inflected_forms
from ssp_jax.terms.matcher import SourceMatcher, TargetMatcher
from ssp_jax.terms.sentence_pairs import match_pair
from ssp_jax.terms.term import Term

TARGETS = {
    "de": "Faktura, Space, Prozess, benutzerdefiniert, hochladen, wiederherstellen, Datei hochladen, "
    "sich anmelden, zur Verfügung stellen, gemeinsam genutztes Objekt, die Niederlande, API-Schlüssel, Maß",
    "fr": "carte bancaire, mettre à jour, se connecter, gérer, actif, courriel, pare-feu, l'État, œil",
    "en": "log in, point of sale, onboard, criterion, book",
    "it": "carta bancaria, caricare, tokenizzazione",
}


def found(target, text, mode="compound", language="de"):
    return [text[slice(*span)] for span in TargetMatcher(language, mode).find(target, text)]


@pytest.mark.parametrize("language", TARGETS)
@pytest.mark.parametrize("part_of_speech", [None, "noun", "verb", "adjective"])
def test_every_inflected_form_meets_its_term(language, part_of_speech):
    lemma, compound, exact = (TargetMatcher(language, mode) for mode in ("lemma", "compound", "exact"))
    for target in TARGETS[language].split(", "):
        term = Term("x", (target,), part_of_speech=part_of_speech)
        for form in inflected_forms(target, language, part_of_speech):
            text = " xy ".join(form) + "."
            for spelling in (text, text[0].upper() + text[1:], text.upper()):
                assert all(lemma.locate([term], spelling) + compound.locate([term], spelling)), spelling
            assert all(exact.locate([term], text)) == (f" {target} " in f" {text[:-1]} "), text


@pytest.mark.parametrize(
    ("text", "is_met"),
    [
        ("Wählen Sie die Zeile aus.", True),
        ("Dann wählt er z. B. eine Zeile aus und speichert.", True),
        ("Wählen Sie A, B oder C aus", True),
        ("Wählen Sie die Datei, die Sie suchen, aus.", True),
        ('Wählen Sie "Öffnen" aus, um zu beginnen.', True),
        ("Öffnen Sie das Menü und wählen Sie eine Zeile aus:", True),
        ("Um die Zeile auszuwählen, klicken Sie.", True),
        ("Wählen Sie die Zeile.", False),
        ("Wählen Sie die Zeile ab.", False),
        ("Wählen Sie die Zeile und schicken Sie sie aus.", False),
        ("Wählen Sie eine Zeile aus der Liste.", False),
        ('Wählen Sie eine Zeile aus "Liste".', False),
        ("Wählen Sie eine Zeile. Das Licht geht aus.", False),
        ("Wählen Sie eine Zeile und führen Sie den Job aus.", False),
        ("Wenn Sie wählen, geht das Licht aus.", False),
        ("Beim Wählen geht das Licht aus.", False),
    ],
)
def test_a_separable_verb_is_met_by_its_two_parts_in_one_clause(text, is_met):
    assert len(found("auswählen", text, "lemma")) == is_met


@pytest.mark.parametrize(
    ("target", "text", "expected"),
    [
        ("Faktura", "alle Kundenfakturen", ["fakturen"]),
        ("Buch", "das Bücherregal", ["Bücher"]),
        ("Aufteilung", "die Kontierungsaufteilung", ["aufteilung"]),
        ("Prüfung", "Prüfungs- und Protokolldaten", ["Prüfungs"]),
        ("Startdatum", "das Start- und Enddatum", ["Start-"]),
        ("Art", "Regel- und Zeilenarten", ["-", "arten"]),
        ("Machine Learning", "die Machine-Learning-Bibliothek", ["Machine-Learning"]),
        ("Startdatum", "der Start und das Enddatum", []),
        ("Verweis", "Verweist auf die Liste", []),
        ("Part", "Parteiverarbeitung", []),
    ],
)
def test_a_compound_may_have_linking_letters_and_hyphens(target, text, expected):
    assert found(target, text) == expected
    assert found(target, text, "lemma") == []


@pytest.mark.parametrize("spans", [(None, None), ((0, 5), (9, 12))])
def test_a_target_inside_the_compound_of_another_term_does_not_count_for_both(spans):
    terms = [Term("valve", ("Ventil",), span=spans[0]), Term("tap", ("Zapfventil",), span=spans[1])]
    locate = TargetMatcher("de", "compound").locate
    assert locate(terms, "das Zapfventil") == [None, (4, 14)]
    assert locate(terms, "Zapfventil, Ventil") == [(12, 18), (0, 10)]


def test_nested_sources_may_share_one_compound():
    terms = [Term("account", ("Konto",)), Term("user account", ("Benutzerkonto",))]
    assert all(TargetMatcher("de", "compound").locate(terms, "das Benutzerkonto"))


def test_thousands_of_terms_in_one_line_each_get_an_occurrence():
    entry = Term("valve", ("Ventil",), forbidden=("Hahn",))
    sources, targets = SourceMatcher([entry], "en"), TargetMatcher("de", "compound")
    source, target = "valve " * 5000, "Ventile " * 4000 + "Hahn"
    terms = sources.find(source)
    assert len(set(targets.locate(terms, target)) - {None}) == 4000
    assert targets.violations(terms, target)[-1] == [(32000, 32004)]
    assert len(match_pair(sources, targets, source, target)) == 4000


@pytest.mark.parametrize(
    ("target", "text", "word"),
    [
        ("sich wenden an", "Bitte wenden Sie sich an uns.", "wenden"),
        ("teilnehmen an", "Sie nahmen daran teil.", "nahmen"),
        ("abhängig sein von", "Die Dosis ist vom Gewicht abhängig.", "ist"),
    ],
)
def test_a_german_verb_is_found_apart_from_its_preposition(target, text, word):
    assert found(target, text) == [word]
