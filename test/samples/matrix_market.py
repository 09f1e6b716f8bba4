"""Matrix Market text for the golden tests."""

from collections.abc import Sequence

from golden import rows_of

Entries = Sequence[tuple[int, int, float]]


def as_array(rows: Sequence[Sequence[float]]) -> str:
    values = "".join(f"{value}\n" for column in zip(*rows, strict=True) for value in column)
    return f"%%MatrixMarket matrix array real general\n{len(rows)} {len(rows[0])}\n{values}"


def as_coordinates(rows: int, columns: int, entries: Entries, symmetry: str = "general") -> str:
    lines = "".join(f"{i + 1} {j + 1} {value}\n" for i, j, value in entries)
    return f"%%MatrixMarket matrix coordinate real {symmetry}\n% A comment\n{rows} {columns} {len(entries)}\n{lines}"


def vector_in(text: str) -> list[float]:
    return [row[0] for row in rows_of(text)[1:]]
