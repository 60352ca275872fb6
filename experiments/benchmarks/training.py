"""Training a joint model on the talks, to the dev perplexity that NPLM has after five epochs.

Both have the same size, vocabularies and examples, and our scorer judges both. NPLM has the
settings of Moses's train_nplm.py. We are timed on the whole command, NPLM on ready numbers.
"""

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


def _train_ours(folder: Path, epochs: int) -> Cost:
    corpus = folder / "in-domain", "--alignment", folder / "in-domain.links", "-s", "de", "-t", "en"
    dev = "--dev", folder / "dev", "--dev-alignment", folder / "dev.links"
    return ours("nnjm", "train", *corpus, *dev, "--epochs", epochs, "--out", folder / "nnjm.bin")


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
    """One run, whatever the repeats. It takes most of an hour, so processor time is compared."""
    program, folder = bench.given("nplm") / "trainNeuralNetwork", ted(bench)

    def perplexity(name: str) -> float:
        return round(JointScorer(folder / name).score_corpus(aligned(folder, "dev")).perplexity, 2)

    epochs, own = 1, _train_ours(folder, 1)
    peer = _train_nplm(program, folder)
    goal = perplexity("nplm.bin")
    while (reached := perplexity("nnjm.bin")) > goal and epochs < PEER_EPOCHS:
        epochs += 1
        own = _train_ours(folder, epochs)
    return {
        "ratio": ratio([peer.cpu_seconds], [own.cpu_seconds]),
        "cpu_seconds": {"peer": round(peer.cpu_seconds), "ours": round(own.cpu_seconds)},
        "peak_megabytes": {"peer": round(peer.peak_megabytes), "ours": round(own.peak_megabytes)},
        "dev_perplexity": {"peer": goal, "ours": reached},
        "our_epochs": epochs,
    }
