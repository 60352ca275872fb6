"""Reading a Moses build, with small archives that have a real one's telling symbols."""

import subprocess

import pytest

from hybrid_mt import InputError
from hybrid_mt.moses import build_decoder
from hybrid_mt.moses.building import KIT
from hybrid_mt.moses.installation import Installation
from hybrid_mt.moses.tools import Compiler
from hybrid_mt.moses.trial import try_decoder

CONSTRUCT = "_ZN5Moses15FeatureRegistry9ConstructERKNSt7__cxx1112basic_stringIcEES8_"
OLD_CONSTRUCT = "_ZN5Moses15FeatureRegistry9ConstructERKSsS2_"
THREADS = "_ZN5Moses10ThreadPool6SubmitEN5boost10shared_ptrINS_4TaskEEE"
NPLM = "_ZN4nplm5model4readERKSs"


@pytest.fixture
def built(tmp_path, monkeypatch):
    def make(defined=(CONSTRUCT,), used=(), **files):
        monkeypatch.delenv("LDFLAGS", raising=False)
        root = tmp_path / "moses"
        for name, text in {"moses/ExportInterface.h": "", "lib/.keep": "", **files}.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        lines = [f".globl {name}\n{name}:" for name in defined] + [f".quad {n}" for n in used]
        source = "\n".join([".text", *lines, ""]).encode()
        subprocess.run(["as", "-o", root / "all.o"], input=source, check=True)
        subprocess.run(["ar", "rcs", root / "lib/libmoses.a", root / "all.o"], check=True)
        return root

    return make


def test_defines_follow_the_build(built):
    root = built(
        [CONSTRUCT, THREADS, "_ZN5Moses5checkEN8xmlrpc_c5valueE"], **{"moses/bin/factor.log": "7\n"}
    )
    flags = Installation(root, Compiler()).compile_flags()
    expected = {"-DWITH_THREADS", "-DMAX_NUM_FACTORS=7", "-D_GLIBCXX_USE_CXX11_ABI=1"}
    assert {*expected, f"-Wl,--wrap={CONSTRUCT}"} <= set(flags)
    assert "-DHAVE_XMLRPC_C" not in flags


def test_an_old_single_threaded_build(built):
    root = built([OLD_CONSTRUCT], **{"previous.sh": "./bjam --max-factors=2 threading=single\n"})
    flags = Installation(root, Compiler()).compile_flags()
    assert {"-DMAX_NUM_FACTORS=2", "-D_GLIBCXX_USE_CXX11_ABI=0"} <= set(flags)
    assert "-DWITH_THREADS" not in flags


def test_a_library_is_taken_from_where_moses_found_it(built):
    files = {"previous.sh": "./bjam -j2 --with-nplm=my-nplm\n", "my-nplm/lib/libnplm.a": ""}
    root = built(used=[NPLM, "GOMP_parallel"], **files)
    flags = Installation(root, Compiler()).link_flags()
    assert flags.index(str(root / "lib/libmoses.a")) < flags.index(f"{root}/my-nplm/lib/libnplm.a")
    assert "-fopenmp" in flags and not any("boost" in flag for flag in flags)


def test_missing_libraries_are_named_until_ldflags_has_them(built, tmp_path, monkeypatch):
    root = built(used=[NPLM, "_ZN6randlm4InitEv"])
    with pytest.raises(InputError, match=r"libnplm \(--with-nplm\), libRandLM .* LDFLAGS"):
        build_decoder(root, tmp_path / "decoder")
    for name in "libnplm.a", "libRandLM.so":
        (tmp_path / name).touch()
    monkeypatch.setenv("LDFLAGS", f"-L{tmp_path}")
    assert f"-Wl,-rpath,{tmp_path}" in Installation(root, Compiler()).link_flags()


def test_what_is_not_a_built_moses_is_refused(built, tmp_path, cli_error):
    def error(root):
        return cli_error("moses", "build", "--moses-root", root, "--out", tmp_path / "decoder")

    assert "has no moses/ExportInterface.h" in error(tmp_path)
    root = built(defined=[THREADS])
    assert "does not define Moses::FeatureRegistry::Construct" in error(root)
    assert "moses/FF/FFState.h" in error(built())
    (root / "lib/libmoses.a").unlink()
    assert "build Moses first" in error(root)
    assert not (tmp_path / "decoder").exists()


def test_the_trial_notices_a_crash_and_a_wrong_score(program, stand_in):
    try_decoder(stand_in)
    with pytest.raises(InputError, match=r"failed its trial: .*Segmentation fault"):
        try_decoder(program("kill -SEGV $$"))
    with pytest.raises(InputError, match=r"failed its trial: it gave 'v' \(-1\)"):
        try_decoder(program("read a; printf '0 ||| v ||| ||| -1\n1 ||| . ||| ||| 0\n'"))


def test_the_installed_kit_links_as_cpp11_without_python(tmp_path, random_model):
    source = tmp_path / "main.cc"
    source.write_text(
        '#include "phrase_scorer.h"\n'
        "int main(int, char** argv) {\n"
        "  return hybrid_mt::moses::Model(argv[1], false).history_length();\n"
        "}\n"
    )
    flags = ["-std=c++11", "-Wall", "-Wextra", "-Werror", "-pthread", f"-I{KIT}"]
    command = ["c++", *flags, source, KIT / "libhybrid_nnjm.a", "-o", tmp_path / "main"]
    subprocess.run(command, check=True)
    assert subprocess.run([tmp_path / "main", random_model(history=3)[1]]).returncode == 3
    assert (KIT / "hybrid_nnjm.cc").is_file()
