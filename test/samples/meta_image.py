"""MetaImage volumes for the golden tests."""

import itertools
import math
import struct
from collections.abc import Sequence

TYPES = {"B": "MET_UCHAR", "h": "MET_SHORT", "H": "MET_USHORT", "f": "MET_FLOAT", "d": "MET_DOUBLE"}


def header(sides: Sequence[int], code: str, spacing: Sequence[float] = (1, 1, 1), data_file: str = "LOCAL") -> str:
    return (
        f"ObjectType = Image\nNDims = 3\nBinaryData = True\nCompressedData = False\n"
        f"ElementSpacing = {' '.join(map(str, spacing))}\nDimSize = {' '.join(map(str, sides))}\n"
        f"ElementType = {TYPES[code]}\nElementDataFile = {data_file}\n"
    )


def meta_image(sides: Sequence[int], code: str, values: Sequence[float], spacing: Sequence[float] = (1, 1, 1)) -> bytes:
    return header(sides, code, spacing).encode() + struct.pack(f"<{len(values)}{code}", *values)


def ball(sides: Sequence[int], spacing: Sequence[float], centre: Sequence[float], radius: float) -> list[float]:
    """How much of each voxel is inside it, roughly."""
    axes = [[(i - (side - 1) / 2) * step for i in range(side)] for side, step in zip(sides, spacing, strict=True)]
    depths = (radius - math.dist(place[::-1], centre) for place in itertools.product(*axes[::-1]))
    return [min(max(0.5 + depth / max(spacing), 0), 1) for depth in depths]
