"""One turn of 360 beams, each of 64 pulses of 2,048 samples, with a chirp of 128"""

from pathlib import Path


def scanning(beams: int, pulses: int = 64, samples: int = 2048, chips: int = 128) -> list[str]:
    return f"--beams {beams} --pulses {pulses} --samples {samples} --chips {chips}".split()


def prepare(folder: Path, small: bool) -> list[str]:
    return [*scanning(12, 16, 90, 16), "--picture", "display.ppm"] if small else scanning(360)


def check(folder: Path, stdout: str) -> None:
    assert len(stdout.splitlines()) == 1 + 12, f"there are not 12 targets: {stdout}"
