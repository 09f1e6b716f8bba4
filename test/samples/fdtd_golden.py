"""Check fdtd against closed forms: a cavity's modes, Fresnel's reflection, and a boundary that reflects nothing."""

import cmath
import math

from golden import Sample, expect, expect_close, main, rows_of


def cavity_modes(sample: Sample) -> None:
    width, height, steps = 30, 22, 3000
    run = sample.run("pulse", "--width", width, "--height", height, "--layer", 0, "--steps", steps)
    trace = [(time, field * math.sin(math.pi * i / steps) ** 2) for i, (time, field) in enumerate(rows_of(run.stdout))]

    def strength(frequency: float) -> float:
        return abs(sum(field * cmath.exp(2j * math.pi * frequency * time) for time, field in trace[::2]))

    for m, n in ((1, 1), (2, 1), (1, 2)):
        wanted = math.hypot(m / width, n / height) / 2
        _, peak = max((strength(wanted * k / 400), k / 400) for k in range(384, 417))
        expect_close([peak], [1], 0.005, f"mode {m}, {n}, over its frequency")
    run.expect_kernels("fdtd.c", 3, launches=steps)
    run.expect_copies(to_device=1.2 * steps * 31 * 4 + 1e5, to_host=1.2 * steps * 31 * 4)


def boundary_reflects_nothing(sample: Sample) -> None:
    near, far = (
        [field for _, field in rows_of(sample.run("pulse", "--width", side, "--height", side, "--steps", 200).stdout)]
        for side in (20, 110)
    )
    expect(max(far) > 0.005, "no pulse arrives")
    expect_close(near, far, 1e-3 * max(far), "the field beside the layer")


def flat_ground(sample: Sample) -> None:
    flat = sample.write("flat.csv", "x,height\n0,3\n4,3\n10,3\n")
    run = sample.run("scatter", flat, "--angle", 20, "--permittivity", 3, "--resolution", 24, "--periods", 14)
    normal, inside = math.cos(math.radians(20)), math.sqrt(3 - math.sin(math.radians(20)) ** 2)
    fresnel = ((normal - inside) / (normal + inside)) ** 2
    expect_close(run.numbers("reflectivity"), [fresnel], 0.05 * fresnel, "the reflectivity")
    expect_close([max(rows_of(run.stdout), key=lambda row: row[1])[0]], [20], 1.5, "the brightest angle")
    run.expect_kernels("fdtd.c", 5)


def rough_metal_keeps_the_power(sample: Sample) -> None:
    run = sample.expect_picture("scatter", "--metal", "--angle", 10, "--resolution", 12, "--rms", 0.15)
    expect_close(run.numbers("reflectivity"), [1], 0.05, "the reflectivity")
    shares = {angle: coefficient * math.pi / 180 for angle, coefficient in rows_of(run.stdout)}
    expect_close([sum(shares.values())], run.numbers("reflectivity"), 1e-3, "the coefficients' integral")
    expect(sum(share for angle, share in shares.items() if abs(angle - 10) > 12) > 0.2, "little is scattered aside")


def bad_surfaces(sample: Sample) -> None:
    for says, text in {
        "x must rise, and does not in data row 3": "0,0\n9,0\n8,0\n",
        "2 wavelengths long": "0,0\n2,0\n",
        "choose x and the height": "0\n9\n",
    }.items():
        sample.expect_refusal(says, "scatter", sample.write("a.csv", text))


if __name__ == "__main__":
    main(cavity_modes, boundary_reflects_nothing, flat_ground, rough_metal_keeps_the_power, bad_surfaces)
