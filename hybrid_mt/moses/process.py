"""A running Moses that answers sentences with n-best lists."""

import logging
import re
import signal
import subprocess
import tempfile
import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from hybrid_mt.decoding.translation import Translation
from hybrid_mt.errors import InputError

log = logging.getLogger(__name__)

# Nothing marks the end of an n-best list but the start of the next, so this follows each sentence.
_END_MARK = "."
# Settings that would change the lists' form or their numbering, and so are left out.
DISPLAY_SETTINGS = frozenset(
    (
        *("start-translation-id", "labeled-n-best-list", "print-passthrough-in-n-best"),
        *("report-segmentation", "t", "report-segmentation-enriched", "tt"),
    )
)
_OWN_NUMBER = re.compile(r"""\A(\s*<seg\b[^>]*?)\sid\s*=\s*("[^"]*"|[^\s>]*)""", re.I)
_LAST_LINES = 4
_LAST_BYTES = 1500
_WARNING = "HybridNNJM: warning: "


class MosesProcess:
    """Threads may share it."""

    def __init__(self, command: Sequence[str], folder: Path, count: int) -> None:
        self.count = count
        self._name = command[0]
        self._waiting: deque[Future[list[Translation]]] = deque()
        self._sending = threading.Lock()
        self._failure: InputError | None = None
        self._messages = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [*command, "-v", "0", "-n-best-list", "-", str(count), "distinct"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._messages,
            cwd=folder,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def n_best(self, tokens: str) -> list[Translation]:
        answer: Future[list[Translation]] = Future()
        text = _OWN_NUMBER.sub(r"\1", tokens.replace("\n", " "))
        assert self._process.stdin
        with self._sending:
            if self._failure:
                raise self._failure
            self._waiting.append(answer)
            with suppress(BrokenPipeError):  # The reader says why Moses stopped.
                self._process.stdin.write(f"{text}\n{_END_MARK}\n".encode(errors="replace"))
                self._process.stdin.flush()
        return answer.result()

    def close(self) -> None:
        self._process.kill()  # Left to itself, Moses would take long to free its tables.
        self._reader.join()
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.close()
        self._messages.seek(0)
        for line in self._messages:
            _, found, warning = line.decode(errors="replace").partition(_WARNING)
            if found:
                log.warning("%s", warning.strip())
        self._messages.close()

    def _read(self) -> None:
        assert self._process.stdout
        expected, entries, cause = 0, [], None
        with self._process.stdout as lines:
            for line in lines:
                try:
                    number, entry = _parse(line.decode(errors="replace"))
                except ValueError:
                    cause = f"expected an n-best list, but it printed {line[:100]!r}"
                    break
                if number == expected:
                    entries.append(entry)
                elif number > expected:
                    if not entries:
                        cause = f"it gave no translation of sentence {expected // 2 + 1}"
                        break
                    self._waiting.popleft().set_result(entries)
                    expected, entries = expected + 2, []
            if cause:
                self._process.kill()
        status = self._process.wait()
        with self._sending:
            self._failure = InputError.at(self._name, None, cause or self._last_words(status))
            for answer in self._waiting:
                answer.set_exception(self._failure)

    def _last_words(self, status: int) -> str:
        self._messages.seek(max(0, self._messages.seek(0, 2) - _LAST_BYTES))
        lines = map(str.strip, self._messages.read().decode(errors="replace").splitlines())
        words = " / ".join([line for line in lines if line.strip("*")][-_LAST_LINES:])
        how = f"exit status {status}" if status >= 0 else signal.strsignal(-status)
        if "HybridNNJM is not registered" in words:
            words += " / This is a stock Moses; `hybrid-mt moses build` adds the feature."
        return f"Moses stopped ({how})" + (f": {words}" if words else " and said nothing")


def _parse(line: str) -> tuple[int, Translation]:
    number, text, fields, total, *_ = line.split(" |||")
    features: dict[str, tuple[float, ...]] = {}
    name = ""
    for field in fields.split():
        if field.endswith("="):
            name = field[:-1]
        else:
            features[name] = (*features.get(name, ()), float(field))
    return int(number), Translation(text.strip(" "), float(total), features)
