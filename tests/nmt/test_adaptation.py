import itertools
import json
import random
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import corpus_bleu

from hybrid_mt import InputError, Match, Memory, Translator, nmt
from hybrid_mt.nmt.adaptation import adapted
from hybrid_mt.nmt.fitting import monotone_choice
from hybrid_mt.nmt.folder import require_free
from hybrid_mt.nmt.model import Model
from hybrid_mt.nmt.scales import measure_scales
from hybrid_mt.nmt.schedule import Lesson, Schedule
from tests.nmt.test_network import plain_loss

LINE = "Die Katze hat die Uhr gesehen."


def match(similarity):
    return Match(LINE, "The lamp has seen the fork.", similarity, False)


def bleu(system, pairs, **options):
    sources, references = zip(*pairs, strict=True)
    with Translator(system, threads=1, **options) as translator:
        return corpus_bleu(list(translator.translate_lines(sources)), [references]).score


@pytest.mark.parametrize("scaled", [False, True])
def test_adapting_is_torchs_clipped_sgd_on_a_copy_in_units_of_the_scales(neural, scaled):
    torch.manual_seed(0)
    model = Model.load(neural)
    scales = {name: 0.5 + torch.rand_like(tensor) for name, tensor in model.weights.items()}
    units = scales if scaled else dict.fromkeys(scales, 1)
    leaves = {name: (own / units[name]).requires_grad_() for name, own in model.weights.items()}

    def weights():
        return {name: leaf * units[name] for name, leaf in leaves.items()}

    optimiser = torch.optim.SGD(leaves.values(), lr=0.3)
    for epoch in 1, 2, 3:
        optimiser.param_groups[0]["lr"] = 0.3 / epoch**0.5 if scaled else 0.3
        optimiser.zero_grad()
        plain_loss(weights(), *model.subwords.encode_pair(LINE, match(0).target)).backward()
        torch.nn.utils.clip_grad_norm_(leaves.values(), 1)
        optimiser.step()
    found = adapted(replace(model, scales=scales if scaled else None), [Lesson([match(0)], 0.3, 3)])
    torch.testing.assert_close(found.weights, weights(), atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(model.weights, Model.load(neural).weights, atol=0, rtol=0)


def test_scales_fall_with_the_gradients_size_and_keep_its_norm(neural, caplog):
    model, pair = Model.load(neural), (LINE, match(0).target)
    leaves = {name: tensor.clone().requires_grad_() for name, tensor in model.weights.items()}
    plain_loss(leaves, *model.subwords.encode_pair(*pair)).backward()
    found = measure_scales(model, [pair, ("Uhr " * 200, "Too long for training")])
    sizes = torch.cat([leaf.grad.abs().flatten() for leaf in leaves.values()])
    scales = torch.cat([found[name].flatten() for name in leaves])
    expected = (sizes + 0.3 * sizes.mean()) ** -0.5
    expected *= sizes.norm() / (sizes * expected).norm()
    torch.testing.assert_close(scales, expected, atol=0, rtol=1e-2)
    assert measure_scales(model, [("Uhr " * 200, "Too long for training")]) is None
    assert "when it has grown" in caplog.text and "steps will be plain" in caplog.text


def test_each_strategy_gives_its_lessons():
    rates = (0.0, *(number / 10 for number in range(1, 10)))
    schedule = Schedule(rates, tuple(range(1, 11)), fixed_rate=0.25, li_rate=0.05)
    near, far, useless = match(0.55), match(0.4), match(0.09)
    assert schedule.lessons("dynamic", [near, useless]) == [([near], 0.5, 6)]
    assert schedule.lessons("dynamic", [match(1)])[0][1:] == (0.9, 10)
    assert schedule.lessons("dynamic-rate", [near, far]) == [([near], 0.5, 1), ([far], 0.4, 1)]
    assert schedule.lessons("fixed", [useless]) == [([useless], 0.25, 1)]
    assert schedule.lessons("li", [near, far]) == [([near], 0.25, 1)]
    assert schedule.lessons("li", [far, useless]) == [([far, useless], 0.05, 1)]
    assert schedule.lessons("li", []) == []


@given(st.lists(st.lists(st.integers(-3, 3), min_size=3, max_size=3), min_size=1, max_size=5))
def test_the_choice_of_rates_is_the_best_monotone_one(rows):
    def total(columns):
        return sum(row[column] for row, column in zip(rows, columns, strict=True))

    every = itertools.combinations_with_replacement(range(3), len(rows))
    assert tuple(monotone_choice(np.array(rows, dtype=float))) == max(every, key=total)


def test_a_calibrated_system_follows_the_memory(
    neural, memory, jargon, write_corpus, tmp_path, cli
):
    system = shutil.copytree(neural, tmp_path / "system")
    dev = write_corpus(tmp_path / "dev", jargon(12, 3))
    cli("nmt", "calibrate", system, "--memory", memory, "--dev", dev, "--li")
    schedule = Schedule.of(system)
    assert schedule != Schedule() and list(schedule.rates) == sorted(schedule.rates)
    assert (system / "calibration.png").read_bytes().startswith(b"\x89PNG")
    test = jargon(15, 4)
    assert bleu(system, test, memory=memory, exact_matches=False) > bleu(system, test) + 30
    again = cli("nmt", "calibrate", system, "--memory", memory, "--dev", dev, check=False)
    assert "--overwrite" in again.stderr and Schedule.of(system) == schedule


def test_a_schedule_needs_its_scales_unless_it_is_for_plain_sgd(
    neural, memory, jargon, write_corpus, tmp_path, cli
):
    system = shutil.copytree(neural, tmp_path / "system")
    dev, scales = write_corpus(tmp_path / "dev", jargon(2, 3)), system / "scales.safetensors"
    nmt.calibrate(system, memory=memory, dev=dev, threads=1)
    assert Translator(system, memory=memory).translate(LINE)
    for spoil in scales.unlink, lambda: shutil.copy(system / "model.safetensors", scales):
        spoil()
        with pytest.raises(InputError, match=r"scales\.safetensors: .*calibrate --overwrite"):
            Translator(system, memory=memory)
    cli("nmt", "calibrate", system, "--memory", memory, "--dev", dev, "--plain-sgd", "--overwrite")
    assert not scales.exists()
    assert Translator(system, memory=memory).translate(LINE)


@pytest.mark.parametrize("options", [{"matches": 2}, {"strategy": "li"}])
def test_neither_order_nor_threads_change_a_translation(neural, memory, jargon, toy_pairs, options):
    before = {path.name: path.read_bytes() for path in neural.iterdir()}
    lines = [source for source, _ in jargon(4, 5) + toy_pairs(4, 5)] + ["Uhr und Blume"]
    results = []
    for threads in 1, 3:
        random.Random(threads).shuffle(lines)
        with Translator(
            neural, memory=memory, exact_matches=False, threads=threads, **options
        ) as t:
            results.append(dict(zip(lines, t.n_best_lines(lines, 2), strict=True)))
    assert results[0] == results[1]
    assert before == {path.name: path.read_bytes() for path in neural.iterdir()}


def test_what_was_done_is_explained(neural, tmp_path):
    generic = Translator(neural).translate(LINE)
    with Memory.create(tmp_path / "m", "de", "en") as memory:
        translator = Translator(neural, memory=memory)
        empty = translator.explain(LINE)
        assert (empty.translation, empty.action, empty.matches) == (generic, "generic", ())
        memory.add("Die Katze hat die Uhr gemalt.", "The lamp has painted the fork.")
        near = translator.explain(LINE)
        (lesson,) = Schedule().lessons("dynamic", memory.search(LINE))
        assert (near.action, near.rate, near.epochs) == ("adapted", lesson.rate, lesson.epochs)
        memory.add(LINE, "As stored")
        assert (translator.explain(LINE).action, translator.translate(LINE)) == (
            "exact",
            "As stored",
        )


def test_an_update_that_is_not_finite_gives_the_generic_translation(neural, memory, tmp_path, cli):
    system = shutil.copytree(neural, tmp_path / "system")
    (system / "schedule.json").write_text(replace(Schedule(), rates=(1e300,) * 10).as_json({}))
    done = cli(
        "translate", system, "--memory", memory, "--no-exact-matches", "--explain", stdin=LINE
    )
    answer = json.loads(done.stdout)
    assert (answer["action"], answer["translation"]) == ("fallback", "The cat has seen the clock.")
    assert "warning: the update for" in done.stderr


def test_what_a_killed_calibration_left_does_not_stop_replacing_the_system(neural, tmp_path):
    system = shutil.copytree(neural, tmp_path / "system")
    (system / ".schedule.json.j3u30rqu.hybrid-mt-partial").mkdir()
    require_free(system, True, [])
    (system / ".notes.txt.j3u30rqu.hybrid-mt-partial").mkdir()
    with pytest.raises(InputError, match=r"\.notes\.txt.*would be lost"):
        require_free(system, True, [])


def test_a_memory_in_other_languages_is_refused(neural, tmp_path):
    Memory.create(tmp_path / "m", "en", "fr").close()
    with pytest.raises(InputError, match="from en into fr, not de into en"):
        Translator(neural, memory=tmp_path / "m")


def test_calibrating_learns_nothing_from_a_dev_pairs_own_copy(
    neural, jargon, write_corpus, tmp_path
):
    system = shutil.copytree(neural, tmp_path / "system")
    dev = write_corpus(tmp_path / "dev", jargon(1, 3))
    Memory.create(tmp_path / "m", "de", "en", dev).close()
    nmt.calibrate(system, memory=tmp_path / "m", dev=dev, li=True, threads=1)
    assert (Schedule.of(system).fixed_rate, Schedule.of(system).li_rate) == (0, 0)
