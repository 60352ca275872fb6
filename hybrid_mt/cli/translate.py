import gc
import json
import logging
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from hybrid_mt.cli import options
from hybrid_mt.decoding.config import DEFAULT_POP_LIMIT, MOSES_INI_POP_LIMIT
from hybrid_mt.documents.kinds import KINDS, TEXT
from hybrid_mt.errors import InputError
from hybrid_mt.nmt.settings import DEFAULT_BEAM, Strategy

if TYPE_CHECKING:
    from hybrid_mt.decoding.translation import Translation
    from hybrid_mt.translation.translator import Translator

log = logging.getLogger(__name__)


def translate(
    system: options.System,
    input_file: Annotated[
        str,
        Option(
            "--input",
            "-i",
            metavar="FILE",
            show_default="standard input",
            help="Text, a document, or a folder of documents.",
        ),
    ] = "-",
    output_file: Annotated[
        str, Option("--output", "-o", metavar="FILE", show_default="standard output")
    ] = "-",
    format_name: Annotated[
        str | None,
        Option(
            "--format",
            metavar="NAME",
            show_default="by the suffix",
            help=f"The input's kind: {', '.join(KINDS)}.",
        ),
    ] = None,
    n_best: Annotated[
        int | None, Option(min=1, metavar="N", help="Print N-best lists in Moses's format.")
    ] = None,
    pop_limit: Annotated[
        int | None,
        Option(
            metavar="N",
            show_default=f"{DEFAULT_POP_LIMIT}, or {MOSES_INI_POP_LIMIT} for a moses.ini",
            help="Candidates per source word: larger is slower and surer.",
        ),
    ] = None,
    beam: Annotated[
        int | None,
        Option(
            metavar="N",
            show_default=f"{DEFAULT_BEAM}, or 4 for a pretrained model",
            help="A neural system's beam width.",
        ),
    ] = None,
    memory: Annotated[
        Path | None,
        Option("--memory", metavar="MEMORY", help="Follow each line's matches in this memory."),
    ] = None,
    matches: Annotated[
        int | None,
        Option(metavar="N", show_default="15, or 1 for a neural system", help="Matches to follow."),
    ] = None,
    strategy: Annotated[
        Strategy | None, Option(show_default="dynamic", help="How a neural system adapts.")
    ] = None,
    exact_matches: Annotated[
        bool, Option(help="Give the stored translation of a line that is in the memory.")
    ] = True,
    glossary: options.Glossaries = None,
    drafts: Annotated[
        Path | None,
        Option(metavar="FILE", help="Follow another engine's translations, one for each line."),
    ] = None,
    no_drafts: Annotated[
        bool,
        Option("--no-drafts", help="Translate far more quickly, without the pretrained model."),
    ] = False,
    explain: Annotated[
        bool,
        Option("--explain", help="Answer in JSON, with warnings, confidence, matches and draft."),
    ] = False,
    tokenised: Annotated[
        bool, Option("--tokenised", help="The input is tokenised already.")
    ] = False,
    engine: options.Engine = "embedded",
    decoder: options.Decoder = None,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
    overwrite: options.Overwrite = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Translate text, answering each line with one line, or a whole document.

    A document keeps its markup and layout, and a folder gives a folder.
    In a PO or XLIFF file, it fills in the untranslated entries and marks them for review.
    A moses.ini takes and gives tokenised text, as Moses does.
    """
    from hybrid_mt.corpus.formats import require_one_language
    from hybrid_mt.corpus.lines import display_name
    from hybrid_mt.corpus.segments import read_sentences
    from hybrid_mt.documents.recognising import kind_of, prose_lines, require_suitable_name
    from hybrid_mt.moses.choice import files_of
    from hybrid_mt.runtime.output import open_output, require_new
    from hybrid_mt.runtime.progress import progress
    from hybrid_mt.translation.tally import WarningTally
    from hybrid_mt.translation.translator import Translator

    if explain and n_best:
        raise InputError("give either --explain or --n-best")
    if drafts and no_drafts:
        raise InputError("give either --drafts or --no-drafts")
    if drafts:
        require_one_language(drafts)
        if str(drafts) == input_file == "-":
            raise InputError("the input and --drafts cannot both be standard input")
    is_document = input_file != "-" and Path(input_file).is_dir()
    if not is_document:
        kind = kind_of(input_file, encoding, format_name)
        require_suitable_name(output_file, kind)
        is_document = kind != TEXT
    if is_document and (explain or n_best):
        raise InputError.at(
            display_name(input_file), None, "--explain and --n-best need plain text"
        )
    if is_document and drafts:
        raise InputError.at(display_name(input_file), None, "--drafts needs plain text")
    inputs = [input_file, *files_of(system), *filter(None, [memory, drafts]), *(glossary or ())]
    require_new(output_file, overwrite, inputs)
    with Translator(
        system,
        threads=threads,
        pop_limit=pop_limit,
        tokenised=tokenised,
        engine=engine,
        decoder=decoder,
        beam=beam,
        memory=memory,
        matches=matches,
        strategy=strategy,
        exact_matches=exact_matches,
        glossary=glossary,
        drafts=not (drafts or no_drafts),
        scheduler=scheduler,
    ) as translator:
        gc.freeze()  # What has been loaded stays, so the collector need not walk it again.
        if is_document:
            translator.fill(
                input_file, output_file, format=format_name, encoding=encoding, overwrite=overwrite
            )
            return
        lines: Iterable[str] = (read_sentences if format_name else prose_lines)(
            input_file, encoding
        )
        is_file = Path("/dev/stdin" if input_file == "-" else input_file).is_file()
        if is_file and translator.prefers_lists:
            lines = list(lines)
        given = None
        if drafts:
            lines, given = list(lines), list(read_sentences(drafts, encoding, "hyp"))
            if len(lines) != len(given):
                name = display_name(input_file)
                raise InputError.unequal_lines({name: len(lines), str(drafts): len(given)})
        live = output_file == "-" or Path(output_file).is_fifo()
        tally = WarningTally()
        # Answers that appear as they come are their own sign of progress.
        shown = nullcontext(lambda _: None) if live else progress("Translating", known_length=False)
        with open_output(output_file, overwrite) as out, shown as report:
            for answer, warnings in _answers(translator, lines, given, explain, n_best):
                tally.add(warnings)
                report(tally.total)
                out.write(answer.encode())
                if live:
                    out.flush()
    advice = "; --explain shows them" if tally.warned and not explain else ""
    log.info("%s%s", tally.summary("lines"), advice)


def _answers(
    translator: "Translator",
    lines: Iterable[str],
    drafts: list[str] | None,
    explain: bool,
    n_best: int | None,
) -> Iterable[tuple[str, tuple[str, ...]]]:
    """What to write for each line, and its warnings."""
    if n_best is not None:
        lists = translator.n_best_lines(lines, n_best, drafts=drafts, confidence=False)
        for number, entries in enumerate(lists):
            yield "".join(_n_best_line(number, entry) for entry in entries), entries[0].warnings
        return
    for own in translator.explain_lines(lines, drafts=drafts, confidence=explain):
        text = json.dumps(asdict(own), ensure_ascii=False) if explain else own.translation
        yield f"{text}\n", own.warnings


def _n_best_line(number: int, entry: "Translation") -> str:
    features = " ".join(
        f"{name}= " + " ".join(f"{value:g}" for value in values)
        for name, values in entry.features.items()
    )
    text = entry.text.replace("|", "&#124;")
    return f"{number} ||| {text} ||| {features} ||| {entry.score:g}\n"
