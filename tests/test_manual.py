"""The manual names all that is public, and its links, commands and Python names are real."""

import ast
import inspect
import pkgutil
import re
import shlex
from importlib import import_module
from itertools import takewhile
from pathlib import Path

import pytest
from typer.main import get_command

import hybrid_mt
from hybrid_mt.cli.app import make_app

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
REFERENCE = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)

each_page = pytest.mark.parametrize(
    "page", [*MANUAL, ROOT / "CHANGELOG.md"], ids=lambda page: str(page.relative_to(ROOT))
)


@pytest.fixture(scope="module")
def commands():
    """By their full names, such as `memory add`."""
    return {
        f"{name} {inner}".strip(): leaf
        for name, command in get_command(make_app()).commands.items()
        for inner, leaf in getattr(command, "commands", {"": command}).items()
    }


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def blocks(page, language):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [text for own, text in found if own == language]


def links(page):
    found = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def command_lines(page):
    """The arguments of each `hybrid-mt` in a shell block, up to a pipe or a redirection."""
    text = "".join(blocks(page, "sh")).replace("\\\n", " ")
    for rest in re.findall(r"(?:(?<![\w/])hybrid-mt|-m hybrid_mt) (.*)", text):
        words = shlex.split(rest, comments=True)
        yield list(takewhile(lambda word: word not in ("<", ">", "|", "&", "&&"), words))


def options_of(command):
    return {name for own in command.params for name in (*own.opts, *own.secondary_opts)}


def test_the_reference_has_every_command(commands):
    assert len(commands) > 20
    assert [name for name in commands if f"`{name}`" not in REFERENCE] == []


def test_the_reference_has_every_public_name():
    packages = [own.name for own in pkgutil.iter_modules(hybrid_mt.__path__) if own.ispkg]
    names = [
        name if name in hybrid_mt.__all__ else f"{package}.{name}"
        for package in packages
        for name in getattr(import_module(f"hybrid_mt.{package}"), "__all__", [])
    ]
    missing = [name for name in names + hybrid_mt.__all__ if f"`{name}`" not in REFERENCE]
    assert missing == []


def test_every_name_in_the_reference_exists():
    table = REFERENCE.split("| Command | Python |")[1].split("\n\n")[0]
    cells = [row.split("|")[2] for row in table.strip().splitlines()]
    names = re.findall(r"`(.*?)`", "".join(cells))
    assert len(names) > 40
    for name in names:
        pkgutil.resolve_name(f"hybrid_mt.{name}")


def test_the_readme_leads_to_every_page():
    assert set(MANUAL[1:]) - {target for target, _ in links(MANUAL[0])} == set()


@each_page
def test_links_lead_to_a_page_and_a_heading(page):
    for target, anchor in links(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors(target), f"{target.name}#{anchor}"


@each_page
def test_command_lines_parse(page, commands):
    for words in command_lines(page):
        length = 1 if words[0] in commands else 2
        name = " ".join(words[:length])
        # This checks the options, their values and what is required, and runs nothing.
        commands[name].make_context(name, words[length:])


@each_page
def test_an_option_that_is_named_with_its_command_belongs_to_it(page, commands):
    for span in re.findall(r"`(?:hybrid-mt )?([^`]+)`", prose(page).replace("\n", " ")):
        for name, command in commands.items():
            if span.startswith(f"{name} "):
                assert set(re.findall(r"--[a-z-]+", span)) <= options_of(command), span


@each_page
def test_python_examples_use_real_names_and_keywords(page):
    for example in blocks(page, "python"):
        tree, known = ast.parse(example), {"hybrid_mt": hybrid_mt}
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("hybrid_mt"):
                for own in node.names:
                    known[own.name] = pkgutil.resolve_name(f"{node.module}.{own.name}")
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            first, *rest = ast.unparse(call.func).split(".")
            if first in known:
                function = known[first]
                for name in rest:
                    function = getattr(function, name)
                inspect.signature(function).bind(*call.args, **{k.arg: k for k in call.keywords})


def test_the_files_that_contributors_are_sent_to_exist():
    for name in ("contributing.md", "architecture.md", "formats.md"):
        paths = re.findall(r"`(\w+/[\w/]*\.(?:py|h|cc))`", prose(ROOT / "docs" / name))
        assert paths
        for path in paths:
            assert (ROOT / path).exists() or (ROOT / "hybrid_mt" / path).exists(), path
