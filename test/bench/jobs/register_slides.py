"""Two slides of 4096 x 4096, in blocks of 32 that three passes seek within 16 pixels"""

import math
import statistics
from pathlib import Path

PROGRAM = "register"


def aligning(size: int, radius: int = 16) -> list[str]:
    return f"slides --size {size} --radius {radius}".split()


def prepare(folder: Path, small: bool) -> list[str]:
    return aligning(64, 4) if small else aligning(4096)


def prepare_baseline(folder: Path) -> tuple[list[str], float]:
    """slides of 1024 x 1024"""
    return aligning(1024), 16


def check(folder: Path, stdout: str) -> None:
    rows = [[float(word) for word in line.split(",")] for line in stdout.splitlines()[1:]]
    middle = (rows[0][1] + rows[-1][1]) / 2
    assert statistics.median(abs(dx - 4 * math.sin((y - middle) / 60)) for _, y, dx, _ in rows) < 0.5, "a wrong warp"
