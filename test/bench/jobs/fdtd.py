"""A rough surface of 256 wavelengths: 10,260 x 240 cells, twice for 4,800 steps"""

from pathlib import Path


def scattering(length: int, resolution: int, periods: int, rms: float = 0.5) -> list[str]:
    surface = f"--metal --rms {rms} --correlation 3 --length {length}"
    return f"scatter {surface} --angle 10 --resolution {resolution} --periods {periods}".split()


def prepare(folder: Path, small: bool) -> list[str]:
    return scattering(6, 8, 12, 0.05) if small else scattering(256, 40, 60)


def prepare_baseline(folder: Path) -> tuple[list[str], float]:
    """a surface of 16 wavelengths, 660 cells across"""
    return scattering(16, 40, 60), 10260 / 660


def check(folder: Path, stdout: str) -> None:
    reflectivity = float(stdout.split()[1])
    assert abs(reflectivity - 1) < 0.1, f"metal reflects {reflectivity}"
