"""What a built Moses needs of a program that links it. Its symbols tell most of that."""

import re
import shlex
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from hybrid_mt.errors import InputError
from hybrid_mt.moses.tools import Compiler, output_of

_CONSTRUCT = re.compile(r"^(_ZN5Moses15FeatureRegistry9Construct\S+) T", re.MULTILINE)


class _Dependency(NamedTuple):
    symbols: str  # A pattern for those that Moses takes from it.
    libraries: str
    source: str  # Where a user gets it.
    flags: tuple[str, ...] = ()


def _boost(name: str, symbols: str = "") -> _Dependency:
    package = f"libboost-{name.replace('_', '-')}-dev"
    return _Dependency(symbols or f"5boost{len(name)}{name}", f"boost_{name}", package)


# Each comes before those that it needs, as the linker wants.
_DEPENDENCIES = (
    _Dependency("4nplm", "nplm", "--with-nplm"),
    _Dependency("7lmtable|11lmContainer", "irstlm", "--with-irstlm"),
    _Dependency("5NgramC[12]", "oolm dstruct misc flm", "--with-srilm", ("-fopenmp",)),
    _Dependency("6randlm", "RandLM", "--with-randlm"),
    _Dependency("^cmph_", "cmph", "libcmph-dev"),
    _boost("program_options"),
    _boost("serialization", "5boost(13serialization|7archive)"),
    _boost("iostreams"),
    _boost("filesystem"),
    _boost("thread", "5boost(6thread|11this_thread|6detail.*tss)"),
    _boost("system"),
    _Dependency("^(gzopen|inflate)", "z", "zlib1g-dev"),
    _Dependency("^BZ2_", "bz2", "libbz2-dev"),
    _Dependency("^lzma_", "lzma", "liblzma-dev"),
    _Dependency("^(GOMP|omp)_", "", "", ("-fopenmp",)),
    _Dependency("^__asan_", "", "", ("-fsanitize=address",)),
)
_SERVER = "8xmlrpc_c8registry"  # A Moses without the library has a dummy xmlrpc_c::value.
_DEFINES = {
    "5Moses10ThreadPool6Submit": "WITH_THREADS",
    _SERVER: "HAVE_XMLRPC_C",
    "5Moses6Mmsapt": "PT_UG",
}
_ALWAYS = ["-O2", "-w", "-pthread", "-DNDEBUG", "-D_FILE_OFFSET_BITS=64", "-D_LARGE_FILES"]


@dataclass(frozen=True)
class Installation:
    root: Path
    compiler: Compiler

    def __post_init__(self) -> None:
        if not (self.root / "moses/ExportInterface.h").is_file():
            cause = "has no moses/ExportInterface.h; give the source folder of Moses 4 or later"
            raise InputError.at(self.root, None, cause)

    def compile_flags(self) -> list[str]:
        construct = _CONSTRUCT.search(self._symbols)
        if not construct:
            cause = "does not define Moses::FeatureRegistry::Construct, where features are added"
            raise InputError.at(self._archives[0], None, cause)
        defines = [name for pattern, name in _DEFINES.items() if pattern in self._symbols]
        defines += [
            f'CONSTRUCT_SYMBOL="{construct[1]}"',
            f"_GLIBCXX_USE_CXX11_ABI={int('__cxx11' in construct[1])}",
            f"MAX_NUM_FACTORS={self._logged('moses/bin/factor.log', 'max-factors', 4)}",
            f"KENLM_MAX_ORDER={self._logged('lm/bin/order.log', 'max-kenlm-order', 6)}",
        ]
        includes = [self.root, *(home / "include" for home in self._homes)]
        return [
            "-std=c++11",
            *_ALWAYS,
            *(f"-D{define}" for define in defines),
            *(f"-I{folder}" for folder in includes),
            *self._xmlrpc("--cflags"),
            f"-Wl,--wrap={construct[1]}",
        ]

    def link_flags(self) -> list[str]:
        flags = ["-Wl,--start-group", *map(str, self._archives), "-Wl,--end-group"]
        missing = []
        for needed in _DEPENDENCIES:
            if re.search(needed.symbols, self._undefined, re.MULTILINE):
                found = {name: self._library(name) for name in needed.libraries.split()}
                missing += [f"lib{name} ({needed.source})" for name in found if not found[name]]
                flags += [*(flag for own in found.values() for flag in own), *needed.flags]
        if missing:
            raise InputError.at(
                self.root,
                None,
                f"this Moses needs {', '.join(missing)}, not found here; "
                "install each, or name its folder in LDFLAGS as -LFOLDER",
            )
        return [*flags, *self._xmlrpc("--libs"), *self._allocator(), "-lrt", "-ldl"]

    @cached_property
    def _options(self) -> dict[str, str]:
        """Moses's build keeps its last command line."""
        record = self.root / "previous.sh"
        words = record.read_text(errors="replace").split() if record.is_file() else []
        pairs = (word[2:].strip("'\"").partition("=") for word in words if word.startswith("--"))
        return {name: value for name, _, value in pairs}

    @cached_property
    def _homes(self) -> list[Path]:
        """Where Moses was told to look for its dependencies."""
        named = (value for name, value in self._options.items() if name.startswith("with-"))
        homes = [*(self.root / value for value in named if value), self.root / "opt"]
        return [home for home in homes if home.is_dir()]

    @cached_property
    def _archives(self) -> list[Path]:
        prefix = self.root / self._options.get("prefix", "")
        for folder in self.root / self._options.get("libdir", prefix / "lib"), self.root / "lib":
            if (folder / "libmoses.a").is_file():
                others = sorted(set(folder.glob("lib*.a")) - {folder / "libmoses.a"})
                own = [path for path in others if re.fullmatch(r"lib(probingpt|mm\w*)", path.stem)]
                return [folder / "libmoses.a", *own]
            if (folder / "libmoses.so").is_file():
                cause = "is a shared library; build Moses without link=shared"
                raise InputError.at(folder / "libmoses.so", None, cause)
        raise InputError.at(
            self.root, None, "has no lib/libmoses.a; build Moses first, with ./bjam"
        )

    @cached_property
    def _symbols(self) -> str:
        return output_of(["nm", "-P", "-g", *map(str, self._archives)])

    @cached_property
    def _undefined(self) -> str:
        return "\n".join(set(re.findall(r"^(\S+) U", self._symbols, re.MULTILINE)))

    def _logged(self, log: str, option: str, default: int) -> str:
        path = self.root / log
        number = re.search(r"\d+", path.read_text(errors="replace")) if path.is_file() else None
        return number[0] if number else self._options.get(option) or str(default)

    def _library(self, name: str) -> list[str]:
        """The flags that link it, or none."""
        own = [
            folder
            for home in self._homes
            for pattern in ("lib", "lib64", "lib/*/")
            for folder in sorted(home.glob(pattern))
        ]
        for folder in [*self.compiler.library_folders, *own]:
            for file in (f"lib{name}{tag}.{kind}" for tag in ("", "-mt") for kind in ("a", "so")):
                if (folder / file).is_file():
                    run_time = [f"-Wl,-rpath,{folder}"] if file.endswith(".so") else []
                    return [str(folder / file), *run_time]
        found = self.compiler.find(f"lib{name}.so") or self.compiler.find(f"lib{name}.a")
        return [f"-l{name}"] if found else []

    def _xmlrpc(self, wanted: str) -> list[str]:
        if _SERVER not in self._symbols:
            return []
        own = [path for home in self._homes if (path := home / "bin/xmlrpc-c-config").is_file()]
        program = str(own[0]) if own else "xmlrpc-c-config"
        return shlex.split(output_of([program, "c++2", "abyss-server", wanted]))

    def _allocator(self) -> list[str]:
        """Moses is faster with tcmalloc, and takes it wherever it finds it."""
        return [] if "without-tcmalloc" in self._options else self._library("tcmalloc_minimal")
