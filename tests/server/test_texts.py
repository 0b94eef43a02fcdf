import pytest

from ssp_jax import UserError
from ssp_jax.server.texts import TextHandling, cut

XML = {"tags": "xml"}
HTML = {"tags": "html", "split": "nonewlines"}


@pytest.mark.parametrize(
    ("text", "handling", "lines"),
    [
        (" One. Two\r\n\r\n\tthree ", {}, ["One. Two", "three"]),
        ("It is\nthe first. The second.\n", {"split": "nonewlines"}, ["It is\nthe first.", "The second."]),
        ("One.\nTwo.\n", {"split": "0"}, ["One.\nTwo."]),
        (" \n", {}, []),
        ("<doc><t>One</t> <p>A <b>big</b> one</p></doc>", XML, ["One", 'A <g id="1">big</g> one']),
        (
            "<p>One</p> <p>two</p>",
            XML | {"non_splitting_tags": ["p"]},
            ['<g id="1">One</g> <g id="2">two</g>'],
        ),
        (
            "<p>One</p> <p>two</p>",
            XML | {"outline_detection": False, "splitting_tags": ["p"]},
            ["One", "two"],
        ),
        ("One<cut/>two\nthree", XML | {"splitting_tags": ["cut"]}, ["One", "two", "three"]),
        ('Hello <x id="6"></x>, hi', XML | {"ignore_tags": ["x"]}, ['Hello <x id="1"/>, hi']),
        ("Run <c>a <c>b</c> c</c> now", XML | {"ignore_tags": ["c"]}, ['Run <x id="1"/> now']),
        ("Buy &product; &amp; {{more}}", XML, ['Buy <x id="1"/> &amp; {{more}}']),
        ('<p title="Tip">Run <code>ls</code></p><p>End', HTML, ['Run <x id="1"/>', "End", "Tip"]),
        ("<p>Run <U>this</U> now</p>", HTML | {"ignore_tags": ["u"]}, ['Run <x id="1"/> now']),
    ],
)
def test_a_text_is_cut_as_asked_and_comes_back_whole(text, handling, lines):
    part = cut(text, TextHandling(**handling), "en", "de")
    assert part.lines == lines
    assert part.filled(lines) == text


def test_a_line_end_from_windows_is_one_space_in_html():
    assert cut("<p>two\r\nlines</p>", TextHandling(**HTML), "en", "de").lines == ["two lines"]


def test_a_translation_cannot_add_markup():
    part = cut("<p><![CDATA[a < b]]></p>", TextHandling(tags="xml"), "en", "de")
    assert part.lines == ["a &lt; b"]
    assert part.filled(["<i>x & y"]) == "<p>&lt;i&gt;x &amp; y</p>"


@pytest.mark.parametrize(("text", "tags"), [("<a>x</b>", "xml"), ("<a>x", "xml"), ("x <a href='", "html")])
def test_broken_markup_is_refused(text, tags):
    with pytest.raises(UserError, match=r"not XML|never ends"):
        cut(text, TextHandling(tags=tags), "en", "de")


def test_split_sentences_decides_what_the_model_reads(server):
    text = "It rains today. We stay at home."
    for split, seen in ("1", ["It rains today.", "We stay at home."]), ("0", [text]):
        server.table.seen.clear()
        assert server.text(text, split_sentences=split) == text.upper()
        assert list(dict.fromkeys(server.table.seen)) == seen  # What stays English is tried again.
