"""360 frames of 64^3 LEDs from 256^3 voxels, with 64 samples for each LED"""

from pathlib import Path


def turning(voxels: int, side: int, frames: int) -> list[str]:
    return f"--voxels {voxels} --side {side} --frames {frames} --samples 4 --gamma 1".split()


def prepare(folder: Path, small: bool) -> list[str]:
    return turning(16, 6, 3) if small else turning(256, 64, 360)


def prepare_baseline(folder: Path) -> tuple[list[str], float]:
    """9 frames"""
    return turning(256, 64, 9), 40


def check(folder: Path, stdout: str) -> None:
    loads = [float(line.split(",")[1]) for line in stdout.splitlines()[1:]]
    assert 0 < max(loads) < 1.02 * min(loads), "the head's light changes as it turns"
