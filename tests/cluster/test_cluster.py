"""One file, so that parallel test runs start the cluster only once."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from itertools import count, islice, pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest

import hybrid_mt
from hybrid_mt import InputError, Memory, Translator, nmt
from hybrid_mt.lm import train_lm
from hybrid_mt.pools import pool as pool_module
from hybrid_mt.runtime.cluster import connect, connection, workers

ODD_LINES = ["", "  ", "Die Uhr. Die %s hat die Tür gesehen!", "Drücke [ok] oder a|b", "قطة\0"]
OTHER_NOUNS = {"Akte": "file", "Klage": "suit", "Frist": "term", "Strafe": "fine"}


@pytest.fixture(scope="module")
def lines(toy_pairs):
    return ODD_LINES + [source for source, _ in toy_pairs(300, 5)]


@pytest.fixture(scope="module")
def expected(system, lines):
    with Translator(system, threads=1) as translator:
        return list(translator.translate_lines(lines))


@pytest.fixture(scope="module")
def selection(tmp_path_factory, toy_pairs, write_corpus):
    """Options for a pool of two corpora and several batches, with unusable and repeated pairs."""
    folder = tmp_path_factory.mktemp("selection")
    odd = [("", "empty"), ("Die Uhr\r\r", "The clock\r\r"), ("Uhr " * 5000, "long")]
    first = write_corpus(folder / "first", toy_pairs(9000, 1, OTHER_NOUNS) + odd)
    second = write_corpus(folder / "second", odd + toy_pairs(300, 2))
    sample = write_corpus(folder / "sample", toy_pairs(300, 3))
    return {"in_domain": sample, "pool": [first, second], "keep": "10%"}


def selected(folder, **options):
    outputs = {"out": folder / "out", "rest": folder / "rest", "scores": folder / "scores"}
    result = hybrid_mt.select_data("de", "en", **outputs, **options)
    return result, {file.name: file.read_bytes() for file in folder.iterdir()}


def text(lines):
    return "".join(f"{line}\n" for line in lines)


def runs_on_workers(cluster):
    held = cluster.client.run(lambda dask_worker: list(dask_worker.plugins))
    return [name for names in held.values() for name in names if name.startswith("hybrid-mt")]


def test_the_api_translates_as_locally_on_every_worker(cluster, system, lines, expected):
    with Translator(system) as local, Translator(system, scheduler=cluster.address) as remote:
        before = cluster.tasks_done()
        assert list(remote.translate_lines(lines * 2)) == expected * 2
        assert all(done > before[worker] for worker, done in cluster.tasks_done().items())
        assert list(remote.translate_lines([])) == []
        assert list(remote.n_best_lines(lines[:9], 5)) == list(local.n_best_lines(lines[:9], 5))
        assert remote.explain(lines[2]) == local.explain(lines[2])
        assert remote.pop_limit == local.pop_limit


def test_drafts_are_followed_as_locally(cluster, french_system, tiny_converted, tmp_path):
    system = shutil.copytree(french_system, tmp_path / "system")
    shutil.copytree(tiny_converted, system / "pretrained")
    manifest = json.loads((system / "system.json").read_text()) | {"pretrained": "pretrained"}
    (system / "system.json").write_text(json.dumps(manifest))
    lines, drafts = ["Open the giraffe.", "Copy the file."] * 20, ["Ouvrir la girafe.", ""] * 20
    with Translator(system, scheduler=cluster.address) as remote:
        found = list(remote.explain_lines(lines, drafts=drafts))
    assert found == list(Translator(system).explain_lines(lines, drafts=drafts))
    assert found[0].translation == drafts[0] and found[1].draft


def test_a_catalogue_is_filled_as_locally(cluster, system, tmp_path):
    (tmp_path / "in.po").write_text('msgid "Die Uhr hat die Maus gesehen."\nmsgstr ""\n')
    for name, scheduler in ("local.po", None), ("remote.po", cluster.address):
        with Translator(system, scheduler=scheduler) as translator:
            assert translator.fill(tmp_path / "in.po", tmp_path / name) == 1
    assert (tmp_path / "remote.po").read_bytes() == (tmp_path / "local.po").read_bytes()


def test_a_moses_ini_is_found_by_a_relative_path(cluster, toy_model, monkeypatch):
    monkeypatch.chdir(toy_model().ini.parent)
    with Translator("moses.ini", pop_limit=7, scheduler=cluster.address) as remote:
        assert remote.n_best("a b c a", 9) == Translator("moses.ini", pop_limit=7).n_best(
            "a b c a", 9
        )


def test_a_moses_ini_that_leans_on_the_working_folder_is_refused(cluster, toy_model, monkeypatch):
    monkeypatch.chdir((model := toy_model()).ini.parent)
    Path("apart").mkdir()
    with pytest.raises(InputError, match="its paths lead to other files there"):
        Translator(shutil.move(model.ini, "apart"), scheduler=cluster.address)


def test_a_neural_system_has_the_same_batches(cluster, corpus, selection, lines, tmp_path):
    settings = nmt.NmtSettings(embedding=8, hidden=8, vocabulary=500, epochs=1)
    out, dev = tmp_path / "neural", selection["in_domain"]
    nmt.train("de", "en", corpus=corpus, dev=dev, out=out, settings=settings, threads=1)
    local = Translator(out, beam=2)
    with Translator(out, beam=2, scheduler=cluster.address) as remote:
        assert list(remote.n_best_lines(lines, 1)) == list(local.n_best_lines(lines, 1))
        assert remote.n_best(lines[7], 2) == local.n_best(lines[7], 2)
        with Memory.create(tmp_path / "memory", "de", "en", dev) as memory:
            options = {"memory": memory, "glossary": {"Uhr": "watch"}}
            found = list(remote.explain_lines(lines[:12], **options))
            assert found == list(local.explain_lines(lines[:12], **options))


CORRECTION = "Die Uhr hat die Maus gesehen.", "The chronometer has seen the mouse."
SEEN_BY_EACH = Path("/proc/self/cwd")  # One path, and a different folder per process.


def test_a_memory_and_glossaries_give_what_they_do_locally(
    cluster, system, selection, lines, expected, tmp_path
):
    large = {f"wort{'abcdefghij'[n % 10]}{n}": "word" for n in range(2000)} | {"Tür": "gate"}
    other = Memory.create(tmp_path / "other", "de", "en")
    other.add(lines[8], "Something else.")
    with Memory.create(tmp_path / "memory", "de", "en", selection["in_domain"]) as memory:
        options = {"memory": memory.path, "glossary": large}
        local = Translator(system, threads=1, **options)
        with other, local, Translator(system, scheduler=cluster.address, **options) as remote:
            seen = [expected[:80]]
            for call in {}, {}, {"memory": other}, {"glossary": {"Maus": "rodent"}}:
                found = list(remote.explain_lines(lines[:80], **call))
                assert found == list(local.explain_lines(lines[:80], **call))
                seen.append(list(remote.translate_lines(lines[:80], **call)))
                memory.add(*CORRECTION)
            assert len(set(map(tuple, seen))) == len(seen)
            # A worker that comes late gets both.
            for worker in list(cluster.workers):
                cluster.kill(worker)
                cluster.add_worker()
            assert list(remote.n_best_lines(lines[:80], 2)) == list(
                local.n_best_lines(lines[:80], 2)
            )


def test_writing_to_the_memory_during_a_run(cluster, system, tmp_path):
    def corrected_lines():
        for number in range(40):
            memory.add(line := f"Die Uhr {'x' * (number + 1)}", f"Entry {'y' * (number + 1)}")
            yield line

    with (
        Memory.create(tmp_path / "memory", "de", "en") as memory,
        Translator(system, memory=memory, scheduler=cluster.address) as remote,
    ):
        found = list(remote.translate_lines(corrected_lines()))
    assert found == [f"Entry {'y' * (number + 1)}" for number in range(40)]


@pytest.mark.skipif(not SEEN_BY_EACH.exists(), reason="needs /proc")
def test_a_worker_elsewhere_must_have_the_same_memory(cluster, system, tmp_path, monkeypatch):
    def distribute():
        shutil.rmtree(theirs, ignore_errors=True)
        subprocess.run(["cp", "-r", tmp_path / "memory", theirs], check=True)

    (folder,) = set(cluster.client.run(os.getcwd).values())
    theirs = Path(folder, "memory")
    Memory.create(tmp_path / "memory", "de", "en").close()
    monkeypatch.chdir(tmp_path)
    with Memory(SEEN_BY_EACH / "memory") as memory:
        with pytest.raises(InputError, match=r"worker tcp:.*: it has no memory at /proc"):
            Translator(system, memory=memory, scheduler=cluster.address)
        memory.add(*CORRECTION)  # It is still in the write-ahead log.
        distribute()
        before = {file: file.read_bytes() for file in theirs.rglob("*") if file.is_file()}
        with Translator(system, memory=memory, scheduler=cluster.address) as remote:
            assert remote.translate(CORRECTION[0]) == CORRECTION[1]
            assert {file: file.read_bytes() for file in before} == before
            memory.add(CORRECTION[0], "Newer.")
            with pytest.raises(InputError, match=r"worker tcp:.*memory differs from the one here"):
                remote.translate(CORRECTION[0])
            distribute()
            assert remote.translate(CORRECTION[0]) == "Newer."
    # Unlike rglob, os.walk survives a folder that is removed under it.
    cluster.wait_until(lambda: not any("/memory-" in own for own, _, _ in os.walk(folder)))


def test_an_endless_input_is_read_only_a_little_ahead(cluster, system):
    read = count()
    with Translator(system, scheduler=cluster.address) as remote:
        answers = remote.translate_lines("Die Uhr" for _ in read)
        assert len(list(islice(answers, 200))) == 200
        assert next(read) < 2000


def test_an_open_pipe_is_answered_and_a_killed_client_leaves_nothing(
    cluster, system, lines, expected, pytestconfig
):
    command = [sys.executable, "-m", "hybrid_mt", "translate", system]
    with subprocess.Popen(
        [*command, "--scheduler", cluster.address],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=pytestconfig.rootpath,
        text=True,
    ) as client:
        for line, translation in zip(lines[:4], expected, strict=False):
            print(line, file=client.stdin, flush=True)
            assert client.stdout.readline() == f"{translation}\n"
        assert runs_on_workers(cluster)
        cluster.kill_process(client)
    cluster.wait_until(lambda: not runs_on_workers(cluster))


def test_a_bad_line_ends_the_output_where_it_does_locally(cli, cluster, system, lines):
    given = text(lines[:50]).encode() + b"\xff\n"
    local = cli("translate", system, stdin=given, check=False)
    remote = cli("translate", system, "--scheduler", cluster.address, stdin=given, check=False)
    assert "line 51" in local.stderr and local.stdout.count("\n") == 50
    assert (remote.returncode, remote.stdout, remote.stderr) == (1, local.stdout, local.stderr)


@pytest.mark.parametrize("method", ["combined", "nnjm"])
def test_selection_is_as_local(cluster, selection, tmp_path, method):
    options = selection | {"method": method}
    if method == "nnjm":
        options["pool"] = options["pool"][1]
    before = sum(cluster.tasks_done().values())
    remote = selected(tmp_path / "remote", scheduler=cluster.address, **options)
    checks = 2 * len(cluster.tasks_done())
    assert sum(cluster.tasks_done().values()) > before + checks
    assert remote == selected(tmp_path / "local", **options)


def test_a_cleaned_selection_is_as_local(cluster, selection, toy_pairs, tmp_path):
    good = toy_pairs(1500, 4)
    pool = good + [(one[0], other[1]) for one, other in pairwise(toy_pairs(60, 6))]
    pool += [(source, f"{target} \ufffd") for source, target in good[:9]]
    options = selection | {"pool": pool, "exclude": good[:5]}
    remote, local = (
        selected(tmp_path / name, rejected=tmp_path / name / "no.tsv", **options, **where)
        for name, where in {"remote": {"scheduler": cluster.address}, "local": {}}.items()
    )
    assert remote == local
    assert local[0].skipped.keys() >= {"excluded", "garbled", "misaligned", "duplicate"}


def test_records_select_as_locally(cluster, selection, tmp_path):
    hybrid_mt.convert_corpus(selection["pool"][1], "de", "en", out=tmp_path / "pool.parquet")
    options = selection | {"pool": tmp_path / "pool.parquet", "out_format": "jsonl"}
    remote = selected(tmp_path / "remote", **options, scheduler=cluster.address)
    assert remote == selected(tmp_path / "local", **options, threads=1)


def test_own_models_select_as_locally(cli, cluster, selection, tmp_path, pytestconfig):
    corpora, models = (selection["in_domain"], selection["pool"][1]), []
    for corpus in corpora:
        models.append(tmp_path / f"{corpus.name}.arpa")
        train_lm(corpus.with_suffix(".de"), models[-1], order=2)
    options = {"pool": corpora, "tokenised": corpora[1], "keep": 9, "source_models": models}
    _, local = selected(tmp_path / "local", **options)
    done = cli(
        *("select-data", "-s", "de", "-t", "en", "--keep", "9", "--scores", "-"),
        *("--pool", corpora[0], "--pool", corpora[1], "--tokenised", corpora[1]),
        *("--source-models", *(os.path.relpath(own, pytestconfig.rootpath) for own in models)),
        *("--scheduler", cluster.address),
    )
    assert done.stdout == local["scores"].decode()


def test_killed_workers_change_nothing(
    cluster, system, lines, expected, selection, tmp_path, monkeypatch
):
    def replace_worker_among(items, position):
        """A worker dies with an unfinished task, and one that knows nothing joins."""
        for number, item in enumerate(items):
            if number == position:
                for process in cluster.workers.values():
                    process.send_signal(signal.SIGSTOP)
            if number == position + 1:
                cluster.kill(cluster.wait_until(cluster.busy_workers)[0])
                for process in cluster.workers.values():
                    process.send_signal(signal.SIGCONT)
                cluster.add_worker()
            yield item

    killed_before = len(cluster.killed)
    with Translator(system, scheduler=cluster.address) as remote:
        found = remote.translate_lines(replace_worker_among(lines * 5, 100))
        assert list(found) == expected * 5
        assert all(cluster.tasks_done().values())

    local, parts = selected(tmp_path / "local", **selection), pool_module.Pool.parts

    def disturbed(pool, activity):
        found = parts(pool, activity)
        return replace_worker_among(found, 1) if activity == "Scoring the pool" else found

    monkeypatch.setattr(pool_module.Pool, "parts", disturbed)
    assert selected(tmp_path / "remote", scheduler=cluster.address, **selection) == local
    assert len(cluster.killed) == killed_before + 2


@contextmanager
def release_on_one_worker(cluster, version):
    """None takes hybrid-mt away."""

    def pretend():
        import hybrid_mt

        sys.real_release = hybrid_mt
        sys.modules["hybrid_mt"] = version and SimpleNamespace(__version__=version)

    odd = max(cluster.workers)
    cluster.client.run(pretend, workers=[odd])
    try:
        yield odd
    finally:
        cluster.client.run(lambda: sys.modules.update(hybrid_mt=sys.real_release), workers=[odd])


def test_one_worker_of_another_release_stops_the_run(cli, cluster, system, lines, tmp_path):
    with release_on_one_worker(cluster, "0.0.1") as odd:
        options = ("-o", tmp_path / "out", "--scheduler", cluster.address)
        done = cli("translate", system, *options, stdin=text(lines), check=False)
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert done.stderr.startswith(f"error: worker {odd}: it runs hybrid-mt 0.0.1; install")
    assert not list(tmp_path.iterdir())


def test_one_worker_without_hybrid_mt_stops_the_run(cluster, selection, tmp_path):
    with (
        release_on_one_worker(cluster, None) as odd,
        pytest.raises(InputError, match=f"worker {odd}: hybrid-mt is not installed"),
    ):
        selected(tmp_path, scheduler=cluster.address, **selection)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not Path("/proc/self/cwd").exists(), reason="needs /proc")
def test_a_worker_must_see_the_same_system(cli, cluster, system, tmp_path, monkeypatch):
    seen_by_each = Path("/proc/self/cwd/system")  # One path, and a different folder per process.
    shutil.copytree(system, tmp_path / "system")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"worker tcp:.*: cannot read .*system\.json: No such"):
        Translator(seen_by_each, scheduler=cluster.address)

    (folder,) = set(cluster.client.run(os.getcwd).values())
    table = shutil.copytree(system, Path(folder, "system")) / "table.bin"
    Translator(seen_by_each, scheduler=cluster.address).close()
    content = bytearray(table.read_bytes())
    content[len(content) // 2] ^= 1
    table.write_bytes(content)
    with pytest.raises(InputError, match=r"worker tcp:.*table\.bin differs from the one here"):
        Translator(seen_by_each, scheduler=cluster.address)


def test_a_cluster_that_falls_apart_is_named(empty_cluster, monkeypatch):
    cluster = empty_cluster
    monkeypatch.setattr(workers, "FIRST_WORKER_SECONDS", 0.25)
    monkeypatch.setattr(workers, "REPLACEMENT_SECONDS", 0.25)
    with pytest.raises(InputError, match="has no workers"), connect(cluster.address):
        pass
    cluster.add_worker()
    with connect(cluster.address) as found:
        with pytest.raises(InputError, match="has lost all its workers"):
            found.call(lambda *_: os._exit(1), None)
        cluster.client.close()
        cluster.kill_process(cluster.scheduler)
        with pytest.raises(InputError, match="lost the connection to the scheduler"):
            found.call(max, None)


def test_another_dask_is_named(cluster, monkeypatch):
    monkeypatch.setattr("distributed.versions._version_cached", lambda package: "2020.1")
    cause = r"the scheduler has Python .*, but this is Python .* with Dask 2020\.1"
    with pytest.raises(InputError, match=cause), connect(cluster.address):
        pass


def test_an_unreachable_scheduler_leaves_no_file(selection, dead_address, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.2)
    with pytest.raises(InputError, match=f"cannot reach the scheduler at {dead_address}"):
        selected(tmp_path, scheduler=dead_address, **selection)
    assert not list(tmp_path.iterdir())


def test_a_port_that_is_not_a_schedulers_gets_one_line(cli_error, cluster, system):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert "no answer in 5 s" in cli_error("translate", system, "--scheduler", address)
    worker = next(iter(cluster.workers))
    assert "a Dask worker's address" in cli_error("translate", system, "--scheduler", worker)


@pytest.mark.parametrize("address", ["", "tcp://127.0.0.1:port", "carrier-pigeon://127.0.0.1:1"])
def test_a_malformed_address_is_refused(system, address):
    with pytest.raises(InputError, match="`scheduler` needs an address such as"):
        Translator(system, scheduler=address)


@pytest.mark.parametrize("option", [{"engine": "moses"}, {"decoder": "moses"}, {"threads": 2}])
def test_options_for_one_machine_are_refused(system, dead_address, option):
    with pytest.raises(InputError, match=f"`{next(iter(option))}.*with `scheduler`"):
        Translator(system, scheduler=dead_address, **option)


def test_reused_scores_need_no_cluster(selection, dead_address, tmp_path):
    with pytest.raises(InputError, match="takes no `scheduler`"):
        selected(tmp_path, scheduler=dead_address, reuse_scores="scores", **selection)


def test_only_a_scheduler_needs_dask(system, selection, dead_address, pytestconfig):
    script = "import sys; sys.modules.update(dask=None, distributed=None, cloudpickle=None);"
    script += "from hybrid_mt.cli import main; main()"

    def run(*arguments):
        command = [sys.executable, "-c", script, *arguments]
        folder = pytestconfig.rootpath
        return subprocess.run(command, input="", capture_output=True, text=True, cwd=folder)

    corpora = ("--in-domain", selection["in_domain"], "--pool", selection["pool"][1])
    assert run("select-data", "-s", "de", *corpora, "--keep", "9", "--scores", "-").returncode == 0
    assert run("translate", system).returncode == 0
    error = run("translate", system, "--scheduler", dead_address).stderr
    assert error.startswith("error: --scheduler needs dask and distributed, from the extra")
    assert "'dask[distributed]>=" in error
