"""The first stages: from users' corpora to clean, cased tokens and a dev set."""

import json
import logging
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from hybrid_mt.corpus.lines import read_lines
from hybrid_mt.decoding.source_tokens import as_searched
from hybrid_mt.errors import StrPath
from hybrid_mt.text import TextProcessor, TextSettings
from hybrid_mt.text.number_classes import NumberClasses
from hybrid_mt.text.scripts import has_wide
from hybrid_mt.training.context import RunContext
from hybrid_mt.training.holding_out import DevSet
from hybrid_mt.training.reading import Pair, Reading

log = logging.getLogger(__name__)

SIDES = ("source", "target")

_SAMPLE_LINES = 50_000
_HELD_OUT = "held-out"


@dataclass(frozen=True)
class Prepared:
    """Files named `part.side`, for the parts in-domain, out-domain, dev and returned.

    The last holds the training pairs that were taken out for the dev set. Some may be empty.
    """

    folder: Path

    def file(self, part: str, side: str) -> Path:
        return self.folder / f"{part}.{side}"

    def processor(self, side: str) -> Path:
        return self.folder / f"{side}-text"

    @property
    def is_dev_held_out(self) -> bool:
        return (self.folder / _HELD_OUT).exists()

    def pair_counts(self) -> dict[str, int]:
        return dict(json.loads((self.folder / "pairs.json").read_text()))

    @cached_property
    def words(self) -> dict[str, int]:
        return {part: sum(self.lengths(part)) for part in self.pair_counts()}

    def lengths(self, part: str) -> Iterator[int]:
        """The words of each target sentence. Its end counts as one."""
        with self.file(part, "target").open("rb") as lines:
            yield from (line.count(b" ") + 2 for line in lines)

    def out_domain_sizes(self) -> list[int]:
        """The number of pairs from each corpus, in the order of the file."""
        return list(json.loads((self.folder / "corpora.json").read_text()))

    def record(self, counts: dict[str, int], out_domain_sizes: list[int]) -> None:
        (self.folder / "pairs.json").write_text(json.dumps(counts))
        (self.folder / "corpora.json").write_text(json.dumps(out_domain_sizes))


def prepare(
    context: RunContext,
    corpora: dict[str, list[StrPath]],
    reading: Reading,
    text: TextSettings,
    number_classes: bool,
    split_clitics: bool,
) -> Prepared:
    """Takes the corpora by part. With no dev corpus, some in-domain pairs are held out."""

    def tokenise(corpus: StrPath, for_tuning: bool) -> Path:
        def make(folder: Path) -> None:
            tokens = reading.tokens(corpus, processors, for_tuning=for_tuning)
            _write_pairs(tokens, folder / "tokens")

        verdicts = None if for_tuning else reading.verdicts_digest(corpus)
        how = [reading.source, reading.target, reading.encoding, reading.is_tokenised(corpus)]
        key = [reading.digests(corpus), verdicts, how, asdict(text), for_tuning]
        return context.work.stage("tokens", "Tokenising", key, make) / "tokens"

    with (
        closing(TextProcessor.create(reading.source, text)) as source,
        closing(TextProcessor.create(reading.target, text, target=True)) as target,
    ):
        processors = source, target
        tokens = {
            part: [tokenise(corpus, part == "dev") for corpus in given]
            for part, given in corpora.items()
        }
        numbers = NumberClasses((reading.source, reading.target)) if number_classes else None

        def case(folder: Path) -> None:
            if has_wide(_start_of(tokens["in-domain"][0])):
                target.learn_typography(reading.raw_targets(corpora["in-domain"], _SAMPLE_LINES))
            _case(tokens, processors, numbers, split_clitics, Prepared(folder))

        key = [tokens, number_classes, split_clitics]
        return Prepared(context.work.stage("text", "Casing", key, case))


def concatenate(files: Iterable[Path], out: Path) -> Path:
    with out.open("wb") as whole:
        for path in files:
            with path.open("rb") as part:
                shutil.copyfileobj(part, whole)
    return out


def _start_of(prefix: Path) -> str:
    return "".join(islice(read_lines(f"{prefix}.target"), _SAMPLE_LINES))


def _case(
    tokens: dict[str, list[Path]],
    processors: Sequence[TextProcessor],
    numbers: NumberClasses | None,
    split_clitics: bool,
    out: Prepared,
) -> None:
    for side, processor in zip(SIDES, processors, strict=True):
        training = (
            Path(f"{prefix}.{side}") for prefix in tokens["in-domain"] + tokens["out-domain"]
        )
        uncased = concatenate(training, out.folder / "uncased")
        processor.learn_casing(uncased)
        uncased.unlink()

    def cased(prefixes: Iterable[Path]) -> Iterator[Pair]:
        for prefix in prefixes:
            sources, targets = (read_lines(f"{prefix}.{side}") for side in SIDES)
            for source, target in zip(sources, targets, strict=True):
                yield processors[0].apply_casing(source), processors[1].apply_casing(target)

    dev = DevSet(list(cased(tokens["dev"])), lambda: cased(tokens["in-domain"]))
    sources = (
        processors[0].apply_casing(line)
        for prefix in tokens["in-domain"] + tokens["out-domain"]
        for line in read_lines(f"{prefix}.source")
    )
    unheld = (line for line in sources if line not in dev.sources)
    processors[0].learn_words(unheld, splits_clitics=split_clitics)
    for side, processor in zip(SIDES, processors, strict=True):
        processor.save(out.processor(side))

    def searched(pair: Pair) -> Pair:
        return as_searched((processors[0].split(pair[0]), pair[1]), numbers)

    counts = {"dev": _write_pairs(map(searched, dev.pairs), out.folder / "dev")}
    sizes = {part: [0] * len(tokens[part]) for part in ("in-domain", "out-domain")}
    taken = dict.fromkeys(sizes, 0)

    def kept(part: str) -> Iterator[Pair]:
        for number, prefix in enumerate(tokens[part]):
            for pair in cased([prefix]):
                if dev.takes(pair, part == "in-domain"):
                    taken[part] += 1
                else:
                    sizes[part][number] += 1
                    yield searched(pair)

    for part in sizes:
        counts[part] = _write_pairs(kept(part), out.folder / part)
    counts["returned"] = _write_pairs(map(searched, dev.taken), out.folder / "returned")
    out.record(counts, sizes["out-domain"])
    if dev.is_held_out:
        (out.folder / _HELD_OUT).touch()
        if dev.pairs:
            log.info("Held out %s in-domain sentences for tuning", f"{len(dev.pairs):,}")
    if amounts := " and ".join(f"{count:,} {part}" for part, count in taken.items() if count):
        log.info("Set aside %s pairs until after tuning, since they are in the dev set", amounts)


def _write_pairs(pairs: Iterable[Pair], prefix: Path) -> int:
    count = 0
    with (
        Path(f"{prefix}.source").open("w", encoding="utf-8") as sources,
        Path(f"{prefix}.target").open("w", encoding="utf-8") as targets,
    ):
        for source, target in pairs:
            sources.write(source + "\n")
            targets.write(target + "\n")
            count += 1
    return count
