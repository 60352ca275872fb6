"""The model-building stages, each kept in the work folder."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hybrid_mt.alignment import align
from hybrid_mt.corpus.indexed import read_aligned
from hybrid_mt.corpus.lines import read_lines
from hybrid_mt.decoding.config import DecoderConfig
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.decoding.mira import TunedWeights, tune_weights
from hybrid_mt.errors import InputError
from hybrid_mt.lm import train_lm
from hybrid_mt.nnjm import AlignedFiles, JointModelSettings, train_joint_model
from hybrid_mt.nnjm.report import DivergenceError
from hybrid_mt.nnjm.settings import Device
from hybrid_mt.system.preparation import SIDES, Prepared, concatenate
from hybrid_mt.system.work import WorkFolder
from hybrid_mt.tables.building import build_binary_table
from hybrid_mt.text.processor import is_protected

_PARTS = ("in-domain", "out-domain", "dev")


@dataclass(frozen=True)
class Stages:
    work: WorkFolder
    text: Prepared
    threads: int

    def alignment(self) -> Path:
        """One alignment of all the text, dev included, which every method shares."""

        def make(folder: Path) -> None:
            whole = [
                concatenate((self.text.file(part, side) for part in _PARTS), folder / side)
                for side in SIDES
            ]
            links = folder / "links"
            align(whole[0], whole[1], links, threads=self.threads)
            counts = self.text.pair_counts()
            with links.open("rb") as lines:
                for part in _PARTS:
                    with (folder / f"{part}.links").open("wb") as out:
                        out.writelines(islice(lines, counts[part]))
            for path in (*whole, links):
                path.unlink()

        return self.work.stage("alignment", "Aligning words", self.text.folder, make)

    def table(self, alignment: Path, parts: Sequence[str]) -> Path:
        def make(folder: Path) -> None:
            with self._joined(alignment, parts, folder) as files:
                corpus = read_aligned(*files)
            build_binary_table(
                corpus, folder / "table.bin", conserved=is_protected, threads=self.threads
            )

        return (
            self.work.stage("table", "Building the tables", [alignment, parts], make) / "table.bin"
        )

    def language_model(self, parts: Sequence[str]) -> Path:
        def make(folder: Path) -> None:
            text = concatenate((self.text.file(part, "target") for part in parts), folder / "text")
            train_lm(text, folder / "lm.bin", threads=self.threads)
            text.unlink()

        key = [self.text.folder, parts]
        return self.work.stage("lm", "Estimating the language model", key, make) / "lm.bin"

    def joint_model(
        self,
        alignment: Path,
        parts: Sequence[str],
        settings: JointModelSettings,
        seed: int,
        device: Device,
    ) -> tuple[Path, dict[str, Any]]:
        """The model, and its training report."""
        key = [alignment, parts, asdict(settings), seed]
        checkpoint = self.work.place("nnjm", key).with_suffix(".checkpoint")

        def make(folder: Path) -> None:
            with self._joined(alignment, parts, folder) as files:
                report = train_joint_model(
                    files,
                    self._files(alignment, "dev"),
                    folder / "nnjm.bin",
                    settings=settings,
                    in_domain=self._files(alignment, "in-domain"),
                    seed=seed,
                    threads=self.threads,
                    device=device,
                    checkpoint=checkpoint,
                )
            (folder / "report.json").write_text(json.dumps(asdict(report)))

        try:
            folder = self.work.stage("nnjm", "Training the joint model", key, make)
        except DivergenceError as error:  # Its message names a file that went with the stage.
            advice = "try another seed or, from Python, a lower learning rate"
            raise InputError(f"{error.cause}; {advice}") from None
        checkpoint.unlink(missing_ok=True)
        return folder / "nnjm.bin", json.loads((folder / "report.json").read_text())

    def weights(self, config: DecoderConfig, iterations: int, seed: int) -> TunedWeights:
        def make(folder: Path) -> None:
            sources, references = (list(read_lines(self.text.file("dev", side))) for side in SIDES)
            tuned = tune_weights(
                Engine(config),
                sources,
                references,
                iterations=iterations,
                seed=seed,
                threads=self.threads,
            )
            (folder / "weights.json").write_text(json.dumps(asdict(tuned)))

        key = [self.text.folder, asdict(config), iterations, seed]
        folder = self.work.stage("weights", "Tuning", key, make)
        return TunedWeights(**json.loads((folder / "weights.json").read_text()))

    def _files(self, alignment: Path, part: str) -> AlignedFiles:
        source, target = (self.text.file(part, side) for side in SIDES)
        return AlignedFiles(source, target, alignment / f"{part}.links")

    @contextmanager
    def _joined(
        self, alignment: Path, parts: Sequence[str], within: Path
    ) -> Iterator[AlignedFiles]:
        with TemporaryDirectory(dir=within) as folder:
            by_side = zip(*(self._files(alignment, part) for part in parts), strict=True)
            yield AlignedFiles(
                *(
                    concatenate(files, Path(folder, name))
                    for name, files in zip(AlignedFiles._fields, by_side, strict=True)
                )
            )
