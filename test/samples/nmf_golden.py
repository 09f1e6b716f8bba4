"""Check nmf against scikit-learn on the digits, and on a mixture of two known sounds."""

import math
import struct
from array import array

from golden import DATA, Sample, expect, expect_close, main, rows_of, stored

RATE, LENGTH = 8000, 6000
ROWS, RANK, STEPS = 300, 6, 20


def wav(data: bytes, kind: int = 1, bits: int = 16, channels: int = 1) -> bytes:
    """With a chunk of odd length before the others."""
    width = channels * bits // 8
    about = struct.pack("<4sIHHIIHH", b"fmt ", 16, kind, channels, RATE, RATE * width, width, bits)
    body = b"WAVELIST\1\0\0\0x\0" + about + struct.pack("<4sI", b"data", len(data)) + data
    return b"RIFF" + struct.pack("<I", len(body)) + body


def integers(samples: list[float], width: int) -> bytes:
    return b"".join(round(x * 2 ** (8 * width - 1)).to_bytes(width, "little", signed=True) for x in samples)


def samples_in(sample: Sample, name: str) -> list[float]:
    return list(array("f", (sample.folder / name).read_bytes()[44:]))


def note(pitch: float, period: int) -> list[float]:
    waves = (sum(math.sin(2 * math.pi * k * pitch * i / RATE) / k for k in (1, 2, 3)) for i in range(LENGTH))
    return [0.2 * wave * math.sin(math.pi * i / period) ** 4 for i, wave in enumerate(waves)]


def residuals_of_scikit_learn(sample: Sample) -> None:
    text = "".join((DATA / "digits/digits.csv").read_text().splitlines(keepends=True)[:ROWS])
    for loss, wanted in stored("nmf").items():
        options = ["--columns", "1-64", "--rank", RANK, "--steps", STEPS, "--loss", loss, "-o", "out"]
        run = sample.run("factor", sample.write("digits.csv", text), *options)
        expect_close(run.numbers("residual"), [wanted["residual"]], 1e-4 * wanted["residual"], loss)
        expect_close(rows_of((sample.folder / "out-h.csv").read_text())[0], wanted["first row of H"], 1e-3, loss)
        run.expect_kernels("nmf.c", 3, launches=STEPS)
        run.expect_copies(to_device=1.3 * ROWS * 64 * 4, to_host=0.3 * ROWS * 64 * 4)


def planted_sources(sample: Sample) -> None:
    sources = [note(300, 2000), note(1100, 1500)]
    mixture = [a + b for a, b in zip(*sources, strict=True)]
    sample.write("mix.wav", wav(integers(mixture, 2)))
    for loss in ("kl", "euclidean"):
        run = sample.run("separate", "mix.wav", "--rank", 2, "--window", 128, "--steps", 30, "--loss", loss, "-o", "s")
        parts = [samples_in(sample, f"s-{k}.wav") for k in (1, 2)]
        expect_close([a + b for a, b in zip(*parts, strict=True)], mixture, 1e-4, "the sum of the sources")
        for source in sources:
            error = min(math.dist(source, part) for part in parts) / math.hypot(*source)
            expect(error < 0.1, f"{loss}: a source is off by {error:.0%}")
        run.expect_kernels("spectrogram.c", 4)


def encodings(sample: Sample) -> None:
    wanted = [k / 8 for k in (0, 3, -8, 7, -1) * 8]
    for contents in (
        wav(bytes(round(128 * x + 128) for x in wanted), bits=8),
        wav(integers(wanted, 3), bits=24),
        wav(integers(wanted, 4), bits=32),
        wav(array("f", [y for x in wanted for y in (2 * x, 0)]).tobytes(), kind=3, bits=32, channels=2),
        wav(array("d", wanted).tobytes(), kind=3, bits=64),
    ):
        sample.run("separate", sample.write("a.wav", contents), "--rank", 1, "--window", 16, "--steps", 1, "-o", "s")
        expect_close(samples_in(sample, "s-1.wav"), wanted, 1e-5, "the one source")
    sample.run("separate", sample.write("silence.wav", wav(bytes(80))), "--window", 16, "--steps", 3, "-o", "s")
    expect_close(samples_in(sample, "s-1.wav"), [0] * 40, 0, "silence")


def bad_files(sample: Sample) -> None:
    for says, contents in {
        "a.wav: this is not a WAV file": b"ID3 and so on",
        "a.wav: the file is cut short, by 2 bytes": wav(bytes(8))[:-2],
        "save it as PCM": wav(bytes(8), kind=7, bits=8),
        "a.wav: there is no sound": wav(b""),
    }.items():
        sample.expect_refusal(says, "separate", sample.write("a.wav", contents), "-o", "s")
    sample.expect_refusal("data row 2 has -1 in column 1", "factor", sample.write("a.csv", "1,2\n-1,2\n"))
    sample.expect_refusal("a power of two", "--window", 100)


def built_in_input(sample: Sample) -> None:
    sample.expect_picture("--seconds", 0.3, "--steps", 2)


if __name__ == "__main__":
    main(residuals_of_scikit_learn, planted_sources, encodings, bad_files, built_in_input)
