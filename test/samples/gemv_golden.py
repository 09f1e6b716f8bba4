"""Check gemv against OpenBLAS's sgemv on four shapes, and the Matrix Market reader."""

from golden import Sample, expect_close, main, noise, stored
from matrix_market import as_array, as_coordinates, vector_in

SHAPES = {"square": (67, 67), "small": (3, 2), "fat": (3, 1031), "tall": (1031, 3)}
ALPHA, BETA = 1.5, -0.25


def matrix(seed: int, rows: int, columns: int) -> list[list[float]]:
    values = [round(2 * value - 1, 3) for value in noise(seed, rows * columns)]
    return [values[i * columns : (i + 1) * columns] for i in range(rows)]


def products_of_openblas(sample: Sample) -> None:
    for name, (rows, columns) in SHAPES.items():
        a = sample.write("a.mtx", as_array(matrix(1, rows, columns)))
        for flags, inner, outer in (([], columns, rows), (["--transpose"], rows, columns)):
            x = sample.write("x.mtx", as_array(matrix(2, inner, 1)))
            y = sample.write("y.mtx", as_array(matrix(3, 1, outer)))
            run = sample.run("multiply", a, x, y, "--alpha", ALPHA, "--beta", BETA, *flags)
            case = " ".join([name, *flags])
            expect_close(vector_in(run.stdout), stored("gemv")[case], 1e-6 * inner, case)
            run.expect_kernels("gemv.c", 1)


def norm_of_an_outer_product(sample: Sample) -> None:
    a = sample.write("a.mtx", as_array([[u * v for v in (3, 4, 12, 0) * 16] for u in (1, 2, 2) * 25]))
    run = sample.run("norm", a, "--steps", 10)
    expect_close(vector_in(run.stdout), [13 * 4 * 3 * 5], 0.01, "the norm")
    run.expect_kernels("gemv.c", 5, launches=10)
    run.expect_copies(to_device=1.2 * 75 * 64 * 4, to_host=2000)


def forms_of_matrix_market(sample: Sample) -> None:
    for wanted, text in (
        ([3, 7, 5], as_coordinates(3, 3, [(0, 0, 1), (1, 0, 2), (2, 1, 4), (2, 1, 1)], "symmetric")),
        ([-3, -2, 5], "%%MatrixMarket matrix array integer skew-symmetric\n3 3\n1\n2\n3\n"),
        ([6, 11, 14], "%%MatrixMarket matrix array real symmetric\n3 3\n1\n2\n3\n4\n5\n6\n"),
        ([2, 0], "%%matrixmarket MATRIX Coordinate Pattern General\n2 3 2\n1 1\n1 3\n"),
    ):
        expect_close(vector_in(sample.run("multiply", sample.write("a.mtx", text)).stdout), wanted, 0, text)
    sample.expect_same_however_saved("a.mtx", as_coordinates(2, 2, [(0, 1, 2), (1, 0, 3)]), "multiply", "a.mtx")


def bad_files(sample: Sample) -> None:
    good = as_coordinates(2, 2, [(0, 1, 2), (1, 0, 3)])
    for says, text in {
        "a.mtx:1: expected %%MatrixMarket": "1,2\n3,4\n",
        "a.mtx:1: expected real, integer or pattern": good.replace("real", "complex"),
        "a.mtx:5: the row must be a whole number from 1 to 2, not '0'": good.replace("2 1 3", "0 1 3"),
        "a.mtx:5: the value must be a finite number, not '3,5'": good.replace("2 1 3", "2 1 3,5"),
        "a.mtx:4: the file ends before its last entry": good.replace("2 1 3\n", ""),
        "a.mtx:5: a symmetric file holds one triangle": good.replace("general", "symmetric"),
        "a.mtx:6: there are more entries": good + "1 1 1\n",
    }.items():
        sample.expect_refusal(says, "multiply", sample.write("a.mtx", text), "-o", "y.mtx")
    sample.expect_refusal("should be a vector of 2", "multiply", sample.write("a.mtx", good), "a.mtx")


def bad_command_lines(sample: Sample) -> None:
    sample.expect_refusal("the command must be one of multiply|norm, not 'a.mtx'", "a.mtx")
    sample.expect_refusal("--rows must be a whole number", "--rows", 0)
    sample.expect_refusal("'d' is one file too many", "multiply", "a", "b", "c", "d")
    sample.expect_refusal("cannot write absent/y.mtx", "-o", "absent/y.mtx")
    sample.expect_refusal("picture.gif", "--picture", "picture.gif")


def built_in_input(sample: Sample) -> None:
    sample.expect_picture()


if __name__ == "__main__":
    main(
        products_of_openblas,
        norm_of_an_outer_product,
        forms_of_matrix_market,
        bad_files,
        bad_command_lines,
        built_in_input,
    )
