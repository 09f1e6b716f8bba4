"""2^26 random patterns through a 64-bit multiplier of 24,705 gates"""

from pathlib import Path

PROGRAM = "logic"


def simulating(bits: int, patterns: int, batch: int) -> list[str]:
    return f"simulate --bits {bits} --patterns {patterns} --batch {batch}".split()


def prepare(folder: Path, small: bool) -> list[str]:
    return simulating(4, 20000, 8192) if small else simulating(64, 1 << 26, 1 << 20)


def prepare_baseline(folder: Path) -> tuple[list[str], float]:
    """an eighth of the patterns, in batches that suit the cache"""
    return simulating(64, 1 << 23, 1 << 12), 8


def check(folder: Path, stdout: str) -> None:
    for bit, line in enumerate(stdout.splitlines()[:4]):
        assert abs(float(line.split()[1]) - (0.5 - 0.25 / 2**bit)) < 0.02, f"a product's bit is wrong: {line}"
