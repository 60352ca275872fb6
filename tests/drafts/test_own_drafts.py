"""A system with a pretrained model."""

import json
import random
import shutil
import subprocess
import sys

import pytest

import hybrid_mt
from hybrid_mt import InputError, Memory, Translator
from hybrid_mt.pretrained.model import Model, Output
from tests.fixtures.toy_french import sentence

QUICK = {"nnjm": "none", "tuning_iterations": 2}
PAIRS = [sentence(random.Random(seed)) for seed in range(40)]
LINES = [line for line, _ in PAIRS]


def manifest_of(system):
    return json.loads((system / "system.json").read_text())


def test_without_drafts_it_is_the_system_that_has_no_model(hybrid, french_corpus, tmp_path):
    hybrid_mt.train("en", "fr", in_domain=french_corpus, out=tmp_path / "plain", **QUICK)
    fast, plain = Translator(hybrid, drafts=False), Translator(tmp_path / "plain")
    assert list(fast.n_best_lines(LINES, 3)) == list(plain.n_best_lines(LINES, 3))


def test_a_model_that_writes_nonsense_does_no_harm(hybrid):
    explained = list(Translator(hybrid).explain_lines(LINES))
    assert all(own.draft for own in explained)
    without = Translator(hybrid, drafts=False).translate_lines(LINES)
    assert [own.translation for own in explained] == list(without)


def test_every_line_of_an_n_best_list_has_every_feature(hybrid):
    lists = Translator(hybrid).n_best_lines([LINES[0], "", "123"], 1)
    first, *others = [set(best.features) for (best,) in lists]
    assert "Drafts0" in first and others == [first, first]


def test_a_moved_system_needs_neither_torch_nor_the_network(hybrid, tmp_path):
    moved = shutil.copytree(hybrid, tmp_path / "moved", symlinks=True)
    assert not any(own.is_symlink() for own in moved.rglob("*"))
    script = (
        "import sys, socket; socket.socket.connect = None;"
        "sys.modules.update(torch=None, transformers=None, huggingface_hub=None);"
        "from hybrid_mt.cli import main; main()"
    )
    command = [sys.executable, "-c", script, "translate", moved, "--explain"]
    done = subprocess.run(command, input=LINES[0], capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["draft"] and "Traceback" not in done.stderr


def test_a_damaged_model_is_named_and_not_needed_without_drafts(cli, cli_error, hybrid, tmp_path):
    broken = shutil.copytree(hybrid, tmp_path / "broken")
    (broken / "pretrained/model.bin").write_bytes(b"cut")
    assert "model.bin" in cli_error("translate", broken, stdin=LINES[0])
    assert cli("translate", broken, "--no-drafts", stdin=LINES[0]).stdout == f"{PAIRS[0][1]}\n"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"target": "de"}, "tiny-en-fr"),
        ({"pretrained": None, "pretrained_minutes": 1}, "needs `pretrained`"),
        ({"pretrained_minutes": float("nan")}, "minutes"),
    ],
)
def test_a_bad_request_is_refused_before_any_training(tiny_checkpoint, tmp_path, options, cause):
    (corpus := tmp_path / "pairs.tsv").write_text("a\tb\n")
    given = {"source": "en", "target": "fr", "pretrained": tiny_checkpoint} | options
    with pytest.raises(InputError, match=cause):
        hybrid_mt.train(**given, in_domain=corpus, out=tmp_path / "out")
    assert list(tmp_path.iterdir()) == [corpus]


def test_overwriting_spares_a_users_own_model(french_corpus, tiny_checkpoint, tmp_path):
    own = shutil.copytree(tiny_checkpoint, tmp_path / "out/pretrained")
    with pytest.raises(InputError, match="would be lost"):
        hybrid_mt.train("en", "fr", in_domain=french_corpus, out=own.parent, overwrite=True)
    assert (own / "model.safetensors").exists()


def test_fine_tuning_never_sees_the_dev_set(french_corpus, tiny_checkpoint, tmp_path):
    options = QUICK | {"pretrained": tiny_checkpoint, "pretrained_minutes": 0.03}
    work, out = tmp_path / "work", tmp_path / "out"
    hybrid_mt.train("en", "fr", in_domain=french_corpus, out=out, work_dir=work, **options)
    record, made = manifest_of(out / "pretrained")["fine_tuning"], manifest_of(out)["made"]
    distinct = len(set(french_corpus.with_suffix(".en").read_text().splitlines()))
    assert record["pairs"] == distinct - made["pairs"]["dev"]
    assert record["dev_loss"] < record["dev_loss_before"]
    assert made["pretrained_draft_tuning"]["pairs"] == made["pairs"]["dev"]
    assert not list(work.glob("*.state"))


def test_tune_keeps_the_model_and_tunes_the_memory_with_it(hybrid, write_pairs, tmp_path):
    dev, out = write_pairs(tmp_path / "dev", PAIRS), tmp_path / "out"
    with Memory.create(tmp_path / "memory", "en", "fr") as memory:
        memory.add_corpora(write_pairs(tmp_path / "more", [sentence(random.Random(99))]))
    hybrid_mt.tune(hybrid, dev=dev, memory=tmp_path / "memory", iterations=1, out=out)
    assert {"Drafts0", "Memory0", "LM0"} < manifest_of(out)["draft_weights"]["pretrained"].keys()
    assert Translator(out).explain(LINES[0]).draft == Translator(hybrid).explain(LINES[0]).draft


@pytest.fixture
def scripted(hybrid, monkeypatch, tmp_path):
    """A system that relies much on a model, which swaps words as it is told."""
    system, asked = shutil.copytree(hybrid, tmp_path / "system"), []
    manifest = manifest_of(system)
    manifest["draft_weights"]["pretrained"]["Drafts0"][:5] = [3, 3, 3, 3, 0]
    (system / "system.json").write_text(json.dumps(manifest))
    plain = Translator(hybrid, drafts=False)

    def translate(_, sentences, count):
        asked.extend(sentences)
        texts = (plain.translate(own).replace("dossier", "classeur") for own in sentences)
        return [[Output(text, -1, 5)] for text in texts]

    monkeypatch.setattr(Model, "translate", translate)
    return Translator(system), asked


def test_a_correction_brings_back_the_tables_own_word(scripted, tmp_path):
    translator, _ = scripted
    line = "Unable to copy a black folder."
    with Memory.create(tmp_path / "memory", "en", "fr") as memory:
        assert translator.translate(line, memory=memory) == "Impossible de copier un classeur noir."
        memory.add("Open the folder.", "Ouvrir le dossier.")
        assert translator.translate(line, memory=memory) == "Impossible de copier un dossier noir."


def test_the_model_reads_each_sentence_once_as_plain_text(scripted):
    translator, asked = scripted
    line = "1. Open <b>the folder</b>. COPY 25 FILES."
    translator.translate(line, glossary={"file": "document"})
    translator.translate("Open the file.", draft="Ouvrir le fichier.")
    assert asked == ["Open the folder.", "Copy 25 files."]


def test_t5_small_translates_what_the_domain_never_had(french_system, t5_small, tmp_path):
    system = shutil.copytree(french_system, tmp_path / "system")
    shutil.copytree(t5_small, system / "pretrained")
    (system / "system.json").write_text(
        json.dumps(manifest_of(system) | {"pretrained": "pretrained"})
    )
    lines = ["The president visited 12 countries last year.", "Open the green folder."]
    lines += [f"The {noun} did not say why." for noun in ("minister", "company", "old teacher")]
    with Translator(system, threads=2) as translator:
        found = list(translator.n_best_lines(lines, 2))
        assert found == [translator.n_best(line, 2) for line in lines]
    assert found[0][0].text.startswith("Le président a visité 12 pays")
    assert found[1][0].text == "Ouvrir le dossier vert."
