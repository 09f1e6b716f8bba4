"""Conjugate gradients on Poisson's equation, 2,359,296 unknowns, 2,500 steps"""

import math
from pathlib import Path


def solving(grid: int, steps: int) -> list[str]:
    return f"solve --grid {grid} --steps {steps} --tolerance 0".split()


def prepare(folder: Path, small: bool) -> list[str]:
    return solving(15, 20) if small else solving(1536, 2500)


def prepare_baseline(folder: Path) -> tuple[list[str], float]:
    """a twenty-fifth of the steps"""
    return solving(1536, 100), 25


def other_small_runs() -> list[list[str]]:
    return [["levels", "--grid", "9"]]


def check(folder: Path, stdout: str) -> None:
    """The middle of a unit square under a unit load sinks by 0.07367."""
    values = stdout.split()[7:]
    side = math.isqrt(len(values))
    middle = float(values[side // 2 * (side + 1)]) / (side + 1) ** 2
    assert math.isclose(middle, 0.07367, rel_tol=0.01), f"the middle is at {middle}"
