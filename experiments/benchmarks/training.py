"""Training a joint model on the talks."""

import sys
from pathlib import Path

from processes import Cost, measure

from benchmarks.bench import Bench, Figures, ours, ratio
from benchmarks.corpora import aligned, ted
from hybrid_mt.nnjm import (
    JointModelSettings,
    JointScorer,
    compile_nplm,
    export_nplm,
    write_examples,
)

PEER_EPOCHS = 5
_SIZE = JointModelSettings()


def numbered(scorer: JointScorer, words: list[str], target_size: int) -> str:
    """NPLM's input ids are the target words, then the source words."""
    window = 2 * scorer.source_radius + 1
    source = [target_size + number for number in scorer.source_ids(words[:window])]
    return " ".join(map(str, source + scorer.target_ids(words[window:]))) + "\n"


def _arguments(folder: Path, epochs: int) -> tuple[object, ...]:
    corpus = folder / "in-domain", "--alignment", folder / "in-domain.links", "-s", "de", "-t", "en"
    dev = "--dev", folder / "dev", "--dev-alignment", folder / "dev.links"
    return "nnjm", "train", *corpus, *dev, "--epochs", epochs, "--out", folder / "nnjm.bin"


def _dev_perplexity(folder: Path, name: str = "nnjm.bin") -> float:
    return round(JointScorer(folder / name).score_corpus(aligned(folder, "dev")).perplexity, 2)


def _train_nplm(program: Path, folder: Path) -> Cost:
    vocabularies = folder / "vocab.de", folder / "vocab.en"
    export_nplm(folder / "nnjm.bin", folder / "nnjm.nplm", *vocabularies, overwrite=True)
    source_size, target_size = (path.read_bytes().count(b"\n") for path in vocabularies)
    scorer = JointScorer(folder / "nnjm.bin")
    write_examples(aligned(folder, "in-domain"), folder / "ngrams", overwrite=True)
    with (folder / "ngrams").open("rb") as lines, (folder / "numbers").open("w") as out:
        for line in lines:
            out.write(numbered(scorer, [word.decode() for word in line.split()], target_size))
    options = {
        "train_file": folder / "numbers",
        "model_prefix": folder / "nplm",
        "num_epochs": PEER_EPOCHS,
        "input_vocab_size": source_size + target_size,
        "output_vocab_size": target_size,
        "input_embedding_dimension": _SIZE.embedding,
        "output_embedding_dimension": _SIZE.hidden,
        "num_hidden": 0,
        "num_threads": 1,
    }
    arguments = [part for name, value in options.items() for part in (f"--{name}", value)]
    cost = measure([program, *arguments], one_core=True, quiet=True)[0]
    compile_nplm(
        folder / f"nplm.{PEER_EPOCHS}",
        *vocabularies,
        folder / "nplm.bin",
        history_length=_SIZE.history_length,
        source_radius=_SIZE.source_radius,
        overwrite=True,
    )
    return cost


def beside_nplm(bench: Bench) -> Figures:
    """To the dev perplexity that NPLM has after five epochs. One run, whatever the repeats.

    Both have the same size, vocabularies and examples, and our scorer judges both. NPLM has the
    settings of Moses's train_nplm.py. We are timed on the whole command, NPLM on ready numbers.
    """
    program, folder = bench.given("nplm") / "trainNeuralNetwork", ted(bench)
    epochs, own = 1, ours(*_arguments(folder, 1))
    peer = _train_nplm(program, folder)
    goal = _dev_perplexity(folder, "nplm.bin")
    while (reached := _dev_perplexity(folder)) > goal and epochs < PEER_EPOCHS:
        epochs += 1
        own = ours(*_arguments(folder, epochs))
    return {
        "ratio": ratio([peer.cpu_seconds], [own.cpu_seconds]),
        "cpu_seconds": {"peer": round(peer.cpu_seconds), "ours": round(own.cpu_seconds)},
        "peak_megabytes": {"peer": round(peer.peak_megabytes), "ours": round(own.peak_megabytes)},
        "dev_perplexity": {"peer": goal, "ours": reached},
        "our_epochs": epochs,
    }


def two_processes(bench: Bench) -> Figures:
    """One epoch, with one thread to a process. One run, whatever the repeats."""
    folder, figures = ted(bench), {}
    torchrun = sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node"
    for count in (1, 2):
        command = "-m", "hybrid_mt", *_arguments(folder, 1), "--threads", count, "--overwrite"
        seconds = round(measure([*torchrun, count, *command], quiet=True)[0].seconds)
        figures[str(count)] = {"seconds": seconds, "dev_perplexity": _dev_perplexity(folder)}
    return figures
