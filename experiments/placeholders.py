"""Whether placeholders and tags survive and stand in their place, in English-French software text.

The baseline is the same system on sacremoses's tokens, which protect nothing.
"""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from sacrebleu import corpus_bleu
from sacremoses import MosesTokenizer

import hybrid_mt
from hybrid_mt import _native
from hybrid_mt.corpus.formats import read_corpus

DOMAINS = ("gnome", "kde", "system")
LANGUAGES = ("en", "fr")
DEV_PAIRS = 300  # Of each domain.

Pairs = list[tuple[str, str]]


def protected(line: str) -> Counter[str]:
    return Counter(_native.split_protected(line, False)[1::2])


def neighbours(line: str) -> Counter[tuple[str, str, str]]:
    """The word on either side of each protected token."""
    pieces, found = _native.split_protected(line, False), Counter[tuple[str, str, str]]()
    words = [re.findall(r"\w+", piece.lower()) or [""] for piece in pieces]
    for number in range(1, len(pieces), 2):
        found[pieces[number], "after", words[number - 1][-1]] += 1
        found[pieces[number], "before", words[number + 1][0]] += 1
    return found


def placed(outputs: Sequence[str], pairs: Pairs) -> str:
    wanted = [neighbours(reference) for _, reference in pairs]
    same = sum((neighbours(text) & own).total() for text, own in zip(outputs, wanted, strict=True))
    return f"{same / sum(own.total() for own in wanted):.0%}"


def appended(line: str) -> str:
    pieces = _native.split_protected(line, False)
    return " ".join(pieces[::2] + pieces[1::2])


def unprotected(line: str, tokenizer: MosesTokenizer) -> str:
    return str(tokenizer.tokenize(line, return_str=True))


def trained(data: Path, folder: Path, protects: bool) -> Path:
    if (system := folder / "system").exists():
        return system
    folder.mkdir(parents=True, exist_ok=True)
    for split, most in ("train", None), ("dev", DEV_PAIRS):
        pairs = [p for d in DOMAINS for p in list(read_corpus(data / d / split, *LANGUAGES))[:most]]
        for language, lines in zip(LANGUAGES, zip(*pairs, strict=True), strict=True):
            tokenizer = MosesTokenizer(language)
            text = (line if protects else unprotected(line, tokenizer) for line in lines)
            (folder / f"{split}.{language}").write_text("\n".join(text) + "\n", encoding="utf-8")
    corpus, dev = folder / "train", folder / "dev"
    tokenised = [] if protects else [corpus, dev]
    hybrid_mt.train(
        *LANGUAGES, in_domain=corpus, dev=dev, tokenised=tokenised, nnjm="none", out=system
    )
    return system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds en-fr")
    parser.add_argument("folder", type=Path, help="where the systems go")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    arguments = parser.parse_args()
    data, tokenizer = arguments.data / "en-fr", MosesTokenizer(LANGUAGES[0])
    print("| Domain | System | BLEU | Lines with all intact | Placed | If appended |")
    print("|---|---|--:|--:|--:|--:|")
    for name, protects in ("baseline", False), ("ours", True):
        system = trained(data, arguments.folder / name, protects)
        for domain in DOMAINS:
            pairs = list(read_corpus(data / domain / arguments.split, *LANGUAGES))
            sources, references = zip(*pairs, strict=True)
            lines = sources if protects else [unprotected(line, tokenizer) for line in sources]
            with hybrid_mt.Translator(system, tokenised=not protects) as translator:
                outputs = list(translator.translate_lines(lines))
            intact = [
                protected(source) == protected(text)
                for source, text in zip(sources, outputs, strict=True)
                if protected(source)
            ]
            print(
                f"| {domain} | {name} | {corpus_bleu(outputs, [references]).score:.2f} "
                f"| {sum(intact)} of {len(intact)} | {placed(outputs, pairs)} "
                f"| {placed(list(map(appended, outputs)), pairs)} |"
            )


if __name__ == "__main__":
    main()
