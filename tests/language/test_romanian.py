"""In each text, brackets mark the noun that is to be declined."""

import pytest

from ssp_jax.language.inflection import may_be_singular, plural_forms
from ssp_jax.language.morphology import romanian
from ssp_jax.language.morphology.romanian_adjectives import adjective_of
from ssp_jax.language.morphology.romanian_agreement import Usage, agreeing
from ssp_jax.language.morphology.romanian_verbs import conjugation, is_verb
from tests.language.marking import marked

ONE, MANY = Usage("singular"), Usage("plural")
THE_ONE, THE_MANY = Usage("singular", is_definite=True), Usage("plural", is_definite=True)
OF_THE_ONE = Usage("singular", is_definite=True, is_possessor=True)


@pytest.mark.parametrize(
    ("gender", "forms"),
    [
        ("feminine", "fișă, fișa, fișe, fișele, fișei, fișelor"),
        ("feminine", "marfă, marfa, mărfuri, mărfurile, mărfii, mărfurilor"),
        ("feminine", "convenție, convenția, convenții, convențiile, convenției, convențiilor"),
        ("feminine", "cheie, cheia, chei, cheile, cheii, cheilor"),
        ("feminine", "zi, ziua, zile, zilele, zilei, zilelor"),
        ("masculine", "pacient, pacientul, pacienți, pacienții, pacientului, pacienților"),
        ("masculine", "frate, fratele, frați, frații, fratelui, fraților"),
        ("masculine", "fiu, fiul, fii, fiii, fiului, fiilor"),
        ("neuter", "serviciu, serviciul, servicii, serviciile, serviciului, serviciilor"),
        ("neuter", "cod, codul, coduri, codurile, codului, codurilor"),
        # The dictionary lacks these.
        ("feminine", "lavetă, laveta, lavete, lavetele, lavetei, lavetelor"),
        ("neuter", "hublou, hubloul, hublouri, hublourile, hubloului, hublourilor"),
        ("neuter", "propulsor, propulsorul, propulsoare, propulsoarele, propulsorului, propulsoarelor"),
    ],
)
def test_a_noun_has_its_gender_and_a_form_for_each_number_article_and_case(gender, forms):
    found, *_ = romanian.declined(forms.partition(",")[0])
    assert (found.gender, list(found.forms.values())[:6]) == (gender, forms.split(", "))


@pytest.mark.parametrize("phrase", ["rezilia", "datele", "macrocomenzi", "anuitatea", "PDF", "de urgență"])
def test_what_is_no_nouns_lemma_is_not_declined(phrase):
    assert not romanian.declined(phrase)


def test_the_plural_of_a_noun_that_the_dictionary_lacks_is_not_conjugated():
    assert romanian.forms("macrocomenzi", None) == []


def test_a_feminines_plural_is_also_its_oblique_singular():
    plurals = plural_forms("reacție adversă", "ro")
    assert plurals == ["reacții adverse", "reacțiile adverse", "reacțiilor adverse"]
    assert [may_be_singular(form, "reacție adversă", "ro") for form in plurals] == [True, False, False]


@pytest.mark.parametrize(
    ("text", "phrase", "usage", "right"),
    [
        ("[Hublou] rămâne închis.", "hublou", THE_ONE, "Hubloul rămâne închis."),
        ("Citiți [cod de acces].", "cod de acces", THE_ONE, "Citiți codul de acces."),
        ("Prețul [marfă] crește.", "marfă", OF_THE_ONE, "Prețul mărfii crește."),
        ("o copie a [convenție]", "convenție", ONE, "o copie a convenției"),
        ("asupra [colet]", "colet", MANY, "asupra coletelor"),
        ("Toți [ventile] sunt aici.", "ventil", MANY, "Toate ventilele sunt aici."),
        ("în [carcasă] motorului", "carcasă", THE_ONE, "în carcasa motorului"),
        ("Unul dintre [consolă] cade.", "consolă", MANY, "Una dintre console cade."),
        ("Validați această [virament].", "virament", ONE, "Validați acest virament."),
        ("Aceeaşi [principiu] rămâne.", "principiu", ONE, "Același principiu rămâne."),
        ("se aplică unui alt [mașină]", "mașină", ONE, "se aplică unei alte mașini"),
        ("rezultă din un [viciu]", "viciu", ONE, "rezultă dintr-un viciu"),
        ("doi [coduri]", "cod", MANY, "două coduri"),
        ("Noul [machetă] cade.", "machetă", THE_ONE, "Noua machetă cade."),
        ("Creați propriul [schemă].", "schemă", THE_ONE, "Creați propria schemă."),
        ("textul actualului [formularului]", "formular", OF_THE_ONE, "textul actualului formular"),
        ("într-un [arhiva] termic", "arhivă", ONE, "într-o arhivă termică"),
        ("[Dozaj] ar putea fi crescută.", "dozaj", THE_ONE, "Dozajul ar putea fi crescut."),
        ("[Codurile] sunt blocați.", "cod", THE_MANY, "Codurile sunt blocate."),
        ("Stă în [carcasă].", "carcasă", THE_ONE, None),
        ("Luați cele trei [colete].", "colet", THE_MANY, None),
        ("Luați a doua [somație].", "somație", THE_ONE, None),
        ("Acest [virament] prezintă riscuri.", "virament", ONE, None),
        ("Aceeaşi [fişă] rămâne.", "fișă", ONE, None),
        ("Ce [fișă] doriți?", "fișă", ONE, None),
        ("Doi [mecanici] vin.", "mecanic", MANY, None),
        ("Doi [contractanți] vin.", "contractant", MANY, None),
        ("Primim [colete].", "colet", MANY, None),
    ],
)
def test_a_noun_takes_the_form_that_its_place_calls_for(text, phrase, usage, right):
    text, noun = marked(text)
    assert agreeing(text, noun, phrase, usage) == [right or text]


def test_an_adjective_that_carries_the_article_leaves_its_noun_without():
    assert agreeing(*marked("Luați lunga [conductă]."), "conductă", THE_ONE) == []


def test_a_stated_gender_decides():
    assert agreeing(*marked("două [membri]"), "membru", MANY, "masculine") == ["doi membri"]
    assert agreeing(*marked("doi [membri]"), "membru", MANY, "neuter") == ["două membri"]


@pytest.mark.parametrize(
    "forms",
    [
        "arhiva arhivat arhivează arhiveze arhivați arhivăm",
        "rezilia reziliat reziliază rezilieze reziliați reziliem",
        "încălca încălcat încalcă încalce încălcați încălcăm",
        "depune depus depune depună depuneți depunem",
        "acoperi acoperit acoperă acopere acoperiți acoperim",
        "contribui contribuit contribuie contribuie contribuiți contribuim",
        "înlocui înlocuit înlocuiește înlocuiască înlocuiți înlocuim",
        "reporni repornit repornește repornească reporniți repornim",
    ],
)
def test_a_verb_is_conjugated(forms):
    verb, *others = forms.split()
    assert is_verb(verb)
    assert list(conjugation(verb)) == others


@pytest.mark.parametrize("word", ["beneficiari", "comisia", "ulei", "taxi", "colet"])
def test_a_noun_is_no_verb(word):
    assert not is_verb(word)


@pytest.mark.parametrize(
    "forms",
    [
        "termic termică termici termice",
        "periculos periculoasă periculoși periculoase",
        "exigibil exigibilă exigibili exigibile",
    ],
)
def test_each_form_of_an_adjective_leads_to_the_others(forms):
    assert {adjective_of(form) for form in forms.split()} == {tuple(forms.split())}


@pytest.mark.parametrize("word", ["aplică", "arată", "necesită", "toate", "recipient"])
def test_a_verb_or_noun_with_an_adjectives_ending_is_none(word):
    assert adjective_of(word) is None
