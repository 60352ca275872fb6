import json

import pytest
import sacrebleu

from hybrid_mt import InputError, evaluate

REFERENCE = ["The cat sat on the mat.", "It is raining, again!", "", "We met on Monday at noon."]
SECOND = ["A cat sat on the mat.", "It rains again!", "", "We met at noon on Monday."]
OUTPUT = ["the cat sat on a mat.", "It is raining again!", "", "We met on Monday at twelve."]


@pytest.fixture
def files(tmp_path):
    for name, lines in {"ref": REFERENCE, "ref2": SECOND, "hyp": OUTPUT}.items():
        (tmp_path / name).write_text("\n".join(lines) + "\n")
    return tmp_path


def test_the_command_gives_sacrebleus_scores(files, cli):
    done = cli("evaluate", "-r", files / "ref", "-r", files / "ref2", files / "hyp", "--json")
    scores = {entry["metric"]: entry for entry in json.loads(done.stdout)}
    for name, oracle in {
        "bleu": sacrebleu.BLEU(),
        "chrf": sacrebleu.CHRF(),
        "ter": sacrebleu.TER(),
    }.items():
        assert scores[name]["score"] == oracle.corpus_score(OUTPUT, [REFERENCE, SECOND]).score
        assert scores[name]["signature"] == str(oracle.get_signature())


def test_lowercase_and_several_hypotheses(files):
    ours, perfect = evaluate(
        [files / "hyp", files / "ref"], references=files / "ref", metrics="bleu", lowercase=True
    )
    assert ours.score == sacrebleu.corpus_bleu(OUTPUT, [REFERENCE], lowercase=True).score
    assert perfect.score == pytest.approx(100)


def test_unequal_files_are_refused(files):
    (files / "hyp").write_text("one\n")
    with pytest.raises(
        InputError, match=r"line 2: unequal line counts: \S+ref has 4 and \S+hyp has 1"
    ):
        evaluate(files / "hyp", references=files / "ref")


def test_the_encoding_is_that_of_the_references_alone(tmp_path):
    (tmp_path / "ref").write_text("un café à côté de l'été", encoding="latin-1")
    (tmp_path / "hyp").write_text("un café à côté de l'été", encoding="utf-8")
    bleu, *_ = evaluate(tmp_path / "hyp", references=tmp_path / "ref", encoding="latin-1")
    assert bleu.score == pytest.approx(100)
