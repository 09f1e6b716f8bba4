"""Builds cases for OpenCL, and runs them on its first device. usage: run_opencl_cases.py CASE... -- GPU-CC [FLAG...]"""

import sys
import tempfile
from pathlib import Path

from builds import sequential_outcome
from case import Case
from checks import check_run
from process import CheckError
from run_case import build


def main() -> int:
    split = sys.argv.index("--")
    gpu_cc = [*sys.argv[split + 1 :], "--backend=opencl"]
    failures = 0
    for path in sys.argv[1:split]:
        with tempfile.TemporaryDirectory() as temporary:
            scratch = Path(temporary)
            try:
                case = Case(Path(path))
                expected = sequential_outcome(case, scratch / "sequential")
                build(case, gpu_cc, scratch / "opencl")
                check_run(case, "plain" if "-O0" in gpu_cc else "tuned", expected, scratch / "opencl", {})
            except CheckError as problem:
                print(f"FAIL {path}: {problem}", flush=True)
                failures += 1
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
