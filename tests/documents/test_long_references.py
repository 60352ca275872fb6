"""Python's own `html.unescape` fails on a number with thousands of digits."""

import pytest

from hybrid_mt.formats.references import unescape_html
from tests.fixtures.documents import filled, shout

PADDED = f"&#{'0' * 5000}98;"


@pytest.mark.parametrize(
    ("digits", "character"),
    [
        ("0" * 5000 + "98", "b"),
        ("9" * 5000, "\ufffd"),
        ("0" * 5000, "\ufffd"),
        ("10000000098", "\ufffd"),
    ],
    ids=["padded", "huge", "zero", "beyond"],
)
def test_a_long_number_is_read_as_html_says(digits, character):
    assert unescape_html(f"a&#{digits};c") == f"a{character}c"


@pytest.mark.parametrize(
    ("kind", "template"),
    [
        ("html", "<p>a{}c</p>"),
        ("html", '<img alt="a{}c">'),
        ("markdown", "<div>a{}c</div>\n"),
        ("vtt", "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\na{}c\n"),
        ("android", '<resources><string name="a">a{}c</string></resources>'),
    ],
)
def test_every_reader_takes_one(kind, template):
    assert "ABC" in filled(kind, template.format(PADDED), shout)
