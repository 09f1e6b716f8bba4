"""Power iteration on a random matrix, which gemv's jobs run at several shapes."""

import math

STEPS = 1000


def iterating(rows: int, columns: int, steps: int = STEPS) -> list[str]:
    return f"norm --rows {rows} --columns {columns} --steps {steps}".split()


def check_norm(stdout: str, *shapes: tuple[int, int]) -> None:
    """The largest singular value is near the edge of Marchenko and Pastur's law, for one of the shapes."""
    norm = float(stdout.split()[-1])
    edges = [(math.sqrt(rows) + math.sqrt(columns)) / math.sqrt(3) for rows, columns in shapes]
    assert any(math.isclose(norm, edge, rel_tol=0.1) for edge in edges), f"the norm is {norm}"
