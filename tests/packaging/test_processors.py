"""What is built on a new processor runs on one without AVX2."""

import platform
import re
import shutil
import subprocess
import sys

import pytest

from hybrid_mt import Translator
from hybrid_mt.moses.building import KIT

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="AVX is for x86-64")

TRANSLATE = """
import sys
from hybrid_mt import Translator, _native
print(*_native.supported_kernels())
for entry in Translator(sys.argv[1], threads=1).n_best(sys.argv[2], 3):
    print(entry.text, entry.features["NNJM0"])
"""


def test_the_wide_kernels_share_nothing_but_their_tables():
    """The linker keeps one copy of an inline function, and it could be a wide kernel's."""
    command = ["nm", "--portability", "--defined-only", KIT / "libhybrid_nnjm.a"]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    wide = [own for own in re.split(r"\]:\n", listing) if re.search(r"kAvx\d+Kernel", own)]
    assert len(wide) == 2
    for symbols in wide:
        shared = re.findall(r"^(\S+) [A-Zuvw] ", symbols, re.MULTILINE)
        assert [name for name in shared if not re.search("kAvx|__gxx_personality", name)] == []
        assert "_GLOBAL__sub_I" not in symbols  # Such code would run when the library loads.


@pytest.mark.skipif(not shutil.which("qemu-x86_64"), reason="needs qemu-x86_64, from qemu-user")
def test_a_processor_without_avx_translates_with_a_joint_model(system, monkeypatch):
    line = "Die rote Katze hat die Uhr gesehen."
    command = ["qemu-x86_64", "-cpu", "Nehalem", sys.executable, "-c", TRANSLATE, system, line]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    monkeypatch.setenv("HYBRID_MT_KERNEL", "portable")
    with Translator(system, threads=1) as translator:
        expected = [f"{own.text} {own.features['NNJM0']}" for own in translator.n_best(line, 3)]
    assert done.stdout.splitlines() == ["portable", *expected]
