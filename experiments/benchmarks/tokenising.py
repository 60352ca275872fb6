"""Every line of every raw corpus, once, through both tokenisers."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial

from sacremoses import MosesTokenizer

from benchmarks.bench import Bench, Figures, ratio
from hybrid_mt.corpus.lines import read_lines
from hybrid_mt.text import TextProcessor
from hybrid_mt.text.processor import is_protected


def _timed(tokenise: Callable[[str], str], lines: list[str]) -> tuple[list[str], float]:
    start = time.process_time()
    return list(map(tokenise, lines)), time.process_time() - start


def beside_sacremoses(bench: Bench) -> Figures:
    """Each line whose tokens differ is counted, by cause.

    `protected`: it has a placeholder, an address or a tag, which we keep whole. `normalised`: the
    peer agrees once it is given our spelling of the line. `different`: any other.
    """
    corpora: dict[str, Counter[str]] = defaultdict(Counter)
    seconds: dict[str, list[float]] = {"peer": [], "ours": []}
    for path in sorted(bench.data.glob("??-??/*/*.gz")):
        if "-tok" in path.parent.name:
            continue
        language, lines = path.suffixes[-2][1:], list(read_lines(path))
        peer = partial(MosesTokenizer(language).tokenize, return_str=True)
        theirs, peer_seconds = _timed(peer, lines)
        own, own_seconds = _timed(TextProcessor.create(language, target=True).tokenise, lines)
        seconds["peer"].append(peer_seconds)
        seconds["ours"].append(own_seconds)
        counts = corpora[str(path.parent.relative_to(bench.data))]
        counts["lines"] += len(lines)
        normalise = TextProcessor.create(language, target=True).normalise
        for line, tokens, other in zip(lines, map(str.split, own), theirs, strict=True):
            if tokens == other.split():
                continue
            if any(map(is_protected, tokens)):
                counts["protected"] += 1
            elif tokens == peer(normalise(line)).split():
                counts["normalised"] += 1
            else:
                counts["different"] += 1
    total = sum(counts["lines"] for counts in corpora.values())
    return {
        "ratio": ratio([sum(seconds["peer"])], [sum(seconds["ours"])]),
        "ratio_by_file": ratio(seconds["peer"], seconds["ours"]),
        "lines_a_second": {name: round(total / sum(runs)) for name, runs in seconds.items()},
        "corpora": {name: dict(counts) for name, counts in corpora.items()},
    }
