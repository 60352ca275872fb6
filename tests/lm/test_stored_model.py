import random
import struct

import pytest

from hybrid_mt import _native
from hybrid_mt.errors import InputError
from hybrid_mt.lm import LanguageModel, compile_lm, train_lm


@pytest.fixture
def stored(tmp_path, zipf_text):
    (tmp_path / "text").write_text(zipf_text(8))
    train_lm(tmp_path / "text", tmp_path / "model.bin", order=3)
    return tmp_path / "model.bin"


def test_a_cut_file_is_refused(stored):
    whole = stored.read_bytes()
    for length in (20, 100, len(whole) - 1):
        stored.write_bytes(whole[:length])
        with pytest.raises(InputError, match=r"model\.bin: .*cut short"):
            LanguageModel(stored)


def test_a_stored_model_is_not_compiled_again(stored):
    with pytest.raises(InputError, match="not ARPA text"):
        compile_lm(stored, stored.with_name("again.bin"))


def test_damage_gives_an_error_or_a_score_but_never_a_crash(stored, zipf_text, monkeypatch):
    monkeypatch.setenv("HYBRID_MT_CHECKSUMS", "skip")  # A forger would have got it right.
    whole = stored.read_bytes()
    generator = random.Random(0)
    text = zipf_text(8) + zipf_text(8, seed=1)
    causes = set()
    for offset in range(0, len(whole), 4):
        for value in (0, generator.randrange(1, 60), 2**32 - 1):
            damaged = stored.with_name("damaged.bin")
            damaged.unlink(missing_ok=True)
            damaged.write_bytes(whole[:offset] + struct.pack("<I", value) + whole[offset + 4 :])
            try:
                model = _native.NgramModel(damaged)
                for sentence in text.splitlines():
                    model.score(sentence)
                model.ngrams().write_arpa(_native.TextWriter(len), 1, lambda share: None)
            except InputError as error:
                assert str(error).startswith(str(damaged))
                causes.add(str(error).rpartition(": ")[2])
    assert causes >= {
        "an n-gram leads nowhere",
        "an n-gram is impossible",
        "a marker is missing",
        "its order is impossible",
        "its table of n-grams has no end",
    }
