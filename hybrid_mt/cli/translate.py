from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from hybrid_mt.cli import options
from hybrid_mt.decoding.config import DEFAULT_POP_LIMIT, MOSES_INI_POP_LIMIT

if TYPE_CHECKING:
    from hybrid_mt.decoding.translation import Translation


def translate(
    system: options.System,
    input_file: Annotated[
        str, Option("--input", "-i", metavar="FILE", show_default="standard input")
    ] = "-",
    output_file: Annotated[
        str, Option("--output", "-o", metavar="FILE", show_default="standard output")
    ] = "-",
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
    tokenised: Annotated[
        bool, Option("--tokenised", help="The input is tokenised already.")
    ] = False,
    engine: options.Engine = "embedded",
    decoder: options.Decoder = None,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Translate text, answering each line with one line.

    A moses.ini takes and gives tokenised text, as Moses does.
    """
    from hybrid_mt.corpus.lines import read_lines
    from hybrid_mt.output import open_output, require_new
    from hybrid_mt.system.engines import files_of
    from hybrid_mt.system.translator import Translator

    require_new(output_file, overwrite, [input_file, *files_of(system)])
    with (
        Translator(
            system,
            threads=threads,
            pop_limit=pop_limit,
            tokenised=tokenised,
            engine=engine,
            decoder=decoder,
        ) as translator,
        open_output(output_file, overwrite) as out,
    ):
        lines: Iterable[str] = read_lines(input_file, encoding)
        if engine == "moses" and Path("/dev/stdin" if input_file == "-" else input_file).is_file():
            lines = list(lines)  # Moses then loads only the phrases that these need.
        if n_best is None:
            answers = (f"{text}\n" for text in translator.translate_lines(lines))
        else:
            answers = (
                "".join(_n_best_line(number, entry) for entry in entries)
                for number, entries in enumerate(translator.n_best_lines(lines, n_best))
            )
        live = output_file == "-" or Path(output_file).is_fifo()
        for answer in answers:
            out.write(answer.encode())
            if live:
                out.flush()


def _n_best_line(number: int, entry: "Translation") -> str:
    features = " ".join(
        f"{name}= " + " ".join(f"{value:g}" for value in values)
        for name, values in entry.features.items()
    )
    text = entry.text.replace("|", "&#124;")
    return f"{number} ||| {text} ||| {features} ||| {entry.score:g}\n"
