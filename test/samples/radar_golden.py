"""Check radar against NumPy's correlation and FFT, and on planted targets."""

import cmath
import math
import statistics
from array import array

from golden import Sample, expect, expect_close, main, noise, read_picture, rows_of, stored

PULSES, SAMPLES, CHIPS = 16, 120, 24
SHAPE = ["--pulses", PULSES, "--samples", SAMPLES, "--chips", CHIPS]
# Each has a beam, a range, a Doppler bin and an amplitude. The last stands still, on top of the first.
TARGETS = [(0, 30, 3, 120), (0, 75, -6, 120), (2, 2, 7, 150), (3, 96, -4, 150), (0, 30, 0, 20000)]


def scan(beams: int) -> list[complex]:
    values = [statistics.NormalDist(0, 40).inv_cdf(u) for u in noise(1, 2 * beams * PULSES * SAMPLES)]
    echoes = [complex(i, q) for i, q in zip(values[::2], values[1::2], strict=True)]
    for beam, start, doppler, amplitude in (target for target in TARGETS if target[0] < beams):
        for pulse in range(PULSES):
            for chip in range(CHIPS):
                phase = 0.8 * (chip - (CHIPS - 1) / 2) ** 2 / CHIPS + 2 * doppler * pulse / PULSES
                echoes[(beam * PULSES + pulse) * SAMPLES + start + chip] += cmath.rect(amplitude, math.pi * phase)
    return [complex(round(echo.real), round(echo.imag)) for echo in echoes]


def write_scan(sample: Sample, beams: int) -> str:
    return sample.write("a.sc16", array("h", [int(part) for z in scan(beams) for part in (z.real, z.imag)]).tobytes())


def map_of_numpy(sample: Sample) -> None:
    run = sample.run(write_scan(sample, 1), *SHAPE, "--map", "map.csv")
    found = [math.sqrt(power) for row in rows_of((sample.folder / "map.csv").read_text()) for power in row]
    expect_close(found, stored("radar")["amplitudes"], 1, "the amplitudes")
    run.expect_kernels("process.c", 4)


def planted_targets(sample: Sample) -> None:
    units = ["--sample-rate", 2e6, "--pulse-rate", 1600, "--wavelength", 0.1]
    run = sample.run(write_scan(sample, 4), *SHAPE, *units, "--picture", "display.ppm")
    found = [value for row in rows_of(run.stdout) for value in row[:3]]
    wanted = [
        value for beam, start, doppler, _ in TARGETS[:-1] for value in (90 * beam, 0.0749481 * start, 5 * doppler)
    ]
    expect_close(found, wanted, 1e-3, "the targets")
    run.expect_kernels("display.c", 2)

    display = read_picture(sample.folder / "display.ppm")
    expect((display.width, display.height) == (1280, 1024), "the display has another size")
    north = 512 - round(484 * 75 / 97)
    graticule, video, symbol = (
        list(display.crop(x, y, 1, 1).values) for x, y in ((512, 512 + 484), (511, north), (524, north))
    )
    expect(graticule[2] >= 120 and video[1] > 240 and symbol == [110, 200, 255], f"{graticule}, {video} and {symbol}")


def bad_input(sample: Sample) -> None:
    sample.expect_refusal(
        "a.sc16: its 100 bytes are not whole beams of 7680", sample.write("a.sc16", bytes(100)), *SHAPE
    )
    sample.expect_refusal("a power of two", "--pulses", 12)
    sample.expect_refusal("at least 39 more than --chips", "--samples", 50)
    expect(not rows_of(sample.run(sample.write("a.sc16", bytes(7680)), *SHAPE).stdout), "silence has targets")


if __name__ == "__main__":
    main(map_of_numpy, planted_targets, bad_input)
