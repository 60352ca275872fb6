"""Choosing the engine that runs a system folder or a moses.ini."""

import tempfile
from pathlib import Path

from hybrid_mt.decoding.config import MOSES_INI_POP_LIMIT, DecoderConfig, EngineName
from hybrid_mt.decoding.engine import Engine
from hybrid_mt.errors import InputError, StrPath, argument, require_choice
from hybrid_mt.moses.engine import MosesEngine, MosesSetup, find_decoder
from hybrid_mt.moses.ini_file import IniFile


def is_moses_ini(system: StrPath) -> bool:
    if not Path(system).exists():
        raise InputError.at(system, None, "no such system folder or moses.ini")
    return not Path(system).is_dir()


def files_of(system: StrPath) -> list[StrPath]:
    """What translating with the system reads, and so no output may replace."""
    return [system, *(IniFile(Path(system)).files() if is_moses_ini(system) else ())]


def open_engine(
    models: DecoderConfig | IniFile,
    engine: EngineName = "embedded",
    decoder: StrPath | None = None,
    threads: int = 1,
    pop_limit: int | None = None,
) -> Engine | MosesEngine:
    require_choice("engine", engine, ("embedded", "moses"))
    if engine == "moses":
        return MosesEngine(MosesSetup(models, find_decoder(decoder), threads, pop_limit))
    if decoder is not None:
        raise InputError(f"{argument('decoder')} is for {argument('engine', 'moses')}")
    return embedded_engine(models, pop_limit)


def embedded_engine(models: DecoderConfig | IniFile, pop_limit: int | None = None) -> Engine:
    if isinstance(models, DecoderConfig):
        return Engine(models, pop_limit)
    from hybrid_mt.moses.ini_config import MosesIni  # A system folder starts sooner without it.

    pop_limit = MOSES_INI_POP_LIMIT if pop_limit is None else pop_limit
    # The compiled files stay mapped after their folder is gone.
    with tempfile.TemporaryDirectory(prefix="hybrid-mt-") as folder:
        return Engine(MosesIni(models).compile(Path(folder)), pop_limit)
