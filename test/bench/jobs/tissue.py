"""A cube of 663,552 tetrahedra, stretched and twisted in 5,000 steps"""

from pathlib import Path


def deforming(cells: int, steps: int) -> list[str]:
    return f"--cells {cells} --steps {steps} --stretch 1.2 --twist 20".split()


def prepare(folder: Path, small: bool) -> list[str]:
    return deforming(3, 200) if small else deforming(48, 5000)


def prepare_baseline(folder: Path) -> tuple[list[str], float]:
    """a cube of 24,576 tetrahedra"""
    return deforming(16, 5000), 27


def check(folder: Path, stdout: str) -> None:
    force = float(stdout.split()[7])
    assert 5 < force < 9, f"the force is {force} N, where a free bar would take 5"
