import pytest

from hybrid_mt import InputError, Translator, tune
from hybrid_mt.moses.ini_file import IniFile
from hybrid_mt.tables import compile_table


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("Distortion\n", "OpSequenceModel path=osm\n", 13, "OpSequenceModel is not supported"),
        ("PhraseDictionaryMemory", "PhraseDictionaryCompact", 11, "PhraseDictionaryCompact"),
        ("wbe-msd", "hier-mslr", 12, "hier-mslr-bidirectional-fe-allff is not supported"),
        ("path=lm0.arpa", "path=lm0.arpa factor=1", 14, "factor=1 is not supported"),
        ("path=lm0.arpa", "path=lm0.arpa colour=red", 14, "colour=red is not supported"),
        ("path=lm0.arpa", "path=missing.arpa", 14, "missing.arpa: no such file"),
        ("path=lm0.arpa", "", 14, "needs path="),
        ("path=lm0.arpa", "lm0.arpa", 14, "expected key=value"),
        ("name=LM1", "name=LM0", 15, "two features are named LM0"),
        ("LM1= 0.2\n", "", 15, "no weights for LM1"),
        ("LM1= 0.2", "LM1= 0.2\nLM2= 1", 24, "no such feature"),
        ("LM1= 0.2", "LM1= 0.2\nLM1= 1", 24, "has weights already"),
        ("TM= 0.21 0.37", "TM= nan 0.5", 19, "must be a finite number"),
        ("TM= 0.21 0.37", "TM= 1e39 0.5", 19, "must be a finite number"),
        ("TM= 0.21 0.37", "TM= 0,21 0,37", 19, "not all numbers"),
        ("TM= 0.21 0.37", "TM= 0.21", 19, "has 2 scores and 1 weights"),
        ("0 T 0", "0 T 0\n1 T 1", 5, "'1 T 1' is not supported"),
        ("[distortion-limit]\n3", "[distortion-limit]\n64", 6, "from 0 to 63"),
        ("[distortion-limit]\n3", "[distortion-limit]\nsix", 6, "'six' is not a whole number"),
        ("[mapping]", "[xml-input]", 3, "[xml-input] is not supported"),
        ("[input-factors]", "some text", 1, "not a moses.ini"),
    ],
)
def test_faults_name_the_line_and_the_cause(toy_model, old, new, line, cause):
    model = toy_model()
    model.edit(old, new)
    with pytest.raises(InputError) as error:
        Translator(model.ini)
    assert str(error.value).startswith(f"{model.ini}, line {line}: ")
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Distortion\n", "OpSequenceModel path=osm\n", "OpSequenceModel"),
        ("PhraseDictionaryMemory", "ProbingPT", "ProbingPT"),
        ("wbe-msd", "hier-mslr", "hier-mslr"),
        ("path=lm0.arpa", "path=lm0.arpa factor=1", "factor=1"),
        ("path=lm0.arpa", "path=lm.kenlm", "is a KenLM binary"),
        ("path=reordering", "path=compact", "compact is in a binary form"),
        ("path=table", "path=sparse", "sparse features"),
        ("0 T 0", "0 T 0\n1 T 1", "1 T 1"),
        ("[distortion-limit]\n3", "[distortion-limit]\n64", "distortion limit"),
        ("[mapping]", "[xml-input]", "xml-input"),
    ],
)
def test_what_only_moses_runs_is_refused_before_any_model_is_read(
    toy_model, cli_error, old, new, cause
):
    model = toy_model()
    model.edit(old, new)
    folder = model.ini.parent
    (folder / "lm.kenlm").write_bytes(b"mmap lm http://kheafield.com/code format version 5\n\0")
    (folder / "compact.minlexr").write_bytes(b"\0")
    (folder / "sparse").write_text("a ||| b ||| 1 1 ||| 0-0 ||| 1 1 1 ||| dom_a 1 |||\n")
    with (folder / "table").open("a") as table:
        table.write("reading this far would be another error\n")
    message = cli_error("translate", model.ini, stdin="a\n")
    assert cause in message and "--engine moses" in message


def test_a_retuned_ini_keeps_the_name_by_which_moses_finds_a_binary_table(toy_model):
    model = toy_model()
    model.edit("path=reordering", "path=both")
    folder = model.ini.parent
    (folder / "both.gz").touch()
    assert f"path={folder}/both.gz" in IniFile(model.ini).retuned({})
    (folder / "both.minlexr").touch()
    assert f"path={folder}/both" in IniFile(model.ini).retuned({}).split()


def test_a_table_with_other_scores_than_declared_is_refused(toy_model):
    model = toy_model()
    model.edit("num-features=2", "num-features=1")
    model.edit("TM= 0.21 0.37", "TM= 0.21")
    with pytest.raises(InputError, match="TM has 2 scores and 1 weights"):
        Translator(model.ini)


def test_comments_windows_lines_and_search_settings_change_nothing(toy_model):
    model = toy_model()
    expected = Translator(model.ini).n_best("a b c d", 5)
    text = "# MERT optimized\n[threads]\n8\n\n[stack] # wide\n200\n" + model.ini.read_text()
    model.ini.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert Translator(model.ini).n_best("a b c d", 5) == expected


def test_the_command_reports_a_missing_feature_in_one_line(toy_model, cli_error, tmp_path):
    model = toy_model()
    model.edit("Distortion\n", "OpSequenceModel\n")
    message = cli_error("translate", model.ini, "-o", tmp_path / "out", stdin="a\n")
    assert f"{model.ini}, line 13: the feature OpSequenceModel" in message
    assert not (tmp_path / "out").exists()


def test_tuning_writes_a_moses_ini_that_runs_elsewhere(toy_model, tmp_path):
    model = toy_model()
    sources = [f"{x} {y} {z} a" for x in "abc" for y in "abc" for z in "abc"]
    model.edit("WordPenalty0= -0.9", "WordPenalty0= -4")
    references = list(Translator(model.ini).translate_lines(sources))
    model.edit("WordPenalty0= -4", "WordPenalty0= 1")
    model.edit("name=LM1", "name=LM1 tuneable=false")
    (tmp_path / "dev.xx").write_text("\n".join(sources))
    (tmp_path / "dev.yy").write_text("\n".join(references))

    out = tmp_path / "elsewhere" / "moses.ini"
    tune(model.ini, dev=tmp_path / "dev", out=out, source="xx", target="yy")

    def matches(ini):
        return sum(map(str.__eq__, Translator(ini).translate_lines(sources), references))

    assert matches(out) > matches(model.ini) + 10
    assert "LM1= 0.2\n" in out.read_text()


def test_no_output_replaces_one_of_its_models(toy_model, tmp_path, cli_error):
    ini = toy_model().ini
    for language in ("xx", "yy"):
        (tmp_path / f"dev.{language}").write_text("a\n")
    tuning = ["tune", ini, "--dev", tmp_path / "dev", "-s", "xx", "-t", "yy", "--out"]
    for command in (tuning, ["translate", ini, "-o"]):
        assert "replace an input" in cli_error(*command, tmp_path / "lm0.arpa", "--overwrite")


def test_a_stored_model_is_not_mistaken_for_badly_encoded_text(toy_model, tmp_path):
    model = toy_model()
    compile_table(tmp_path / "table", None, tmp_path / "table.bin")
    model.edit("path=table ", "path=table.bin ")
    with pytest.raises(InputError, match=r"line 11: .*table\.bin is a stored hybrid-mt model"):
        Translator(model.ini)
