import gc
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hybrid_mt.cli import options
from hybrid_mt.server.running import DEFAULT_HOST, DEFAULT_PORT, KEY_VARIABLE, Server

# A request needs Python's lock many times. Beside a document, it would wait 5 ms each time.
_SWITCH_SECONDS = 0.001
_STOP_SECONDS = 8.0


def serve(
    systems: Annotated[
        list[Path],
        Argument(metavar="SYSTEM...", help="System folders, one for each language pair."),
    ],
    memory: Annotated[
        list[Path] | None,
        Option("--memory", metavar="MEMORY", help="A memory to follow and to correct. Repeatable."),
    ] = None,
    glossary: options.Glossaries = None,
    host: Annotated[
        str, Option("--host", metavar="HOST", help="Any address but loopback needs a key.")
    ] = DEFAULT_HOST,
    port: Annotated[
        int, Option("--port", metavar="PORT", help="0 takes any free port.")
    ] = DEFAULT_PORT,
    key_file: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            show_default=f"the key in ${KEY_VARIABLE}, if any",
            help="A file with the key that clients must send.",
        ),
    ] = None,
    data: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            show_default="MEMORY.server, or else SYSTEM.server",
            help="Where uploaded glossaries and the page's work are kept.",
        ),
    ] = None,
    threads: options.Threads = None,
) -> None:
    """Serve a post-editing page, and the protocols of LibreTranslate and DeepL."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    with (
        Server(
            systems,
            memories=memory or (),
            glossaries=glossary or (),
            host=host,
            port=port,
            key_file=key_file,
            data=data,
            threads=threads,
        ) as server,
        suppress(KeyboardInterrupt),
        _ending_soon(),
    ):
        gc.freeze()  # What has been loaded stays, so the collector need not walk it again.
        print(f"Serving at {server.url} (Ctrl-C stops it)", flush=True)
        server.wait()


@contextmanager
def _ending_soon() -> Iterator[None]:
    """A network's batch cannot be interrupted, and all that was acknowledged is on the disk."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit) as stop:
        deadline = threading.Timer(_STOP_SECONDS, os._exit, [getattr(stop, "code", 0)])
        deadline.daemon = True
        deadline.start()
        raise
