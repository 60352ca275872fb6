"""A user's Moses with our feature linked in."""

import logging
import shlex
from pathlib import Path

from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.moses.installation import Installation
from hybrid_mt.moses.tools import Compiler, output_of
from hybrid_mt.runtime.output import new_file, require_new

log = logging.getLogger(__name__)

KIT = Path(__file__).with_name("kit")  # Installing the package fills it.


def build_decoder(moses_root: StrPath, out: StrPath, *, overwrite: bool = False) -> None:
    """Writes the program `out`: the Moses built in `moses_root`, with the feature HybridNNJM."""
    from hybrid_mt.moses.trial import try_decoder  # Loads numpy, which `translate` does without.

    root, compiler = Path(moses_root).resolve(), Compiler()
    moses = Installation(root, compiler)
    require_new(out, overwrite, [root / "bin/moses", root / "lib"])
    command = [
        *compiler.command,
        *moses.compile_flags(),
        *compiler.compile_flags,
        str(KIT / "hybrid_nnjm.cc"),
        str(KIT / "libhybrid_nnjm.a"),
        *moses.link_flags(),
        *compiler.link_flags,
    ]
    log.info("%s", shlex.join(command))
    with new_file(out, overwrite) as staged:
        try:
            output_of([*command, "-o", str(staged)])
            try_decoder(staged.absolute())
        except InputError as error:
            advice = "Set CXX, CXXFLAGS or LDFLAGS to what Moses was built with"
            raise InputError.at(moses_root, None, f"{error.marked}. {advice}") from None
    log.info("Wrote %s, which passed a trial beside our own decoder", out)
