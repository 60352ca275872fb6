"""A phrase-based system: trained once, then tuned and tested with each seed."""

import json
import logging
import random
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hybrid_mt.studies.fingerprints import digest
from hybrid_mt.studies.plan import PhraseBased
from hybrid_mt.studies.results import Record
from hybrid_mt.studies.runner import Runner, Translated, how_made, translated
from hybrid_mt.studies.task import Sentence, lines_for, sources
from hybrid_mt.training.run import train
from hybrid_mt.training.tuning import tune

log = logging.getLogger(__name__)


def run_phrase_based(runner: Runner, name: str, system: PhraseBased, seed: int) -> None:
    run, task = _Run(runner, name, system, seed), runner.task
    texts = runner.inputs[name].texts
    can_translate_dev = not texts or lines_for(task.dev, texts) is not None
    dev = run.held_out_dev() if can_translate_dev and task.plan.held_out_dev else None
    with run.tuned(task.dev) as tuned:
        if can_translate_dev and dev is None:
            dev = run.translated(tuned, task.dev).lines
        facts = json.loads(tuned.with_suffix(".facts").read_bytes())
        runner.finish(name, seed, facts, dev, run.translated(tuned, task.test))


@dataclass(frozen=True)
class _Run:
    runner: Runner
    name: str
    system: PhraseBased
    seed: int

    def translated(self, tuned: Path, sentences: Sequence[Sentence]) -> Translated:
        options = self.runner.translating_options(self.name)
        return translated(tuned, options, sources(sentences), self._drafts(self.name, sentences))

    def held_out_dev(self) -> list[str]:
        """Each half of the dev set is translated with weights that were tuned on the other."""
        dev = self.runner.task.dev
        shuffled = random.Random(self.seed).sample(dev, len(dev))
        halves, lines = (shuffled[::2], shuffled[1::2]), dict[Sentence, str]()
        for seen, unseen in halves, halves[::-1]:
            with self.tuned(seen) as tuned:
                lines |= zip(unseen, self.translated(tuned, unseen).lines, strict=True)
        return [lines[sentence] for sentence in dev]

    @contextmanager
    def tuned(self, dev: Sequence[Sentence]) -> Iterator[Path]:
        """Systems that differ only in how they translate share it, and the last one deletes it."""
        runner, task = self.runner, self.runner.task
        key = self._key(self.name, dev)
        sharing = [name for name in runner.inputs if self._key(name, dev) == key]
        with_memory = any(getattr(task.plan.system(name), "memory", False) for name in sharing)
        label = digest([key, with_memory, task.plan.tuning_iterations, self.seed, dev])
        with task.held(f"phrase-based-{label}") as tuned:
            if not tuned.exists():
                self._make(tuned, dev, with_memory)
            yield tuned
            others = (runner.results.record(name) for name in sharing if name != self.name)
            if all(str(self.seed) in record["dev_bleu"] for record in others):
                # A kill while deleting must not leave part of a system under its own name.
                shutil.rmtree(tuned.rename(tuned.with_suffix(".unfinished")))

    def _key(self, name: str, dev: Sequence[Sentence]) -> object:
        system, inputs = self.runner.task.plan.system(name), self.runner.inputs[name]
        if not isinstance(system, PhraseBased):
            return None
        model = inputs.digests.get(system.pretrained or "")
        return [system.training_options(), model, self._drafts(name, dev)]

    def _drafts(self, name: str, sentences: Sequence[Sentence]) -> list[str] | None:
        return lines_for(sentences, self.runner.inputs[name].texts)

    def _make(self, out: Path, dev: Sequence[Sentence], with_memory: bool) -> None:
        task, unfinished = self.runner.task, out.with_suffix(".unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        facts = self._train(unfinished)
        drafts = None
        if lines := self._drafts(self.name, dev):
            drafts = out.with_suffix(".drafts")
            drafts.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        memory = task.memory() if with_memory else None
        log.info("%s: tuning run %d", self.name, self.seed)
        start = time.monotonic()
        tune(
            unfinished,
            dev=task.dev_corpus(dev),
            clean=self.system.clean is not False,
            memory=memory,
            drafts=drafts,
            iterations=task.plan.tuning_iterations,
            seed=self.seed,
            threads=self.runner.threads,
            out=unfinished,
            overwrite=True,
        )
        facts["training_seconds"] = round(facts["training_seconds"] + time.monotonic() - start)
        out.with_suffix(".facts").write_text(json.dumps(facts))
        unfinished.rename(out)

    def _train(self, out: Path) -> Record:
        """The stages stay in the work folder, so each is done once for all systems and seeds."""
        runner, task = self.runner, self.runner.task
        options = self.system.training_options()
        options["pretrained"] = runner.inputs[self.name].model
        summary = train(
            *task.plan.languages,
            in_domain=task.in_domain(),
            out_domain=task.out_domain(),
            dev=task.dev_corpus(task.dev),
            tokenised=task.tokenised(),
            lowercase=task.plan.lowercase,
            tuning_iterations=0,
            work_dir=task.work / "stages",
            threads=runner.threads,
            device=runner.device,
            out=out,
            **options,
        )
        made = how_made(out)
        facts: Record = {"training_seconds": summary.seconds}
        if "nnjm" in made and "out_domain_report" not in made["nnjm"]:
            facts["dev_perplexity"] = round(made["nnjm"]["report"]["known_word_perplexity"], 2)
        return facts | {"machine": runner.machine(trains_a_network="nnjm" in made), "made": made}
