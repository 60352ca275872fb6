"""Running work on a Dask cluster. Only `connect` imports Dask."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from hybrid_mt.errors import InputError, argument

if TYPE_CHECKING:
    from hybrid_mt.runtime.cluster.workers import Workers


@contextmanager
def connect(scheduler: str) -> Iterator["Workers"]:
    """The workers of the scheduler at that address, once they prove to run this release."""
    if not all(map(find_spec, ("dask", "distributed"))):
        raise InputError(f"{argument('scheduler')} needs Dask: pip install 'hybrid-mt[cluster]'")
    from hybrid_mt.runtime.cluster.connection import open_client
    from hybrid_mt.runtime.cluster.workers import Workers

    with open_client(scheduler) as client:
        yield Workers(client, scheduler)
