"""Telling whether results came from the same text, settings, files and code."""

import hashlib
import json
from functools import cache
from pathlib import Path

import hybrid_mt
from hybrid_mt.runtime.work import file_digest
from hybrid_mt.studies.corpora import Corpora
from hybrid_mt.studies.plan import Plan


def digest(data: object) -> str:
    text = json.dumps(data, sort_keys=True, default=repr)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def text_fingerprint(plan: Plan, corpora: Corpora) -> str:
    """Stored results hold it, so the way in which it is computed must not change."""
    found = hashlib.sha256()
    for part in "in_domain", "dev", "test", "out_domain":
        for name in corpora.names[part]:
            for source, target in corpora.pairs(name):
                found.update(f"{source}\t{target}\n".encode())
            found.update(bytes([corpora.is_tokenised(name)]))
        found.update(json.dumps([plan.languages, plan.lowercase]).encode())
    return found.hexdigest()[:16]


@cache
def code_fingerprint() -> str:
    """The version, and a digest of the package's files, its native libraries among them."""
    return f"{hybrid_mt.__version__}+{folder_digest(Path(hybrid_mt.__file__).parent)}"


def folder_digest(folder: Path) -> str:
    """Leaves out hidden files and Python's caches, which come and go."""
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return digest(
        {
            name.as_posix(): file_digest(folder / name)
            for name in names
            if not any(part.startswith((".", "__pycache__")) for part in name.parts)
        }
    )
