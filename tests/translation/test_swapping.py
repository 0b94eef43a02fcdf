"""A missing noun or adjective takes the place of the model's own word. The table stands for the model."""

import numpy as np
import pytest

from ssp_jax import Glossary, Term
from ssp_jax.inference.backend import AlignJob, ScoreJob, SearchJob
from ssp_jax.language.spelling import fold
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
        ("Run the checks.", "Starten Sie die Kontrollen.", "Kontrollen=checks", "check=Test",
         "Starten Sie die Tests."),
        ("Severe cases are rare.", "Schwere Fälle sind selten.", "Schwere=Severe Fälle=cases",
         "severe=schwerwiegend", "Schwerwiegende Fälle sind selten."),
        ("Use a large value.", "Wählen Sie einen großen Wert.", "großen=large Wert=value", "large=hoch",
         "Wählen Sie einen hohen Wert."),
        ("The sensor is faulty.", "Der Sensor ist defekt.", "defekt=faulty Sensor=sensor", "faulty=schadhaft",
         "Der Sensor ist schadhaft."),
        ("Show the deleted files.", "Zeigen Sie die gelöschten Dateien.", "gelöschten=deleted Dateien=files",
         "delete=verwerfen", "Zeigen Sie die verworfenen Dateien."),
    ],
)  # fmt: skip
def test_a_term_takes_the_place_the_number_and_the_case_of_the_models_word(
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
        ("Show the guide lines.", "Zeigen Sie die Leitlinien.", "Leit|linien=guide|lines",
         "guide=Hilfslinie"),
        ("It is for tables or frames.", "Es gilt für Tabellen oder Frames.", "Frames=frames",
         "frames=Rahmen"),
        ("The file is locked.", "Die Datei wird gesperrt.", "gesperrt=locked Datei=file", "lock=blockieren"),
    ],
    ids=["left out", "with a neighbour", "doubled", "number", "possessive", "untranslated", "mass noun",
         "no case", "complement", "verb", "doubled in the plural", "no genitive", "passive"],
)  # fmt: skip
def test_where_a_swap_is_in_doubt_the_line_is_searched(translate, source, free, links, entry):
    assert was_searched(translate(source, free, links, entry)[1])


@pytest.mark.parametrize(
    ("language", "source", "free", "links", "entry", "expected"),
    [
        ("fr", "Return the unused items.", "Rendez les pièces inutilisées.",
         "inutilisées=unused pièces=items", "unused=neuf", "Rendez les pièces neuves."),
        ("fr", "It is a large room.", "Voici une grande salle.", "grande=large salle=room", "large=spacieux",
         None),
        ("fr", "They are severe.", "Elles sont graves.", "graves=severe", "severe=sérieux", None),
        ("fr", "Wear the goggles.", "Portez les lunettes de protection.", "lunettes=goggles",
         "goggles=lunettes de sécurité", None),
        ("ro", "The passengers wait.", "Pasagerii aşteaptă.", "Pasagerii=passengers aşteaptă=wait",
         "passenger=călător", "Călătorii așteaptă."),
        ("ro", "See the price of the file.", "Vezi preţul dosarului.", "dosarului=file preţul=price",
         "file=cerere", "Vezi preţul cererii."),
        ("ro", "See the file, please.", "Vezi dosarul anterior.", "dosarul=file", "file=cerere", None),
        ("ro", "The file is open.", "Dosarul este deschis.", "Dosarul=file", "file=arhivă", None),
        ("ro", "The owners vote.", "Acţionarii votează.", "Acţionarii=owners votează=vote", "owner=asociat",
         "Asociații votează."),
        ("ro", "It goes to the grid.", "Merge în reţea.", "reţea=grid", "grid=sistem energetic", None),
        ("ro", "It has spacious rooms.", "Are camere luminoase.", "luminoase=spacious camere=rooms",
         "spacious=generos", "Are camere generoase."),
    ],
)  # fmt: skip
def test_french_and_romanian_are_swapped_only_where_the_rest_still_agrees(
    translate, language, source, free, links, entry, expected
):
    found, jobs = translate(source, free, links, entry, tgt_lang=language)
    assert (None if was_searched(jobs) else fold(found.text)) == (expected and fold(expected))


def test_a_verb_is_searched_for_alone_and_the_noun_then_swapped(translate):
    source, free = "We delete the note.", "Wir löschen die Notiz."
    entries = "delete=entfernen", "note=Hinweis"
    found, jobs = translate(source, free, "Notiz=note", *entries, others=["Wir entfernen die Notiz."])
    assert found.text == "Wir entfernen den Hinweis."
    assert [len(job.requirements) for job in jobs if isinstance(job, SearchJob)] == [0, 1]


def test_all_terms_are_searched_for_if_the_swap_no_longer_fits_after_the_first_search(translate):
    source, free = "We delete the note.", "Wir löschen die Notiz."
    others = "Wir entfernen die Angabe.", "Wir entfernen den Hinweis."
    found, jobs = translate(source, free, "Notiz=note", "delete=entfernen", "note=Hinweis", others=others)
    assert found.text == others[1]
    assert [len(job.requirements) for job in jobs if isinstance(job, SearchJob)] == [0, 1, 2]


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
