"""New weights for an existing system."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from hybrid_mt.decoding.config import DecoderConfig, EngineName
from hybrid_mt.decoding.drafts.draft import NEEDS_SYSTEM, Origin
from hybrid_mt.decoding.folder import System, read_system, require_free, write_system
from hybrid_mt.decoding.guessing import with_guesses
from hybrid_mt.decoding.mira import TunedWeights, tune_weights
from hybrid_mt.decoding.source_tokens import as_searched
from hybrid_mt.decoding.with_memory import NEEDS_EMBEDDED
from hybrid_mt.errors import (
    InputError,
    Paths,
    StrPath,
    argument,
    as_paths,
    require_seed,
    require_within,
)
from hybrid_mt.moses.choice import is_moses_ini, open_engine
from hybrid_mt.moses.engine import MosesEngine
from hybrid_mt.moses.ini_file import IniFile
from hybrid_mt.pretrained.model import Model
from hybrid_mt.runtime.output import new_file, require_new
from hybrid_mt.runtime.resources import thread_count
from hybrid_mt.text import TextProcessor
from hybrid_mt.training.confidence_tuning import with_confidence
from hybrid_mt.training.dev_text import dev_drafts, examples_of, tokenising_of, written_pairs
from hybrid_mt.training.draft_tuning import tuned_for_drafts
from hybrid_mt.training.memory_tuning import check_memory, tuned_for_memory
from hybrid_mt.training.methods import DEFAULT_TUNING_ITERATIONS, MOST_TUNING_ITERATIONS
from hybrid_mt.training.reading import Pair, Reading
from hybrid_mt.training.rehearsal import Example, Rehearsal

log = logging.getLogger(__name__)


def tune(
    system: StrPath,
    *,
    dev: Paths,
    out: StrPath,
    source: str | None = None,
    target: str | None = None,
    tokenised: Paths = (),
    clean: bool = True,
    encoding: str = "utf-8",
    iterations: int = DEFAULT_TUNING_ITERATIONS,
    engine: EngineName = "embedded",
    decoder: StrPath | None = None,
    memory: StrPath | None = None,
    drafts: StrPath | None = None,
    seed: int = 1,
    threads: int | None = None,
    overwrite: bool = False,
) -> None:
    """Writes a copy of `system` whose weights are tuned on `dev`, starting from its own.

    A moses.ini gives a moses.ini. It names no languages, so it needs `source` and `target`, and
    its dev set is taken as tokenised. With a `memory`, how closely to follow one is tuned too.

    So are the weights for the drafts of its pretrained model, if it has one. `drafts` is a file of
    another engine's translations of `dev`, and tunes the weights for that engine's drafts.
    """
    check_tuning_settings(iterations, seed)
    workers = thread_count(threads)
    corpora = as_paths(dev)
    if not corpora:
        raise InputError("tuning needs at least one dev corpus")

    if memory is not None and (engine == "moses" or is_moses_ini(system)):
        raise InputError(NEEDS_EMBEDDED)
    if drafts is not None and (engine == "moses" or is_moses_ini(system)):
        raise InputError(NEEDS_SYSTEM)

    def tuned_on(
        models: DecoderConfig | IniFile, pairs: Sequence[Pair]
    ) -> tuple[TunedWeights, dict[str, tuple[float, ...]]]:
        sources, references = zip(*pairs, strict=True)
        opened = open_engine(models, engine, decoder, workers)
        if isinstance(opened, MosesEngine):
            opened = opened.only_for(sources)
        with closing(opened):
            tuned = tune_weights(
                opened, sources, references, iterations=iterations, seed=seed, threads=workers
            )
            return tuned, opened.by_feature(tuned.weights)

    def checked_reading(source: str, target: str) -> tuple[Reading, list[Path]]:
        reading = Reading(source, target, encoding, as_paths(tokenised))
        reading.check_marks(corpora)
        if clean:
            reading.require_sound(corpora)
        return reading, [file for corpus in corpora for file in reading.files(corpus)]

    if is_moses_ini(system):
        if not source or not target:
            advice = f"pass {argument('source')} and {argument('target')}"
            raise InputError.at(system, None, f"a moses.ini names no languages; {advice}")
        reading, inputs = checked_reading(source, target)
        ini = IniFile(Path(system))
        require_new(out, overwrite, inputs + ini.files())
        pairs = [
            pair for corpus in corpora for pair in reading.tokens(corpus, None, for_tuning=True)
        ]
        with new_file(out, overwrite) as staged:
            ini.retuned({})  # What cannot be written fails before the work.
            staged.write_text(ini.retuned(tuned_on(ini, pairs)[1]), encoding="utf-8")
    else:
        stored = read_system(system)
        if (source or stored.source, target or stored.target) != (stored.source, stored.target):
            raise InputError.at(system, None, f"it translates {stored.source} into {stored.target}")
        reading, inputs = checked_reading(stored.source, stored.target)
        require_free(out, overwrite, [*inputs, *filter(None, [drafts])])
        if memory is not None:
            check_memory(memory, stored.source, stored.target)
        pairs = _encoded(corpora, reading, stored.source_text, stored.target_text)
        drafted = _drafted_dev(stored, corpora, reading, drafts)
        numbers = stored.number_classes
        pairs = [as_searched(pair, numbers) for pair in pairs]
        sources, references = zip(*pairs, strict=True)
        searched = with_guesses(sources, stored.source_text, stored.decoder.table)
        tuned, weights = tuned_on(stored.decoder, list(zip(searched, references, strict=True)))
        made = stored.made | {"tuning": tuned.record(len(pairs), seed)}
        config = stored.decoder.with_named_weights(weights)
        stored = replace(stored, decoder=config, made=made)
        if memory is not None:
            stored = tuned_for_memory(stored, memory, pairs, iterations, seed, workers)
        stored = with_confidence(stored, memory, pairs, workers)
        for origin, examples in drafted.items():
            with tokenising_of(stored) as how:
                rehearsal = Rehearsal(examples, how, workers, origin)
                stored = tuned_for_drafts(stored, rehearsal, memory, iterations, seed)
        write_system(stored, out, overwrite)
    log.info("Wrote %s", out)


def check_tuning_settings(iterations: int, seed: int) -> None:
    require_within("the number of tuning iterations", iterations, 0, MOST_TUNING_ITERATIONS)
    require_seed(seed)


def _drafted_dev(
    system: System, corpora: Sequence[StrPath], reading: Reading, drafts: StrPath | None
) -> dict[Origin, list[Example]]:
    """The dev set, for each origin of drafts that is to be tuned for."""
    if not system.pretrained and drafts is None:
        return {}
    with tokenising_of(system) as how:
        pairs = list(written_pairs(corpora, reading, how))
    drafted: dict[Origin, list[Example]] = {}
    if system.pretrained:
        Model(system.pretrained, 1).close()  # What cannot be loaded fails before the work.
        drafted["pretrained"] = examples_of(pairs)
    if drafts is not None:
        drafted["given"] = examples_of(pairs, dev_drafts(drafts, len(pairs), reading.encoding))
    return drafted


def _encoded(
    corpora: Iterable[StrPath], reading: Reading, source_text: Path, target_text: Path
) -> list[Pair]:
    with (
        closing(TextProcessor.load(source_text)) as source,
        closing(TextProcessor.load(target_text)) as target,
    ):
        return [
            (source.split(source.apply_casing(pair[0])), target.apply_casing(pair[1]))
            for corpus in corpora
            for pair in reading.tokens(corpus, (source, target), for_tuning=True)
        ]
