import json
import shutil
import sys
from pathlib import Path

import huggingface_hub
import pytest
import torch
from safetensors.torch import load_file, save_file

from hybrid_mt import InputError
from hybrid_mt.pretrained.fetching import fetch
from hybrid_mt.pretrained.folder import read_description
from tests.fixtures.pretrained import converted, make_m2m, make_marian, make_nllb, make_t5


@pytest.fixture
def folder(tiny_checkpoint, tmp_path):
    return Path(shutil.copytree(tiny_checkpoint, tmp_path / "own-model"))


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    """Serves the folder under one name, and lists the files that were taken."""
    taken, cache = [], tmp_path / "revision"

    def download(name, revision, allow_patterns):
        if name != "Helsinki-NLP/opus-mt-tc-big-en-fr":
            raise OSError("no such model")
        cache.mkdir(exist_ok=True)
        for own in allow_patterns:
            if (folder / own).exists():
                taken.append(own)
                shutil.copy(folder / own, cache)
        return cache

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    return taken


def edit(path, **entries):
    path.write_text(json.dumps(json.loads(path.read_text()) | entries))


def refusal(model, source="en", target="fr"):
    with pytest.raises(InputError) as caught:
        fetch(model, source, target)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def pickled(folder, **more):
    weights = folder / "model.safetensors"
    torch.save(load_file(weights) | more, folder / "pytorch_model.bin")
    weights.unlink()


def test_auto_takes_only_the_files_that_it_needs(folder, hub):
    (folder / "pytorch_model.bin").write_text("a second copy")
    assert fetch("auto", "en-US", "fr_CA").name == "Helsinki-NLP/opus-mt-tc-big-en-fr"
    assert " ".join(sorted(hub)) == (
        "config.json model.safetensors source.spm target.spm tokenizer_config.json vocab.json"
    )


def test_another_pair_is_refused_before_the_weights_come(hub):
    assert refusal("Helsinki-NLP/opus-mt-tc-big-en-fr", "fr", "en") == (
        "Helsinki-NLP/opus-mt-tc-big-en-fr: the model does not translate fr into en: "
        "it translates en into fr"
    )
    assert "vocab.json" in hub and "model.safetensors" not in hub


def test_what_cannot_be_fetched_is_named(hub, tmp_path):
    assert refusal("some/model") == "some/model: cannot be fetched: no such model"
    assert refusal("auto", "en", "pt-BR").startswith("Helsinki-NLP/opus-mt-en-pt and ")
    assert "not a folder" in refusal(tmp_path / "absent")


def test_a_lost_connection_is_one_error(monkeypatch):
    def download(*_, **__):
        raise huggingface_hub.errors.HTTPError("timed out")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    assert refusal("some/model") == "some/model: cannot be fetched: timed out"


@pytest.mark.parametrize(
    ("make", "pair", "reason"),
    [
        (make_t5, "fr en", "it has prefixes for en into de, en into fr"),
        (make_m2m, "en eo", "it has no token for eo"),
        (make_nllb, "la fr", "it has no token for la"),
        (lambda own: make_marian(own, "eng", "roa", [">>spa<<"]), "en fr", "no token for fr"),
    ],
)
def test_a_pair_that_the_model_lacks(make, pair, reason, tmp_path):
    assert refusal(make(tmp_path), *pair.split()).endswith(reason)


def test_the_card_lists_a_group_of_source_languages(folder, caplog):
    edit(folder / "tokenizer_config.json", source_lang="gmq")
    fetch(folder, "nb", "fr")
    assert "do not say whether it translates nb into fr" in caplog.text
    caplog.clear()
    (folder / "README.md").write_text("---\nlanguage:\n- da\n- no\n- fr\n- gmq\n---\n")
    fetch(folder, "nb", "fr")
    assert not caplog.text
    assert "it translates gmq into fr" in refusal(folder, "de", "fr")


def test_an_unknown_family(folder):
    edit(folder / "config.json", model_type="mbart")
    assert refusal(folder).startswith(f"{folder}: its family, mbart, is unknown")


@pytest.mark.parametrize("name", ["config.json", "vocab.json", "target.spm", "model.safetensors"])
def test_a_missing_or_short_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:200])
    assert f"own-model: {name} is damaged" in refusal(folder)
    (folder / name).unlink()
    assert name in refusal(folder)


def test_weights_that_would_be_filled_at_random(folder):
    weights = load_file(folder / "model.safetensors")
    del weights["model.encoder.layers.0.fc1.weight"]
    save_file(weights, folder / "model.safetensors")
    assert "fc1.weight is absent" in refusal(folder)


def test_the_vocabulary_of_another_model(folder):
    vocabulary = json.loads((folder / "vocab.json").read_text())
    renamed = {own if "<" in own else f"я{own}": at for own, at in vocabulary.items()}
    (folder / "vocab.json").write_text(json.dumps(renamed))
    assert "its vocabulary does not belong to its source.spm" in refusal(folder)


def test_a_converted_model_is_not_a_checkpoint(tiny_converted):
    assert "converted already" in refusal(tiny_converted)


def test_pickled_and_sharded_weights_give_the_same_model(folder, tiny_converted, tmp_path):
    expected, weights = (
        read_description(tiny_converted).crc32,
        load_file(folder / "model.safetensors"),
    )
    pickled(folder)
    assert read_description(converted(folder, tmp_path / "pickled")).crc32 == expected
    shards = {name: f"part-{at % 2}.safetensors" for at, name in enumerate(weights)}
    for shard in set(shards.values()):
        save_file({name: weights[name] for name in shards if shards[name] == shard}, folder / shard)
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    assert read_description(converted(folder, tmp_path / "sharded")).crc32 == expected


def test_no_code_runs_from_a_folder(folder, tmp_path):
    mark = tmp_path / "ran"
    (folder / "custom_generate").mkdir()
    for script in ("own.py", "custom_generate/generate.py"):
        (folder / script).write_text(f"open({str(mark)!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModelForSeq2SeqLM": "own.Model"}
    edit(folder / "config.json", auto_map=classes, attn_implementation="absent")
    edit(folder / "tokenizer_config.json", auto_map={"AutoTokenizer": ["own.Tokenizer", None]})
    converted(folder, tmp_path / "out")

    class Touching:
        def __reduce__(self):
            return Path.touch, (mark,)

    pickled(folder, more=Touching())
    assert "holds code" in refusal(folder)
    assert not mark.exists()


def test_the_digest_follows_the_files_and_not_their_place(folder, tiny_checkpoint):
    digest = fetch(tiny_checkpoint, "en", "fr").digest
    assert fetch(folder, "en", "fr").digest == digest != fetch(folder, "en", "fr-CA").digest
    edit(folder / "config.json", activation_function="relu")
    assert fetch(folder, "en", "fr").digest != digest


def test_a_missing_package_comes_with_its_command(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    assert "needs transformers, from the extra 'pretrained': pip install 'ctr" in refusal(folder)
