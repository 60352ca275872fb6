"""How well cleaning does: on pools with known noise, on a judged crawl, and on clean corpora."""

import argparse
import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from xopen import xopen

import hybrid_mt

STUDIES = ("pools", "judged", "clean")
SEEDS = range(1, 6)
GOOD_KEPT = 0.85


def labelled_pool(folder: Path) -> None:
    labels = np.array((folder / "pool.labels").read_text().split())
    pool, sample = folder / "pool", folder / "sample"
    survivors = hybrid_mt.clean_corpus(pool, "de", "en", trusted=sample).indices
    selections = [
        hybrid_mt.select_data("de", "en", pool=pool, in_domain=sample, seed=seed) for seed in SEEDS
    ]
    print(f"{folder.name}, survive cleaning: {shares(labels, survivors)}")
    print(f"{folder.name}, selected: {shares(labels, selections[0].indices)}")
    kept = [own.kept for own in selections]
    print(f"{folder.name}, kept by auto: {kept}, {max(kept) / min(kept):.2f}-fold", flush=True)


def shares(labels: NDArray[np.str_], rows: NDArray[np.int64]) -> str:
    return ", ".join(
        f"{label} {np.sum(labels[rows] == label) / np.sum(labels == label):.1%}"
        for label in np.unique(labels)
    )


def judged(data: Path) -> None:
    """The even rows helped to choose the settings, and the odd ones did not."""
    rows: list[Sequence[str]] = []
    for path in sorted(data.glob("judged/*.tsv.gz")):
        with xopen(path, encoding="utf-8") as file:
            rows += list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    pairs = [(row[0], row[1]) for row in rows]
    cleaning = hybrid_mt.clean_corpus(pairs, "en", "de", trusted=data / "de-en/news/train")
    is_kept = np.isin(np.arange(len(rows)), cleaning.indices)
    for name, half in {"even": slice(0, None, 2), "odd": slice(1, None, 2)}.items():
        labels, doubts = np.array([row[3] for row in rows[half]]), cleaning.doubts[half]
        good, bad = np.isin(labels, ["V", "F"]), np.isin(labels, ["A", "L"])
        bar = np.quantile(doubts[good], GOOD_KEPT, method="higher")
        print(
            f"judged, {name} rows: keeps {is_kept[half][good].mean():.1%} of V and F, and"
            f" {is_kept[half][bad].mean():.1%} of A and L; at {GOOD_KEPT:.0%},"
            f" {np.mean(doubts[bad] <= bar):.1%} of A and L"
        )


def clean_corpora(data: Path) -> None:
    corpora = [
        (path.with_name("train"), path.parts[-3][:2], path.parts[-3][3:])
        for path in sorted(data.glob("??-??/*/train.en.gz"))
    ]
    corpora += [(own, "en", own.parent.name) for own in sorted(data.glob("catalogues/*/train.po*"))]
    for corpus, source, target in corpora:
        result = hybrid_mt.clean_corpus(corpus, source, target)
        why = ", ".join(f"{own} {count / result.read:.1%}" for own, count in result.dropped.items())
        lost = 1 - result.kept / result.read
        print(f"{corpus.parent.relative_to(data)} loses {lost:.1%}: {why}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "pools", type=Path, nargs="*", help="folders with sample.de/.en and pool.de/.en/.labels"
    )
    parser.add_argument("--studies", nargs="+", choices=STUDIES, default=STUDIES)
    given = parser.parse_args()
    for folder in given.pools if "pools" in given.studies else ():
        labelled_pool(folder)
    if "judged" in given.studies:
        judged(given.data)
    if "clean" in given.studies:
        clean_corpora(given.data)


if __name__ == "__main__":
    main()
