"""The studies' inputs. Each is made once, and kept in the folder."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from xopen import xopen

from benchmarks.bench import Bench
from hybrid_mt.alignment import align
from hybrid_mt.nnjm import AlignedFiles
from hybrid_mt.runtime.output import new_folder
from hybrid_mt.text import TextProcessor, TextSettings

LANGUAGES = ("de", "en")
MAX_TOKENS = 80
SHARED_WORDS = 100


def aligned(folder: Path, name: str) -> AlignedFiles:
    return AlignedFiles(*(folder / f"{name}.{side}" for side in (*LANGUAGES, "links")))


def tokens_of(corpus: Path, language: str) -> Iterator[str]:
    encode = TextProcessor.create(language, TextSettings(lowercase=True)).encode
    with xopen(f"{corpus}.{language}.gz", "rb") as file:
        yield from (encode(line.decode(), tokenised="-tok" in corpus.parent.name) for line in file)


def ted(bench: Bench) -> Path:
    """Holds the aligned corpora `dev`, `in-domain` and `all`, which has those and the pool."""
    folder, task = bench.folder / "ted", bench.task
    if folder.exists():
        return folder
    parts = [
        [
            pair
            for pair in zip(*(tokens_of(corpus, side) for side in LANGUAGES), strict=True)
            if all(1 <= len(side.split()) <= MAX_TOKENS for side in pair)
        ]
        for corpus in (task.data / "ted/dev", task.in_domain, *task.pool)
    ]
    with new_folder(folder) as staged:
        whole = aligned(staged, "all")
        for side, path in enumerate(whole[:2]):
            with Path(path).open("w", encoding="utf-8") as out:
                out.writelines(f"{pair[side]}\n" for part in parts for pair in part)
        align(*whole)
        for side, path in enumerate(whole):
            with Path(path).open("rb") as lines:
                for name, part in zip(("dev", "in-domain"), parts, strict=False):
                    own = Path(aligned(staged, name)[side])
                    own.write_bytes(b"".join(islice(lines, len(part))))
    return folder


def copies(bench: Bench, count: int) -> Path:
    """Like `all`, but each copy spells all but the commonest words in its own way."""
    folder, original = bench.folder / f"copies-{count}", aligned(ted(bench), "all")
    if folder.exists():
        return folder
    with new_folder(folder) as staged:
        larger = aligned(staged, "all")
        for source, target in zip(original[:2], larger[:2], strict=True):
            _write_varied(Path(source), Path(target), count)
        Path(larger.links).write_bytes(Path(original.links).read_bytes() * count)
    return folder


def _write_varied(original: Path, path: Path, count: int) -> None:
    with original.open("rb") as lines:
        words = [word for word, _ in Counter(w for x in lines for w in x.split()).most_common()]
    with path.open("wb") as out:
        for copy in range(count):
            spelling = {word: word for word in words[:SHARED_WORDS]}
            spelling |= {word: b"%s%d" % (word, copy) for word in words[SHARED_WORDS:]}
            with original.open("rb") as lines:
                out.writelines(
                    b" ".join(map(spelling.__getitem__, x.split())) + b"\n" for x in lines
                )
