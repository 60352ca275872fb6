"""A document's time against that of its sentences alone, or against a tenth of its size.

Whole commands run in turn on one core, and the best of the rounds counts.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import HYBRID_MT, Cost, measure

from hybrid_mt import Translator
from hybrid_mt.documents.filler import Draft, Filler
from hybrid_mt.documents.filling import content_of
from hybrid_mt.documents.recognising import kind_of
from hybrid_mt.documents.review import Origin, Review
from hybrid_mt.text.segment import PAIRED, Segment
from hybrid_mt.text.sentences import split_sentences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", type=Path)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    parser.add_argument(
        "--growth",
        action="store_true",
        help="the files come in pairs: a document, and one of ten times its size",
    )
    parser.add_argument("--drafts", action="store_true", help="use the system's pretrained model")
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    if given.growth and len(given.files) % 2:
        sys.exit("error: --growth takes pairs of files")
    command = [*HYBRID_MT, "translate", given.system, "--threads=1", "--overwrite"]
    command += [] if given.drafts else ["--no-drafts"]
    # A command's peak memory starts at this process's, so the files are read in another.
    with ProcessPoolExecutor(1) as reader:
        languages = reader.submit(languages_of, given.system).result()
        sentences = list(reader.map(sentences_of, given.files, repeat(languages)))
    words = [sum(len(line.split()) for line in own) for own in sentences]

    with TemporaryDirectory() as scratch:
        lines = Path(scratch, "lines")

        def costs(*paths: Path) -> list[Cost]:
            """Of `lines`, and then of each path."""
            commands = [[*command, "-i", lines, "-o", f"{scratch}/out", "--format=text"]]
            commands += ([*command, "-i", own, "-o", f"{scratch}/out{own.suffix}"] for own in paths)
            rounds = [
                [measure(own, one_core=True, quiet=True)[0] for own in commands]
                for _ in range(given.repeats)
            ]
            return [min(own) for own in zip(*rounds, strict=True)]

        if given.growth:
            lines.write_text("Hello.\n")
            print("| Files | Words | Seconds | Beyond loading | Peak MB |\n|---|---|---|---|---|")
            for at in range(0, len(given.files), 2):
                pair = given.files[at : at + 2]
                (loading, *seconds), (_, *megabytes), _ = zip(*costs(*pair), strict=True)
                beyond = grown([own - loading for own in seconds])
                cells = grown(words[at : at + 2], 0), grown(seconds), beyond, grown(megabytes, 0)
                print(f"| {', '.join(own.name for own in pair)} | {' | '.join(cells)} |")
            return
        print("| File | Sentences | Words | Seconds: lines, document | Peak MB |")
        print("|---|---|---|---|---|")
        for path, own, count in zip(given.files, sentences, words, strict=True):
            lines.write_text("\n".join([*own, ""]), "utf-8")
            times, peaks, _ = zip(*costs(path), strict=True)
            print(
                f"| {path.name} | {len(own):,} | {count:,} | {grown(times)} | {grown(peaks, 0)} |"
            )


def languages_of(system: Path) -> tuple[str, str]:
    with Translator(system, threads=1, drafts=False) as translator:
        return translator.languages or sys.exit("error: documents need a system folder")


def sentences_of(path: Path, languages: tuple[str, str]) -> list[str]:
    """Without markup, and with a repeated text only once, so that both do the same work."""
    sentences: list[str] = []

    def collect(segments: Sequence[Segment]) -> Iterator[Draft]:
        for segment in segments:
            words = (
                own
                if isinstance(own, str)
                else own.text
                if not own.is_native
                else " " * (own.role not in PAIRED)
                for own in segment.parts
            )
            line = Segment.of([" ".join("".join(words).split())])
            sentences.extend(own.text for own in split_sentences(line, languages[0])[::2])
            yield Draft(segment, Review(Origin.COPY, 0))

    kind_of(path, "utf-8").fill(path, content_of(path), Filler(languages, collect))
    return list(filter(None, sentences))


def grown(pair: Sequence[float], decimals: int = 2) -> str:
    first, second = pair
    return f"{first:,.{decimals}f}, {second:,.{decimals}f} ({second / first:.2f}×)"


if __name__ == "__main__":
    main()
