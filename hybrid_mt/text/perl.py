"""Moses's own tokenizer and detokenizer, as the mosestokenizer package ships and runs them."""

import re
import shutil
import subprocess
import threading
import uuid
import weakref
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from hybrid_mt import _native
from hybrid_mt.errors import InputError
from hybrid_mt.runtime.forking import before_fork, no_fork

# The script takes quadratic time over a run of dots, which it would make one token anyway.
_MANY_DOTS = re.compile(r"(\.{20,})")


class PerlTokenizer:
    def __init__(self, language: str) -> None:
        if shutil.which("perl") is None:
            raise InputError("the tokenizer 'mosestokenizer' needs perl, which is not on the PATH")
        self._tokenizer = _Script("tokenizer-v1.1.perl", "-l", language, "-a")
        self._detokenizer = _Script("detokenizer.perl", "-l", language)
        # A word that no text holds. It never reaches the result.
        self._stand_in = f"P{uuid.uuid4().hex}"

    def tokenise(self, line: str) -> str:
        pieces = _native.split_protected(line, False)
        if _MANY_DOTS.search(line):
            pieces = [
                part
                for index, piece in enumerate(pieces)
                for part in ([piece] if index % 2 else _MANY_DOTS.split(piece))
            ]
        answer = self._tokenizer.answer(f" {self._stand_in} ".join(pieces[::2]))
        pieces[::2] = answer.split(self._stand_in)
        pieces[1::2] = map(_native.escape_token, pieces[1::2])
        return "".join(pieces)

    def detokenise(self, tokens: str) -> str:
        return self._detokenizer.answer(tokens)

    def close(self) -> None:
        self._tokenizer.close()
        self._detokenizer.close()


class _Script:
    """A script that answers a line with a line, started when it is first needed.

    The package's own wrapper has no lock, and would hang on a script that fills its error pipe.
    """

    def __init__(self, name: str, *options: str) -> None:
        package = find_spec("mosestokenizer")
        if package is None or package.origin is None:
            raise InputError("the tokenizer 'mosestokenizer' needs the package of that name")
        self._path = Path(package.origin).with_name(name)
        self._command = ["perl", str(self._path), "-q", "-b", *options]
        self._lock = threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None
        before_fork(self.close)  # Two processes on the same pipes would swap answers.

    def answer(self, line: str) -> str:
        request = " ".join(line.split()).encode()
        if not request:
            return ""
        with no_fork, self._lock:
            try:
                return " ".join(self._exchange(request).decode().split())
            except BaseException:
                self.close()  # An unread answer would be taken for the next line's.
                raise

    def close(self) -> None:
        with no_fork, self._lock:
            if self._process is not None:
                self._stop()
                self._process = None

    def _exchange(self, request: bytes) -> bytes:
        if self._process is None:
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(
                self._command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
            self._stop = weakref.finalize(self, _stop, self._process)
        assert self._process.stdin and self._process.stdout
        # The script reads a whole line before it writes, so no length can block both pipes.
        with suppress(BrokenPipeError):
            self._process.stdin.write(request + b"\n")
            self._process.stdin.flush()
        answer = self._process.stdout.readline()
        if not answer.endswith(b"\n"):
            advice = f"run 'perl -c {self._path}' to see whether Perl lacks a module"
            raise InputError.at(self._path, None, f"stopped without an answer; {advice}")
        return answer


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(BrokenPipeError), process:  # Closes the pipes and waits.
        pass
