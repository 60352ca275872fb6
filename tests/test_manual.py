"""The manual names all that is public, and its links lead somewhere."""

import pkgutil
import re
from importlib import import_module
from pathlib import Path

import pytest
from typer.main import get_command

import hybrid_mt
from hybrid_mt.cli.app import make_app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = (ROOT / "docs/reference.md").read_text(encoding="utf-8")


def test_the_reference_has_every_command():
    names = [
        f"{name} {inner}".strip()
        for name, command in get_command(make_app()).commands.items()
        for inner in getattr(command, "commands", [""])
    ]
    assert len(names) > 20
    assert [name for name in names if f"| `{name}` |" not in REFERENCE] == []


def test_the_reference_has_every_public_name():
    packages = [own.name for own in pkgutil.iter_modules(hybrid_mt.__path__) if own.ispkg]
    names = [
        name if name in hybrid_mt.__all__ else f"{package}.{name}"
        for package in packages
        for name in getattr(import_module(f"hybrid_mt.{package}"), "__all__", [])
    ]
    missing = [name for name in names + hybrid_mt.__all__ if f"`{name}`" not in REFERENCE]
    assert missing == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_page_and_a_heading(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
