import csv
import json

import pytest

from ssp_jax import Glossary, Term, UserError
from ssp_jax.cli.main import main
from ssp_jax.mining.audit import audit

LANGUAGES = {"src_lang": "en", "tgt_lang": "de"}
TERMS = [
    Term("national", ("Staatsangehöriger",)),
    Term("contract", ("Vertrag",), forbidden=("Kontrakt",), strength="suggested"),
    Term("bar", ("Stab",)),
    Term("unicorn", ("Einhorn",)),
]
PAIRS = [
    *((f"=national law {n}", f"nationales Recht {n}") for n in range(5)),
    *((f"end of contract {n}", f"Ende des Vertrags {n}") for n in range(4)),
    ("a contract", "ein Kontrakt"),
    *[("the bar", "die Leiste")] * 6,
    ("a unicorn", ""),
]


def corpus(folder, pairs):
    for name, lines in zip(("train.en", "train.de"), zip(*pairs, strict=True), strict=True):
        (folder / name).write_text("\n".join(lines) + "\n")
    return str(folder / "train.en"), str(folder / "train.de")


def audited(folder, terms=TERMS, pairs=PAIRS, **options):
    result = audit(Glossary(terms, "en", "de"), corpus(folder, pairs), **LANGUAGES, **options)
    return {entry.term.source: entry for entry in result.entries}


def test_entries_get_the_strength_that_the_corpus_bears_out(tmp_path):
    assert [(entry.verdict, entry.term.strength) for entry in audited(tmp_path).values()] == [
        ("contradicted", "suggested"),
        ("confirmed", "required"),
        ("rare", "required"),  # One sentence six times over is no more evidence than once.
        ("unseen", "required"),
    ]


def test_an_entry_shows_its_counts_examples_and_forms(tmp_path):
    entry = audited(tmp_path)["contract"]
    assert (entry.evidence.occurrences, entry.evidence.agreements, entry.evidence.violations) == (5, 4, 1)
    assert entry.evidence.differing == ("a contract", "ein Kontrakt")
    assert entry.term.forms == ("Vertrags",)


def test_a_word_in_an_identifier_or_a_set_phrase_is_no_evidence(tmp_path):
    pairs = [
        ("Place an order.", "Erteilen Sie einen Auftrag."),
        ("Log on in order to print.", "Melden Sie sich zum Drucken an."),
        ("Set order_id at example.org/order.", "Setzen Sie order_id auf example.org/order."),
    ]
    evidence = audited(tmp_path, [Term("order", ("Auftrag",))], pairs)["order"].evidence
    assert (evidence.occurrences, evidence.agreements) == (1, 1)


def test_thresholds_and_matching_change_the_verdicts(tmp_path):
    assert audited(tmp_path, min_count=1)["bar"].verdict == "contradicted"
    assert audited(tmp_path, min_agreement=0.9)["contract"].verdict == "contradicted"
    assert audited(tmp_path, term_match="exact")["contract"].evidence.agreements == 0
    with pytest.raises(UserError, match="from 0 to 1"):
        audited(tmp_path, min_agreement=50)


def test_a_glossary_that_is_mostly_wrong_casts_doubt_on_its_unseen_entries(tmp_path):
    terms = [Term(f"word{n}", (f"Wort{n}",)) for n in range(40)]
    pairs = [(f"word{n}", "anders") for n in range(39)]
    entries = audited(tmp_path, terms, pairs)
    assert (entries["word39"].verdict, entries["word39"].term.strength) == ("doubtful", "suggested")
    assert audited(tmp_path, terms, pairs, rare="keep")["word39"].term.strength == "required"


@pytest.fixture
def command(tmp_path):
    (tmp_path / "g.json").write_text(json.dumps([term.to_json() for term in TERMS]))
    files = [str(tmp_path / "g.json"), "--train", *corpus(tmp_path, PAIRS)]
    return ["terms", "audit", *files, "--src-lang", "en", "--tgt-lang", "de"]


def test_the_command_writes_a_glossary_for_review_that_is_read_back(command, tmp_path, capsys):
    assert main([*command, "--out", str(tmp_path / "out.tsv")]) == 0
    assert "national -> Staatsangehöriger  (used 0 of 5 times)" in capsys.readouterr().out
    expected = tuple(entry.term for entry in audited(tmp_path).values())
    assert Glossary.read(tmp_path / "out.tsv", "en", "de").terms == expected
    row = next(csv.DictReader((tmp_path / "out.tsv").read_text().splitlines(), delimiter="\t"))
    assert (row["occurrences"], row["differing_example"]) == ("5", "'=national law 0 → nationales Recht 0")


def test_with_the_whole_glossary_suggested_only_confirmed_entries_are_required(command, tmp_path):
    main([*command, "--strength", "suggested", "--out", str(tmp_path / "out.csv")])
    terms = Glossary.read(tmp_path / "out.csv", "en", "de").terms
    assert [term.source for term in terms if term.strength == "required"] == ["contract"]


def test_the_glossary_is_not_overwritten(command, tmp_path, capsys):
    assert main([*command, "--out", str(tmp_path / "g.json")]) == 2
    assert "would be overwritten" in capsys.readouterr().err


def test_each_sense_is_audited_alone_and_half_a_verb_is_no_form(tmp_path):
    entries = [
        Term("upload", ("hochladen",), part_of_speech="verb"),
        Term("upload", ("Upload",), part_of_speech="noun"),
    ]
    pairs = [("Upload a file.", "Laden Sie eine Datei hoch."), ("The upload is slow.", "Es ist langsam.")]
    result = audit(Glossary(entries, "en", "de"), corpus(tmp_path, pairs), src_lang="en", tgt_lang="de")
    assert [(e.evidence.occurrences, e.evidence.agreements) for e in result.entries] == [(1, 1), (1, 0)]
    assert result.entries[0].term.forms == ()
