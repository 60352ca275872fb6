"""Reaching a scheduler, and keeping Dask's own reports off the terminal meanwhile."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from distributed import Client
from distributed.versions import VersionMismatchWarning

from hybrid_mt.errors import InputError

CONNECT_SECONDS = 5


@contextmanager
def open_client(address: str) -> Iterator[Client]:
    with _without_dask_logs():
        client = _connected(address)
        try:
            yield client
        finally:
            with suppress(OSError):  # A scheduler that is gone needs no goodbye.
                client.close(timeout=CONNECT_SECONDS)


def require_same_platform(client: Client) -> None:
    """Functions travel as bytecode, which another Python may crash on."""
    found = client.get_versions()
    assert isinstance(found, dict)
    ours = _platform(found["client"]["packages"])
    others = {f"worker {address}": own for address, own in found["workers"].items()}
    for name, own in ({"the scheduler": found["scheduler"]} | others).items():
        if (theirs := _platform(own["packages"])) != ours:
            raise InputError(f"{name} has {theirs}, but this is {ours}; install the same on both")


def _platform(packages: dict[str, str]) -> str:
    python = ".".join(packages["python"].split(".")[:2])
    return f"Python {python} with Dask {packages['distributed']}"


def _connected(address: str) -> Client:
    if not address.strip():
        raise InputError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    try:
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        cause = f"no answer in {CONNECT_SECONDS} s; is `dask scheduler` running there?"
        raise InputError(f"cannot reach the scheduler at {address}: {cause}") from error
    except Exception as error:  # Each transport, and each wrong kind of server, has its own type.
        cause = " ".join(str(error).split()) or type(error).__name__
        raise InputError(f"cannot reach the scheduler at {address}: {cause}") from error


@contextmanager
def _without_dask_logs() -> Iterator[None]:
    """Dask logs, with tracebacks, both what it recovers from and what it goes on to raise."""

    def drop(_: logging.LogRecord) -> bool:
        return False

    with ExitStack() as stack:
        for handler in logging.getLogger("distributed").handlers:
            handler.addFilter(drop)
            stack.callback(handler.removeFilter, drop)
        yield
