"""Lines that are tokenised in a second, beside another checkout, in turns."""

import argparse
import json
import sys
from pathlib import Path

from processes import measure

FILES = {
    "de": "de-en/news/train.de.gz",
    "en": "de-en/news/train.en.gz",
    "fr": "en-fr/gnome/train.fr.gz",
    "ru": "catalogues/ru/test.ru.gz",
    "ja": "catalogues/ja/test.ja.gz",
    "zh": "catalogues/zh/test.zh.gz",
}
# Each round decodes its lines afresh, since Python keeps a string's UTF-8 once it is asked for.
TIMING = """
import gzip, json, sys, time
sys.path.insert(0, sys.argv[1])
from hybrid_mt.text import TextProcessor
speeds = {}
for language, path in json.loads(sys.argv[2]).items():
    lines, processor = gzip.open(path).read().splitlines(), TextProcessor.create(language)
    for _ in range(5):
        fresh = [line.decode() for line in (lines * 60)[:30_000]]
        start = time.process_time()
        list(map(processor.tokenise, fresh))
        speed = len(fresh) / (time.process_time() - start)
        speeds[language] = max(speeds.get(language, 0), speed)
print(json.dumps(speeds))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("other", type=Path, help="a checkout with its extension built")
    given = parser.parse_args()
    files = json.dumps({language: str(given.data / own) for language, own in FILES.items()})
    runs = [
        json.loads(measure([sys.executable, "-c", TIMING, own, files], one_core=True)[1])
        for own in [Path(__file__).parents[1], given.other] * 3
    ]
    for language in FILES:
        ours, theirs = (max(run[language] for run in runs[at::2]) for at in (0, 1))
        print(f"| {language} | {ours:,.0f} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
