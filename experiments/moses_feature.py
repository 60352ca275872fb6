"""What a joint model costs inside Moses: HybridNNJM beside BilingualNPLM, with the same model.

All runs use one decoder, one core and the same tables, cut down to the input.
"""

import argparse
import json
import re
import subprocess
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import NamedTuple

from hybrid_mt.corpus.lines import read_lines
from hybrid_mt.decoding.moses_files import INI_NAME, MosesFiles
from hybrid_mt.system.folder import read_system
from hybrid_mt.text import TextProcessor


class Run(NamedTuple):
    loading_seconds: float
    decoding_seconds: float
    peak_megabytes: float


def run(decoder: Path, ini: Path, sentences: list[str]) -> Run:
    command = [str(decoder), "-f", str(ini), "-v", "0", "-threads", "1"]
    pipe, start = subprocess.PIPE, time.perf_counter()
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
    ) as moses:

        def answer(sentence: str) -> None:
            assert moses.stdin and moses.stdout
            print(sentence, file=moses.stdin, flush=True)
            if not moses.stdout.readline():
                raise SystemExit(f"error: {decoder} stopped on {ini}")

        answer(".")
        loaded = time.perf_counter()
        for sentence in sentences:
            answer(sentence)
        decoded = time.perf_counter()
        status = Path(f"/proc/{moses.pid}/status").read_text()
        moses.kill()
    peak = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
    return Run(loaded - start, decoded - loaded, peak)


def write_inis(system: Path, sentences: list[str], folder: Path) -> dict[str, Path]:
    config = read_system(system).decoder
    MosesFiles(config, folder, folder, threads=1).write(sentences)
    text = (folder / INI_NAME).read_text()
    # The same files again would be wasted, so the peer's line comes from a folder of its own.
    peer = folder / "peer"
    peer.mkdir()
    joint = tuple(spec for spec in config.features if spec.kind == "joint-model")
    MosesFiles(replace(config, features=joint), peer, peer, threads=1, stock=True).write([])
    (line,) = re.findall("BilingualNPLM.*", (peer / INI_NAME).read_text())
    texts = {
        "none": re.sub(r"(?m)^(HybridNNJM|NNJM0=).*", "", text),
        "HybridNNJM": text,
        "BilingualNPLM": re.sub("HybridNNJM.*", lambda _: line, text),
    }
    for name, content in texts.items():
        (folder / f"{name}.ini").write_text(content)
    return {name: folder / f"{name}.ini" for name in texts}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", type=Path, help="with one joint model")
    parser.add_argument("text", type=Path, help="raw source sentences")
    parser.add_argument("decoder", type=Path, help="from `moses build`, on a Moses with NPLM")
    parser.add_argument("--sentences", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with closing(TextProcessor.load(read_system(arguments.system).source_text)) as processor:
        sentences = list(map(processor.encode, read_lines(arguments.text)))[: arguments.sentences]
    with tempfile.TemporaryDirectory() as folder:
        inis = write_inis(arguments.system, sentences, Path(folder))
        rounds = [
            {name: run(arguments.decoder.resolve(), ini, sentences) for name, ini in inis.items()}
            for _ in range(arguments.repeats)
        ]
    results = {
        name: {
            field: [round(getattr(runs[name], field), 2) for runs in rounds]
            for field in Run._fields
        }
        for name in inis
    }

    def added(name: str, field: str) -> float:
        return float(median(results[name][field]) - median(results["none"][field]))

    shares = {
        field: round(added("HybridNNJM", field) / added("BilingualNPLM", field), 3)
        for field in Run._fields
    }
    print(json.dumps({**results, "added_by_ours_over_added_by_theirs": shares}))


if __name__ == "__main__":
    main()
