"""150 trees of depth 8 on 1,000,000 rows of 28 features, and their predictions"""

from pathlib import Path


def training(rows: int, features: int, rounds: int, depth: int) -> list[str]:
    return f"train --rows {rows} --features {features} --rounds {rounds} --depth {depth} --holdout 0.2".split()


def prepare(folder: Path, small: bool) -> list[str]:
    return training(1500, 3, 5, 6) if small else training(1250000, 28, 150, 8)


def prepare_baseline(folder: Path) -> tuple[list[str], float]:
    """a tenth of the trees"""
    return training(1250000, 28, 15, 8), 10


def check(folder: Path, stdout: str) -> None:
    assert float(stdout.split()[-1]) > 0.75, stdout
