"""French phrases are put right after a forced search. The table stands for the model."""

from unittest import mock

import pytest

from ssp_jax import Term
from tests.table_backend import TableBackend, translate_line, with_entry


@pytest.mark.parametrize(
    ("term", "forced", "right"),
    [
        (("median", "médian"), "une estimation médian", "une estimation médiane"),
        (("median", "médian"), "le coût médiane", "le coût médian"),
        (("median", "médian"), "le coût de la dose médian", None),
        (("median", "médian"), "une dose un peu médiane", None),
        (("customer", "client"), "la carte client", None),
    ],
)
def test_a_forced_french_adjective_agrees_with_its_noun(term, forced, right):
    source, target = term
    outputs = ["Voici cela.", f"Voici {forced}."]
    found, _ = translate_line(f"Here is a {source} one.", outputs, Term(source, (target,)), tgt_lang="fr")
    assert found.text == f"Voici {right or forced}."


def test_the_determiner_of_a_forced_french_plural_is_scored_in_each_gender():
    right = "Fermez tous les rassemblements."
    outputs = {"Fermez toutes les réunions.": -1, right: -2, "Fermez toutes les rassemblements.": -3}
    with mock.patch.object(TableBackend, "beam_lacks", {right}):
        found, _ = translate_line(
            "Close all gatherings.", outputs, Term("gathering", ("rassemblement",)), tgt_lang="fr"
        )
    assert found.text == right


def test_a_plural_is_forced_as_a_french_plural():
    outputs = ["Les locataires paient.", "Le preneur paie.", "Les preneurs paient."]
    assert (
        translate_line("The tenants pay.", outputs, Term("tenant", ("preneur",)), tgt_lang="fr")[0].text
        == outputs[2]
    )


def test_a_french_adjective_keeps_its_degree_in_the_switched_source_and_agrees():
    source = "Use the shortest link."
    outputs = {"Utilisez la liaison la plus courte.": -1, "Utilisez la liaison bref.": -30}
    table = {"Use the most bref link.": {"Utilisez la liaison la plus bref.": -1}}
    outputs["Utilisez la liaison la plus bref."] = -31
    term = Term("short", ("bref",), part_of_speech="adjective")
    found, _ = translate_line(source, outputs, term, table=table, tgt_lang="fr")
    assert found.text == "Utilisez la liaison la plus brève."


@pytest.mark.parametrize(
    ("source", "forced", "right"),
    [
        ("Clean the floor.", "Lavez la plancher.", "Lavez le plancher."),
        ("Clean the floors.", "Lavez les planchers.", "Lavez les planchers."),
    ],
)
def test_a_french_noun_that_is_also_an_infinitive_is_forced_as_a_noun(source, forced, right):
    outputs = ["Lavez la surface.", forced]
    found, _ = translate_line(source, outputs, Term("floor", ("plancher",)), tgt_lang="fr")
    assert found.text == right
    assert "part-of-speech" not in [finding.kind for finding in found.review]


def test_a_french_participle_agrees_before_a_preposition_that_is_also_an_adjective():
    outputs = ["Les soupapes sont testées avant usage.", "Les clapets sont testées avant usage."]
    found, _ = translate_line(
        "The valves are tested before use.", outputs, Term("valve", ("clapet",)), tgt_lang="fr"
    )
    assert found.text == "Les clapets sont testés avant usage."


@pytest.mark.parametrize(
    ("source", "entry", "free", "forced", "right"),
    [
        ("Open the table.", "table=table", "Ouvrez le tableau.", "Ouvrez le table.", "Ouvrez la table."),
        (
            "Show the tree.",
            "tree=arborescence",
            "Montrez l'arbre.",
            "Montrez l' arborescence.",
            "Montrez l'arborescence.",
        ),
        (
            "See the object frame.",
            "frame=cadre",
            "Voir le bord.",
            "Voir le cadre du objet.",
            "Voir le cadre de l'objet.",
        ),
        ("See the hero frame.", "frame=cadre", "Voir le bord.", "Voir le cadre du héros.", None),
        ("Put it in the frame.", "frame=cadre", "Mettez-le ici.", "Mettez-le au cadre.", None),
        ("Open the slide.", "slide=diapo", "Ouvrez la page.", "Ouvrez la diapo.", None),
        (
            "See the current date.",
            "current=actif",
            "Voir la date actuelle.",
            "Voir la date d'actif.",
            "Voir la date active.",
        ),
        (
            "See the current limit.",
            "current=courant",
            "Voir la limite de flux.",
            "Voir la limite de courant.",
            None,
        ),
        (
            "See the text of the current cell.",
            "current=actif",
            "Voir ceci.",
            "Voir le texte de la cellule actif.",
            "Voir le texte de la cellule active.",
        ),
        (
            "See the current cell text.",
            "current=actif",
            "Voir ceci.",
            "Voir le texte de la cellule actif.",
            None,
        ),
    ],
)
def test_a_french_phrase_is_mended(source, entry, free, forced, right):
    assert with_entry(source, entry, {free: -1, forced: -2}, "fr", rerank=False) == (right or forced)


@pytest.mark.parametrize(
    ("source", "term", "free", "forced", "right"),
    [
        ("One of our engineers comes.", ("engineer", "technicienne"), "Un de nos ingénieurs vient.",
         "Un de nos techniciennes vient.", "Une de nos techniciennes vient."),
        ("Sign in here.", ("sign in", "s'identifier"), "Inscrivez-vous ici.", "S'identifier ici.",
         "Identifiez-vous ici."),
        ("Update the list.", ("update", "mettre à jour"), "Actualisez la liste.", "Mettre à jour la liste.",
         "Mettez à jour la liste."),
        ("It is very quiet.", ("quiet", "discret"), "Il est très calme.", "Il est très discret",
         "Il est très discret."),
    ],
    ids=["partitive", "reflexive", "complement", "final stop"],
)  # fmt: skip
def test_what_the_search_left_unfinished_is_mended(source, term, free, forced, right):
    found, _ = translate_line(source, [free, forced], Term(term[0], term[1:]), tgt_lang="fr")
    assert found.text == right


def test_a_noun_that_is_a_verb_too_is_not_met_by_the_verb():
    outputs = ["Ils ont un remboursement.", "Ils ont un avoir."]
    found, _ = translate_line("They get a refund.", outputs, Term("refund", ("avoir",)), tgt_lang="fr")
    assert (found.text, found.terms[0].found) == (outputs[1], "avoir")


def test_such_a_noun_keeps_its_feminine():
    free = "Elle est la conseillère."
    found, _ = translate_line("She is the advisor.", [free], Term("advisor", ("conseiller",)), tgt_lang="fr")
    assert (found.text, found.terms[0].how) == (free, "unaided")
