"""The test suite, for the build folder that GPUCC_BUILD names. docs/testing.md describes it."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import lit

tests = Path(__file__).resolve().parent
sys.path.insert(0, str(tests / "tools"))

from lit_format import Format
from run_case import Machine

config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]
root = tests.parent
build = Path(os.environ.get("GPUCC_BUILD", root / "build")).resolve()
if not (build / "CMakeCache.txt").exists():
    lit_config.fatal(f"{build} is no build folder: run ./dev test, or set GPUCC_BUILD")


def is_on(option: str) -> bool:
    return f"{option}:BOOL=ON" in (build / "CMakeCache.txt").read_text()


def gpu_is_present() -> bool:
    smi = shutil.which("nvidia-smi")
    return smi is not None and subprocess.run([smi, "-L"], capture_output=True, check=False).stdout.startswith(b"GPU")


sanitized = is_on("GPUCC_SANITIZE")
# A sanitized build is there to check the translator and the runtime, and leaves nvcc to the plain one.
has_nvcc = shutil.which("nvcc") is not None and not sanitized
has_gpu = has_nvcc and gpu_is_present()
features = {
    "nvcc": has_nvcc,
    "gpu": has_gpu,
    "valgrind": shutil.which("valgrind") is not None and not sanitized,
    "chromium": any(shutil.which(name) for name in ("chromium-headless-shell", "chromium")),
    "opencl": any(Path("/etc/OpenCL/vendors").glob("*.icd")) and not sanitized,
    "samples": is_on("GPUCC_SAMPLES"),
    "sanitized": sanitized,
    "mpi": shutil.which("ompi_info") is not None and shutil.which("mpicc") is not None and not sanitized,
    "mpi-samples": (build / "samples/libsamples_mpi.a").exists() and not sanitized,
    "dpkg": shutil.which("dpkg-shlibdeps") is not None,
}
# Whatever links a sanitized runtime needs the sanitizers too.
link_flags = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if sanitized else []
gpu_cc = [str(build / "bin" / "gpu-cc"), *link_flags]

config.name = "gpu-cc"
config.test_format = Format(Machine(gpu_cc, has_nvcc, has_gpu, sanitized), build)
config.suffixes = [".c", ".cu", ".test"]
config.excludes = ["parts", "Inputs", "tools"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test" / "output")
config.available_features.update(name for name, present in features.items() if present)
config.substitutions += [
    ("%gpu-cc", shlex.join(gpu_cc)),
    ("%cc", shlex.join(["cc", *link_flags])),
    ("%bin", shlex.quote(str(build / "bin"))),
    ("%build", shlex.quote(str(build))),
    ("%root", shlex.quote(str(root))),
    ("%mpirun", shlex.quote(str(tests / "tools/local_mpirun"))),
    ("%python", shlex.quote(sys.executable)),
]
for variable in ("HOME", "CUDA_HOME", "CUDA_PATH", "CUDA_VISIBLE_DEVICES"):
    if variable in os.environ:
        config.environment[variable] = os.environ[variable]
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
# Debian keeps lit, FileCheck, not and split-file off the PATH, under one prefix.
for prefix in Path(lit.__file__).parents:
    if (prefix / "bin" / "FileCheck").exists():
        config.environment["PATH"] += os.pathsep + str(prefix / "bin")
        os.environ["PATH"] = config.environment["PATH"]
        break
