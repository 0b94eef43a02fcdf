import pytest

from ssp_jax import Glossary, Term


def matched(sources, text, lemmas=True):
    terms = [Term(source, ("analysieren" if source == "analyse" else "Ding",)) for source in sources]
    return [(t.source, text[slice(*t.span)]) for t in Glossary(terms, "en", "de").match(text, lemmas=lemmas)]


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("organisation", "organizations"),
        ("authorization", "Authorisation"),
        ("analyse", "analyzed"),
        ("licence", "licenses"),
        ("tumor", "tumours"),
        ("data centre", "datacenter"),
        ("haemoglobin", "hemoglobin"),
        ("edema", "oedema"),
        ("catalog", "catalogues"),
        ("e-mail", "email"),
        ("healthcare", "health care"),
        ("side effect", "side-effects"),
        ("check box", "checkboxes"),
        ("real time", "real-time"),
        ("bill-of-lading", "bill of lading"),
        ("COVID-19", "COVID 19"),
    ],
)
def test_another_spelling_matches_unless_source_forms_are_off(source, written):
    assert matched([source], f"See {written}.") == [(source, written)]
    assert matched([source], f"See {written}.", lemmas=False) == []


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("setup", "We set up a test."),
        ("know-how", "They know how it works."),
        ("read-only", "Read only a line."),
        ("to-do", "You need to do this."),
        ("left-hand", "Use your left hand."),
        ("everyday", "Use it every day."),
        ("username", "The user names the file."),
        ("scoring", "Use no scouring agents."),
        ("notable", "There is no table."),
        ("resign", "Please re-sign it."),
        ("meter", "It is five metres."),
        ("timber", "a warm timbre"),
        ("morning", "in mourning"),
        ("checkbox", "Run the check, box it."),
        ("US-dollar", "give us dollar bills"),
        ("Article 12", "Article 1-2"),
        ("colour", "It was colored."),
    ],
)
def test_another_word_does_not_match(source, text):
    assert matched([source], text) == []


def test_the_entry_that_is_spelt_as_in_the_text_wins():
    assert matched(["program", "programme"], "a programme") == [("programme", "programme")]
