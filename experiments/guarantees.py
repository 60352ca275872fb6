"""Whether numbers, negation and markup survive translation, and what that costs in BLEU.

It drives the command line and judges by patterns of its own, so it can measure any release.
"""

import argparse
import gzip
import re
import shlex
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import polib
from processes import HYBRID_MT
from sacrebleu import corpus_bleu

POLARITY_SENTENCES = 120
LONGEST_SHORT_SENTENCE = 10
FLIPPING = {"en": ("is|are", "not"), "de": ("ist|sind", "nicht")}
NEGATION = {
    "en": r"\b(not|no|cannot|never|without|non|un(?!der|i)\w{4,}"
    r"|in(valid|correct|compatible|active|complete))\b|n't",
    "de": r"\b(nicht|kein\w*|nie|ohne|un(?!d|ter|s)\w{4,})\b",
    "fr": r"\b(pas|aucune?|non|jamais|sans|impossible|n(e |')\w+ plus"
    r"|in(connu|valide|disponible|trouvable|correct|compatible|acti|complet|accessible)\w*)\b",
}
TAG = re.compile(r"</?\w+>")
ROLE = re.compile(r":[\w:]+:`[^`]+`")


@dataclass(frozen=True)
class Bench:
    program: Sequence[str]
    data: Path
    folder: Path
    split: str

    def run(self, *arguments: object, stdin: str = "") -> str:
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(
            command, input=stdin, capture_output=True, text=True, check=True
        ).stdout

    def lines(self, corpus: str, language: str, split: str | None = None) -> list[str]:
        path = self.data / corpus / f"{split or self.split}.{language}.gz"
        return gzip.decompress(path.read_bytes()).decode().removesuffix("\n").split("\n")

    def system(self, corpus: str, source: str, target: str, *, with_others: bool = False) -> Path:
        domain = self.data / corpus
        out = self.folder / f"{domain.name}-{source}-{target}"
        if not out.exists():
            others = [own for own in sorted(domain.parent.iterdir()) if own != domain]
            more = [f"--out-domain={own}/train" for own in others if "-tok" not in own.name]
            given = "--in-domain", domain / "train", "--dev", domain / "dev", "--nnjm", "none"
            self.run("train", "-s", source, "-t", target, *given, *more * with_others, "--out", out)
        return out

    def translated(self, system: Path, lines: Sequence[str], *options: object) -> list[str]:
        text = self.run("translate", system, *options, stdin="".join(f"{own}\n" for own in lines))
        return text.removesuffix("\n").split("\n")


def bleu(outputs: Sequence[str], references: Sequence[str]) -> str:
    return f"{corpus_bleu(outputs, [references]).score:.2f}"


def other_digits(bench: Bench, system: Path, lines: Sequence[str]) -> str:
    pairs = zip(lines, bench.translated(system, lines), strict=True)
    wrong = sum(_digits(a) != _digits(b) for a, b in pairs)
    return f"{wrong} of {len(lines):,}"


def _digits(text: str) -> Counter[str]:
    return Counter(re.findall(r"\d", text))


def flipped(
    pairs: Sequence[tuple[str, str]], language: str
) -> Iterator[tuple[str, bool, tuple[str, str]]]:
    """Sentences with a negation added or removed, whether it was added, and their own pair."""
    (verbs, word), negation = FLIPPING[language], NEGATION[language]
    wanted = Counter({True: POLARITY_SENTENCES // 2, False: POLARITY_SENTENCES // 2})
    for source, target in dict(pairs).items():
        verb = re.search(rf"\b(?:{verbs})( {word})?(?= \w)", source)
        if not verb or len(source.split()) > LONGEST_SHORT_SENTENCE:
            continue
        plain = source.replace(f" {word}", "", 1) if verb[1] else source
        if not re.search(negation, plain, re.I) and wanted[adds := not verb[1]]:
            wanted[adds] -= 1
            negated = f"{source[: verb.end()]} {word}{source[verb.end() :]}"
            yield negated if adds else plain, adds, (source, target)


def wrong_polarity(bench: Bench, system: Path, corpus: str, source: str, target: str) -> str:
    sides = (bench.lines(corpus, language, "train") for language in (source, target))
    lines, negated, originals = zip(*flipped(list(zip(*sides, strict=True)), source), strict=True)
    figures = []
    with tempfile.TemporaryDirectory() as folder:
        for language, texts in zip((source, target), zip(*originals, strict=True), strict=True):
            Path(folder, f"pairs.{language}").write_text("\n".join(texts) + "\n", encoding="utf-8")
        memory = Path(folder, "memory")
        bench.run("memory", "add", memory, "-s", source, "-t", target, Path(folder, "pairs"))
        for options in (), ("--memory", memory):
            found = zip(bench.translated(system, lines, *options), negated, strict=True)
            wrong = [
                own for text, own in found if bool(re.search(NEGATION[target], text, re.I)) != own
            ]
            figures.append(f"{sum(wrong)} dropped, {len(wrong) - sum(wrong)} invented")
    return f"{figures[0]} in {len(lines)}; with the memory {figures[1]}"


def with_tags(bench: Bench, system: Path) -> str:
    sides = zip(bench.lines("tags", "en"), bench.lines("tags", "de"), strict=True)
    sources, references = zip(*(pair for pair in sides if TAG.search(pair[0])), strict=True)
    tagged = bench.translated(system, sources)
    plain = bench.translated(system, [TAG.sub("", own) for own in sources])
    whole = sum(_tree(source) == _tree(text) for source, text in zip(sources, tagged, strict=True))
    wanted = [TAG.sub("", own) for own in references]
    words = bleu([TAG.sub("", own) for own in tagged], wanted)
    return f"{words} with, {bleu(plain, wanted)} without; whole in {whole} of {len(sources)}"


def _tree(text: str) -> Counter[tuple[str, str]] | None:
    """Each element with its parent, if the text is well-formed."""
    try:
        root = ElementTree.fromstring(f"<line>{text}</line>")
    except ElementTree.ParseError:
        return None
    return Counter((parent.tag, child.tag) for parent in root.iter() for child in parent)


def broken_roles(bench: Bench, system: Path) -> str:
    catalogue = polib.pofile(bench.data / "formats/python-howto-logging.fr.po")
    for entry in catalogue:
        entry.msgstr = ""
    with tempfile.TemporaryDirectory() as folder:
        catalogue.save(empty := Path(folder, "empty.po"))
        filled = polib.pofile(bench.run("translate", system, "-i", empty))
    roles = [
        [Counter(ROLE.findall(text)) for text in (own.msgid, own.msgstr)]
        for own in filled
        if not own.obsolete
    ]
    broken = sum((given - found).total() for given, found in roles)
    return f"{broken} of {sum(given.total() for given, _ in roles)}"


def rows(bench: Bench) -> Iterator[tuple[str, str]]:
    medical = bench.system("de-en/emea", "de", "en", with_others=True)
    software = bench.system("en-fr/kde", "en", "fr", with_others=True)
    for system, corpus, source, target in (
        (medical, "de-en/emea", "de", "en"),
        (software, "en-fr/kde", "en", "fr"),
    ):
        found = bench.translated(system, bench.lines(corpus, source))
        yield f"BLEU, {corpus}", bleu(found, bench.lines(corpus, target))
    for corpus in "de-en/emea", "de-en/jrc", "de-en/news":
        yield f"Other digits, {corpus}", other_digits(bench, medical, bench.lines(corpus, "de"))
    doses = [f"Die Dosis beträgt {number} mg." for number in range(1000)]
    yield "Other digits, 0 to 999", other_digits(bench, medical, doses)
    yield "Polarity, en-fr", wrong_polarity(bench, software, "en-fr/kde", "en", "fr")
    german = bench.system("de-en/kde", "de", "en")
    yield "Polarity, de-en", wrong_polarity(bench, german, "de-en/kde", "de", "en")
    yield "Broken roles", broken_roles(bench, software)
    yield "BLEU and tags", with_tags(bench, bench.system("de-en/libreoffice-help", "en", "de"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds de-en, en-fr, formats and tags")
    parser.add_argument("folder", type=Path, help="where the systems go")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--program", type=shlex.split, default=HYBRID_MT, help="another hybrid-mt")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name, figure in rows(
        Bench(arguments.program, arguments.data, arguments.folder, arguments.split)
    ):
        print(f"| {name} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
