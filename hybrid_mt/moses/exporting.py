"""A system as Moses's files."""

import logging
from pathlib import Path

from hybrid_mt.decoding.folder import read_system
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.moses.choice import is_moses_ini
from hybrid_mt.moses.ini_file import can_hold
from hybrid_mt.runtime.output import new_folder, require_new_folder
from hybrid_mt.runtime.resources import thread_count
from hybrid_mt.text import TextProcessor

log = logging.getLogger(__name__)


def export_system(
    system: StrPath,
    out: StrPath,
    *,
    stock: bool = False,
    threads: int | None = None,
    overwrite: bool = False,
) -> None:
    """Writes the folder `out`, with a moses.ini. With `stock`, it needs no HybridNNJM."""
    from hybrid_mt.moses.files import INI_NAME, OWN_NAMES, MosesFiles  # `translate` needs none.

    if is_moses_ini(system):
        raise InputError.at(system, None, "is a file; give a system folder")
    stored = read_system(system)
    require_new_folder(out, overwrite, OWN_NAMES, [system])
    named_as = Path(out).resolve()
    if not can_hold(named_as):
        log.warning("a moses.ini cannot hold a space or a '#' in a path, so run Moses in %s", out)
        named_as = Path()
    with new_folder(out, overwrite, OWN_NAMES) as folder:
        MosesFiles(stored.decoder, folder, named_as, thread_count(threads), ".gz", stock).write()
    if stored.has_number_classes:
        advice = "for text with many, train without number classes"
        log.info("Moses will copy each number as an unknown word; %s", advice)
    if TextProcessor.load(stored.source_text).lexicon.splits:
        advice = "prepare its input with TextProcessor.encode, or train without splitting them"
        log.warning("this system reads clitics as words of their own; %s", advice)
    log.info("Wrote %s", Path(out, INI_NAME))
