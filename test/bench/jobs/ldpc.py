"""Three points of an error-rate curve, from 1,024 words of 64,800 bits each"""

from pathlib import Path


def measuring(bits: int, words: int, iterations: int = 50) -> list[str]:
    return f"curve --bits {bits} --words {words} --iterations {iterations} --from 0.5 --step 0.75 --points 3".split()


def prepare(folder: Path, small: bool) -> list[str]:
    return measuring(200, 20, 6) if small else measuring(64800, 1024)


def prepare_baseline(folder: Path) -> tuple[list[str], float]:
    """32 words"""
    return measuring(64800, 32), 32


def check(folder: Path, stdout: str) -> None:
    rates = [float(line.split(",")[1]) for line in stdout.splitlines()[1:]]
    assert rates[0] > 0.02 and rates[-1] < rates[0] / 2, f"the bit error rates are {rates}"
