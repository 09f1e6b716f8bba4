"""Finding and matching the key points of two images of 2048 x 2048"""

import re
from pathlib import Path


def prepare(folder: Path, small: bool) -> list[str]:
    return ["--size", "128" if small else "2048"]


def check(folder: Path, stdout: str) -> None:
    rotation = re.search(r"rotation: (\S+)", stdout)
    assert rotation and abs(float(rotation[1]) - 25) < 1, stdout
