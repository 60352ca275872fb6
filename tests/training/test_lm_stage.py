import pytest

from hybrid_mt.errors import InputError
from hybrid_mt.lm import LanguageModel, interpolate_lms, train_lm
from hybrid_mt.runtime.work import WorkFolder
from hybrid_mt.training.lm_stage import language_model

TEXTS = ["the dose is low\nthe dose is high\n", "the file is open\nopen the file\n", "amen amen\n"]


@pytest.fixture
def work(tmp_path):
    return WorkFolder(tmp_path / "work")


def written(work, name, text):
    (work.root / name).write_text(text)
    return work.root / name


@pytest.fixture
def texts(work):
    return [written(work, f"text-{number}", text) for number, text in enumerate(TEXTS)]


@pytest.mark.parametrize(("method", "count"), [("in-domain", 1), ("concatenation", 3)])
def test_plain_methods_estimate_on_their_text(tmp_path, work, texts, method, count):
    train_lm(written(work, "joined", "".join(TEXTS[:count])), tmp_path / "expected.bin")
    built = language_model(work, method, texts, None, 1)
    assert built.path.read_bytes() == (tmp_path / "expected.bin").read_bytes()


def test_interpolation_follows_the_dev_set(work, texts):
    for favourite, line in enumerate(["the dose is low\n", "open the file\n"]):
        dev = written(work, f"dev-{favourite}", line)
        built = language_model(work, "interpolation", texts, dev, 1)
        assert built.report["weights"][favourite] > 0.9
        assert LanguageModel(built.path).score("dose file amen").unknown == 0


def test_runs_share_their_models(work, texts):
    dev = written(work, "dev", "the file is low\n")
    built = language_model(work, "interpolation", texts, dev, 1)
    stages = set(work.root.glob("lm-*/"))
    assert language_model(work, "interpolation", texts, dev, 1) == built
    assert language_model(work, "in-domain", texts, dev, 1).path.parent in stages
    language_model(work, "interpolation", texts[:2], dev, 1)
    assert len(set(work.root.glob("lm-*/")) - stages) == 1


def test_without_dev_the_weights_are_fixed(tmp_path, work, texts, caplog):
    built = language_model(work, "interpolation", texts, None, 1)
    assert "without a dev set" in caplog.text
    weights = [0.75, 0.25 * 31 / 41, 0.25 * 10 / 41]
    assert built.report["weights"] == pytest.approx(weights)
    models = [language_model(work, "in-domain", [text], None, 1).path for text in texts]
    interpolate_lms(models, tmp_path / "expected.bin", weights=weights)
    assert built.path.read_bytes() == (tmp_path / "expected.bin").read_bytes()


def test_one_corpus_is_its_own_mixture(work, texts, caplog):
    built = language_model(work, "interpolation", texts[:1], None, 1)
    assert built == (language_model(work, "in-domain", texts, None, 1).path, {"weights": [1.0]})
    assert "without a dev set" not in caplog.text


def test_an_unknown_method_is_refused(work, texts):
    with pytest.raises(InputError, match="unknown language model method 'mixed'"):
        language_model(work, "mixed", texts, None, 1)
