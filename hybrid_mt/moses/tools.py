"""The user's compiler and binary tools."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from hybrid_mt.errors import InputError

_TELLING = re.compile(r"error|undefined reference|cannot find")
_LINES_SHOWN = 3


class Compiler:
    def __init__(self) -> None:
        self.command = _from_environment("CXX") or ["c++"]
        self.compile_flags = _from_environment("CXXFLAGS")
        self.link_flags = _from_environment("LDFLAGS")
        self.library_folders = [
            Path(flag[2:]).absolute() for flag in self.link_flags if flag.startswith("-L")
        ]

    def find(self, library: str) -> bool:
        return output_of([*self.command, f"-print-file-name={library}"]).strip() != library


def output_of(command: Sequence[str]) -> str:
    if not shutil.which(command[0]):
        raise InputError(f"{command[0]} is needed to add a feature to this Moses; install it")
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        lines = done.stderr.splitlines()
        telling = [line for line in lines if _TELLING.search(line)] or lines
        shown = " / ".join(line.strip()[-300:] for line in telling[:_LINES_SHOWN])
        raise InputError(f"{command[0]} failed: {shown}")
    return done.stdout


def _from_environment(name: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(name, ""))
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None
