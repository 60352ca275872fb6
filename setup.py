"""Builds the C++ extensions with CMake; everything else is in pyproject.toml."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent
# One wheel serves every Python from 3.11 on, through the package nanobind-backend. That package
# cannot share exceptions with libc++, so a build with libc++ is for its own Python alone.
STABLE_ABI = "-stdlib=libc++" not in os.environ.get("CXXFLAGS", "")


class CMakeBuild(build_ext):
    def run(self) -> None:
        import cmake
        import nanobind
        import ninja

        package = Path(self.get_ext_fullpath("hybrid_mt._native")).resolve().parent
        # A folder that outlives the build makes the next one incremental.
        folder = os.environ.get("HYBRID_MT_BUILD_DIR", self.build_temp)
        program = str(Path(cmake.CMAKE_BIN_DIR, "cmake"))
        torch = find_spec("torch")  # Importing it would take seconds.
        if torch is None or torch.origin is None:
            raise RuntimeError("building hybrid-mt needs torch, for its headers")
        settings = {
            "CMAKE_BUILD_TYPE": "Release",
            "CMAKE_MAKE_PROGRAM": Path(ninja.BIN_DIR, "ninja"),
            "Python_EXECUTABLE": sys.executable,
            "nanobind_DIR": nanobind.cmake_dir(),
            "STABLE_ABI": STABLE_ABI,
            "TORCH_DIR": Path(torch.origin).parent,
            "WARNINGS_AS_ERRORS": os.environ.get("HYBRID_MT_WERROR", "OFF"),
        }
        if self.inplace:
            settings["PACKAGE_DIR"] = package
        defines = [f"-D{name}={value}" for name, value in settings.items()]
        subprocess.run(
            [program, "-S", ROOT / "cpp_ext", "-B", folder, "-G", "Ninja", *defines], check=True
        )
        subprocess.run([program, "--build", folder], check=True)
        if not self.inplace:
            subprocess.run(
                [program, "--install", folder, "--strip", "--prefix", package], check=True
            )


setup(
    ext_modules=[Extension("hybrid_mt._native", sources=[], py_limited_api=STABLE_ABI)],
    cmdclass={"build_ext": CMakeBuild},
    options={"bdist_wheel": {"py_limited_api": "cp311"}} if STABLE_ABI else {},
)
