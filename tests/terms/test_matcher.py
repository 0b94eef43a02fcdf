import unicodedata

import pytest

from ssp_jax.errors import UserError
from ssp_jax.terms.matcher import SourceMatcher, TargetMatcher, default_match_mode, with_spans
from ssp_jax.terms.sentence_pairs import match_pair
from ssp_jax.terms.term import Term


def entries(*sources):
    return [Term(source, ("x",)) for source in sources]


def in_source(sources, text, language="en", **switches):
    matcher = SourceMatcher(entries(*sources), language, **switches)
    return [text[slice(*term.span)] for term in matcher.find(text)]


def in_target(target, text, language="en", mode="exact", **switches):
    return [text[slice(*span)] for span in TargetMatcher(language, mode, **switches).find(target, text)]


@pytest.mark.parametrize(
    ("sources", "text", "expected"),
    [
        (["rate"], "accurate rates, (Rate)", ["Rate"]),
        (["air", "air filter", "filter"], "filter, air filter", ["filter", "air filter"]),
        (["a b", "b c d"], "a b c d", ["b c d"]),
        (["WHO"], "who told the WHO? Who?", ["WHO"]),
        (["EU law"], "eu law, EU LAW", ["EU LAW"]),
        (["vitamin A", "A"], "a VITAMIN a", ["VITAMIN a"]),
        (["Straße", "Haus"], "İİ STRASSE ßß ﬁ Haus", ["STRASSE", "Haus"]),
        (["Maße"], "Masse und Maße", ["Maße"]),
        (["convenție", "maşină"], "CONVENŢIE, mașină", ["CONVENŢIE", "mașină"]),
        (["istanbul", "ılık"], "İSTANBUL ilik ILIK", ["İSTANBUL", "ILIK"]),
        (["οδός"], "ΟΔΌΣ", ["ΟΔΌΣ"]),
        (["member state"], "a member\xa0 state", ["member\xa0 state"]),
        (["café", "cafe"], "cafe\u0301 x", ["cafe\u0301"]),
        (["Speicher", "Spei"], "Spei\xadcher", ["Spei\xadcher"]),
        (["e-mail", "driver's seat"], "e\u2011mail driver’s seat", ["e\u2011mail", "driver’s seat"]),
        (["article", "Commission"], "l'article, Commission's", ["article", "Commission"]),
        (["C++", "5%", "a.b"], "C++17 15% 5% axb", ["C++", "5%"]),
        (["", " ", "a"], "a \1 \0", ["a"]),
        ([], "a", []),
    ],
)
def test_source_terms_match_on_word_boundaries_longest_first(sources, text, expected):
    assert in_source(sources, text) == expected


@pytest.mark.parametrize("order", [1, -1])
def test_of_entries_that_differ_in_case_the_closest_spelling_wins(order):
    matcher = SourceMatcher(entries("Polish", "polish", "US", "us")[::order], "en")
    assert [term.source for term in matcher.find("polish Polish US us Us")] == [
        "polish",
        "Polish",
        "US",
        "us",
        "us",
    ]


def test_a_match_keeps_everything_of_its_entry():
    entry = Term("Pumpe", ("pump",), ("pumper",), "suggested")
    assert SourceMatcher([entry], "de").find("Die PUMPE") == [
        Term("Pumpe", ("pump",), ("pumper",), "suggested", (4, 9))
    ]


def test_a_capital_in_a_target_matches_only_itself():
    assert in_target("Member state", "member state, Member State, MEMBER STATE") == [
        "Member State",
        "MEMBER STATE",
    ]
    assert in_target("mRNA", "mrna MRNA") == ["MRNA"]


def test_chinese_sources_lie_on_word_boundaries_and_targets_anywhere():
    assert in_source(["糖尿", "患者"], "糖尿病患者", "zh") == ["患者"]
    assert in_target("糖尿", "糖尿病患者", "zh") == ["糖尿"]
    assert in_target("HTML 文档", "打开HTML文档, XHTML文档", "zh") == ["HTML文档"]


@pytest.mark.parametrize(
    ("term", "text", "count"),
    [
        ("임기", "임기는 임기의 임기에서도 임기입니다 (임기)", 5),
        ("임기", "책임기관 임기응변 임 기", 0),
        ("평", "평가", 0),
        ("너비", "너비와", 1),
        ("선택", "선택합니다", 1),
        ("PDF", "PDF를", 1),
        ("대화 상자", "대화\xa0상자를 대화상자를", 1),
        ("임기", unicodedata.normalize("NFD", "임기는"), 1),
    ],
)
def test_a_korean_noun_matches_with_its_particles_on_both_sides(term, text, count):
    assert len(in_source([term], text, "ko")) == len(in_target(term, text, "ko")) == count


@pytest.mark.parametrize(
    ("language", "target", "text", "least_mode", "found"),
    [
        ("de", "Vertrag", "den Verträgen", "lemma", "Verträgen"),
        ("de", "Europäische Union", "der Europäischen Union", "lemma", "Europäischen Union"),
        ("de", "Speicherressource", "Speicherressourcen", "lemma", "Speicherressourcen"),
        ("en", "member state", "the Member States", "lemma", "Member States"),
        ("en", "NGO", "two NGOs", "lemma", "NGOs"),
        ("en", "sale", "sales", "lemma", "sales"),
        ("de", "Speicher", "Speicherressourcen", "compound", "Speicher"),
        ("de", "Speicher", "des Arbeitsspeichers", "compound", "speichers"),
        ("de", "Steuer", "Mehrwertsteuersatz", "compound", "steuer"),
        ("de", "Schule", "Schulbücher", "compound", "Schul"),
        ("de", "Filter", "den Ölfilter", "compound", "filter"),
        ("de", "erneuerbare Energie", "erneuerbaren Energiequellen", "compound", "erneuerbaren Energie"),
        ("ko", "통화", "통화단위가", "compound", "통화"),
    ],
)
def test_each_mode_accepts_what_the_stricter_ones_do_not(language, target, text, least_mode, found):
    modes = ["exact", "lemma", "compound"]
    for rank, mode in enumerate(modes):
        assert in_target(target, text, language, mode) == ([found] if rank >= modes.index(least_mode) else [])


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("Rat", "Apparat Beratung"),
        ("Ordnung", "Verordnung"),
        ("Wirt", "Wirtschaft"),
        ("Tab", "Tabelle Tabellen"),
        ("Part", "Parteienverarbeitung"),
        ("Speicher", "speichern Speicherung"),
        ("Daten", "Datum"),
        ("Maße", "Masse"),
        ("Europäische Union", "europäischen Union"),
    ],
)
def test_another_word_with_the_same_letters_is_not_a_form_of_the_term(target, text):
    assert in_target(target, text, "de", "compound") == []


def test_source_lemmas_are_a_switch_and_prefer_the_entry_as_written():
    text = "In Verträgen der Europäischen Union"
    assert in_source(["Vertrag", "Europäische Union"], text, "de") == []
    assert in_source(["Vertrag", "Europäische Union"], text, "de", lemmas=True) == [
        "Verträgen",
        "Europäischen Union",
    ]
    matcher = SourceMatcher(entries("right", "rights"), "en", lemmas=True)
    assert [term.source for term in matcher.find("rights, right")] == ["rights", "right"]


def test_the_substring_and_case_switches_act_on_both_sides():
    for find in (lambda term, *args, **switches: in_source([term], *args, **switches), in_target):
        assert find("rate of flow", "accuRate of flowers", substring=True) == ["Rate of flow"]
        assert find("rate", "Rate rate accurate", exact_case=True) == ["rate"]
        assert find("rate", "Rate rate accurate", substring=True, exact_case=True) == ["rate", "rate"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"language": "vi", "mode": "lemma"}, "no dictionary"),
        ({"language": "de", "mode": "fuzzy"}, "exact, lemma, compound"),
        ({"language": "de", "mode": "lemma", "substring": True}, "Substring"),
    ],
)
def test_impossible_settings_are_refused(arguments, message):
    with pytest.raises(UserError, match=message):
        TargetMatcher(**arguments)


def test_the_default_mode_suits_the_language():
    modes = [default_match_mode(language) for language in ("de-AT", "ko", "en", "zh", "vi")]
    assert modes == ["compound", "compound", "lemma", "exact", "exact"]


def test_two_parts_of_one_compound_meet_two_terms():
    terms = [Term("memory", ("Speicher",), span=(0, 6)), Term("resource", ("Ressource",), span=(7, 15))]
    assert TargetMatcher("de", "compound").locate(terms, "Speicherressourcen") == [(0, 8), (8, 18)]


def test_a_forbidden_target_is_a_violation_unless_a_term_asks_for_that_text():
    violations = TargetMatcher("en").violations
    gazette = Term("Amtsblatt", ("Official Journal",), forbidden=("journal", "gazette"))
    assert violations([gazette], "Official Journal, journal") == [[(18, 25)]]
    assert violations([gazette, Term("Zeitung", ("gazette",))], "a gazette") == [[], []]
    internet = Term("Internet", ("internet",), forbidden=("Internet",))
    assert violations([internet], "internet Internet") == [[(9, 17)]]


def test_missing_spans_go_to_occurrences_that_no_other_term_has():
    terms = [*entries("filter", "air filter", "pump", "pump", "valve"), Term("pump", ("x",), span=(19, 23))]
    placed = with_spans(terms, "air filter, filter pump Pump", "en")
    assert [term.span for term in placed] == [(12, 18), (0, 10), (24, 28), None, None, (19, 23)]
    assert [term.span for term in with_spans(terms[:2], "air filter", "en")] == [(4, 10), (0, 10)]


@pytest.mark.parametrize("span", [(0, 5), (-1, 2), (2, 2)])
def test_a_span_outside_the_sentence_is_refused(span):
    with pytest.raises(UserError, match="does not lie in its sentence"):
        with_spans([Term("pump", ("x",), span=span)], "pump", "en")


def pair_matches(glossary, source, target):
    matcher = SourceMatcher([Term(key, tuple(value.split("|"))) for key, value in glossary.items()], "de")
    matches = match_pair(matcher, TargetMatcher("en"), source, target)
    return [(source[slice(*term.span)], term.targets[0], span[0]) for term, span in matches]


def test_a_pair_uses_up_both_sides_and_names_the_target_used():
    assert pair_matches({"Hahn": "valve|tap"}, "Hahn Hahn Hahn", "tap valve") == [
        ("Hahn", "valve", 4),
        ("Hahn", "tap", 0),
    ]
    glossary = {"Zeitschrift": "journal", "Amtsblatt": "Official Journal"}
    assert pair_matches(glossary, "Zeitschrift Amtsblatt", "Official Journal") == [
        ("Amtsblatt", "Official Journal", 0)
    ]


def test_a_long_term_that_the_reference_lacks_leaves_its_words_to_shorter_ones():
    glossary = {"rote Pumpe": "red pump", "Pumpe": "pump"}
    assert pair_matches(glossary, "rote Pumpe", "red pump") == [("rote Pumpe", "red pump", 0)]
    assert pair_matches(glossary, "rote Pumpe", "pink pump") == [("Pumpe", "pump", 5)]


def test_terms_with_the_same_occurrences_take_them_in_the_order_of_the_source():
    later, earlier = Term("note", ("Notiz",), span=(20, 24)), Term("memo", ("Notiz",), span=(0, 4))
    assert TargetMatcher("de").locate([later, earlier], "Notiz und Notiz") == [(10, 15), (0, 5)]
