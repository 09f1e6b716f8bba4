"""The pose of 256^3 voxels from a radiograph of 512 x 512, by gradient correlation and ray casting"""

from pathlib import Path

PROGRAM = "register"


def searching(voxels: int, size: int, measure: str = "gc") -> list[str]:
    return f"pose --voxels {voxels} --size {size} --measure {measure}".split()


def prepare(folder: Path, small: bool) -> list[str]:
    return searching(12, 20) if small else searching(256, 512)


def prepare_baseline(folder: Path) -> tuple[list[str], float]:
    """a radiograph of 64 x 64, whose search may take another number of steps"""
    return searching(256, 64), 64


def other_small_runs() -> list[list[str]]:
    field = ["--field", "3", "--field-size", "12"]
    return [[*searching(6, 16, measure), *field] for measure in ("mi", "pi", "gd")]


def check(folder: Path, stdout: str) -> None:
    assert abs(float(stdout.split()[2]) + 4.4) < 1, stdout
