"""A missing noun takes the place of the model's own word. The table stands for the model."""

import numpy as np
import pytest

from ssp_jax import Glossary, Term
from ssp_jax.inference.backend import AlignJob, ScoreJob, SearchJob
from tests.table_backend import TableBackend, lossless_vocabulary, table_translator


@pytest.fixture
def translate(monkeypatch):
    """`links` says where attention rests for each word or part, as "Raum=space Bericht|zeit=report|time"."""

    def run(source, free, links, *entries, tgt_lang="de", shortcuts=True, others=(), **options):
        def attention(backend, job):
            words = backend._words(job.source.ids[:-1])
            aligned = dict(link.split("=") for link in links.split())
            parts = {word.replace("|", ""): (word, sources) for word, sources in aligned.items()}
            rows, done = [], 0
            for i, word in enumerate(outputs := backend._words(job.output)):
                done = done if i and outputs[i - 1] == word else 0
                marked, sources = parts.get(word, (word, word))
                own = sources.split("|")[-1 if done >= marked.find("|") else 0]
                done += len(lossless_vocabulary().pieces[job.output[i]].strip())
                rows.append([float(each in own.split("+")) for each in [*words, None]])
            return np.array(rows)

        monkeypatch.setattr(TableBackend, "_attention", attention)
        scores = {free: -1.0, **dict.fromkeys(others, -5.0)}
        translator = table_translator(lambda _: scores, tgt_lang=tgt_lang, shortcuts=shortcuts)
        terms = [Term(word, (target,)) for word, target in (entry.split("=") for entry in entries)]
        options = options if "terms" in options else {"glossary": Glossary(terms, "en", tgt_lang), **options}
        return translator.translate([source], **options)[0], translator.jobs

    return run


def was_searched(jobs):
    return any(isinstance(job, SearchJob) and job.requirements for job in jobs)


@pytest.mark.parametrize(
    ("source", "free", "links", "entry", "expected"),
    [
        ("Choose the space, please.", "Wählen Sie den Raum, bitte.", "Raum=space", "space=Bereich",
         "Wählen Sie den Bereich, bitte."),
        ("It comes from the note.", "Es kommt aus der Notiz.", "Notiz=note", "note=Hinweis",
         "Es kommt aus dem Hinweis."),
        ("The size of the space.", "Die Größe des Raumes.", "Raumes=space", "space=Bereich",
         "Die Größe des Bereichs."),
        ("Ranges are kept.", "Reichweiten bleiben.", "Reichweiten=Ranges", "range=Bereich",
         "Bereiche bleiben."),
        ("With notes and contracts.", "Mit Notizen und Verträgen.", "Verträgen=contracts",
         "contract=Kontrakt", "Mit Notizen und Kontrakten."),
        ("Causes are kept.", "Ursachen bleiben.", "Ursachen=Causes", "cause=Faktor", "Faktoren bleiben."),
        ("Factors are kept.", "Faktoren bleiben.", "Faktoren=Factors", "factor=Grund", "Gründe bleiben."),
        ("See the title.", "Lesen Sie den Titel.", "Titel=title", "title=technischer Name",
         "Lesen Sie den technischen Namen."),
        ("Open the output panel.", "Öffnen Sie das Ausgabefeld.", "Ausgabe|feld=output|panel",
         "panel=Fenster", "Öffnen Sie das Ausgabefenster."),
        ("Open the mapping rules.", "Öffnen Sie die Kartenregeln.", "Karten|regeln=mapping|rules",
         "mapping=Zuordnung", "Öffnen Sie die Zuordnungsregeln."),
        ("Open the space rules.", "Öffnen Sie die Raumregeln.", "Raum|regeln=space|rules", "space=Space",
         "Öffnen Sie die Space-Regeln."),
    ],
)  # fmt: skip
def test_a_noun_takes_the_place_the_number_and_the_case_of_the_models_word(
    translate, source, free, links, entry, expected
):
    found, jobs = translate(source, free, links, entry)
    assert (found.text, found.terms[0].how, was_searched(jobs)) == (expected, "forced", False)


def test_a_french_noun_is_swapped_for_one_of_its_gender(translate):
    source, free, links = "Open the files.", "Ouvrez les dossiers.", "dossiers=files Ouvrez=Open"
    found, jobs = translate(source, free, links, "file=fichier", tgt_lang="fr")
    assert (found.text, was_searched(jobs)) == ("Ouvrez les fichiers.", False)
    assert was_searched(translate(source, free, links, "file=archive", tgt_lang="fr")[1])


@pytest.mark.parametrize(
    ("source", "free", "links", "entry"),
    [
        ("Open the space.", "Öffnen Sie es.", "", "space=Bereich"),
        ("Open the contract account.", "Öffnen Sie das Kontraktkonto.", "Kontraktkonto=account",
         "account=Account"),
        ("Print in landscape format.", "Drucken Sie im Landschaftsformat.",
         "Landschafts|format=landscape|format", "landscape=Querformat"),
        ("Open the spaces.", "Öffnen Sie den Raum.", "Raum=spaces", "space=Bereich"),
        ("Fill the array with its values.", "Füllen Sie das Feld mit seinen Werten.", "Feld=array",
         "array=Matrix"),
        ("Open the space and Settings.", "Öffnen Sie den Raum und Settings.", "Raum=space", "space=Bereich"),
        ("Read the legislation.", "Lesen Sie die Vorschriften.", "Vorschriften=legislation",
         "legislation=Gesetzgebung"),
        ("It is in cosmetics.", "Es ist in Kosmetika.", "Kosmetika=cosmetics",
         "cosmetic=kosmetisches Mittel"),
        ("Pay the refund.", "Zahlen Sie den Betrag.", "Betrag=refund", "refund=Erstattung bei der Ausfuhr"),
        ("Please check the list.", "Bitte sehen Sie die Liste.", "sehen=check", "check=prüfen"),
    ],
    ids=["left out", "with a neighbour", "doubled", "number", "possessive", "untranslated", "mass noun",
         "no case", "complement", "verb"],
)  # fmt: skip
def test_where_a_swap_is_in_doubt_the_line_is_searched(translate, source, free, links, entry):
    assert was_searched(translate(source, free, links, entry)[1])


def test_a_gender_that_the_glossary_states_decides_whether_french_may_be_swapped(translate):
    def is_searched(gender):
        line = [Term("file", ("mode",), genders=(("mode", gender),))]
        links = "dossier=file Ouvrez=Open"
        return was_searched(
            translate("Open the file.", "Ouvrez le dossier.", links, tgt_lang="fr", terms=[line])[1]
        )

    assert (is_searched("masculine"), is_searched("feminine")) == (False, True)


@pytest.mark.parametrize("options", [{"shortcuts": False}, {"rerank": False}, {"n_best": 2}])
def test_a_swap_is_a_shortcut_for_one_output(translate, options):
    line = "Open the space.", "Öffnen Sie den Raum.", "Raum=space", "space=Bereich"
    assert not was_searched(translate(*line)[1])
    assert was_searched(translate(*line, **options)[1])


def test_a_part_of_a_compound_is_not_swapped_where_only_whole_words_count(translate):
    line = (
        "Open the output panel.",
        "Öffnen Sie das Ausgabefeld.",
        "Ausgabe|feld=output|panel",
        "panel=Fenster",
    )
    assert was_searched(translate(*line, term_match="exact")[1])


def test_every_occurrence_of_a_lines_own_term_is_swapped(translate):
    source, free = "Lock the space and open the spaces.", "Sperren Sie den Raum und öffnen Sie die Plätze."
    found, _ = translate(source, free, "Raum=space Plätze=spaces", terms=[[Term("space", ("Bereich",))]])
    assert found.text == "Sperren Sie den Bereich und öffnen Sie die Bereiche."


def test_the_score_is_that_of_the_mended_text_which_alone_is_scored(translate):
    mended = "Es kommt aus dem Hinweis."
    line = "It comes from the note.", "Es kommt aus der Notiz.", "Notiz=note", "note=Hinweis"
    found, jobs = translate(*line, others=[mended])
    (job,) = (job for job in jobs if isinstance(job, ScoreJob))
    assert (found.text, found.score) == (mended, pytest.approx(-5 / (len(job.output) + 1)))
    assert sum(isinstance(job, AlignJob) for job in jobs) == 1
