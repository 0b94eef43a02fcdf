import pytest

from ssp_jax import Glossary, Term, UserError
from ssp_jax.terms.matcher import with_spans


def matched(terms, text, languages=("en", "de"), lemmas=True):
    return [text[slice(*term.span)] for term in Glossary(terms, *languages).match(text, lemmas=lemmas)]


@pytest.mark.parametrize(
    ("source", "target", "text", "expected"),
    [
        ("vendor", "Lieferant", "We have three new Vendors.", ["Vendors"]),
        ("deploy", "implementieren", "She deploys what was deployed.", ["deploys", "deployed"]),
        ("pay", "entrichten", "It shall be paid, or was paid.", ["paid", "paid"]),
        ("cancel", "aufheben", "It was cancelled or canceled.", ["cancelled", "canceled"]),
        ("bind", "verpflichten", "They are bound.", ["bound"]),
        ("policy", "Richtlinie", "all policies", ["policies"]),
        ("point of sale", "Kasse", "points of sale", ["points of sale"]),
        ("NGO", "NRO", "NGOs, ngos", ["NGOs"]),
        ("webhook", "Webhook", "two webhooks", ["webhooks"]),
        ("meeting", "Besprechung", "We met at two meetings.", ["meetings"]),
        ("meet", "treffen", "We met at the meeting.", ["met"]),
        ("leave", "Urlaub", "He left, leaving.", []),
        ("state", "Zustand", "As stated, it states the states.", ["states"]),
        ("update", "aktualisieren", "Install the updates.", []),
        ("settings", "Einstellungen", "a setting, a set", []),
        ("custom", "benutzerdefiniert", "customs", []),
        ("good", "Ware", "better, best", []),
        ("refer to", "sich beziehen auf", "It refers to that.", ["refers to"]),
        ("be liable", "haftbar sein", "They are liable.", ["are liable"]),
        ("turn off", "abschalten", "Turn the big pump off, or he turns it off later.", ["Turn"]),
        ("turn off", "abschalten", "He turned it off before noon.", ["turned"]),
        ("turn on", "einschalten", "Turn the knob on the left.", []),
        ("check in", "einchecken", "Check the value in and around the table.", []),
        ("set up", "einrichten", "Set the timer up to an hour.", []),
        ("take into account", "berücksichtigen", "It takes all known risks into account.", ["takes"]),
        ("take into account", "berücksichtigen", "Take costs into account.", ["Take"]),
        ("make available", "bereitstellen", "We made the data available to all.", ["made"]),
        ("make public", "veröffentlichen", "Make a new public key.", []),
        ("change in control", "Kontrollwechsel", "Change the password in control panel.", []),
        ("put in order", "ordnen", "Put the lid back in order to start.", []),
        ("put in place", "einrichten", "They put pumps in place of valves.", []),
    ],
)
def test_an_inflected_source_matches_only_as_the_same_word(source, target, text, expected):
    assert matched([Term(source, (target,))], text) == expected


def test_the_rest_of_a_split_verb_is_no_term_of_its_own():
    terms = [Term("take into account", ("berücksichtigen",)), Term("account", ("Konto",))]
    assert matched(terms, "Take the risk into account for each account.") == ["Take", "account"]


def test_without_a_target_to_tell_by_only_usual_verbs_match_in_the_past():
    terms = [Term(source, ("文",)) for source in ("deploy", "market")]
    assert matched(terms, "deployed, marketed, marketing, markets", ("en", "zh")) == ["deployed", "markets"]


def test_a_german_noun_is_not_found_in_a_verb():
    terms = [Term("Speicher", ("memory",)), Term("Faktura", ("invoice",))]
    assert matched(terms, "Fakturen speichern in Speichern", ("de", "en")) == ["Fakturen", "Speichern"]


def test_lemmas_are_refused_without_a_dictionary_only_if_they_were_asked_for():
    terms = [Term("tệp", ("file",))]
    assert matched(terms, "tệp", ("vi", "en"), lemmas=None) == ["tệp"]
    assert matched([Term("file", ("Datei",))], "files", lemmas=None) == ["files"]
    with pytest.raises(UserError, match="no dictionary"):
        matched(terms, "tệp", ("vi", "en"))


def test_a_case_sensitive_entry_needs_its_own_capitals():
    name, word = Term("Windows", ("Windows",), case_sensitive=True), Term("window", ("Fenster",))
    assert matched([name], "windows, Windows, WINDOWS") == ["Windows"]
    found = Glossary([word, name], "en", "de").match("Close the windows in Windows.", lemmas=True)
    assert [term.targets[0] for term in found] == ["Fenster", "Windows"]


def test_a_line_s_own_term_is_placed_on_an_inflected_source_if_it_has_no_exact_one():
    terms = [Term("space", ("Space",)), Term("item", ("Position",))]
    assert [term.span for term in with_spans(terms, "items, spaces, item", "en")] == [(7, 13), (15, 19)]
    assert with_spans(terms, "spaces", "en", lemmas=False) == terms


def test_two_spellings_of_a_line_s_term_share_its_only_occurrence():
    terms = [Term("Action", ("Aktion",)), Term("action", ("Aktion",))]
    assert [term.span for term in with_spans(terms, "an action", "en")] == [(3, 9), (3, 9)]


@pytest.mark.parametrize(
    ("source", "target", "text", "is_found"),
    [
        ("safe", "gefahrlos", "It is safer than that.", True),
        ("safe", "gefahrlos", "Choose a safer method.", True),
        ("big", "groß", "It is bigger than that.", True),
        ("cheap", "preiswert", "Take the cheapest.", True),
        ("heavy", "schwer", "That box is heavier.", True),
        ("safe", "Tresor", "It is safer than that.", False),
        ("low", "gering", "Lower the arm.", False),
        ("low", "gering", "It helps to lower blood pressure.", False),
        ("clean", "rein", "The vacuum cleaner bag is full.", False),
    ],
)
def test_an_adjective_matches_where_it_is_compared(source, target, text, is_found):
    assert bool(Glossary([Term(source, (target,))], "en", "de").match(text, lemmas=True)) == is_found


@pytest.mark.parametrize(
    ("source", "target", "text"),
    [("adviser", "conseiller", "Ask two advisers."), ("advise", "conseiller", "She advised us.")],
)
def test_a_french_target_that_is_a_noun_and_a_verb_stands_for_either(source, target, text):
    assert Glossary([Term(source, (target,))], "en", "fr").match(text, lemmas=True)
