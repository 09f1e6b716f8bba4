"""Check register against the chords of a sphere, and on planted poses and warps."""

import math

from golden import DATA, Picture, Sample, expect, expect_close, main, read_picture, rows_of
from meta_image import ball, meta_image


def chords_of_a_sphere(sample: Sample) -> None:
    sides, spacing, radius, size, pixel = (40, 32, 27), (2, 2.5, 3), 25, 32, 2.5
    water = [1000 * share - 1000 for share in ball(sides, spacing, (10, 0, 0), radius)]
    volume = sample.write("ball.mha", meta_image(sides, "f", water, spacing))
    turned = (10 * math.cos(math.radians(6)) - 3, 0, 2 - 10 * math.sin(math.radians(6)))
    for pose, centre, field in (
        ("0,0,90,4,30,-6", (4, 40, -6), []),
        ("0,6,0,-3,0,2", turned, []),
        ("0,6,0,-3,0,2", turned, ["--field", 4, "--field-size", 48]),
    ):
        options = ["--pose", pose, "--size", size, "--pixel", pixel, "--distance", 300, *field]
        run = sample.run("render", volume, *options, "-o", "out.pgm")
        for i, level in enumerate(read_picture(sample.folder / "out.pgm").values):
            ray = ((i % size - 15.5) * pixel, 300, (15.5 - i // size) * pixel)
            to_centre = (centre[0], centre[1] + 300, centre[2])
            along = sum(a * b for a, b in zip(ray, to_centre, strict=True)) / math.hypot(*ray)
            miss = math.sqrt(math.hypot(*to_centre) ** 2 - along**2)
            if abs(miss - radius) > 5:
                chord = 2 * math.sqrt(max(radius**2 - miss**2, 0))
                expect_close([level / 5000 / 0.02], [chord], 1, f"the chord at pixel {i}, with {options}")
        run.expect_kernels("radiograph.c", 2 if field else 1)


def planted_pose(sample: Sample) -> None:
    voxels, size = (96, 192) if sample.full else (20, 32)
    scene = ["--voxels", voxels, "--size", size]
    for measure in ("ncc", "ssd", "mi", "pi", "gd", "gc"):
        run = sample.run("pose", *scene, "--measure", measure)
        expect_close(run.numbers("degrees"), [3.3, -4.4, 2.7], 0.7, f"the angles by {measure}")
        expect_close(run.numbers("shift")[::2], [5.5, -3.1], 0.5, f"the shifts by {measure}")
        run.expect_kernels("similarity.c", 1 + (measure in ("mi", "pi", "gd")), launches=90)
        run.expect_copies(to_device=8 * voxels**3 + 4e6, to_host=8 * size**2 + 4e6)


def pose_from_files_and_a_field(sample: Sample) -> None:
    sides, spacing = (20, 20, 20), (5, 5, 5)
    balls = [ball(sides, spacing, centre, 14) for centre in ((-22, 22, 18), (24, -24, 12), (0, 8, -26))]
    volume = sample.write(
        "a.mha", meta_image(sides, "h", [round(2000 * sum(v)) - 1000 for v in zip(*balls, strict=True)], spacing)
    )
    sample.run("render", volume, "--size", 32, "--pose", "-2.6,3.4,1.7,-4.3,0,2.9", "-o", "given.png")
    run = sample.expect_picture("pose", volume, "given.png", "--field", 8, "--field-size", 48)
    expect_close(run.numbers("degrees"), [-2.6, 3.4, 1.7], 0.5, "the angles")
    expect_close(run.numbers("shift")[::2], [-4.3, 2.9], 0.3, "the shifts")
    run.expect_copies(to_device=50000, to_host=50000)


def planted_warp(sample: Sample) -> None:
    camera, side = read_picture(DATA / "camera.pgm"), 128

    def shift(x: float, y: float) -> tuple[float, float]:
        return 3 * math.sin(y / 40), 2 - x / 30

    def shade(x: float, y: float) -> int:
        at, across, down = 512 * int(y) + int(x), x % 1, y % 1
        top, bottom = (camera.values[i] * (1 - across) + camera.values[i + 1] * across for i in (at, at + 512))
        return round(top * (1 - down) + bottom * down)

    places = [(x, y) for y in range(side) for x in range(side)]
    fixed = [shade(210 + x + shift(x, y)[0], 100 + y + shift(x, y)[1]) for x, y in places]
    moving = camera.crop(210, 100, side, side)
    files = sample.write("fixed.pgm", Picture(side, side, fixed).netpbm()), sample.write("moving.pgm", moving.netpbm())
    run = sample.expect_picture("slides", *files, "--block", 16, "--radius", 4, "-o", "aligned.pgm")
    errors = sorted(math.dist((dx, dy), shift(x, y)) for x, y, dx, dy in rows_of(run.stdout))
    expect(len(errors) == 64 and errors[32] < 0.25, f"the median error is {errors[32]} pixels")
    after = math.dist(read_picture(sample.folder / "aligned.pgm").values, fixed)
    expect(after < 0.3 * math.dist(moving.values, fixed), "the aligned slide is little nearer")
    run.expect_kernels("blocks.c", 4, launches=3)


def bad_input(sample: Sample) -> None:
    small = sample.write("small.pgm", Picture(8, 8, [0] * 64).netpbm())
    sample.expect_refusal("they must be the same", "slides", small, DATA / "camera.pgm")
    sample.expect_refusal("smaller than a --block", "slides", small, small)
    sample.expect_refusal("at least 16 x 16", "pose", "absent.mha", small)
    sample.expect_refusal("--pose must be three angles", "render", "--pose", "1,2,3", "-o", "out.png")


if __name__ == "__main__":
    main(chords_of_a_sphere, planted_pose, pose_from_files_and_a_field, planted_warp, bad_input)
