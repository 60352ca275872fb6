"""Decoding beside Moses2, which has no joint model. Loading is left out of the times."""

import re
import shutil
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import mean

from processes import Conversation, measure

from benchmarks.bench import Bench, Figures
from benchmarks.decoding import SENTENCES_PER_BLOCK, block_ratios, test_tokens, with_binary_lms
from hybrid_mt.decoding.config import DEFAULT_POP_LIMIT, DecoderConfig
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.folder import read_system
from hybrid_mt.moses.files import MosesFiles
from hybrid_mt.tables import compile_table

POP_LIMITS = (400, 600, DEFAULT_POP_LIMIT)


def _write_probing_table(moses: Path, folder: Path, score_count: int) -> None:
    """With the reordering scores inside it, which is the form that Moses2 reads fastest."""
    with (
        (folder / "phrase-table").open() as phrases,
        (folder / "reordering-table").open() as reordering,
        (folder / "joined").open("w") as joined,
    ):
        for pair, orientations in zip(phrases, reordering, strict=True):
            scores = orientations.split("|||")[2].strip()
            # Moses2 loads the phrases that have counts beforehand, so every pair gets some.
            columns = *pair.split("|||")[:4], " 1 1 1 ", " ", " {{LexRO " + scores + "}}"
            print(*columns, sep="|||", file=joined)
    files = "--input-pt", folder / "joined", "--output-dir", folder / "probing"
    counts = "--num-scores", score_count, "--num-lex-scores", 6, "--max-cache-size=-1"
    measure([moses / "bin/CreateProbingPT2", *files, *counts, "--log-prob"], quiet=True)


def _write_models(bench: Bench, sentences: list[str], folder: Path) -> None:
    """A moses.ini and our stored table, on the same pairs, cut down to the sentences."""
    config, moses = _config(bench), bench.given("moses_root")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    MosesFiles(config, folder, folder, threads=1).write(sentences)
    (table,) = (spec for spec in config.features if spec.kind == "table")
    _write_probing_table(moses, folder, len(table.weights))
    text = with_binary_lms(moses, folder).replace("PhraseDictionaryMemory", "ProbingPT")
    text = re.sub(r"(?m)/phrase-table$", "/probing", text)
    (folder / "moses2.ini").write_text(
        re.sub(r"path=\S*reordering-table", "property-index=0", text)
    )
    compile_table(folder / "phrase-table", folder / "reordering-table", folder / "table.bin")


def _config(bench: Bench) -> DecoderConfig:
    """Without our guarantees too, since they forbid translations that Moses2 may choose."""
    config = read_system(bench.given("system")).decoder
    features = tuple(spec for spec in config.features if spec.kind != "joint-model")
    limits = replace(config.limits, keep_markup_order=False)
    return replace(config, features=features, limits=limits, languages=None)


def beside_moses2(bench: Bench) -> Figures:
    """The test set once, tokens in and out, in CPU seconds. The decoders take turns."""
    program = bench.given("moses_root") / "bin/moses2"
    folder, sentences = bench.folder / "moses2", test_tokens(bench)
    _write_models(bench, sentences, folder)
    config = replace(_config(bench), table=folder / "table.bin")
    engines = {limit: Engine(config, limit) for limit in POP_LIMITS}
    seconds: dict[int, list[float]] = {limit: [] for limit in engines}
    command = [program, "-f", folder / "moses2.ini", "-threads", 1, "-output-hypo-score"]
    with closing(Conversation(command)) as peer:
        for first in range(0, len(sentences), SENTENCES_PER_BLOCK):
            block = sentences[first : first + SENTENCES_PER_BLOCK]
            peer.ask(block)
            for limit, engine in engines.items():
                start = time.process_time()
                list(map(engine.translate, block))
                seconds[limit].append(time.process_time() - start)

    def summary(used: list[float], scores: Iterable[float]) -> Figures:
        return {"cpu_seconds": round(sum(used), 2), "mean_model_score": round(mean(scores), 3)}

    figures = {"moses2": summary(peer.cpu_seconds, (float(x.split()[0]) for x in peer.answers))}
    for limit, engine in engines.items():
        scores = (engine.n_best(sentence, 1)[0].score for sentence in sentences)
        ratios = block_ratios(peer.cpu_seconds, seconds[limit])
        figures[f"ours {limit}"] = summary(seconds[limit], scores) | ratios
    return figures
