"""Reaching a scheduler, and keeping Dask's own reports off the terminal meanwhile."""

import asyncio
import logging
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

from distributed import Client, Security, rpc
from distributed.versions import VersionMismatchWarning

from hybrid_mt.errors import InputError, argument

CONNECT_SECONDS = 5
_AN_ADDRESS = "an address such as tcp://127.0.0.1:8786"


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
        raise InputError(f"{argument('scheduler')} needs {_AN_ADDRESS}")
    try:
        with ThreadPoolExecutor(1) as thread:  # A notebook's own thread runs a loop already.
            role = thread.submit(asyncio.run, _role_at(address)).result()
        if role != "Scheduler":
            raise InputError(f"that is a Dask {role.lower()}'s address")
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        cause = f"no answer in {CONNECT_SECONDS} s; is `dask scheduler` running there?"
        raise InputError(f"cannot reach the scheduler at {address}: {cause}") from error
    except ValueError as error:
        cause = f"{argument('scheduler')} needs {_AN_ADDRESS}, not '{address}'"
        raise InputError(cause) from error
    except Exception as error:  # Each transport, and each wrong kind of server, has its own type.
        cause = " ".join(str(error).split()) or type(error).__name__
        raise InputError(f"cannot reach the scheduler at {address}: {cause}") from error


async def _role_at(address: str) -> str:
    """A `Client` waits for ever on a port that stays silent, and half starts on a worker's."""
    arguments = Security().get_connection_args("client")
    async with asyncio.timeout(CONNECT_SECONDS), rpc(address, connection_args=arguments) as server:
        return str((await server.identity())["type"])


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
