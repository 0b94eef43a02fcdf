import pytest

from ssp_jax import Glossary, Term


def read(tmp_path, languages, *rows):
    path = tmp_path / "terms.tsv"
    path.write_text("\n".join(row.replace(" = ", "\t") for row in (languages, *rows)), encoding="utf-8")
    return list(Glossary.read(path, *languages.split(" = ")).terms)


def noun(source, target, gender=None):
    return Term(source, (target,), genders=((target, gender),) if gender else ())


def verb(source, target):
    return Term(source, (target,), part_of_speech="verb")


@pytest.mark.parametrize(
    ("languages", "row", "wanted"),
    [
        ("en = de", "to upload = hochladen", verb("upload", "hochladen")),
        ("en = de", "To notify sb. = jdn. verständigen", verb("notify", "verständigen")),
        ("en = de", "to refer to sth. = sich auf etw. beziehen", verb("refer to", "sich beziehen auf")),
        (
            "en = de",
            "to inform sb. of sth. = jdn. über etw. informieren",
            verb("inform of", "informieren über"),
        ),
        ("en = de", "to take part = an etw. (Dat.) teilnehmen", verb("take part", "teilnehmen an")),
        ("en = de", "to note sth. down = sich etw. merken", verb("note down", "sich merken")),
        ("en = de", "update (v.) = aktualisieren", verb("update", "aktualisieren")),
        ("en = de", "update = aktualisieren (Verb)", verb("update", "aktualisieren")),
        ("en = fr", "to upload = téléverser qch.", verb("upload", "téléverser")),
        ("en = es", "to deploy = desplegar", verb("deploy", "desplegar")),
        ("de = en", "hochladen = to upload", verb("hochladen", "upload")),
        ("en = de", "ladder = Leiter (f)", noun("ladder", "Leiter", "feminine")),
        ("en = de", "ladder = Leiter {f}", noun("ladder", "Leiter", "feminine")),
        ("en = de", "ladder = Leiter, die", noun("ladder", "Leiter", "feminine")),
        ("en = de", "the ladder = die Leiter", noun("ladder", "Leiter", "feminine")),
        ("en = de", "an epidemic = eine Epidemie", noun("epidemic", "Epidemie")),
        ("en = de", "ladders = die Leitern", noun("ladders", "Leitern")),
        ("en = de", "data = die Daten", noun("data", "Daten")),
        ("en = de", "Netherlands = die Niederlande", noun("Netherlands", "Niederlande")),
        ("en = de", "UK = das Vereinigte Königreich", noun("UK", "Vereinigtes Königreich")),
        ("en = de", "invoice = Rechnung (n)", Term("invoice", ("Rechnung",), part_of_speech="noun")),
        ("de = en", "die Rechnung = the invoice", noun("Rechnung", "invoice")),
        ("en = fr", "invoice = facture (n.f.)", noun("invoice", "facture", "feminine")),
        ("en = fr", "book = le livre", noun("book", "livre", "masculine")),
        ("en = fr", "tool = l’outil", noun("tool", "outil")),
    ],
)
def test_notation_is_taken_off_and_what_it_says_is_kept(tmp_path, languages, row, wanted):
    assert read(tmp_path, languages, row) == [wanted]


@pytest.mark.parametrize(
    ("languages", "row"),
    [
        ("en = de", "to date = bisher"),
        ("en = de", "to do = zu erledigen"),
        ("en = de", "Length (m) = Länge (m)"),
        ("en = de", "Voltage (V) = Spannung (V)"),
        ("en = de", "the first = die ersten"),
        ("en = de", "a little = ein wenig"),
        ("en = de", "a lot = eine Menge"),
        ("en = de", "the same = das Gleiche"),
        ("en = de", "to be confirmed = noch zu bestätigen"),
        ("en = de", "length in metres = Länge (m)"),
        ("en = de", "velocity (v) = Geschwindigkeit (v)"),
        ("de = fr", "Länge (m) = longueur (m)"),
        ("en = fr", "if necessary = le cas échéant"),
        ("en = fr", "along = le long de"),
        ("en = zh", "to do = 待办"),
        ("en = de", "that is = das heißt"),
        ("en = de", "of the Commission = der Kommission"),
        ("en = de", "pollutant = die Umwelt verschmutzende Substanz"),
        ("en = de", "The Mirror = Der Spiegel"),
        ("en = de", "expert group (EU) = Expertengruppe (EU)"),
        ("en = de", "vitamin B = Vitamin B"),
        ("en = fr", "the most = le plus"),
    ],
)
def test_what_only_resembles_notation_stays(tmp_path, languages, row):
    assert read(tmp_path, languages, row) == [noun(*row.split(" = "))]


@pytest.mark.parametrize(
    ("row", "wanted"),
    [
        ("value added tax (VAT) = Mehrwertsteuer (MwSt.)", "value added tax = Mehrwertsteuer, VAT = MwSt."),
        ("ECB (European Central Bank) = Zentralbank (ECB)", "European Central Bank = Zentralbank, ECB = ECB"),
        ("value added tax (VAT) = Mehrwertsteuer", "value added tax = Mehrwertsteuer, VAT = Mehrwertsteuer"),
        ("magnetic resonance (MR) = Kernspin (MRT)", "magnetic resonance = Kernspin, MR = MRT"),
        (
            "World Health Organization (WHO) = 世卫组织（WHO）",
            "World Health Organization = 世卫组织, WHO = WHO",
        ),
        ("file(s) = Datei(en)", "file = Datei, file(s) = Datei(en)"),
    ],
)
def test_a_row_may_hold_two_entries(tmp_path, row, wanted):
    assert ", ".join(f"{t.source} = {t.targets[0]}" for t in read(tmp_path, "en = de", row)) == wanted


@pytest.mark.parametrize(
    ("language", "target", "genders"),
    [
        ("de", "unerwünschtes Ereignis (UE)", {"UE": "neuter"}),
        ("de", "unerwünschte Ereignisse (UE)", {}),
        ("fr", "événement indésirable (EI)", {"EI": "masculine"}),
    ],
)
def test_an_abbreviation_has_the_gender_of_its_name(tmp_path, language, target, genders):
    _, short = read(tmp_path, f"en = {language}", f"adverse event (AE) = {target}")
    assert dict(short.genders) == genders


def test_targets_of_two_classes_give_their_entry_none(tmp_path):
    (term,) = read(tmp_path, "en = de", "licence = Lizenz (f)|lizenzieren (v)")
    assert (term.targets, term.part_of_speech) == (("Lizenz", "lizenzieren"), None)


def test_articles_that_tell_a_target_from_its_ban_stay(tmp_path):
    (tmp_path / "g.csv").write_text("en,de,forbidden\nblog,das Blog,der Blog\nCentral Bank (CB),,")
    assert Glossary.read(tmp_path / "g.csv", "en", "de").terms == (
        Term("blog", ("das Blog",), ("der Blog",)),
    )


def test_the_reader_says_what_it_changed_and_what_it_could_not_read(tmp_path, caplog):
    caplog.set_level("INFO", "ssp_jax")
    read(
        tmp_path,
        "en = de",
        "pump = Pumpe",
        "to upload = hochladen",
        "bank (river) = Ufer",
        "spread = streuen, säen",
    )
    assert "line 3: 'to upload' → 'hochladen' is read as 'upload' → 'hochladen'" in caplog.text
    assert "line 4: 'bank (river)' → 'Ufer' seems to hold a note" in caplog.text
    assert "Such entries: 2." in caplog.text


@pytest.mark.parametrize("name", ["g.tsv", "g.xlsx", "g.json", "g.tbx"])
def test_terms_that_look_like_notation_are_written_so_that_they_stay(tmp_path, name):
    terms = noun("to upload", "hochladen"), noun("ladder", "die Leiter"), noun("file(s)", "Datei(en)")
    Glossary(terms, "en", "de").write(tmp_path / name)
    assert Glossary.read(tmp_path / name, "en", "de").terms == terms
