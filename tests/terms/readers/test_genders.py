import pytest

from ssp_jax import Glossary, Term, UserError

TBX = (
    '<martif><text><body><termEntry><langSet xml:lang="en"><tig><term>ladder</term></tig></langSet>'
    '<langSet xml:lang="de"><tig><term>Leiter</term><termNote type="grammaticalGender">Feminine</termNote>'
    "</tig></langSet></termEntry></body></text></martif>"
)


def genders(tmp_path, name, text, languages=("en", "de")):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return dict(pair for term in Glossary.read(tmp_path / name, *languages).terms for pair in term.genders)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.csv", "en,de,Gender\nladder,Leiter,f."),
        ("g.csv", "de,en,Genus\nLeiter,ladder,Femininum"),
        ("g.csv", "en,Artikel,de\nladder,die,Leiter"),
        ("g.csv", "Term [en],Gender [en],Term [de],Gender [de]\nladder,other,Leiter,feminine"),
        ("g.csv", "en,de,fr,gender_fr,gender_de\nladder,Leiter,escabeau,m,f"),
        ("g.csv", "English,Term_Info,German,Term_Info\nladder,HalfPrefix,Leiter,HalfPrefix;Gender:Feminine"),
        ("g.csv", "Concept ID,Language,Term,Gender\n1,en,ladder,\n1,de,Leiter,F"),
        ("g.csv", "en,de,gender\nladder,Leiter,\nladder,Leiter,f"),
        ("g.json", '[{"source": "ladder", "targets": ["Leiter"], "genders": {"Leiter": "f"}}]'),
        ("g.tbx", TBX),
    ],
)
def test_a_gender_is_read_from_any_layout(tmp_path, name, text):
    assert genders(tmp_path, name, text) == {"Leiter": "feminine"}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("filter,Filter|Sieb,m|n", {"Filter": "masculine", "Sieb": "neuter"}),
        ("filter,Filter,m/n", {}),
        ("filter,Filter,m\nfilter,Filter,n", {}),
    ],
)
def test_each_target_has_one_gender_or_none(tmp_path, rows, expected):
    assert genders(tmp_path, "g.csv", f"en,de,gender\n{rows}") == expected


def test_the_sources_gender_is_not_the_targets(tmp_path):
    assert genders(tmp_path, "g.csv", "de,gender,fr\nMond,m,lune", ("de", "fr")) == {}


def test_a_higher_glossary_overrules_a_gender(tmp_path):
    for name, row in {"high": "m", "low": "n", "silent": ""}.items():
        (tmp_path / f"{name}.csv").write_text(f"en,de,gender\nblog,Blog,{row}")
    for first, gender in ("high", "masculine"), ("silent", "neuter"):
        glossary = Glossary.read([tmp_path / f"{first}.csv", tmp_path / "low.csv"], "en", "de")
        assert glossary.terms == (Term("blog", ("Blog",), genders=(("Blog", gender),)),)


@pytest.mark.parametrize("value", ['"f"', '{"Leitern": "f"}', '{"Leiter": "x"}', '["f"]'])
def test_a_gender_in_json_names_its_target(tmp_path, value):
    with pytest.raises(UserError, match='"Leiter": "feminine"'):
        genders(tmp_path, "g.json", f'[{{"source": "ladder", "targets": ["Leiter"], "genders": {value}}}]')
