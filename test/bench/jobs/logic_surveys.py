"""Decimation by surveys of random 3-SAT with 500,000 variables and 2,100,000 clauses, without WalkSAT"""

from pathlib import Path

PROGRAM = "logic"


def decimating(variables: int, share: float = 0.01) -> list[str]:
    return f"solve --variables {variables} --ratio 4.2 --share {share} --flips 0".split()


def prepare(folder: Path, small: bool) -> list[str]:
    return decimating(300, 0.1) if small else decimating(500000)


def prepare_baseline(folder: Path) -> tuple[list[str], float]:
    """a twentieth of the variables"""
    return decimating(25000), 20


def check(folder: Path, stdout: str) -> None:
    fixed, variables = (int(word) for word in stdout.split()[4:7:2])
    assert variables < 1000 or fixed > variables / 4, "the surveys gave up early"
