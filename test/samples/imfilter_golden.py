"""Check that imfilter reproduces OpenCV's and SciPy's results on the camera photograph, from kernels."""

import csv
import hashlib

from golden import DATA, Picture, Sample, expect, main, read_picture

CAMERA = DATA / "camera.png"


def exact_results(sample: Sample) -> None:
    with (DATA / "camera-exact.tsv").open(newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    expect(len(rows) == 27, "the table of hashes is incomplete")
    for row in rows:
        canny = row["filter"] == "canny"
        options = ["--low", 50, "--high", 150] if canny else ["--size", row["parameters"].split("x")[0]]
        run = sample.run(row["filter"], *options, CAMERA, "out.pgm")
        written = (sample.folder / "out.pgm").read_bytes()
        expect(
            hashlib.sha256(written).hexdigest() == row["sha256_of_pgm"],
            f"{row['filter']} {row['parameters']}: the pixels sum to {sum(written[-512 * 512 :])}, "
            f"against {row['pixel_sum']}",
        )
        run.expect_kernels("canny.c" if canny else "filters.c", 1)
        run.expect_copies(to_device=3 * 512 * 512, to_host=2 * 512 * 512)


def filtered(sample: Sample, picture: Picture, *options: object) -> Picture:
    sample.run(*options, sample.write("in.pgm", picture.netpbm()), "out.png")
    return read_picture(sample.folder / "out.png")


def blurs_of_opencv(sample: Sample) -> None:
    for name, options in {
        "gauss9-s1.5": ["gaussian", "--sigma", 1.5],
        "bilateral9-c25-s3": ["bilateral", "--sigma-color", 25, "--sigma-space", 3],
    }.items():
        sample.run(*options, "--size", 9, CAMERA, "out.pgm").expect_kernels("smoothing.c", 1)
        ours, theirs = read_picture(sample.folder / "out.pgm"), read_picture(DATA / f"expected/camera-{name}.png")
        errors = [abs(a - b) for a, b in zip(ours.values, theirs.values, strict=True)]
        expect(max(errors) <= 1 and sum(errors) < 0.02 * len(errors), f"{name}: {sum(errors)} levels differ in all")


def opening_and_closing(sample: Sample) -> None:
    part = read_picture(DATA / "camera.pgm").crop(200, 100, 70, 45)
    for name, first, second in (("open", "erode", "max"), ("close", "dilate", "min")):
        steps = filtered(sample, filtered(sample, part, first, "--size", 5), second, "--size", 5)
        expect(filtered(sample, part, name, "--size", 5) == steps != part, f"{name} is not {first}, then {second}")


def sixteen_bits(sample: Sample) -> None:
    """A picture scaled to 16 bits gives the scaled result, but for rounding."""
    part = read_picture(DATA / "camera.pgm").crop(200, 100, 70, 45)
    wide = Picture(part.width, part.height, [257 * value for value in part.values], 65535)
    for name in ("min", "max", "median", "mode", "open", "sobel", "mean", "midpoint", "trimmed", "stddev", "binomial"):
        ours, narrow = filtered(sample, wide, name), filtered(sample, part, name)
        errors = [abs(a - 257 * b) for a, b in zip(ours.values, narrow.values, strict=True)]
        expect(ours.maximum == 65535 and max(errors) <= 129, f"{name} is off by {max(errors)} at 16 bits")


def in_pieces(sample: Sample) -> None:
    """On three devices, and in less memory than the picture takes, the result is the same."""
    source = sample.write("in.pgm", read_picture(DATA / "camera.pgm").crop(200, 0, 100, 500).netpbm())
    for options in (["median", "--size", 5, "--border", "mirror"], ["mean", "--border", "wrap"], ["open"], ["canny"]):
        sample.run(*options, source, "whole.pgm")
        shared = sample.run(*options, source, "shared.pgm", GPUCC_DEVICES="0,0,0")
        limited = sample.run(*options, source, "limited.pgm", GPUCC_MEMORY_LIMIT="48K")
        pictures = {(sample.folder / f"{name}.pgm").read_bytes() for name in ("whole", "shared", "limited")}
        expect(len(pictures) == 1, f"{options[0]} differs in pieces")
        shared.expect_devices(3)
        expect(not limited.profile or limited.profile["peak_device_bytes"] <= 48 << 10, "the limit is not kept")


if __name__ == "__main__":
    main(exact_results, blurs_of_opencv, opening_and_closing, sixteen_bits, in_pieces)
