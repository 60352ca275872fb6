"""Training each kind of network on each device. It runs one study for each."""

from pathlib import Path

import hybrid_mt
from benchmarks.bench import Bench, Figures, NotGivenError

STUDY = Path(__file__).with_suffix(".toml")


def training(bench: Bench) -> Figures:
    """The pretrained model trains for a fixed time, so a faster device shows in its score."""
    if not bench.devices:
        raise NotGivenError("--devices")
    for name in "emea/train", "emea/dev", "emea/test", "news/train":
        bench.corpus(f"en-fr/{name}")
    figures: Figures = {}
    for device in bench.devices:
        results, work = (bench.folder / f"{device}.{part}" for part in ("results", "work"))
        found = hybrid_mt.study(STUDY, data=bench.texts, results=results, work=work, device=device)
        for name, own in found["systems"].items():
            figures.setdefault(name, {})[device] = {
                "training_seconds": own["training_seconds"],
                "dev_perplexity": own["dev_perplexity"],
                "bleu": own["bleu"]["mean"],
            }
    return figures
