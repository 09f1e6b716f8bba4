"""Ten minutes of sound, 18,753 frames of 1,025 bins, in 64 components by 200 steps"""

import math
from pathlib import Path


def separating(seconds: float, window: int, rank: int, steps: int) -> list[str]:
    return f"separate --seconds {seconds} --window {window} --rank {rank} --steps {steps}".split()


def prepare(folder: Path, small: bool) -> list[str]:
    return [*separating(0.1, 64, 3, 3), "-o", "source"] if small else separating(600, 2048, 64, 200)


def prepare_baseline(folder: Path) -> tuple[list[str], float]:
    """a hundredth of the sound"""
    return separating(5.904, 2048, 64, 200), 100


def check(folder: Path, stdout: str) -> None:
    assert math.isfinite(float(stdout.split()[1])), stdout
