import pytest

from ssp_jax import Glossary, Term
from ssp_jax.terms.senses import choose_entries

NOUN = Term("update", ("Aktualisierung",), part_of_speech="noun")
VERB = Term("update", ("aktualisieren",), part_of_speech="verb")


def chosen(entries, line, language="en", tgt_lang=None):
    tgt_lang = tgt_lang or ("de" if language == "en" else "en")
    terms = Glossary(entries, language, tgt_lang).match(line, lemmas=True)
    applied, declined = choose_entries(line, language, terms, tgt_lang)
    return [term.targets for term in applied], declined


@pytest.mark.parametrize(
    ("line", "entry"),
    [
        ("The update takes five minutes.", NOUN),
        ("Install the security update.", NOUN),
        ("Check for updates", NOUN),
        ("Update failed.", NOUN),
        ("Update the driver", VERB),
        ("Please update", VERB),
        ("Do not update drivers.", VERB),
        ("The service updates the index.", VERB),
        ("It was updated.", VERB),
        ("It is used to update drivers.", VERB),
        ("Log on in order to update drivers.", VERB),
    ],
)
def test_of_two_entries_the_fitting_one_applies(line, entry):
    assert chosen([NOUN, VERB], line)[0] == chosen([VERB, NOUN], line)[0] == [entry.targets]


def test_a_participle_that_looks_like_its_verb_is_no_noun():
    assert chosen([Term("reset", ("zurücksetzen",), part_of_speech="verb")], "It is reset daily.")[0]


def test_an_entry_for_another_part_of_speech_is_declined_with_the_reason():
    applied, [declined] = chosen([Term("book", ("Handbuch",), part_of_speech="noun")], "Please book a room.")
    assert applied == []
    assert declined.term.span == (7, 11)
    assert declined.reason == 'The entry is for the noun, and "book" is a verb here.'


@pytest.mark.parametrize(
    ("line", "is_declined"),
    [("Lists the fields.", True), ("Lists the buyer must send", False), ("Lists of fields", False)],
)
def test_a_word_in_s_that_opens_a_text_before_an_article_is_a_verb(line, is_declined):
    applied, _ = chosen([Term("list", ("Liste",), part_of_speech="noun")], line)
    assert applied == ([] if is_declined else [("Liste",)])


def test_in_doubt_an_entry_applies_and_either_of_two_will_do():
    assert chosen([NOUN], "Update") == ([NOUN.targets], [])
    assert chosen([NOUN, VERB], "Update") == ([NOUN.targets + VERB.targets], [])


def test_an_entry_without_a_part_of_speech_applies_where_the_others_do_not():
    entries = [Term("update", ("Update",)), VERB]
    assert chosen(entries, "Update it.")[0] == [VERB.targets]
    assert chosen(entries, "Get the update.")[0] == [("Update",)]


@pytest.mark.parametrize(
    ("language", "source", "noun", "verb"),
    [
        ("de", "Leben", "Das Leben ist kurz.", "Wir leben hier."),
        ("fr", "porte", "Une porte.", "Il porte un sac."),
    ],
)
def test_german_and_french_nouns_are_told_from_verbs(language, source, noun, verb):
    entries = [Term(source, ("x",), part_of_speech="noun")]
    assert chosen(entries, noun, language)[0] == [("x",)]
    assert chosen(entries, verb, language)[0] == []


@pytest.mark.parametrize(
    ("source", "line", "applies"),
    [
        ("national", "Ask the national authorities.", False),
        ("national", "A national of that state may apply.", True),
        ("national", "Any national staying there may apply.", True),
        ("terminal", "Open a terminal window.", True),
        ("current", "Set the current limit.", True),
        ("glass", "It comes in Type I glass vials.", True),
        ("ship", "Then I ship it.", False),
        ("decision", "See point 5 (Decision No 163).", True),
    ],
)
def test_a_noun_is_told_from_an_adjective_and_beside_numerals(source, line, applies):
    assert chosen([Term(source, ("X",), part_of_speech="noun")], line)[0] == [("X",)] * applies


@pytest.mark.parametrize(
    ("language", "source", "figurative", "literal"),
    [
        ("en", "order", "Log on in order to print.", "The fault is in order 17."),
        ("en", "other", "They depend on each other.", "Mark all other entries."),
        ("en", "state", "Buy state of the art tools.", "Check the state of the article."),
        ("en", "advance", "Tell us in advance each year.", "It is held in advance payments."),
        ("en", "next", "Click the arrow next to it.", "Read the next page."),
        ("en", "account", "It takes the delay into account.", "Pay it into account 12."),
        ("en", "account", "Account shall be taken of this.", "Take the account of a user."),
        ("en", "instance", "Use a list, for instance.", "Stop the jobs for instance 3."),
        ("en", "subject", "Prices are subject to change.", "Set the subject to Invoice."),
        ("en", "event", "Call us in the event of fire.", "Look in the event log."),
        ("en", "term", "Avoid long-term use.", "Look up a long technical term."),
        ("en", "order", "Log on in\u00a0order\n to print.", "Put them in order for printing."),
        ("en", "advance", "Tell us in advance of it.", "It is held in advance payments."),
        ("en", "place", "A plan is in place.", "The disk is in place 3."),
        ("de", "Anspruch", "Wir nehmen es in Anspruch.", "Das steht in Anspruch 2."),
        ("de", "Regel", "In der Regel hilft das.", "Die Regel hilft."),
        ("fr", "compte", "Il faut tenir compte du délai.", "Ouvrez un compte."),
        ("fr", "cas", "Appelez en cas d'urgence.", "Le cas de Paul est clos."),
    ],
)
def test_an_entry_does_not_apply_inside_a_set_phrase(language, source, figurative, literal):
    entries = [Term(source, ("X",))]
    applied, [declined] = chosen(entries, figurative, language)
    assert (applied, declined.term.source) == ([], source)
    assert chosen(entries, literal, language) == ([("X",)], [])


def test_only_the_word_inside_the_phrase_is_declined_and_the_reason_names_the_phrase():
    line = "Open the order in order to print it."
    applied, [declined] = chosen([Term("order", ("Auftrag",))], line)
    assert (applied, declined.term.span) == ([("Auftrag",)], (18, 23))
    assert declined.reason == '"order" is only a part of the phrase "in order to" here.'


@pytest.mark.parametrize("source", ["free of charge", "of charge"])
def test_an_entry_for_several_words_of_a_phrase_applies(source):
    entries = [Term("charge", ("Gebühr",)), Term(source, ("unentgeltlich",))]
    assert chosen(entries, "It is free of charge.") == ([("unentgeltlich",)], [])


@pytest.mark.parametrize(
    ("languages", "source", "target", "line", "applies"),
    [
        ("en de", "bear", "Bär", "The eggs shall bear a mark.", False),
        ("en de", "bear", "Bär", "The bear is protected.", True),
        ("en de", "bear", "tragen", "The eggs shall bear a mark.", True),
        ("en de", "national", "Staatsangehöriger", "It is for national and regional authorities.", False),
        ("en de", "national", "Staatsangehöriger", "A national of that State may stay.", True),
        ("en de", "national", "auf nationaler Ebene", "It is for national authorities.", True),
        ("en de", "upload", "hochladen", "The upload failed.", True),
        ("en de", "report", "Bericht", "The May report is late.", True),
        ("de en", "Laden", "Load", "Wir laden die Datei.", True),
        ("en de", "user", "Benutzer", "User A can cancel.", True),
        ("en de", "expenditure", "Ausgabe", "Of revenue and expenditure those are listed.", True),
        ("en de", "account", "Konto", "It is made taking account in particular of that.", False),
        ("en fr", "drop", "goutte", "Do not drop the bottle.", False),
        ("en fr", "drop", "laisser tomber", "Do not drop the bottle.", True),
        ("en es", "drop", "gota", "Do not drop the bottle.", True),
        ("de en", "Unternehmen", "undertaking", "Die Staaten unternehmen nichts.", False),
        ("de en", "Vertrag", "contract", "der vertrag gilt", True),
    ],
)
def test_an_entry_that_is_plainly_for_a_noun_applies_to_no_other_word(
    languages, source, target, line, applies
):
    applied, declined = chosen([Term(source, (target,))], line, *languages.split())
    assert (len(applied), len(declined)) == (applies, not applies)


def test_a_noun_that_is_declined_for_a_verb_keeps_its_bans():
    matches = Glossary([Term("update", ("Aktualisierung",), ("updaten",))], "en", "de").match("Update it.")
    (ban,), (declined,) = choose_entries("Update it.", "en", matches, "de")
    assert (ban.targets, ban.forbidden, declined.term.targets) == ((), ("updaten",), ("Aktualisierung",))
