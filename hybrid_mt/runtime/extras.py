"""Packages that a plain install leaves out."""

import shlex
from contextlib import suppress
from importlib.util import find_spec

from hybrid_mt.errors import InputError


def require_extra(extra: str, need: str, *modules: str) -> None:
    """Refuses `need`, such as "a pretrained model", unless the extra's modules are there."""
    if missing := [name for name in modules if not find_spec(name)]:
        raise InputError(lack_of(extra, need, *missing))


def lack_of(extra: str, need: str, *missing: str) -> str:
    # The command names the packages themselves, so it works however hybrid-mt was installed.
    packages = shlex.join(_requirements(extra) or missing)
    return f"{need} needs {' and '.join(missing)}, from the extra '{extra}': pip install {packages}"


def _requirements(extra: str) -> list[str]:
    from importlib.metadata import PackageNotFoundError, requires  # Slow to import.

    with suppress(PackageNotFoundError):
        parts = (line.partition(";") for line in requires("hybrid-mt") or ())
        return [name.strip() for name, _, marker in parts if f'extra == "{extra}"' in marker]
    return []
