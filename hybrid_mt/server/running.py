"""Listening on an address."""

import logging
import os
import re
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

from hybrid_mt.corpus.lines import read_lines
from hybrid_mt.errors import InputError, Paths, StrPath, argument, as_paths, require_within
from hybrid_mt.runtime.resources import thread_count
from hybrid_mt.server.limits import MOST_BODY_BYTES

log = logging.getLogger(__name__)

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 5000
KEY_VARIABLE = "HYBRID_MT_KEY"

_STOPPING_SECONDS = 5
_KEEP_ALIVE_SECONDS = 75  # Longer than a proxy's usual minute, so that the proxy closes first.


class Server:
    """Serves systems over HTTP, from a thread of its own, until it is closed.

    Each of `memories` and `glossaries` goes to the system that has its languages. `data` is the
    folder for what users upload and edit. A `host` other than loopback needs a key, from
    `key_file` or else $HYBRID_MT_KEY. The port 0 takes any free one, and `url` says which.
    """

    def __init__(
        self,
        systems: Paths,
        *,
        memories: Paths = (),
        glossaries: Paths = (),
        host: str = DEFAULT_HOST,
        port: int = DEFAULT_PORT,
        key_file: StrPath | None = None,
        data: StrPath | None = None,
        threads: int | None = None,
    ) -> None:
        if not (paths := _paths(systems)):
            raise InputError("there is no system to serve")
        key = _key(key_file)
        with ExitStack() as opened:
            listener = opened.enter_context(_listener(host, port, key is not None))
            import uvicorn

            from hybrid_mt.server.app import make_app
            from hybrid_mt.server.service import Service

            folder, cores = Path(data) if data else None, thread_count(threads)
            service = Service(paths, _paths(memories), _paths(glossaries), folder, cores, bool(key))
            opened.callback(service.close)
            log.info("uploads and edits are kept in %s", service.state.path)
            config = uvicorn.Config(
                make_app(service, key),
                # uvicorn's quicker parsers would take a header of any length.
                http="h11",
                h11_max_incomplete_event_size=2 * MOST_BODY_BYTES,
                lifespan="off",
                ws="none",
                log_config=None,
                access_log=False,  # A query string may hold text or the key.
                server_header=False,
                timeout_keep_alive=_KEEP_ALIVE_SECONDS,
                timeout_graceful_shutdown=_STOPPING_SECONDS,
            )
            config.load()
            opened.enter_context(_without_library_logs())
            self.url = _url(listener)
            self._uvicorn = uvicorn.Server(config)
            self._thread = threading.Thread(
                target=self._uvicorn.run, args=([listener],), name="server", daemon=True
            )
            self._thread.start()
            self._opened = opened.pop_all()

    def wait(self) -> None:
        """Until another thread closes it, or Ctrl-C interrupts this one."""
        self._thread.join()

    def close(self) -> None:
        self._uvicorn.should_exit = True
        self._thread.join()
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _paths(paths: Paths) -> list[Path]:
    return list(dict.fromkeys(map(Path, as_paths(paths))))


def _key(file: StrPath | None) -> str | None:
    key = ("\n".join(read_lines(file)) if file else os.environ.get(KEY_VARIABLE, "")).strip()
    if (file or key) and not re.fullmatch("[!-~]+", key):
        cause = "the key must be one word in ASCII, since clients send it in a header"
        raise InputError.at(file or f"${KEY_VARIABLE}", None, cause)
    return key or None


def _listener(host: str, port: int, has_key: bool) -> socket.socket:
    """It listens from the start, so a client that comes while systems load only has to wait."""
    from hybrid_mt.server.access import is_loopback

    require_within("the port", port, 0, 65535)
    if not has_key and not is_loopback(host):
        advice = f"put one in a file for {argument('key_file')}, or in ${KEY_VARIABLE}"
        raise InputError(f"other machines could reach {host!r}, so it needs a key; {advice}")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError, ValueError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        advice = f"choose another {argument('port')} or {argument('host')}"
        raise InputError(f"cannot listen on port {port} of {host}: {cause}; {advice}") from None


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@contextmanager
def _without_library_logs() -> Iterator[None]:
    """Readers of files quote what they skip, and users' text must not reach a log."""
    names = ("hybrid_mt", "uvicorn", "python_multipart")
    levels = {own: own.level for own in map(logging.getLogger, ("hybrid_mt.server", *names))}
    logging.getLogger("hybrid_mt.server").setLevel(log.getEffectiveLevel())
    for name in names:
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
