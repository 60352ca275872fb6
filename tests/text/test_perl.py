from concurrent.futures import ThreadPoolExecutor

import mosestokenizer
import pytest

from hybrid_mt.errors import InputError
from hybrid_mt.text import TextProcessor, TextSettings

LINES = ["It's a well-known fact, Mr. Smith.", '"a|b" [c] < d >', "Wait" + "." * 30 + "no", "< 1 >"]
PERL = TextSettings("mosestokenizer", lowercase=True)


@pytest.fixture
def perl(processor):
    return processor(tokenizer="mosestokenizer", lowercase=True)


def test_the_same_as_the_package(perl):
    with (
        mosestokenizer.MosesTokenizer("en") as tokenise,
        mosestokenizer.MosesDetokenizer("en") as detokenise,
    ):
        for line in [*LINES, "", " \t"]:
            assert perl.tokenise(line) == " ".join(tokenise(line))
            assert perl.decode(perl.tokenise(line)) == detokenise(tokenise(line))


def test_lines_longer_than_a_pipe(perl):
    for line in ("été " * 30_000 + "end", "." * 100_000):
        assert perl.decode(perl.encode(line)) == line


def test_threads_get_their_own_answers(perl):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(perl.tokenise, (f"line-{n}!" for n in range(300))))
    assert answers == [f"line @-@ {n} !" for n in range(300)]


def test_a_missing_or_broken_perl_is_one_error(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="needs perl"):
        TextProcessor.create("en", PERL)
    (tmp_path / "perl").write_text("#!/bin/sh\nexit 2\n")
    (tmp_path / "perl").chmod(0o755)
    with pytest.raises(InputError, match="stopped without an answer"):
        TextProcessor.create("en", PERL).tokenise("word")
