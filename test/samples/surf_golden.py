"""Check surf against direct sums of pixels, and on a photograph that is turned and scaled by known amounts."""

import cmath
import math

from golden import DATA, Picture, Sample, expect, expect_close, main, read_picture, rows_of

CAMERA = read_picture(DATA / "camera.pgm")


def shade_at(place: complex) -> int:
    x, y = math.floor(place.real), math.floor(place.imag)
    across, down = place.real - x, place.imag - y
    top, bottom = (
        CAMERA.values[at] * (1 - across) + CAMERA.values[at + 1] * across for at in (512 * y + x, 512 * y + x + 512)
    )
    return round(top * (1 - down) + bottom * down)


def known_rotation_and_scale(sample: Sample) -> None:
    side, corner, middle = 200, 160 + 90j, 99.5 + 99.5j
    first = sample.write("a.pgm", CAMERA.crop(160, 90, side, side).netpbm())
    for degrees, scale in ((35, 1.25), (-120, 0.85)):
        factor = cmath.rect(scale, math.radians(degrees))
        pixels = [
            shade_at(corner + middle + (complex(x, y) - middle) / factor) for y in range(side) for x in range(side)
        ]
        run = sample.run(first, sample.write("b.pgm", Picture(side, side, pixels).netpbm()), "--threshold", 20)
        expect_close(run.numbers("rotation"), [degrees], 0.5, "the rotation")
        expect_close(run.numbers("scale"), [scale], 0.01, "the scale")
        shift = middle - factor * middle
        expect_close(run.numbers("shift"), [shift.real, shift.imag], 2, "the shift")
        run.expect_kernels("surf.c", 7)
        run.expect_copies(to_device=8 * side * side, to_host=4 * side * side)


def response(picture: Picture, x: int, y: int, lobe: int) -> float:
    xx = yy = xy = 0
    span = range(-(3 * lobe // 2), 3 * lobe // 2 + 1)
    for j in span:
        for i in span:
            pixel = picture.values[(y + j) * picture.width + x + i]
            xx += pixel * (abs(j) < lobe) * (-2 if abs(i) <= lobe // 2 else 1)
            yy += pixel * (abs(i) < lobe) * (-2 if abs(j) <= lobe // 2 else 1)
            xy += pixel * (max(abs(i), abs(j)) <= lobe) * ((i * j > 0) - (i * j < 0))
    return (xx * yy - 0.81 * xy * xy) / (3 * lobe) ** 4


def responses_of_direct_sums(sample: Sample) -> None:
    picture = CAMERA.crop(200, 100, 131, 97)
    points = rows_of(sample.run(sample.write("a.pgm", picture.netpbm())).stdout)
    finest = [point for point in points if point[2] < 0.4 * 7]
    expect(len(finest) > 10, f"there are {len(finest)} key points in the first octave")
    for x, y, scale, _, found in finest:
        wanted = response(picture, round(x), round(y), 5 if scale < 0.4 * 6 else 7)
        expect_close([found], [wanted], 1e-4 * wanted, f"the response at {x}, {y}")


def nothing_to_match(sample: Sample) -> None:
    for side in (1, 40):
        flat = sample.write("flat.pgm", Picture(side, side, [9] * side * side).netpbm())
        expect(not rows_of(sample.run(flat).stdout), "a flat image has key points")
        sample.expect_refusal("only 0 matches agree", flat, flat, "--picture", "out.png")


def built_in_input(sample: Sample) -> None:
    expect_close(sample.expect_picture("--size", 160).numbers("rotation"), [25], 0.5, "the rotation")


if __name__ == "__main__":
    main(known_rotation_and_scale, responses_of_direct_sums, nothing_to_match, built_in_input)
