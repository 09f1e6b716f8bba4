"""Check sparse against SciPy, on matrices with empty rows and very long ones."""

from golden import Sample, expect_close, main, noise, stored
from matrix_market import Entries, as_array, as_coordinates, vector_in

N = 400
VECTOR = [round(value, 3) for value in noise(4, N)]


def skewed() -> Entries:
    """Every tenth row is empty, and row 7 is full."""
    triples = zip(noise(1, 2 * N), noise(2, 2 * N), noise(3, 2 * N), strict=True)
    entries = [(int(N * i * i), int(N * j), round(0.1 + value, 3)) for i, j, value in triples]
    return [entry for entry in entries if entry[0] % 10 != 9] + [(7, j, 0.5) for j in range(N)]


def without_the_full_row() -> Entries:
    return [entry for entry in skewed() if entry[0] != 7]


def lower_triangle() -> Entries:
    """Of a matrix whose diagonal dominates."""
    below = [(max(i, j), min(i, j), -value) for i, j, value in skewed() if i != j]
    return below + [(k, k, 0.1 - sum(value for i, j, value in below if k in (i, j))) for k in range(N)]


def product_of_scipy(sample: Sample) -> None:
    a = sample.write("a.mtx", as_coordinates(N, N, skewed()))
    run = sample.run("multiply", a, sample.write("x.mtx", as_array([VECTOR])))
    expect_close(vector_in(run.stdout), stored("sparse")["product"], 1e-10, "the product")
    run.expect_kernels("sparse.c", 1)


def solution_of_scipy(sample: Sample) -> None:
    a = sample.write("a.mtx", as_coordinates(N, N, lower_triangle(), "symmetric"))
    run = sample.run("solve", a, sample.write("b.mtx", as_array([VECTOR])), "--tolerance", 1e-10)
    expect_close(vector_in(run.stdout), stored("sparse")["solution"], 1e-7, "the solution")
    run.expect_kernels("sparse.c", 4, launches=20)
    run.expect_copies(to_device=60000, to_host=10000)


def levels_of_scipy(sample: Sample) -> None:
    run = sample.run("levels", sample.write("a.mtx", as_coordinates(N, N, without_the_full_row())), "--source", 2)
    expect_close(vector_in(run.stdout), stored("sparse")["levels"], 0, "the levels")
    run.expect_kernels("sparse.c", 1, launches=4)


def levels_of_the_grid(sample: Sample) -> None:
    run = sample.expect_picture("levels")
    expect_close(vector_in(run.stdout), [x + y for y in range(16) for x in range(16)], 0, "the levels")


def systems_that_cannot_be_solved(sample: Sample) -> None:
    for says, entries in {
        "entries (1, 2) and (2, 1) differ": [(0, 0, 2), (0, 1, 1), (1, 1, 2)],
        "positive definite": [(0, 0, 1), (1, 1, -2)],
    }.items():
        sample.expect_refusal(says, "solve", sample.write("a.mtx", as_coordinates(2, 2, entries)))
    sample.expect_refusal("must be square", "solve", sample.write("a.mtx", as_coordinates(2, 3, [])))
    sample.expect_refusal("after 2 steps; raise --steps", "solve", "--steps", 2)
    sample.expect_refusal("only 256 vertices", "levels", "--source", 257)


if __name__ == "__main__":
    main(product_of_scipy, solution_of_scipy, levels_of_scipy, levels_of_the_grid, systems_that_cannot_be_solved)
