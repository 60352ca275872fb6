import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

import hybrid_mt
from hybrid_mt.errors import InputError
from hybrid_mt.text import TextProcessor, TextSettings
from hybrid_mt.text.sniffing import looks_tokenised


@pytest.fixture
def folder(tmp_path):
    made = TextProcessor.create("en-GB")
    (tmp_path / "corpus").write_text("In the Alps\n")
    made.learn_casing(tmp_path / "corpus")
    made.save(tmp_path / "text")
    return tmp_path / "text"


def test_a_loaded_processor_works_without_sacremoses(folder):
    program = (
        "import sys; from hybrid_mt.text import TextProcessor;"
        "print(TextProcessor.load(sys.argv[1]).encode('The alps, Mr. X.'));"
        "print({'sacremoses', 'mosestokenizer', 'numpy', 'torch'} & set(sys.modules))"
    )
    root = Path(hybrid_mt.__file__).parent.parent
    output = subprocess.check_output([sys.executable, "-c", program, folder], cwd=root, text=True)
    assert output == "the Alps , Mr. X.\nset()\n"


def test_the_choices_are_remembered(processor, tmp_path):
    processor("ar", target=True, tokenizer="mosestokenizer", lowercase=True).save(tmp_path)
    loaded = TextProcessor.load(tmp_path)
    assert (loaded.language, loaded.settings) == ("ar", TextSettings("mosestokenizer", True))
    assert loaded.encode("إلَى A-B") == "إلى a @-@ b"
    loaded.close()


@pytest.mark.parametrize("name", ["text.json", "rules.json", "casing.txt"])
def test_a_cut_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:4])
    with pytest.raises(InputError, match=f"{name}: the file is damaged"):
        TextProcessor.load(folder)
    (folder / name).unlink()
    with pytest.raises(InputError, match=f"{name}: No such file"):
        TextProcessor.load(folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 99}, "version 99.*upgrade"),
        ({"language": 5}, "damaged"),
        ({"crc32": {}}, "damaged"),
        ({"settings": {"tokenizer": "other"}}, "unknown tokenizer 'other'"),
    ],
)
def test_a_newer_or_wrong_manifest_is_named(folder, change, cause):
    manifest = folder / "text.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(InputError, match=f"text.json: .*{cause}"):
        TextProcessor.load(folder)


@pytest.mark.parametrize("line", ["it 's  a|b\t& U.S.A. ", "it &apos;s a&#124;b &amp; U.S.A."])
def test_tokenised_text_is_only_escaped(processor, line):
    assert processor().tokenise(line, tokenised=True) == "it &apos;s a&#124;b &amp; U.S.A."


def test_tokenised_text_is_recognised():
    assert looks_tokenised(["well , it 's late .", "go home ."])
    assert not looks_tokenised(["Well, it's late.", "Go home."])
    assert not looks_tokenised(["Quoi ?", "Non !", "Nom :", "Ouvrir ..."])
    assert not looks_tokenised([])


def test_every_reference_corpus_is_recognised(data):
    paths = sorted(data.glob("*/*/dev.*.gz"))
    samples = {path: gzip.decompress(path.read_bytes()).decode().split("\n") for path in paths}
    found = [path for path in paths if looks_tokenised(samples[path][:200])]
    assert found and found == [path for path in paths if "-tok" in path.parent.name]
