"""`serve` beside `translate` and the library, on the same cores. The clients share them too."""

import argparse
import asyncio
import json
import re
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self

from processes import HYBRID_MT, measure

from hybrid_mt import Translator
from hybrid_mt.corpus.lines import read_lines

CLIENTS = 8
BOUNDARY = "hybrid-mt-boundary"


class Served(NamedTuple):
    port: int
    process_id: int
    languages: tuple[str, str]

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.process_id}/status").read_text()
        return int(re.findall(r"RssAnon:\s*(\d+)", status)[0]) / 1024


class Client(NamedTuple):
    """As light as can be, since its time is taken from the server's."""

    served: Served
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    @classmethod
    async def of(cls, served: Served) -> Self:
        return cls(served, *await asyncio.open_connection("127.0.0.1", served.port))

    async def translate(self, line: str) -> float:
        """Gives the seconds that it took."""
        source, target = self.served.languages
        body = json.dumps({"q": line, "source": source, "target": target}).encode()
        start = time.perf_counter()
        await self._post("/translate", "application/json", body)
        return time.perf_counter() - start

    async def translate_file(self, path: Path) -> None:
        source, target = self.served.languages
        head = f'Content-Disposition: form-data; name="file"; filename="file{path.suffix}"'
        body = f"--{BOUNDARY}\r\n{head}\r\n\r\n".encode() + path.read_bytes()
        body += f"\r\n--{BOUNDARY}--\r\n".encode()
        route = f"/translate_file?source={source}&target={target}"
        await self._post(route, f"multipart/form-data; boundary={BOUNDARY}", body)

    async def _post(self, route: str, kind: str, body: bytes) -> Any:
        head = f"POST {route} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {kind}\r\n"
        self.writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        answer = await self.reader.readuntil(b"\r\n\r\n")
        content = await self.reader.readexactly(int(re.findall(rb"length: (\d+)", answer)[0]))
        if not answer.startswith(b"HTTP/1.1 200"):
            raise SystemExit(f"error: {content.decode()}")
        return json.loads(content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", type=Path)
    parser.add_argument("text", type=Path, help="source sentences, one on each line")
    parser.add_argument("--memory", type=Path)
    parser.add_argument("--document", type=Path, help="time sentences while this is translated")
    parser.add_argument("--requests", type=int, default=0, help="watch memory over so many")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    lines = list(read_lines(given.text))
    arguments = [given.system, *(["--memory", given.memory] if given.memory else [])]
    with Translator(given.system, memory=given.memory) as library:
        assert library.languages
        with serving(arguments, library.languages) as served:
            if given.rounds:
                compare_throughput(served, arguments, lines, given.rounds)
                asyncio.run(compare_latency(served, library, lines))
            if given.document:
                asyncio.run(beside_document(served, given.document, lines))
            if given.requests:
                watch_memory(served, lines, given.requests)


@contextmanager
def serving(arguments: Sequence[object], languages: tuple[str, str]) -> Iterator[Served]:
    with TemporaryDirectory() as data:
        command = [*HYBRID_MT, "serve", *map(str, arguments), "--port=0", "--data", data]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout
                port = re.findall(r":(\d+) ", process.stdout.readline())[0]
                yield Served(int(port), process.pid, languages)
            finally:
                process.terminate()


async def under_load(served: Served, lines: Iterator[str]) -> float:
    async def one_client() -> None:
        client = await Client.of(served)
        for line in lines:
            await client.translate(line)
        client.writer.close()

    start = time.perf_counter()
    await asyncio.gather(*(one_client() for _ in range(CLIENTS)))
    return time.perf_counter() - start


def compare_throughput(
    served: Served, arguments: Sequence[object], lines: Sequence[str], rounds: int
) -> None:
    """The time that `translate` takes to load is left out."""
    command, text = [*HYBRID_MT, "translate", *arguments], "\n".join([*lines, ""]).encode()
    loading, whole, server = [], [], []
    for _ in range(rounds):
        loading.append(measure(command, b"Ready.\n", quiet=True)[0].seconds)
        whole.append(measure(command, text, quiet=True)[0].seconds)
        server.append(asyncio.run(under_load(served, iter(lines))))
    alone = statistics.median(whole) - statistics.median(loading)
    ours = statistics.median(server)
    rates = f"{len(lines) / ours:,.1f} against {len(lines) / alone:,.1f}"
    print(f"{CLIENTS} clients: {rates} sentences a second ({alone / ours:.2f}×)")


async def compare_latency(served: Served, library: Translator, lines: Sequence[str]) -> None:
    client, own, extra = await Client.of(served), [], []
    for line in lines:  # The server's caches have met these already.
        library.translate(line)
    for line in lines:
        start = time.perf_counter()
        library.translate(line)
        own.append(time.perf_counter() - start)
        extra.append(await client.translate(line) - own[-1])
    medians = [1000 * statistics.median(seconds) for seconds in (extra, own)]
    print("One client: {:.2f} ms more than the library's {:.2f}, at the median".format(*medians))


async def beside_document(served: Served, document: Path, lines: Sequence[str]) -> None:
    start, client, waits = time.perf_counter(), await Client.of(served), []
    running = asyncio.create_task((await Client.of(served)).translate_file(document))
    for line in cycle(lines):
        if running.done():
            break
        waits.append(await client.translate(line))
        await asyncio.sleep(0.05)
    await running
    print(
        f"Beside a document that took {time.perf_counter() - start:.1f} s: {len(waits)} sentences,"
        f" {statistics.median(waits):.3f} s at the median and {max(waits):.3f} s at most"
    )


def watch_memory(served: Served, lines: Sequence[str], requests: int) -> None:
    """Each request has a number and a word of its own, so that no cache can hide its growth."""
    letters = str.maketrans("0123456789", "abcdefghij")
    fresh = (f"{own} {at} z{str(at).translate(letters)}" for at, own in enumerate(cycle(lines)))
    sizes = []
    for _ in range(10):
        asyncio.run(under_load(served, islice(fresh, requests // 10)))
        sizes.append(f"{served.megabytes():.0f}")
    print(f"Private memory after each tenth of {requests:,} requests: {', '.join(sizes)} MB")


if __name__ == "__main__":
    main()
