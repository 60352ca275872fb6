"""The speed and memory of a system with T5's drafts, beside bare CTranslate2, on one core."""

import argparse
import json
import sys
from pathlib import Path
from statistics import median

from processes import HYBRID_MT, measure

# It gets all the lines at once, which CTranslate2 sorts by length into batches.
PEER = """
import sys, ctranslate2, sentencepiece
folder, prefix = sys.argv[1], sys.argv[2].split()
pieces = sentencepiece.SentencePieceProcessor(f"{folder}/shared.spm")
model = ctranslate2.Translator(folder, compute_type="int8", intra_threads=1)
lines = [[*prefix, *pieces.encode(line.strip(), out_type=str), "</s>"] for line in sys.stdin]
for found in model.translate_batch(lines, beam_size=4, max_batch_size=32):
    print(pieces.decode(found.hypotheses[0]))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", type=Path)
    parser.add_argument("text", type=Path, help="a line for each sentence")
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    model, text = given.system / "pretrained", given.text.read_bytes()
    prefix = " ".join(json.loads((model / "system.json").read_bytes())["frame"]["source_start"])
    ours = [*HYBRID_MT, "translate", given.system, "--threads=1"]
    commands = {
        "CTranslate2 alone": [sys.executable, "-c", PEER, model, prefix],
        "with drafts": ours,
        "without drafts": [*ours, "--no-drafts"],
    }
    rounds = [
        [
            [
                measure(own, lines, one_core=True, quiet=True)[0]
                for lines in (text, text.splitlines()[0])
            ]
            for own in commands.values()
        ]
        for _ in range(given.repeats)
    ]
    for at, name in enumerate(commands):
        whole, first = zip(*(own[at] for own in rounds), strict=True)
        speed = len(text.split()) / median(own.seconds for own in whole)
        ratio = median(own[0][0].seconds / own[at][0].seconds for own in rounds)
        start, peak = median(own.seconds for own in first), max(o.peak_megabytes for o in whole)
        print(f"| {name} | {speed:.0f} | {ratio:.2f} | {start:.1f} s | {peak:,.0f} MB |")


if __name__ == "__main__":
    main()
