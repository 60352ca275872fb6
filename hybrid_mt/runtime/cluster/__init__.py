"""Running work on a Dask cluster. Only `connect` imports Dask."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from hybrid_mt.errors import argument
from hybrid_mt.runtime.extras import require_extra

if TYPE_CHECKING:
    from hybrid_mt.runtime.cluster.workers import Workers


@contextmanager
def connect(scheduler: str) -> Iterator["Workers"]:
    """The workers of the scheduler at that address, once they prove to run this release."""
    require_extra("cluster", argument("scheduler"), "dask", "distributed")
    from hybrid_mt.runtime.cluster.connection import open_client
    from hybrid_mt.runtime.cluster.workers import Workers

    with open_client(scheduler) as client:
        yield Workers(client, scheduler)
