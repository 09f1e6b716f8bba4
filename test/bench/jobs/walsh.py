"""An 8192 x 8192 image, transformed once and inverted at 11 thresholds"""

import itertools
from pathlib import Path

from _inputs import write_tiled_camera


def coding(folder: Path, side: int, thresholds: int) -> list[str]:
    write_tiled_camera(folder / "in.pgm", side, side)
    return f"in.pgm --threshold 2 --thresholds {thresholds}".split()


def prepare(folder: Path, small: bool) -> list[str]:
    return coding(folder, 50, 2) if small else coding(folder, 8192, 11)


def prepare_baseline(folder: Path) -> tuple[list[str], float]:
    """two thresholds: 3 transforms of the 12"""
    return coding(folder, 8192, 2), 4


def check(folder: Path, stdout: str) -> None:
    rows = [[float(word) for word in line.split(",")] for line in stdout.splitlines()[1:]]
    assert all(error < threshold for threshold, _, error in rows), "an error is over its threshold"
    assert all(a[1] > b[1] for a, b in itertools.pairwise(rows)), "a higher threshold keeps no less"
