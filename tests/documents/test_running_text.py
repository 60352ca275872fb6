import pytest


@pytest.mark.parametrize(
    "line",
    ["Cul_layoutPlan", 'Lines start with "From " there.', "Call fsync(2) now", "Has %1$,d files"],
)
def test_a_copy_keeps_names_and_quoted_spaces(rewriting, tmp_path, line):
    (tmp_path / "in.md").write_text(f"{line}\n")
    rewriting("copying", "de", "en").fill(tmp_path / "in.md", tmp_path / "out.md")
    assert (tmp_path / "out.md").read_text() == f"{line}\n"


@pytest.mark.parametrize("code", ["fsync(2)", "%1$,d", "{{price, number}}", "{{ a | b }}"])
def test_such_codes_stay_whole(rewriting, code):
    assert rewriting("shouting").translate(f"use {code} now") == f"USE {code} NOW"


@pytest.mark.parametrize(
    ("line", "marked"),
    [("☐ Yes ☒ No", "☐ ‹Yes› ☒ ‹No›"), ("• Water • Milk", "• ‹Water› • ‹Milk›")],
)
def test_a_box_or_a_bullet_stays_with_its_label(rewriting, line, marked):
    assert rewriting("marking").translate(line) == marked
