import pytest

from hybrid_mt.errors import InputError
from hybrid_mt.lm import LanguageModel, interpolate_lms, train_lm
from hybrid_mt.training.lm_stage import language_model

TEXTS = ["the dose is low\nthe dose is high\n", "the file is open\nopen the file\n", "amen amen\n"]


def written(context, name, text):
    (context.work.root / name).write_text(text)
    return context.work.root / name


@pytest.fixture
def texts(context):
    return [written(context, f"text-{number}", text) for number, text in enumerate(TEXTS)]


@pytest.mark.parametrize(("method", "count"), [("in-domain", 1), ("concatenation", 3)])
def test_plain_methods_estimate_on_their_text(tmp_path, context, texts, method, count):
    train_lm(written(context, "joined", "".join(TEXTS[:count])), tmp_path / "expected.bin")
    built = language_model(context, method, texts, None)
    assert built.path.read_bytes() == (tmp_path / "expected.bin").read_bytes()


def test_interpolation_follows_the_dev_set(context, texts):
    for favourite, line in enumerate(["the dose is low\n", "open the file\n"]):
        dev = written(context, f"dev-{favourite}", line)
        built = language_model(context, "interpolation", texts, dev)
        assert built.report["weights"][favourite] > 0.9
        assert LanguageModel(built.path).score("dose file amen").unknown == 0


def test_runs_share_their_models(context, texts):
    dev = written(context, "dev", "the file is low\n")
    built = language_model(context, "interpolation", texts, dev)
    stages = set(context.work.root.glob("lm-*/"))
    assert language_model(context, "interpolation", texts, dev) == built
    assert language_model(context, "in-domain", texts, dev).path.parent in stages
    language_model(context, "interpolation", texts[:2], dev)
    assert len(set(context.work.root.glob("lm-*/")) - stages) == 1


def test_without_dev_the_weights_are_fixed(tmp_path, context, texts, caplog):
    built = language_model(context, "interpolation", texts, None)
    assert "without a dev set" in caplog.text
    weights = [0.75, 0.25 * 31 / 41, 0.25 * 10 / 41]
    assert built.report["weights"] == pytest.approx(weights)
    models = [language_model(context, "in-domain", [text], None).path for text in texts]
    interpolate_lms(models, tmp_path / "expected.bin", weights=weights)
    assert built.path.read_bytes() == (tmp_path / "expected.bin").read_bytes()


def test_one_corpus_is_its_own_mixture(context, texts, caplog):
    built = language_model(context, "interpolation", texts[:1], None)
    assert built == (language_model(context, "in-domain", texts, None).path, {"weights": [1.0]})
    assert "without a dev set" not in caplog.text


def test_an_unknown_method_is_refused(context, texts):
    with pytest.raises(InputError, match="unknown language model method 'mixed'"):
        language_model(context, "mixed", texts, None)
