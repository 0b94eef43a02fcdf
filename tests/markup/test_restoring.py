import random
import re

import numpy as np
import pytest
from lxml import etree

from ssp_jax import UserError
from ssp_jax.language.words import word_spans
from ssp_jax.markup.alignment import SegmentAttention
from ssp_jax.markup.parsing import Parser
from ssp_jax.markup.restoring import restore


def restored(line, text, links="", terms=(), **options):
    """`links` has, for each word of `text`, the number of the source word that the model looks at."""
    markup = Parser(**options).parse(line)
    source, target = ([start for start, _ in word_spans(t, "en")] for t in (markup.text, text))
    weights = np.eye(len(source))[[int(number) for number in links.split()]]
    return restore(
        markup, text, [SegmentAttention(weights, source, target)] if links else [], terms, ("en", "de")
    )


@pytest.mark.parametrize(
    "line",
    [
        "a < b and c > d",
        "a <b and c> d",
        "50% of it",
        "5%s",
        "100%ig",
        "AT&T &amp; co",
        "{a, b}",
        "x<3",
        "5 %.",
        "see my%20file and caf%c3%a9",
        "Write to <a@b.org> or <https://b.org>",
        "a 5 %increase",
        "%50 indirim",
    ],
)
def test_prose_has_no_markup(line):
    assert Parser().parse(line) is None


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ('The <g id="1">air</g> filter', "The air filter"),
        ("Copy %d of {0} to %(name)s, {{ user }}, ${dir} or %1$s", "Copy 71 of X1 to X2, X3, X4 or X5"),
        ("Use {{a | upper}}, {{{raw}}}, { name }, {user-name} or <%= b %>", "Use X1, X2, X3, X4 or X5"),
        ("The :field of $user has %count% or #{n}, see @:help.more", "The X1 of X2 has 71 or 72, see X3"),
        ("{{fileCount}}, {0:d} or %(num_rows)s in {account} of {country}", "71, 72 or 73 in X1 of X2"),
        ("Move %#@files@ to %arg, %<name>s, %1!s!, %L1 or %v", "Move X1 to X2, X3, X4, X5 or X6"),
        ("Read %<PRIu64> bytes, 5%<sup>d</sup>", "Read 71 bytes, 5%d"),
        ('<video src="a.mp4" muted loop>Play</video> it', "Play it"),
        ("<option selected value=1>One</option> day", "One day"),
        ("X1 has %s", "X1 has X2"),
        ("one<br/>two <b> three</b>", "one two three"),
        ("<li>one</li><li>two</li>", "one two"),
        ('Hello <x id="1"/>, see the note<x id="2"/>.', "Hello X1, see the note."),
        ("Press <Enter> now", "Press X1 now"),
        ("{0}px wide", "px wide"),
        ("<b>R&amp;D</b> &lt; 5", "R&D < 5"),
        (
            '<bpt id="1">&lt;b></bpt>Go<ept id="1">&lt;/b></ept> to <mrk mtype="protected">it</mrk>',
            "Go to X1",
        ),
        ('Go to <sm id="1" translate="no"/>it<em startRef="1"/> now', "Go to X1 now"),
    ],
)
def test_the_model_reads_plain_text(line, text):
    assert Parser().parse(line).text == text


@pytest.mark.parametrize(
    ("line", "text", "links", "expected"),
    [
        (
            "I <b>saw</b> the <i>dog</i>.",
            "Ich habe den Hund erblickt.",
            "0 0 2 3 1 4",
            "Ich habe den <i>Hund</i> <b>erblickt</b>.",
        ),
        (
            "<a>the <b>red</b> car</a> stops",
            "da hält la auto rot",
            "3 3 0 2 1",
            "da hält <a>la auto <b>rot</b></a>",
        ),
        ("<b>All of it. </b>", "Alles.", "", "<b>Alles. </b>"),
        ("one<br/>two", "eins zwei", "0 1", "eins<br/>zwei"),
        ("one <br/> two", "eins zwei", "0 1", "eins <br/> zwei"),
        (
            "I read the law<x/>.",
            "Ich habe das Gesetz gelesen.",
            "0 1 2 3 1 4",
            "Ich habe das Gesetz<x/> gelesen.",
        ),
        ("the <b>air</b> filter", "der Luftfilter", "0 1", "der <b>Luftfilter</b>"),
        ("5 km<sup>2</sup> wide", "5 km2 breit", "0 1 2", "5 km<sup>2</sup> breit"),
        ("%s sent <b>{0}</b>", "X2 kam von X1", "2 1 1 0", "<b>{0}</b> kam von %s"),
        ("{0}px wide", "Breite px", "1 0", "Breite {0}px"),
        ('a <bx id="1"/>red<ex id="1"/> car', "un auto rot", "0 2 1", 'un auto <bx id="1"/>rot<ex id="1"/>'),
        ("<b>R&amp;D</b> &#233;", "F&E é <", "0 1 2 3 3", "<b>F&amp;E</b> &#233; &lt;"),
        ("<b>a</b> < b", "a < b", "0 1 2", "<b>a</b> < b"),
    ],
)
def test_marks_follow_their_words(line, text, links, expected):
    assert restored(line, text, links)[0] == expected


def test_a_met_term_and_an_identical_word_outweigh_attention():
    assert restored("the <b>pump</b> runs", "es läuft Gerät", "1 2 0", [((4, 8), (9, 14))])[0].endswith(
        "<b>Gerät</b>"
    )
    assert restored("in <b>2019</b> only", "nur im Jahr 2019", "2 0 0 2")[0] == "nur im Jahr <b>2019</b>"


def test_a_pair_whose_words_are_scattered_is_flagged():
    assert restored("a <b>b c</b> d", "u v w x", "0 1 2 3")[1] == []
    assert restored("a <b>b c</b> d", "u v w x", "1 0 3 2")[1] == ["The place of <b> is doubtful."]


def test_a_lost_or_repeated_placeholder_comes_out_once_with_a_warning():
    assert restored("open %s now", "öffne jetzt", "0 2") == (
        "öffne %s jetzt",
        ["The model left out %s. Its place is a guess."],
    )
    assert restored("open %s now", "öffne X1 X1 jetzt") == (
        "öffne %s jetzt",
        ["The model repeated %s. The repeat is left out."],
    )


def test_patterns_protect_text_but_never_cut_a_tag():
    assert (
        Parser(protect=[r"<code>.*?</code>", r"#\S+"]).parse("Run <code>ls</code> on <b>#a</b> now").text
        == "Run X1 on X2 now"
    )
    with pytest.raises(UserError, match="not a regular expression"):
        Parser(protect="(")


def test_xml_mode_keeps_escaped_tags_and_escapes_the_output():
    assert (
        restored("a &lt;b&gt;dog&lt;/b&gt;", "& Hund\x01", "0 1 1", mode="xml")[0]
        == "&amp; &lt;b&gt;Hund&lt;/b&gt;"
    )


def test_any_output_gets_every_code_once_and_well_nested():
    rng = random.Random(0)
    numbers = iter(range(10**6))

    def content(depth):
        choices = [
            "ab",
            "cd ",
            " ",
            ", ",
            "&amp;",
            " {N} ",
            "{N}",
            '<x id="N"/>',
            '<bx id="N"/>',
            *["<gN>…</gN>"] * (4 - depth),
        ]
        parts = (rng.choice(choices).replace("N", str(next(numbers))) for _ in range(rng.randrange(5)))
        return "".join(re.sub("…", lambda _: content(depth + 1), part) for part in parts)

    def parents(line):
        return {
            (e.tag, e.get("id")): e.getparent().tag
            for e in etree.fromstring(f"<r>{line}</r>").iterdescendants()
        }

    for _ in range(500):
        line = "ab " + content(0)
        text = " ".join(rng.choices(["ab", "ef", ",", "<", "&", "X1", "X2"], k=rng.randrange(6)))
        output, _ = restored(line, text, mode="xml")
        assert sorted(re.findall(r"<.*?>|\{\d+\}", output)) == sorted(re.findall(r"<.*?>|\{\d+\}", line))
        assert {k: v for k, v in parents(output).items() if k[0] != "x"} == {
            k: v for k, v in parents(line).items() if k[0] != "x"
        }
