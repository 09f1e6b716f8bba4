"""Check walsh against the product of Hadamard matrices."""

import itertools
import math

from golden import DATA, Picture, Sample, expect, expect_close, main, read_picture, rows_of

Matrix = list[list[float]]


def hadamard(n: int, order: str) -> Matrix:
    rows = [[(-1.0) ** (i & j).bit_count() for j in range(n)] for i in range(n)]
    return rows if order == "natural" else sorted(rows, key=lambda row: sum(a != b for a, b in itertools.pairwise(row)))


def times_transposed(a: Matrix, b: Matrix) -> Matrix:
    return [[sum(x * y for x, y in zip(row, other, strict=True)) for other in b] for row in a]


def hadamard_product(sample: Sample) -> None:
    picture = read_picture(DATA / "camera.pgm").crop(200, 150, 64, 16)
    pixels = [[float(value) for value in picture.values[y * 64 : (y + 1) * 64]] for y in range(16)]
    for order in ("natural", "sequency"):
        run = sample.run(sample.write("in.pgm", picture.netpbm()), "--coefficients", "out.csv", "--order", order)
        wanted = times_transposed(hadamard(16, order), times_transposed(hadamard(64, order), pixels))
        expect(rows_of((sample.folder / "out.csv").read_text()) == wanted, f"other coefficients in {order} order")
        kept = sum(abs(value) >= 16 * 32 for row in wanted for value in row)
        expect_close(rows_of(run.stdout)[0][:2], [16, kept], 0, "the threshold and the coefficients kept")
        run.expect_kernels("walsh.c", 4)


def inverse_is_exact(sample: Sample) -> None:
    camera = read_picture(DATA / "camera.pgm")
    for picture in (camera if sample.full else camera.crop(90, 80, 100, 37), Picture(1, 1, [77])):
        run = sample.run(sample.write("in.pgm", picture.netpbm()), "--threshold", 0, "-o", "out.png")
        expect(list(read_picture(sample.folder / "out.png").values) == list(picture.values), "another image")
        run.expect_copies(to_device=2 * len(picture.values) + 1000, to_host=len(picture.values) + 1000)


def only_the_mean_is_left(sample: Sample) -> None:
    colours = Picture(2, 2, [65535, 0, 0, 0, 65535, 0, 0, 0, 65535, 65535, 65535, 65535], 65535)
    run = sample.run(sample.write("in.ppm", colours.netpbm()), "--threshold", 200, "-o", "out.pgm")
    expect_close(read_picture(sample.folder / "out.pgm").values, [128] * 4, 0, "the restored pixels")
    expect_close(rows_of(run.stdout)[0], [200, 1, math.dist([76, 150, 29, 255], [128] * 4) / 2], 1e-4, "the loss")


def built_in_input(sample: Sample) -> None:
    rows = rows_of(sample.expect_picture("--size", 64, "--thresholds", 3).stdout)
    expect(all(a[1] > b[1] and a[2] < b[2] for a, b in itertools.pairwise(rows)), f"the losses are {rows}")
    sample.expect_refusal("bad.png", sample.write("bad.png", "text"), "-o", "out.png")


if __name__ == "__main__":
    main(hadamard_product, inverse_is_exact, only_the_mean_is_left, built_in_input)
