"""Alignment, tables and language models, beside Moses's tools. Whole commands are timed."""

from dataclasses import replace
from pathlib import Path

from processes import Cost
from sacrebleu import corpus_bleu
from xopen import xopen

from benchmarks.bench import Bench, Figures, compared, ours, shell
from benchmarks.corpora import ted
from hybrid_mt import Translator
from hybrid_mt.corpus.indexed import read_aligned
from hybrid_mt.decoding.folder import read_system, write_system
from hybrid_mt.tables.building import build_binary_table

_FAST_ALIGN = """cd "$1"
paste all.de all.en | sed 's/\\t/ ||| /' > pairs
"$2/fast_align" -d -o -v -i pairs > forward
"$2/fast_align" -d -o -v -r -i pairs > reverse
"$2/atools" -c grow-diag-final-and -i forward -j reverse > fast_align.links"""

_TRAIN_MODEL = """cd "$1"; rm -rf moses; mkdir -p moses/model
"$2/scripts/training/train-model.perl" --root-dir moses --corpus all --f de --e en \
  --first-step 4 --last-step 7 --alignment-file all --alignment links --max-phrase-length 5 \
  --score-options --GoodTuring --reordering wbe-msd-bidirectional-fe \
  --sort-buffer-size 3G --cores 1"""

_LMPLZ = 'cd "$1"; "$2/bin/lmplz" -o 5 -S 4G -T . < all.en > lmplz.arpa'
_PROBING = f'{_LMPLZ}; "$2/bin/build_binary" probing lmplz.arpa lmplz.probing'


def build_tables(folder: Path, *options: object, threads: int = 1) -> Cost:
    corpus = folder / "all", "-s", "de", "-t", "en", "--alignment", folder / "all.links"
    return ours("tables", "build", *corpus, "--out", folder / "tables", *options, threads=threads)


def train_lm(folder: Path, name: str, *options: object) -> Cost:
    return ours("lm", "train", folder / "all.en", "--out", folder / name, *options)


def tables(bench: Bench) -> Figures:
    moses, folder = bench.given("moses_root"), ted(bench)
    costs = bench.in_turn(
        {"peer": lambda: shell(_TRAIN_MODEL, folder, moses), "ours": lambda: build_tables(folder)}
    )
    pairs = {}
    for name, path in ("peer", "moses/model"), ("ours", "tables"):
        with xopen(folder / path / "phrase-table.gz", "rb") as lines:
            pairs[name] = sum(1 for _ in lines)
    return compared(costs) | {"phrase_pairs": pairs}


def language_model(bench: Bench) -> Figures:
    moses, folder = bench.given("moses_root"), ted(bench)
    forms = {"to_arpa": (_LMPLZ, "lm.arpa"), "to_binary": (_PROBING, "lm.bin")}

    def compare(script: str, name: str) -> Figures:
        runs = {
            "peer": lambda: shell(script, folder, moses),
            "ours": lambda: train_lm(folder, name),
        }
        return compared(bench.in_turn(runs))

    return {form: compare(*how) for form, how in forms.items()}


def alignment(bench: Bench) -> Figures:
    programs, folder = bench.given("fast_align"), ted(bench)
    command = "align", folder / "all", "-s", "de", "-t", "en", "--out", folder / "ours.links"
    costs = bench.in_turn(
        {"peer": lambda: shell(_FAST_ALIGN, folder, programs), "ours": lambda: ours(*command)}
    )
    shared = total = 0
    with (folder / "ours.links").open() as own, (folder / "fast_align.links").open() as theirs:
        for lines in zip(own, theirs, strict=True):
            one, other = (set(line.split()) for line in lines)
            shared += 2 * len(one & other)
            total += len(one) + len(other)
    figures: Figures = compared(costs) | {"f1_against_the_peer": round(shared / total, 4)}
    if "system" in bench.paths:
        for name, links in ("peer", "fast_align.links"), ("ours", "ours.links"):
            figures[name]["test_bleu"] = _test_bleu(bench, folder / links)
    return figures


def _test_bleu(bench: Bench, links: Path) -> float:
    """Of the given system, with a table made from these links in place of its own."""
    system, folder = read_system(bench.given("system")), links.parent
    table = links.with_suffix(".table")
    table.unlink(missing_ok=True)
    build_binary_table(read_aligned(folder / "all.de", folder / "all.en", links), table)
    changed = replace(system, decoder=replace(system.decoder, table=table))
    write_system(changed, folder / "system", overwrite=True)
    with Translator(folder / "system") as translator:
        output = list(translator.translate_lines(bench.task.lines("test", "de")))
    return round(corpus_bleu(output, [bench.task.lines("test", "en")], lowercase=True).score, 2)
