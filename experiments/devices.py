"""Trains each kind of model on the CPU and on a GPU, and prints the seconds and the scores as JSON.

All runs share one process, so loading torch and starting CUDA are not counted.
"""

import argparse
import json
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

import hybrid_mt
from hybrid_mt import nmt, nnjm
from hybrid_mt.alignment import align
from hybrid_mt.corpus.formats import read_corpus
from hybrid_mt.nnjm.settings import AdaptationMethod
from hybrid_mt.pretrained.fetching import fetch
from hybrid_mt.pretrained.fine_tuning import fine_tune
from hybrid_mt.runtime.torch.startup import Device, running_torch
from hybrid_mt.text.scoring import corpus_bleu

Scores = dict[str, Any]
Cases = Iterator[tuple[str, Callable[[], Scores]]]

STUDIES = ("joint", "adaptation", "system", "neural", "pretrained")
PART = 10_000  # Pairs in each of the two texts for adaptation.
ONE_EPOCH = nnjm.JointModelSettings(epochs=1)
PRETRAINED_MINUTES = 0.4


@dataclass(frozen=True)
class Bench:
    data: Path
    folder: Path
    model: str
    device: Device
    threads: int
    seed: int

    def joint(self) -> Cases:
        talks, dev = self._aligned(slice(None), slice(0))
        train = partial(nnjm.train_joint_model, talks, dev, self._out("talks"), settings=ONE_EPOCH)
        yield "nnjm train", lambda: _joint_scores(train(**self._options))

    def adaptation(self) -> Cases:
        own, other, dev = self._aligned(slice(PART), slice(PART, 2 * PART), slice(0))
        options: dict[str, Any] = self._options | {"settings": ONE_EPOCH}
        models = [self._out("own"), self._out("other")]
        for text, out in zip((own, other), models, strict=True):
            nnjm.train_joint_model(text, dev, out, domain_vocabulary=own[:2], **options)

        def adapt(method: AdaptationMethod) -> Scores:
            report = nnjm.adapt_joint_model(
                {"fine-tune": models[1:], "ndam-v1": models[:1]}.get(method, models),
                self._out(method),
                method=method,
                in_domain=None if "linear" in method else own,
                out_domain=[other] if "ndam" in method else [],
                dev=dev,
                adaptation=nnjm.AdaptationSettings(epochs=1),
                **options,
            )
            return _joint_scores(report)

        for method in get_args(AdaptationMethod):
            yield f"nnjm adapt {method}", partial(adapt, method)

    def system(self) -> Cases:
        own, out = self.data / "de-en/emea", self._out("system")
        texts: dict[str, Any] = {
            "in_domain": own / "train",
            "out_domain": self.data / "de-en/ted/train",
        }

        def train() -> Scores:
            hybrid_mt.train("de", "en", dev=own / "dev", out=out, **texts, **self._options)
            sources, targets = zip(*read_corpus(own / "test", "de", "en"), strict=True)
            with hybrid_mt.Translator(out, threads=self.threads) as translator:
                found = list(translator.translate_lines(sources))
            return {"test_bleu": corpus_bleu(found, targets, "en")}

        yield "train", train

    def neural(self) -> Cases:
        start, tuned, settings = self._out("neural"), self._out("tuned"), nmt.NmtSettings(epochs=1)

        def run(train: Callable[..., None], domain: str, out: Path) -> Scores:
            corpus, dev = (self.data / "de-en" / domain / split for split in ("train", "dev"))
            train(corpus=corpus, dev=dev, out=out, **self._options)
            last = json.loads((out / "system.json").read_text())["made"]["validations"][-1]
            return dict(last) | {"perplexity": math.exp(last["loss"])}

        train = partial(nmt.train, "de", "en", settings=settings)
        yield "nmt train", partial(run, train, "ted-tok-lc", start)
        tune = partial(nmt.fine_tune, start, settings=replace(settings.for_fine_tuning(), epochs=2))
        yield "nmt fine-tune", partial(run, tune, "emea", tuned)

    def pretrained(self) -> Cases:
        checkpoint, out = fetch(self.model, "en", "fr"), self._out("pretrained")
        pairs, dev = (
            list(read_corpus(self.data / "en-fr/emea" / split, "en", "fr"))
            for split in ("train", "dev")
        )
        out.mkdir()
        options: dict[str, Any] = self._options | {
            "minutes": PRETRAINED_MINUTES,
            "state": self._out("state"),
        }
        tune = partial(fine_tune, checkpoint, pairs, dev, out, **options)
        yield "pretrained", lambda: tune().fine_tuning or {}

    @property
    def _options(self) -> dict[str, Any]:
        return {"device": self.device, "threads": self.threads, "seed": self.seed}

    def _out(self, name: str) -> Path:
        return self.folder / f"{name}-{self.device}-{self.threads}-{self.seed}"

    def _aligned(self, *parts: slice) -> list[nnjm.AlignedFiles]:
        """These parts of the talks, where an empty one stands for their dev set."""
        talks = self.data / "de-en/ted-tok-lc"
        train, dev = (list(read_corpus(talks / split, "de", "en")) for split in ("train", "dev"))
        whole = _files(self.folder / "whole")
        if not Path(whole[2]).exists():
            for path, lines in zip(whole, zip(*train, *dev, strict=True), strict=False):
                Path(path).write_text("".join(f"{line}\n" for line in lines))
            align(*whole, threads=self.threads)
        found = [_files(self.folder / f"part-{number}") for number in range(len(parts))]
        for side, path in enumerate(whole):
            rows = Path(path).read_bytes().splitlines(keepends=True)
            for part, files in zip(parts, found, strict=True):
                Path(files[side]).write_bytes(
                    b"".join(rows[: len(train)][part] or rows[len(train) :])
                )
        return found


def _files(prefix: Path) -> nnjm.AlignedFiles:
    return nnjm.AlignedFiles(*(prefix.with_suffix(end) for end in (".de", ".en", ".links")))


def _joint_scores(report: nnjm.TrainingReport) -> Scores:
    names = "examples", "perplexity", "log_z_mean", "log_z_deviation"
    return {name: getattr(report, name) for name in names}


def _warm_up(name: Device) -> None:
    with running_torch(name, 1) as device:
        import torch

        square = torch.ones(8, 8, device=device, requires_grad=True)
        (square @ square).sum().backward()  # type: ignore[no-untyped-call]
        torch.optim.Adam([square]).step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds PAIR/DOMAIN/SPLIT.LANGUAGE")
    parser.add_argument("folder", type=Path, help="for the models")
    parser.add_argument("--studies", nargs="+", choices=STUDIES, default=STUDIES)
    parser.add_argument("--devices", nargs="+", choices=("cpu", "cuda"), default=["cuda", "cpu"])
    parser.add_argument("--model", default="google-t5/t5-small")
    parser.add_argument("--threads", type=int, default=8)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    for device in given.devices:
        _warm_up(device)
        bench = Bench(given.data, given.folder, given.model, device, given.threads, given.seed)
        for study in given.studies:
            for name, run in getattr(bench, study)():
                began = time.monotonic()
                scores = run()
                row = {"case": name, "device": device, "threads": given.threads, "seed": given.seed}
                print(json.dumps(row | scores | {"seconds": time.monotonic() - began}), flush=True)


if __name__ == "__main__":
    main()
