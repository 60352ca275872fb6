"""An install that lacks a package says how to get it, or does without."""

import json
import subprocess
import sys

import pytest

from hybrid_mt import InputError
from hybrid_mt.runtime.extras import require_extra
from hybrid_mt.text.morphology.stems import stemmer_of


def without(module, script, *arguments):
    script = f"import sys; sys.modules[{module!r}] = None\n{script}"
    command = [sys.executable, "-c", script, *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_the_message_names_what_is_missing_and_the_extras_own_packages():
    require_extra("records", "reading", "json")
    message = r"reading needs absent, from the extra 'records': pip install 'pyarrow>=[\d.]+'$"
    with pytest.raises(InputError, match=message):
        require_extra("records", "reading", "json", "absent")


def test_cleaning_without_cld2_warns_once_and_keeps_good_pairs(corpus, tmp_path):
    script = "from hybrid_mt.cli import main; main()"
    out = tmp_path / "clean.tsv"
    done = without(
        "pycld2", script, "corpus", "clean", corpus, "-s", "de", "-t", "en", "--out", out
    )
    assert done.stderr.count("needs pycld2, from the extra 'detection'") == 1
    assert len(out.read_text().splitlines()) > 600


def test_stems_are_the_same_without_pystemmer():
    words = {"de": "häusern", "nb": "bilene", "ru": "книгами", "tr": "evlerde", "ja": "本"}
    script = (
        "import json; from hybrid_mt.text.morphology.stems import stemmer_of\n"
        f"print(json.dumps([stemmer_of(code)(word) for code, word in {words}.items()]))"
    )
    stems = json.loads(without("Stemmer", script).stdout)
    assert stems == [stemmer_of(code)(word) for code, word in words.items()]
    assert stems[0] == "haus"
