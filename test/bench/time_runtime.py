#!/usr/bin/env python3
"""Time the runtime's upload of a gigabyte, and its launch of a small resident kernel, beside hand-written CUDA.

For a GPU machine without gpu-cc, use `--prepare DIR --arch ARCH` here and run DIR/runtime-costs there.
"""

import argparse
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench import gpu_name
from contenders import HERE, BenchError, run
from timing import new_parser, run_script, say


@dataclass(frozen=True)
class Program:
    name: str
    sources: Sequence[str | Path]
    peer: Path  # in CUDA


def measure_program(measured: Program, options: argparse.Namespace, scratch: Path) -> None:
    is_cuda = options.prepare or (not options.small and gpu_name() and shutil.which("nvcc"))
    program = (options.prepare or scratch) / measured.name
    program.parent.mkdir(parents=True, exist_ok=True)
    command = [options.build / "bin/gpu-cc", "-O2", *measured.sources, "-o", program]
    if is_cuda:
        peer = scratch / "peer.o"
        run(["nvcc", "-O3", f"-arch={options.arch or 'native'}", "-c", measured.peer, "-o", peer])
        run([*command, peer, "-s", "--backend=cuda", *([f"--arch={options.arch}"] if options.arch else [])])
    else:
        say("This only checks the answers, on the emulator. The times mean nothing.")
        run([*command, "--backend=emu"])
    if not options.prepare and subprocess.run([program, *([] if is_cuda else ["--small"])], check=False).returncode:
        raise BenchError(f"{program.name} failed")


def measure(options: argparse.Namespace, scratch: Path) -> None:
    measure_program(
        Program("runtime-costs", sorted(HERE.glob("runtime/*.c")), HERE / "peers/by_hand.cu"), options, scratch
    )


def parse_options(about: str | None) -> argparse.Namespace:
    parser = new_parser(about)
    parser.add_argument("--prepare", type=Path, metavar="DIR", help="only compile, into a folder that runs elsewhere")
    parser.add_argument("--arch", help="such as sm_90")
    return parser.parse_args()


if __name__ == "__main__":
    run_script(measure, parse_options(__doc__))
