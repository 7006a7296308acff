"""Has CMake build the Python package. pyproject.toml describes the rest."""

import os
import re
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

TOP = Path(__file__).resolve().parent


class BuildWithCMake(build_ext):
    def build_extension(self, extension: Extension) -> None:
        folder = self.build_temp
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
        prefix = Path(self.get_ext_fullpath(extension.name)).parent.parent
        python = [
            f"-DPython3_EXECUTABLE={sys.executable}",
            "-DCMAKE_REQUIRE_FIND_PACKAGE_Python3=1",
        ]
        self.spawn(["cmake", "-S", str(TOP), "-B", folder, *python])
        self.spawn(["cmake", "--build", folder, "--parallel", jobs, "--target", "flipsim_python"])
        self.spawn(["cmake", "--install", folder, "--component", "wheel", "--prefix", str(prefix)])


setup(
    version=re.findall(r"project\(flipsim VERSION (\S+)", (TOP / "CMakeLists.txt").read_text())[0],
    ext_modules=[Extension("flipsim._core", [], py_limited_api=True)],
    cmdclass={"build_ext": BuildWithCMake},
    options={"bdist_wheel": {"py_limited_api": "cp311"}, "build": {"build_base": "build/wheel"}},
)
