"""`hybrid-mt memory`: the translation memory."""

import json
import logging
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from hybrid_mt.cli.options import Encoding, Overwrite
from hybrid_mt.errors import InputError

log = logging.getLogger(__name__)

app = Typer(help="Keep and search a translation memory.", no_args_is_help=True)

Folder = Annotated[Path, Argument(metavar="MEMORY", help="The memory's folder.")]
Corpora = Annotated[list[Path] | None, Argument(metavar="[CORPUS]...")]


def _only_once(pair: tuple[str, str] | None) -> tuple[str, str] | None:
    # typer has no list of pairs, and would keep only the last.
    if sys.argv.count("--pair") > 1:
        raise InputError("--pair takes one pair; run the command once for each")
    return pair


def _require_no_context(corpora: list[Path] | None, context: str | None) -> None:
    if corpora and context is not None:
        raise InputError("--context is not for corpora, whose entries have their own")


Pair = Annotated[
    tuple[str, str] | None, Option(metavar="SOURCE TARGET", help="One pair.", callback=_only_once)
]
Context = Annotated[
    str | None, Option(metavar="NAME", help="A PO msgctxt, or an XLIFF unit's name or id.")
]


@app.command()
def add(
    folder: Folder,
    corpora: Corpora = None,
    source: Annotated[
        str | None, Option("--source", "-s", metavar="LANG", help="Needed for a new memory.")
    ] = None,
    target: Annotated[
        str | None, Option("--target", "-t", metavar="LANG", help="Needed for a new memory.")
    ] = None,
    pair: Pair = None,
    context: Context = None,
    renew: Annotated[
        bool, Option("--renew", help="These pairs become the newest, whatever their dates.")
    ] = False,
    clean: Annotated[bool, Option(help="Refuse a corpus that is broken as a whole.")] = True,
    encoding: Encoding = "utf-8",
) -> None:
    """Add all the pairs of the corpora, or none if one fails. Makes the memory if there is none."""
    from hybrid_mt.memory.memory import Memory

    if bool(corpora) == bool(pair):
        raise InputError("give either corpora or --pair")
    _require_no_context(corpora, context)
    is_new = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    if not is_new:
        memory = Memory(folder)
    elif source and target:
        memory = Memory.create(
            folder, source, target, corpora or (), clean=clean, encoding=encoding, exist_ok=True
        )
    else:
        raise InputError.at(folder, None, "no such memory; to make one, pass -s and -t")
    with memory:
        memory.require_languages(source or memory.source, target or memory.target)
        if pair:
            memory.add(*pair, context=context)
        elif corpora and not is_new:
            memory.add_corpora(corpora, renew=renew, clean=clean, encoding=encoding)
        log.info("%s holds %s pairs", folder, f"{len(memory):,}")


@app.command()
def search(
    folder: Folder,
    sentences: Annotated[
        list[str] | None, Argument(metavar="[SENTENCE]...", show_default="standard input")
    ] = None,
    matches: Annotated[int, Option(metavar="N", help="Pairs for each sentence.")] = 1,
    context: Context = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Answer each sentence with one line of JSON that holds its closest pairs."""
    from hybrid_mt.corpus.lines import read_lines
    from hybrid_mt.memory.memory import Memory
    from hybrid_mt.runtime.output import open_output

    with Memory(folder) as memory, open_output("-") as out:
        for line in sentences or read_lines("-", encoding):
            found = memory.search(line, matches, context=context)
            answer = {"source": line, "matches": list(map(asdict, found))}
            out.write(f"{json.dumps(answer, ensure_ascii=False)}\n".encode())
            out.flush()


@app.command()
def remove(
    folder: Folder,
    corpora: Corpora = None,
    pair: Pair = None,
    sentence: Annotated[
        str | None, Option(metavar="SOURCE", help="Every translation of this source.")
    ] = None,
    context: Context = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Remove the pairs of the corpora, one pair, or all that one source has."""
    from hybrid_mt.memory.memory import Memory

    if [bool(corpora), bool(pair), bool(sentence)].count(True) != 1:
        raise InputError("give one of corpora, --pair and --sentence")
    _require_no_context(corpora, context)
    with Memory(folder) as memory:
        if corpora:
            memory.remove_corpora(corpora, encoding=encoding)
        elif not memory.remove(*(pair or (sentence or "", None)), context=context):
            raise InputError.at(folder, None, "it holds no such pair")
        log.info("%s holds %s pairs", folder, f"{len(memory):,}")


@app.command()
def export(
    folder: Folder,
    out: Annotated[Path, Argument(metavar="CORPUS", help="Such as memory.tmx.")],
    overwrite: Overwrite = False,
) -> None:
    """Write every entry as TMX, or its plain text as any other kind of corpus."""
    from hybrid_mt.memory.memory import Memory

    with Memory(folder) as memory:
        memory.export(out, overwrite=overwrite)
