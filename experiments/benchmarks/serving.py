"""`serve` beside the library, on the same cores. The clients share them too."""

import json
import re
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.bench import Bench, Figures
from benchmarks.processes import HYBRID_MT, peak_megabytes
from benchmarks.systems import TEST, trained
from hybrid_mt import Translator

CLIENTS = 8


def serving(bench: Bench) -> Figures:
    """Sentences a second with several clients, and the wait for one sentence with one."""
    system, lines = trained(bench), bench.lines(TEST, "de")
    with Translator(system) as library, _served(system) as (port, process_id):

        def under_load() -> object:
            shares = [lines[start::CLIENTS] for start in range(CLIENTS)]
            with ThreadPoolExecutor(CLIENTS) as clients:
                return list(clients.map(_waits, [port] * CLIENTS, shares))

        runs = {"library": lambda: list(library.translate_lines(lines)), "server": under_load}
        rounds = [{name: _seconds(run) for name, run in runs.items()} for _ in range(bench.repeats)]
        waits = {
            "library": [_seconds(library.translate, line) for line in lines],
            "server": _waits(port, lines),
        }
        figures = {
            name: {
                "sentences_a_second": round(len(lines) / median(own[name] for own in rounds), 1),
                "median_milliseconds_alone": round(1000 * median(waits[name]), 2),
            }
            for name in runs
        }
        figures["server"]["peak_megabytes"] = peak_megabytes(process_id)
    return figures


@contextmanager
def _served(system: Path) -> Iterator[tuple[int, int]]:
    """Yields the server's port and its process id."""
    with TemporaryDirectory() as data:
        command = [*HYBRID_MT, "serve", str(system), "--port=0", "--data", data]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout
                if not (port := re.search(r":(\d+) ", process.stdout.readline())):
                    raise SystemExit("error: the server did not start")
                yield int(port[1]), process.pid
            finally:
                process.terminate()


def _waits(port: int, lines: Sequence[str]) -> list[float]:
    def ask(line: str) -> None:
        body = json.dumps({"q": line, "source": "de", "target": "en"}).encode()
        connection.request("POST", "/translate", body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        content = response.read()
        if response.status != 200:
            raise SystemExit(f"error: {content.decode()}")

    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        return [_seconds(ask, line) for line in lines]


def _seconds(run: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    run(*arguments)
    return time.perf_counter() - start
