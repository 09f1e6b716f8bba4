"""2,000 products with a matrix of 8,192 x 8,192, half of them transposed"""

from pathlib import Path

from _gemv import STEPS, check_norm, iterating

PROGRAM = "gemv"
LARGE, SMALL = (8192, 8192), (67, 67)


def prepare(folder: Path, small: bool) -> list[str]:
    return iterating(*SMALL, 10) if small else iterating(*LARGE)


def prepare_baseline(folder: Path) -> tuple[list[str], float]:
    """a fiftieth of the steps"""
    return iterating(*LARGE, STEPS // 50), 50


def check(folder: Path, stdout: str) -> None:
    check_norm(stdout, LARGE, SMALL)
