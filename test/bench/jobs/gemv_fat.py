"""2,000 products with a matrix of 64 x 1,048,576, half of them transposed"""

from pathlib import Path

from _gemv import STEPS, check_norm, iterating

PROGRAM = "gemv"
LARGE, SMALL = (64, 1048576), (3, 1031)


def prepare(folder: Path, small: bool) -> list[str]:
    return iterating(*SMALL, 10) if small else iterating(*LARGE)


def prepare_baseline(folder: Path) -> tuple[list[str], float]:
    """a fiftieth of the steps"""
    return iterating(*LARGE, STEPS // 50), 50


def check(folder: Path, stdout: str) -> None:
    check_norm(stdout, LARGE, SMALL)
