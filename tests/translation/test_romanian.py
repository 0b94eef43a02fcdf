"""A forced Romanian noun has its source's article, number and case. The table stands for the model."""

import pytest

from ssp_jax import Term
from tests.table_backend import translate_line


@pytest.mark.parametrize(
    ("source", "target", "forced", "right"),
    [
        ("The item is open.", "hublou", "Hublou este deschis.", "Hubloul este deschis."),
        ("Close your new item.", "hublou", "Închide hublou nou.", "Închide hubloul nou."),
        ("The cost of the item includes tax.", "marfă", "Costul marfă are taxe.", "Costul mărfii are taxe."),
        ("The item's cost is low.", "marfă", "Costul marfă este mic.", "Costul mărfii este mic."),
        ("Take this item.", "virament", "Ia această virament.", "Ia acest virament."),
        ("Take the item list.", "colet", "Ia lista de colete.", None),
    ],
)
def test_a_forced_noun_is_declined(source, target, forced, right):
    outputs = {"Este un lucru.": -1, forced: -2}
    found, _ = translate_line(source, outputs, Term("item", (target,)), tgt_lang="ro", rerank=False)
    assert found.text == (right or forced)


def test_a_plural_is_forced_as_a_plural():
    outputs = ["Am primit documentele.", "Am primit coletul.", "Am primit coletele."]
    found, _ = translate_line("We got the parcels.", outputs, Term("parcel", ("colet",)), tgt_lang="ro")
    assert found.text == outputs[2]


def test_a_line_follows_its_terms_comma_below_but_for_a_target_with_a_cedilla():
    outputs = ["Semnaţi actul şi cereţi o chitanţă.", "Semnaţi fișa şi cereţi o chitanţă."]
    terms = Term("form", ("fișă",)), Term("receipt", ("chitanţă",))
    found, _ = translate_line("Sign the form and ask for a receipt.", outputs, *terms, tgt_lang="ro")
    assert found.text == "Semnați fișa și cereți o chitanţă."


def test_a_verb_is_forced_in_the_tense_of_its_source():
    outputs = ["Sistemul păstrează datele.", "Sistemul arhiva datele.", "Sistemul arhivează datele."]
    found, _ = translate_line(
        "The system stores the data.", outputs, Term("store", ("arhiva",)), tgt_lang="ro"
    )
    assert found.text == outputs[2]


@pytest.mark.parametrize(
    ("source", "term", "forced", "right"),
    [
        ("I ask you to restart.", ("restart", "reporni"), "Vă rog să reporni.", "Vă rog să reporniți."),
        ("The sums are payable.", ("payable", "exigibil"), "Sumele sunt exigibil.", "Sumele sunt exigibile."),
    ],
)
def test_a_dictionary_form_that_cannot_stand_gives_way_to_the_likeliest_that_can(source, term, forced, right):
    outputs = {"Este un lucru bun.": -1, forced: -2, right: -9}
    found, _ = translate_line(source, outputs, Term(term[0], term[1:]), tgt_lang="ro", rerank=False)
    assert found.text == right


@pytest.mark.parametrize(
    ("free", "right"),
    [("Chemați două membri.", "Chemați doi membri."), ("Folosiți membri noi.", "Folosiți membri noi.")],
)
def test_a_free_translation_gives_way_only_to_a_stated_gender(free, right):
    term = Term("member", ("membru",), genders=(("membru", "masculine"),))
    assert translate_line("Call the members.", [free], term, tgt_lang="ro")[0].text == right


def test_an_entry_in_the_plural_takes_its_article():
    outputs = {"Costul este mare.": -1, "Cheltuieli generale sunt mari.": -2}
    term = Term("overhead", ("cheltuieli generale",))
    found, _ = translate_line("The overhead is high.", outputs, term, tgt_lang="ro", rerank=False)
    assert found.text == "Cheltuielile generale sunt mari."


@pytest.mark.parametrize(
    ("source", "term", "free", "forced", "right"),
    [
        ("Drain the oil.", ("drain", "goli"), "Scoateți uleiul.", "Goli uleiul.", "Goliți uleiul."),
        ("Do not drain it.", ("drain", "goli"), "Nu scoateți uleiul.", "Nu goli uleiul.",
         "Nu goliți uleiul."),
        ("Log in now.", ("log in", "se autentifica"), "Intrați acum.", "Se autentifica acum.",
         "Autentificați-vă acum."),
        ("Remember it.", ("remember", "ține minte"), "Memorați data.", "Ține minte data.",
         "Ține minte data."),
    ],
)  # fmt: skip
def test_an_instruction_opens_with_the_polite_imperative(source, term, free, forced, right):
    outputs = {free: -1, forced: -2}
    found, _ = translate_line(source, outputs, Term(term[0], term[1:]), tgt_lang="ro", rerank=False)
    assert found.text == right
