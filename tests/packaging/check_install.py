"""Uses an installed hybrid-mt as a newcomer would: in an empty folder, with no compiler at hand.

Run it with the Python of the environment to check. It needs only the standard library.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

SOURCES = Path(__file__).resolve().parents[2] / "hybrid_mt"
BIN = Path(sys.executable).parent
BUILT = ["_native.pyi", "_torch_ops.so", "moses/kit/libhybrid_nnjm.a"]
BUILT += ["moses/kit/hybrid_nnjm.cc", "moses/kit/phrase_scorer.h"]

NOUNS = {"Katze": "cat", "Maus": "mouse", "Frau": "woman", "Uhr": "clock", "Lampe": "lamp"}
ADJECTIVES = {"rote": "red", "kleine": "small", "alte": "old", "neue": "new", "gute": "good"}
VERBS = {"sieht": "sees", "findet": "finds", "kauft": "buys", "malt": "paints"}
GERMAN, ENGLISH = "Die rote Katze sieht die alte Uhr.", "The red cat sees the old clock."
STUDY = """
title = "Toys"
source = "de"
target = "en"
seeds = [1]
tuning_iterations = 1

[corpora]
in_domain = ["train"]
dev = ["dev"]
test = ["test"]

[systems]
plain = { nnjm = "none" }
pooled = { like = "plain", lm = "concatenation" }

[[comparisons]]
title = "Pooling"
baseline = "plain"
systems = ["pooled"]
"""


def check_files():
    package = Path(find_spec("hybrid_mt").origin).parent
    assert package.is_relative_to(sys.prefix), f"{package} is not in this environment"
    files = (path for path in SOURCES.rglob("*") if path.is_file())
    names = [path.relative_to(SOURCES) for path in files if path.suffix not in (".pyc", ".so")]
    missing = [str(name) for name in [*names, *BUILT] if not (package / name).is_file()]
    assert not missing, f"the install lacks {', '.join(missing)}"


def write_corpora():
    rng, pairs = random.Random(0), {}
    while len(pairs) < 900:
        kinds = ADJECTIVES, NOUNS, VERBS, ADJECTIVES, NOUNS
        german, english = zip(*(rng.choice(sorted(kind.items())) for kind in kinds), strict=True)
        pairs["Die {} {} {} die {} {}.".format(*german)] = "The {} {} {} the {} {}.".format(
            *english
        )
    rows = list(pairs.items())
    for name, part in {"train": rows[:800], "dev": rows[800:850], "test": rows[850:]}.items():
        for language, lines in zip(("de", "en"), zip(*part, strict=True), strict=True):
            Path(f"{name}.{language}").write_text("".join(f"{line}\n" for line in lines))


def run(line, stdin=""):
    print("hybrid-mt", line, flush=True)
    done = subprocess.run(["hybrid-mt", *line.split()], input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def check_translating():
    run("train -s de -t en --in-domain train --dev dev --tuning-iterations 1 --out system")
    assert run("translate system", GERMAN) == f"{ENGLISH}\n"
    assert "NNJM0=" in run("translate system --n-best 1", GERMAN)
    subprocess.run([sys.executable, "-I", "-c", "import hybrid_mt.nnjm.torch_ops"], check=True)


def check_selecting():
    outputs = "--out best.tsv --report r.html"
    run(f"select-data -s de -t en --in-domain dev --pool train --keep 90 {outputs}")
    assert len(Path("best.tsv").read_text().splitlines()[1:]) == 90
    assert "image/svg" in Path("r.html").read_text()


def check_serving():
    print("hybrid-mt serve system", flush=True)
    command = ["hybrid-mt", "serve", "system", "--port", "0", "--data", "served"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline())[0]
            fetch = build_opener(ProxyHandler({})).open
            assert b"<html" in fetch(url, timeout=60).read()
            fields = urlencode({"q": GERMAN, "source": "de", "target": "en"}).encode()
            answer = json.load(fetch(f"{url}/translate", fields, timeout=60))
            assert answer["translatedText"] == ENGLISH
        finally:
            server.terminate()


def check_studying():
    Path("toys.toml").write_text(STUDY)
    run("study toys.toml --results results")
    assert "Pooling" in Path("results/study.report.html").read_text()


def main():
    os.environ["PATH"] = str(BIN)
    os.environ.pop("PYTHONPATH", None)
    check_files()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_corpora()
        check_translating()
        check_selecting()
        check_serving()
        check_studying()
    print(f"The install works on Python {sys.version.split()[0]}.")


if __name__ == "__main__":
    main()
