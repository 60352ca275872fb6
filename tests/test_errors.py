"""Messages name keywords in Python, and options on the command line."""

import ast
import pickle
from dataclasses import fields
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.main import get_command

import hybrid_mt
from hybrid_mt.cli.app import _as_option, make_app
from hybrid_mt.errors import InputError, argument
from hybrid_mt.moses.ini_syntax import Line
from hybrid_mt.tables.recipe import Recipe
from hybrid_mt.training.recipe import Methods


@pytest.mark.parametrize(
    ("named", "in_python", "on_the_command_line"),
    [
        (["out_domain"], "`out_domain`", "--out-domain"),
        (["device", "cpu"], '`device="cpu"`', "--device cpu"),
        (["memory_mb", 0], "`memory_mb=0`", "--memory-mb 0"),
        (["tokenised", "my_a=b %s"], '`tokenised="my_a=b %s"`', "--tokenised my_a=b %s"),
    ],
)
def test_an_argument_has_both_spellings_even_after_pickling(named, in_python, on_the_command_line):
    error = InputError.at("a_file", 3, f"pass {argument(*named)} or {argument('seed', 2)}")
    error = pickle.loads(pickle.dumps(error))
    assert str(error) == f"a_file, line 3: pass {in_python} or `seed=2`"
    assert error.spelled(_as_option) == f"a_file, line 3: pass {on_the_command_line} or --seed 2"


def test_one_fault_is_told_in_each_callers_terms(tmp_path, cli_error):
    with pytest.raises(InputError) as raised:
        hybrid_mt.train("de", "en", in_domain="a", out=tmp_path / "s", tables="fill-up")
    assert str(raised.value) == '`tables="fill-up"` makes use of `out_domain`, and none is given'
    command = ["train", "-s", "de", "-t", "en", "--in-domain", "a", "--out", tmp_path / "s"]
    error = cli_error(*command, "--tables", "fill-up")
    assert error == "error: --tables fill-up makes use of --out-domain, and none is given"


def test_so_is_a_warning(tmp_path, write_corpus, cli, caplog):
    corpus = write_corpus(
        tmp_path / "100%s", [(f"Tür {n} , ja .", f"door {n} , yes .") for n in range(200)]
    )
    settings = {"nnjm": "none", "tuning_iterations": 0}
    hybrid_mt.train("de", "en", in_domain=corpus, out=tmp_path / "a", **settings)
    assert f'if it is, pass `tokenised="{corpus}"`\n' in caplog.text
    command = ["train", "-s", "de", "-t", "en", "--nnjm", "none", "--tuning-iterations", 0]
    done = cli(*command, "--in-domain", corpus, "--out", tmp_path / "b")
    assert f"if it is, pass --tokenised {corpus}\n" in done.stderr


def refuse(*_):
    raise InputError(f"pass {argument('pop_limit')}")


def test_an_error_that_gains_a_place_can_still_be_respelled():
    with pytest.raises(InputError) as raised, Line(Path("moses.ini"), 7, "").blamed():
        refuse()
    assert raised.value.spelled(_as_option) == "moses.ini, line 7: pass --pop-limit"


def test_so_can_the_error_of_a_dask_worker():
    pytest.importorskip("distributed")
    from hybrid_mt.runtime.cluster.plugins import Host

    host = Host(hybrid_mt.__version__, pickle.dumps(SimpleNamespace(load=refuse)))
    host.setup(SimpleNamespace(address="one"))
    fault, _ = host.run(b"")
    assert InputError(fault).spelled(_as_option) == "worker one: pass --pop-limit"


def options_of(command):
    for parameter in command.params:
        yield from parameter.opts
    for subcommand in getattr(command, "commands", {}).values():
        yield from options_of(subcommand)


def test_every_argument_that_a_message_names_is_a_keyword_and_an_option():
    named = {*Methods._fields, *(field.name for field in fields(Recipe))}
    keywords = set()
    for path in Path(hybrid_mt.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            match node:
                case ast.Call(func=ast.Name("argument"), args=[ast.Constant(name), *_]):
                    named.add(name)
                case ast.arg(name) if path.parent.name != "cli":
                    keywords.add(name)
    assert "reuse_scores" in named
    assert named <= keywords
    assert set(map(_as_option, named)) <= set(options_of(get_command(make_app())))
