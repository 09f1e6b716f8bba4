#!/usr/bin/env python3
"""Time a 5x5 median of 23,000 x 62,000 bytes under a limit of 256M, beside its kernel and copies of pinned memory.

For a GPU machine without gpu-cc, use `--prepare DIR --arch ARCH` here and run DIR/median-in-pieces there.
"""

import argparse
from pathlib import Path

from contenders import HERE
from time_runtime import Program, measure_program, parse_options
from timing import run_script

SOURCES = [HERE / "pieces/main.c", HERE / "cases/median5.c"]


def measure(options: argparse.Namespace, scratch: Path) -> None:
    measure_program(Program("median-in-pieces", SOURCES, HERE / "peers/pinned.cu"), options, scratch)


if __name__ == "__main__":
    run_script(measure, parse_options(__doc__))
