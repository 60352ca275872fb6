"""Decoding. Loading is left out of the times."""

import os
import re
import shutil
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import product
from operator import sub
from pathlib import Path
from statistics import mean

from processes import HYBRID_MT, Conversation, measure
from sacrebleu import corpus_bleu

from benchmarks.bench import Bench, Figures, ratio, seconds_of, spread
from benchmarks.nplm_model import shared_model
from hybrid_mt import Translator
from hybrid_mt.decoding.config import DEFAULT_POP_LIMIT
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.folder import read_system, write_system
from hybrid_mt.moses.files import INI_NAME, MosesFiles
from hybrid_mt.nnjm import JointScorer
from hybrid_mt.tables import compile_table
from hybrid_mt.text import TextProcessor

SENTENCES_PER_BLOCK = 50
POP_LIMITS = (400, DEFAULT_POP_LIMIT, 1200)
LENGTHS = (25, 50, 100, 200)
WORDS_PER_LENGTH = 6000


def test_tokens(bench: Bench) -> list[str]:
    with closing(TextProcessor.load(read_system(bench.given("system")).source_text)) as text:
        return list(map(text.encode, bench.task.lines("test", "de")))


def with_binary_lms(moses: Path, folder: Path) -> str:
    """The text of the folder's moses.ini, with a probing KenLM for each ARPA file."""
    for arpa in folder.glob("*.arpa"):
        measure([moses / "bin/build_binary", arpa, arpa.with_suffix(".kenlm")], quiet=True)
    return re.sub(r"(?m)\.arpa$", ".kenlm", (folder / INI_NAME).read_text())


def in_blocks(runs: Iterable[Conversation], sentences: Sequence[str]) -> None:
    """The decoders take turns, so that a drift in the machine's speed falls on all alike."""
    for start, run in product(range(0, len(sentences), SENTENCES_PER_BLOCK), runs):
        run.ask(sentences[start : start + SENTENCES_PER_BLOCK])


def _write_models(bench: Bench, sentences: list[str], folder: Path) -> None:
    """Three moses.ini files and two systems, on the same tables, cut down to the sentences.

    BilingualNPLM never scores </s>, so neither do the others.
    """
    system, model = read_system(bench.given("system")), shared_model(bench)
    (joint,) = (spec for spec in system.decoder.features if spec.kind == "joint-model")
    plain = tuple(spec for spec in system.decoder.features if spec is not joint)
    joint = replace(joint, kind="bilingual-nplm", path=model.stored)
    config = replace(system.decoder, features=(*plain, joint))
    folder.mkdir()
    MosesFiles(config, folder, folder, threads=1).write(sentences)
    scorer, moses = JointScorer(model.stored), bench.given("moses_root")
    peer = (
        f"BilingualNPLM name=NNJM0 order={scorer.history_length + 1} path={model.text} "
        f"source_window={scorer.source_radius} source_vocab={model.source_words} "
        f"target_vocab={model.target_words}"
    )
    text = with_binary_lms(moses, folder)
    (folder / "plain.ini").write_text(re.sub(r"(?m)^(HybridNNJM|NNJM0=).*", "", text))
    (folder / "HybridNNJM.ini").write_text(text)
    (folder / "joint.ini").write_text(re.sub("HybridNNJM.*", lambda _: peer, text))
    compile_table(folder / "phrase-table", folder / "reordering-table", folder / "table.bin")
    for name, features in ("plain", plain), ("joint", config.features):
        own = replace(config, table=folder / "table.bin", features=features)
        write_system(replace(system, decoder=own), folder / name, overwrite=False)
    measure([*HYBRID_MT, "moses", "build", "--moses-root", moses, "--out", folder / "moses"])


def block_ratios(above: Sequence[float], below: Sequence[float]) -> Figures:
    return {"ratio": round(sum(above) / sum(below), 3), "ratio_by_block": ratio(above, below)}


def beside_moses(bench: Bench) -> Figures:
    """The test set once, whatever the repeats. The decoders take turns, block by block."""
    bench.given("moses_root")
    folder, sentences = bench.folder / "decoding", test_tokens(bench)
    shutil.rmtree(folder, ignore_errors=True)
    _write_models(bench, sentences, folder)
    os.sync()
    commands: dict[str, list[object]] = {}
    for name in ("plain", "joint", "HybridNNJM"):
        options = "-v", 0, "-threads", 1, "-output-hypo-score"
        commands[f"moses {name}"] = [folder / "moses", "-f", folder / f"{name}.ini", *options]
    own = {f"ours {name} {n}": (name, n) for name in ("plain", "joint") for n in POP_LIMITS}
    for label, (name, limit) in own.items():
        flags = "--tokenised", "--threads", 1, "--pop-limit", limit
        commands[label] = [*HYBRID_MT, "translate", folder / name, *flags]
    with ExitStack() as stack:
        runs = {x: stack.enter_context(closing(Conversation(c))) for x, c in commands.items()}
        in_blocks(runs.values(), sentences)
        figures: Figures = {
            label: {
                "loading_seconds": round(run.loading_seconds, 2),
                "seconds": round(sum(run.seconds), 2),
                "peak_megabytes": round(run.peak_megabytes()),
            }
            for label, run in runs.items()
        }
    for label, run in runs.items():
        if label in own:
            name, limit = own[label]
            engine = Engine(read_system(folder / name).decoder, limit)
            scores = [engine.n_best(sentence, 1)[0].score for sentence in sentences]
            figures[label] |= block_ratios(runs[f"moses {name}"].seconds, run.seconds)
        else:
            scores = [float(answer.split()[0]) for answer in run.answers]
        figures[label]["mean_model_score"] = round(mean(scores), 3)

    def added(label: str) -> list[float]:
        return list(map(sub, runs[label].seconds, runs["moses plain"].seconds))

    shares = block_ratios(added("moses HybridNNJM"), added("moses joint"))
    return figures | {
        "words": sum(len(sentence.split()) for sentence in sentences),
        "time_added_by_HybridNNJM_over_BilingualNPLM": shares,
    }


def by_length(bench: Bench) -> Figures:
    """The same running text, cut into sentences of each length."""
    words = " ".join(test_tokens(bench)).split()[:WORDS_PER_LENGTH]
    engine = Engine(read_system(bench.given("system")).decoder)

    def decode(length: int) -> None:
        for start in range(0, len(words), length):
            engine.translate(" ".join(words[start : start + length]))

    decode(LENGTHS[0])  # Fills the caches, which would otherwise count against the first length.
    runs = bench.in_turn({str(n): partial(seconds_of, partial(decode, n)) for n in LENGTHS})
    each = {
        name: spread([1000 * s / len(words) for s in seconds]) for name, seconds in runs.items()
    }
    return {"milliseconds_per_word": each}


def by_precision(bench: Bench) -> Figures:
    source, reference = (bench.task.lines("dev", language) for language in ("de", "en"))
    outputs, figures = [], {}
    for precision in ("int16", "float32"):
        os.environ["HYBRID_MT_PRECISION"] = precision
        with Translator(bench.given("system"), threads=1) as translator:
            outputs.append(list(translator.translate_lines(source)))
        score = corpus_bleu(outputs[-1], [reference], lowercase=True).score
        figures[f"{precision}_dev_bleu"] = round(score, 3)
    changed = sum(one != other for one, other in zip(*outputs, strict=True))
    return figures | {"sentences": len(source), "changed": changed}
