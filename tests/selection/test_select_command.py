import gzip
import json
import shutil
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

import hybrid_mt
from hybrid_mt import InputError
from hybrid_mt.selection.run import score_pool

ODD = [
    ("  arzt1\tarzt4\xa0 <s> a|b ||| ", "=1+1 <script>alert(1)</script>"),
    ("arzt1\rarzt4\u2028arzt13\x0b\x00\x85", "&amp; 'x' \U0001f600"),
]


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_command_prints_a_summary_and_writes_in_pool_order(cli, task, corpora, tmp_path):
    out, scores = tmp_path / "out", tmp_path / "scores"
    options = "--pool", task.pool, "--out", out, "--scores", scores, "--keep", "15%"
    done = cli("select-data", *task.options, *options)
    best = np.sort(np.argsort(np.loadtxt(scores), kind="stable")[:150])
    assert corpora.read(out) == [task.pairs[row] for row in best]
    assert done.stdout == ""
    for words in ("1,000 pairs", "Skipped:", "150 (15%", "--keep 15%", " before, ", "seed:1"):
        assert words in done.stderr


@pytest.mark.parametrize("sort", [False, True])
def test_the_selection_and_the_rest_are_the_pool_untouched(task, select, corpora, tmp_path, sort):
    unusable = [("", "leer"), ("nur", " \t"), ("w " * 9000, "long")]
    pairs = task.pairs[:99] + unusable + ODD + task.pairs[99:]
    pool, rest = corpora.write(tmp_path / "pool", pairs), tmp_path / "rest"
    run = select(pool=pool, keep="100%", sort=sort, rest=rest, clean=False)
    order = np.argsort(run.scores, kind="stable")[:-3]
    assert run.pairs == [pairs[row] for row in (order if sort else np.sort(order))]
    assert corpora.read(rest) == unusable
    assert (tmp_path / "out.scores").read_text().split("\n")[99:102] == ["inf"] * 3
    assert run.result.skipped == {"empty": 2, "too_long": 1}


def test_duplicates_are_dropped_before_counting(task, select, corpora, tmp_path):
    pool = [task.pool, corpora.write(tmp_path / "again", task.pairs[:500])]
    run = select(pool=pool, keep=150, drop_duplicates=True, rest=tmp_path / "rest", clean=False)
    assert len(set(run.pairs)) == 150
    assert sorted(run.pairs + corpora.read(tmp_path / "rest")) == sorted(task.pairs)
    assert run.result.skipped == {"duplicate": 500}
    assert np.isfinite(run.scores).all()
    assert len(set(select(pool=pool, keep=150, clean=False).pairs)) < 150


@pytest.mark.parametrize("keep", ["auto", 77, "12.5%"])
def test_reused_scores_select_the_same(select, tmp_path, keep):
    select(keep=1)
    saved = (tmp_path / "out.scores").rename(tmp_path / "saved")
    fresh, reused = select(keep=keep), select(keep=keep, reuse_scores=saved)
    assert reused.pairs == fresh.pairs
    assert reused.result.perplexity_after == fresh.result.perplexity_after


@pytest.mark.parametrize("method", ["combined", "moore-lewis"])
def test_scoring_alone_writes_the_scores_of_a_selection(task, select, tmp_path, method):
    score_pool(["de", "en"], task.pool, task.sample, [], method, 3, 1, out=tmp_path / "alone")
    select(method=method, seed=3)
    assert (tmp_path / "alone").read_bytes() == (tmp_path / "out.scores").read_bytes()


def test_any_scores_can_be_reused_without_a_sample(task, select, tmp_path):
    (tmp_path / "saved").write_text("inf\r\n" + "".join(f"{-i}\r\n" for i in range(999)))
    run = select(in_domain=(), keep=5000, reuse_scores=tmp_path / "saved", sort=True)
    assert run.pairs == task.pairs[:0:-1]
    assert run.result.skipped == {"infinite_score": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [("1\n2\n", "has 2 scores for a pool of 1,000"), ("1\nnan\n", "line 2"), ("0,5\n", "line 1")],
)
def test_wrong_scores_are_refused(select, tmp_path, text, message):
    (tmp_path / "saved").write_text(text)
    with pytest.raises(InputError, match=message):
        select(reuse_scores=tmp_path / "saved")


def test_files_as_windows_saves_them_give_the_same(task, select, tmp_path):
    for corpus in (task.sample, task.pool):
        for language in ("de", "en"):
            text = Path(f"{corpus}.{language}").read_text().rstrip().replace("\n", "\r\n")
            path = tmp_path / f"{corpus.name}.{language}.gz"
            path.write_bytes(gzip.compress(text.encode("utf-8-sig")))
    clean, saved = select(), select(in_domain=tmp_path / "sample", pool=tmp_path / "pool")
    assert (saved.result, saved.pairs) == (clean.result, clean.pairs)


@pytest.mark.parametrize(
    "retype",
    [lambda line: f"{line} ", lambda line: line.replace(" ", "\xa0"), str.title],
    ids=["trailing space", "no-break spaces", "capitals"],
)
def test_spacing_and_case_change_no_score(task, select, corpora, tmp_path, retype):
    sample, pool = (
        corpora.write(tmp_path / old.name, [tuple(map(retype, pair)) for pair in corpora.read(old)])
        for old in (task.sample, task.pool)
    )
    clean, retyped = select(), select(in_domain=sample, pool=pool)
    assert (retyped.result, retyped.scores.tolist()) == (clean.result, clean.scores.tolist())


def test_catalogues_and_compressed_output(task, select, tmp_path):
    entries = "".join(f'msgid "{en}"\nmsgstr "{de}"\n\n' for de, en in task.pairs)
    (tmp_path / "pool.po").write_text(f'msgid ""\nmsgstr "Language: de\\n"\n\n{entries}')
    hybrid_mt.select_data(
        "de", "en", in_domain=task.sample, pool=tmp_path / "pool.po", out=tmp_path / "packed.gz"
    )
    select()
    packed = gzip.decompress((tmp_path / "packed.en.gz").read_bytes())
    assert packed == (tmp_path / "out.en").read_bytes()


@pytest.mark.parametrize("name", ["mono", "mono.en"])
def test_a_monolingual_sample(task, select, tmp_path, name):
    shutil.copy(f"{task.sample}.en", tmp_path / "mono.en")
    run = select(in_domain=tmp_path / name, method="moore-lewis", keep=100)
    assert "sides:en|" in run.result.signature and task.needles.issuperset(run.pairs)
    assert task.needles.issuperset(select(in_domain=tmp_path / name, side="target", keep=100).pairs)
    with pytest.raises(InputError, match=r'has only en, .* pass `side="target"`'):
        select(in_domain=tmp_path / name)


def test_a_sample_must_say_its_language(task, select, tmp_path):
    sample = shutil.copy(f"{task.sample}.en", tmp_path / "leaflets.txt")
    for method in ("moore-lewis", "combined"):
        with pytest.raises(InputError, match=r"leaflets\.txt: its language is unclear"):
            select(in_domain=sample, method=method)
    assert task.needles.issuperset(select(in_domain=sample, side="target", keep=100).pairs)


def test_a_dev_text_of_one_side_judges_that_side(cli, task, corpora, tmp_path):
    dev = corpora.write(tmp_path / "dev", corpora.pairs("arzt", 50, 9))
    options = "--pool", task.pool, "--dev", f"{dev}.en", "--out", tmp_path / "out"
    summary = cli("select-data", *task.options, *options).stderr
    assert "50 en dev lines" in summary and "sides:de+en" in summary
    assert len(task.needles.intersection(corpora.read(tmp_path / "out"))) > 130


@pytest.mark.parametrize("name", ["memory.tmx", "table.TSV.gz"])
def test_a_file_of_two_languages_is_not_read_as_one(task, tmp_path, name):
    path, text = tmp_path / name, f"{task.sample}.en"
    path.write_bytes(gzip.compress(b"Guten Tag\tGood day\n"))
    for sample, pool in ((path, text), (text, path)):
        with pytest.raises(InputError, match=f"{name}: holds two languages"):
            hybrid_mt.select_data("en", in_domain=sample, pool=pool)


def test_many_repeats_are_pointed_out(cli, task, corpora, tmp_path):
    again = corpora.write(tmp_path / "again", task.pairs[:1] * 1000)
    options = "--pool", task.pool, "--keep", "100%", "--scores", "-", "--no-clean"
    assert "Repeats" not in cli("select-data", *task.options, *options).stderr
    summary = cli("select-data", *task.options, *options, "--pool", again).stderr
    assert "50% of the kept pairs" in summary


def test_scores_of_the_wrong_sign_get_a_warning(cli, task, select, tmp_path):
    scores = select().scores
    for sign in (1, -1):
        np.savetxt(tmp_path / "saved", sign * scores)
        options = "--pool", task.pool, "--reuse-scores", tmp_path / "saved", "--keep", 200
        summary = cli("select-data", *task.options, *options, "--scores", "-").stderr
        assert ("worse than the whole pool" in summary) == (sign < 0)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_failed_write_names_its_own_file(cli_error, task, tmp_path):
    options = "--pool", task.pool, "--out", tmp_path / "out", "--scores", "/dev/full"
    assert "/dev/full: No space left" in cli_error("select-data", *task.options, *options)
    assert not list(tmp_path.iterdir())


def test_a_monolingual_pool(cli, task, tmp_path):
    options = "--in-domain", f"{task.sample}.en", "--pool", task.pool, "--keep", 100
    done = cli("select-data", "-s", "en", *options, "--out", tmp_path / "best.txt", "--scores", "-")
    lines = (tmp_path / "best.txt").read_text().splitlines()
    assert len(lines) == 100 and {en for _, en in task.needles}.issuperset(lines)
    assert len(done.stdout.splitlines()) == 1000


def test_the_report_stands_alone_and_shows_text_as_text(select, corpora, task, tmp_path):
    odd = corpora.write(tmp_path / "<b>$x$", [("<img src=x> {{ 7*7 }}", "<script>=1+1</script>")])
    small = corpora.write(tmp_path / "small", task.pairs[:8])
    select(pool=[odd, small], keep=3, report=tmp_path / "report.html")
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed((tmp_path / "report.html").read_text())
    assert not {"script", "b", "link"} & {tag for tag, _ in tags}
    assert [found["src"][:14] for _, found in tags if "src" in found] == ["data:image/svg"] * 2
    assert {"<script>=1+1</script>", "<img src=x> {{ 7*7 }}", str(odd), "37.5%"} <= set(texts)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text + b"more\n", "pool.en, line 1001: unequal line counts"),
        (lambda text: text + b"caf\xe9\n", "pool.en, line 1001: byte 0xe9 is not valid UTF-8"),
        (lambda text: gzip.compress(text)[:-900], "the compressed file is cut short"),
    ],
)
def test_a_bad_pool_leaves_earlier_output_as_it_was(cli_error, task, tmp_path, damage, message):
    shutil.copy(f"{task.pool}.de", tmp_path / "pool.de")
    (tmp_path / "pool.en").write_bytes(damage(Path(f"{task.pool}.en").read_bytes()))
    (tmp_path / "out.de").write_text("earlier\n")
    before = files(tmp_path)
    outputs = [f"--{name}={tmp_path / name}" for name in ("out", "rest", "scores", "report")]
    options = "--pool", tmp_path / "pool", *outputs, "--overwrite"
    assert message in cli_error("select-data", *task.options, *options)
    assert files(tmp_path) == before and len(list(tmp_path.iterdir())) == len(before)


@pytest.mark.parametrize(
    "output",
    [
        {"out": "pool"},
        {"out": "sample"},
        {"out": "pool.gz"},
        {"out": "link"},
        {"rest": "pool"},
        {"rest": "out"},
        {"scores": "pool.en"},
        {"report": "sample.de"},
        # This side is not read, but is the user's all the same.
        {"scores": "sample.en", "method": "moore-lewis"},
    ],
)
def test_no_output_replaces_an_input(task, corpora, tmp_path, monkeypatch, output):
    monkeypatch.chdir(tmp_path)
    corpora.write("pool", task.pairs)
    corpora.write("sample", corpora.read(task.sample))
    Path("link.de").symlink_to("pool.de")
    before = files(tmp_path)
    with pytest.raises(InputError, match=r"replace an input|two of the outputs|has this prefix"):
        options = {"in_domain": "sample", "pool": "pool", "out": "out", "overwrite": True}
        hybrid_mt.select_data("de", "en", **(options | output))
    assert files(tmp_path) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep": "0.5"}, "`keep` takes"),
        ({"keep": "101%"}, "`keep` takes"),
        ({"keep": 0}, "`keep` takes"),
        ({"method": "best"}, "unknown method"),
        ({"method": "mml", "side": "source"}, "both sides"),
        ({"method": "moore-lewis", "side": "both"}, "one side"),
        ({"method": "nnjm", "source_models": ("a", "b")}, "own models work with"),
        ({"in_domain": ()}, "`in_domain`"),
        ({"out": "best.de.gz"}, "give the prefix of both files, best$"),
        ({"source_models": "one.arpa"}, "two files"),
        ({"tokenised": "other"}, "must name one of"),
    ],
)
def test_wrong_options_are_named(select, options, message):
    with pytest.raises(InputError, match=message):
        select(**options)


def test_too_little_text_is_named(task, select, corpora, tmp_path):
    with pytest.raises(InputError, match=r"tiny: the in-domain sample is too small.* 5 distinct"):
        select(in_domain=corpora.write(tmp_path / "tiny", task.pairs[:5] * 40))
    with pytest.raises(InputError, match="blank: the pool has no usable pairs"):
        select(pool=corpora.write(tmp_path / "blank", [("", "")] * 3))
    with pytest.raises(InputError, match="one: the pool needs at least 2 distinct"):
        select(pool=corpora.write(tmp_path / "one", task.pairs[:1] * 3))


@pytest.mark.parametrize("method", ["combined", "classifier", "mml", "nnjm"])
@pytest.mark.parametrize("size", [2, 7])
def test_tiny_pools(task, select, corpora, tmp_path, method, size):
    pool = corpora.write(tmp_path / "pool", task.pairs[:size] * 2)
    run = select(pool=pool, method=method, report=tmp_path / "report.html")
    assert np.isfinite(run.scores).tolist() == [True] * size + [False] * size
    assert len(run.pairs) == run.result.kept >= 1


def test_train_uses_only_the_selection(cli, cli_error, task, corpora, tmp_path):
    train = "train", *task.options, "--nnjm", "none", "--tuning-iterations", 0
    options = "--out-domain", task.pool, "--select", "mml", "--keep", 150
    done = cli(*train, *options, "--out", tmp_path / "system")
    assert "--select mml --keep 150" in done.stderr
    made = json.loads((tmp_path / "system/system.json").read_text())["made"]
    assert made["pairs"]["out-domain"] == 150
    assert cli("translate", tmp_path / "system", stdin="sport7\n").stdout == "sport7\n"
    assert "--out-domain" in cli_error(*train, "--select", "mml", "--out", tmp_path / "other")
    tiny = corpora.write(tmp_path / "tiny", task.pairs[:5])
    train = "train", "-s", "de", "-t", "en", "--in-domain", tiny
    assert "sample is too small" in cli_error(*train, *options, "--out", tmp_path / "other")


@pytest.mark.parametrize(("keep", "has_worst"), [("100%", False), ("50%", True)])
def test_the_report_shows_no_kept_pair_as_the_worst(select, tmp_path, keep, has_worst):
    select(keep=keep, report=tmp_path / "page.html")
    assert (">Worst<" in (tmp_path / "page.html").read_text()) == has_worst
