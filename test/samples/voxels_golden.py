"""Check voxels on exact quarter turns and on a sphere's volume, and the MetaImage reader."""

import itertools
import math
import struct

from golden import Sample, expect, expect_close, main, noise, rows_of
from meta_image import ball, header, meta_image

N = 7
SIDES = (N, N, N)
VALUES = [int(256 * u) for u in noise(1, N**3)]
AS_IT_IS = ["--side", N, "--samples", 1, "--low", 0, "--high", 255, "--gamma", 1, "-o", "out"]


def quarter_turns(sample: Sample) -> None:
    volume = sample.write("a.mha", meta_image(SIDES, "B", VALUES))
    for axis in range(3):
        run = sample.run(volume, *AS_IT_IS, "--frames", 4, "--axis", "xyz"[axis])
        places = [[x, y, z] for z, y, x in itertools.product(range(N), repeat=3)]
        wanted = [0] * (4 * N**3)
        for frame in range(4):
            for place, value in zip(places, VALUES, strict=True):
                wanted[((frame * N + place[2]) * N + place[1]) * N + place[0]] = value
                a, b = (axis + 1) % 3, (axis + 2) % 3
                place[a], place[b] = N - 1 - place[b], place[a]
        expect(list((sample.folder / "out").read_bytes()) == wanted, f"other frames about {'xyz'[axis]}")
        run.expect_kernels("resample.c", 1)


def volume_of_a_sphere(sample: Sample) -> None:
    sides, spacing = (40, 32, 20), (1, 1.25, 2)
    volume = sample.write("a.mha", meta_image(sides, "f", ball(sides, spacing, (4, -2, 3), 12), spacing))
    run = sample.run(volume, "--side", 10, "--frames", 7, "--samples", 4, "--gamma", 1, "--axis", "y")
    wanted = 4 / 3 * math.pi * (12 / 4) ** 3
    expect_close([load for _, load in rows_of(run.stdout)], [wanted] * 7, 0.015 * wanted, "the lit LEDs")


def forms_of_meta_image(sample: Sample) -> None:
    (sample.folder / "scans").mkdir()
    sample.write("scans/the data.raw", struct.pack(f">{N**3}h", *(value - 1000 for value in VALUES)))
    apart = "BinaryDataByteOrderMSB = True\n" + header(SIDES, "h", data_file="the data.raw")
    for name, contents, low in (
        ("a.mha", meta_image(SIDES, "H", [value + 40000 for value in VALUES]), 40000),
        ("a.mha", meta_image(SIDES, "d", VALUES), 0),
        ("scans/a.mhd", apart, -1000),
    ):
        sample.run(sample.write(name, contents), *AS_IT_IS, "--frames", 1, "--low", low, "--high", low + 255)
        expect(list((sample.folder / "out").read_bytes()) == VALUES, f"other values from {low}")
    sample.expect_same_however_saved("scans/a.mhd", apart, "scans/a.mhd", "--side", 4, "--frames", 2)


def bad_files(sample: Sample) -> None:
    good = meta_image(SIDES, "B", VALUES)
    for says, contents in {
        "a.mha: this is not a MetaImage file": b"NRRD0004\n",
        "a.mha:2: NDims must be": good.replace(b"NDims = 3", b"NDims = 2"),
        "a.mha:4: save the volume as binary data, without compression": good.replace(b"= False", b"= True"),
        "a.mha:5: a spacing must be": good.replace(b"1 1 1", b"1 0 1"),
        "a.mha: there are 342 bytes of data": good[:-1],
        "cannot read absent.raw": header(SIDES, "B", data_file="absent.raw").encode(),
        "set --low and --high apart": meta_image(SIDES, "B", [5] * N**3),
    }.items():
        sample.expect_refusal(says, sample.write("a.mha", contents), "-o", "out")


def built_in_input(sample: Sample) -> None:
    sample.expect_picture("--side", 8, "--frames", 3)


if __name__ == "__main__":
    main(quarter_turns, volume_of_a_sphere, forms_of_meta_image, bad_files, built_in_input)
