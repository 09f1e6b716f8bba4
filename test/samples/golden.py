"""What the samples' golden tests share. It needs only Python's standard library, as they also run from a bundle."""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parents[2] / "samples/data"


class MismatchError(Exception):
    pass


def expect(condition: object, message: str) -> None:
    if not condition:
        raise MismatchError(message)


def expect_close(found: Sequence[float], wanted: Sequence[float], tolerance: float, what: str) -> None:
    """The tolerance is absolute."""
    expect(len(found) == len(wanted), f"{what}: {len(found)} numbers, not {len(wanted)}")
    for i, (ours, theirs) in enumerate(zip(found, wanted, strict=True)):
        expect(abs(ours - theirs) <= tolerance, f"{what}: number {i} is {ours}, not {theirs}")


def stored(name: str) -> Any:
    """What a public library gave on the inputs that a golden test makes."""
    return json.loads((DATA / f"expected/{name}.json").read_text())


def noise(seed: int, count: int) -> list[float]:
    """From 0 to 1. Python keeps this sequence the same in every version."""
    generator = random.Random(seed)
    return [generator.random() for _ in range(count)]


def rows_of(text: str) -> list[list[float]]:
    """The lines of a table that start with a number."""
    lines = [line for line in text.splitlines() if re.match(r"\s*-?\d", line)]
    return [[float(word) for word in line.replace(",", " ").split()] for line in lines]


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@dataclass(frozen=True)
class Run:
    stdout: str
    stderr: str
    profile: dict[str, Any] | None  # none for a sequential build

    def numbers(self, label: str) -> list[float]:
        """Those after "label:" on a line of standard output."""
        found = re.search(rf"^{label}:(.*)$", self.stdout, re.MULTILINE)
        if not found:
            raise MismatchError(f"no '{label}' in: {self.stdout[:200]}")
        return [float(word) for word in re.findall(r"-?\d[\d.]*(?:e[-+]?\d+)?", found[1])]

    def expect_kernels(self, file: str, count: int, launches: int = 1) -> None:
        """At least `count` loops of this source file each ran so many times, as kernels of several threads."""
        if self.profile is not None:
            lines = {
                kernel["line"]
                for kernel in self.profile["kernels"]
                if Path(kernel["file"]).name == file and kernel["launches"] >= launches and kernel["threads"] > 1
            }
            expect(len(lines) >= count, f"{len(lines)} loops of {file} ran as kernels {launches}+ times, not {count}")

    def expect_devices(self, count: int) -> None:
        """The widest kernel ran on so many devices."""
        if self.profile is not None:
            widest = max(kernel["devices"] for kernel in self.profile["kernels"])
            expect(widest == count, f"the widest kernel ran on {widest} devices, not {count}")

    def expect_copies(self, to_device: float, to_host: float) -> None:
        """At most so many bytes were copied."""
        if self.profile is not None:
            for field, most in (("bytes_to_device", to_device), ("bytes_to_host", to_host)):
                expect(self.profile[field] <= most, f"{field} is {self.profile[field]}, and should be at most {most}")


@dataclass(frozen=True)
class Sample:
    program: Path
    sequential: bool
    full: bool
    folder: Path  # scratch, where the program runs

    def call(self, arguments: Sequence[object], launcher: Sequence[str] = (), **variables: str) -> tuple[int, Run]:
        path = self.folder / "profile.json"
        path.unlink(missing_ok=True)
        result = subprocess.run(
            [*launcher, self.program, *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, "GPUCC_DEVICE": "gpu", "GPUCC_PROFILE": str(path), **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        profile = json.loads(path.read_text()) if path.exists() else {"kernels": []}
        path.unlink(missing_ok=True)
        return result.returncode, Run(result.stdout, result.stderr, None if self.sequential else profile)

    def run(self, *arguments: object, **variables: str) -> Run:
        status, run = self.call(arguments, (), **variables)
        expect(status == 0, f"{' '.join(map(str, arguments))} exited with {status}: {run.stderr}")
        return run

    def expect_refusal(self, says: str, *arguments: object) -> None:
        """The program exits with 1, says this, and writes nothing."""
        before = set(self.folder.rglob("*"))
        status, run = self.call(arguments)
        expect(status == 1 and says in run.stderr, f"expected '{says}', but got status {status} and: {run.stderr}")
        expect(not run.stdout and set(self.folder.rglob("*")) == before, f"there is output beside '{says}'")

    def expect_same_however_saved(self, name: str, text: str, *arguments: object) -> None:
        """The program prints the same when the file `name`, which is among the arguments, is saved in other ways."""
        self.write(name, text)
        wanted = self.run(*arguments).stdout
        for way, contents in {
            "by Windows": "\ufeff" + text.replace("\n", "\r\n"),
            "with empty lines and no last newline": text.replace("\n", "\n\n").rstrip("\n"),
        }.items():
            self.write(name, contents)
            expect(self.run(*arguments).stdout == wanted, f"{name}, saved {way}, gives another result")

    def expect_picture(self, *arguments: object) -> Run:
        """With --picture the program draws something."""
        run = self.run(*arguments, "--picture", "picture.ppm")
        expect(len(set(read_picture(self.folder / "picture.ppm").values)) > 2, "the picture is blank")
        return run

    def write(self, name: str, contents: str | bytes) -> str:
        (self.folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name


def main(*checks: Callable[[Sample], None]) -> None:
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--sequential", action="store_true", help="the program was built by plain cc")
    parser.add_argument("--full", action="store_true", help="add the sizes that are too slow for the emulator")
    options = parser.parse_args()
    failures = 0
    for check in checks:
        with tempfile.TemporaryDirectory() as folder:
            try:
                check(Sample(options.program.absolute(), options.sequential, options.full, Path(folder)))
            except MismatchError as error:
                print(f"FAIL {check.__name__}: {error}", flush=True)
                failures += 1
    print(f"{len(checks) - failures} of {len(checks)} checks pass")
    sys.exit(int(failures > 0))


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    values: Sequence[int]  # row by row, with a pixel's channels side by side
    maximum: int = 255

    def netpbm(self) -> bytes:
        kind = 5 if len(self.values) == self.width * self.height else 6
        body = bytes(self.values) if self.maximum < 256 else b"".join(v.to_bytes(2, "big") for v in self.values)
        return b"P%d\n%d %d\n%d\n" % (kind, self.width, self.height, self.maximum) + body

    def crop(self, left: int, top: int, width: int, height: int) -> "Picture":
        channels = len(self.values) // (self.width * self.height)
        starts = [(y * self.width + left) * channels for y in range(top, top + height)]
        return Picture(
            width, height, [v for at in starts for v in self.values[at : at + width * channels]], self.maximum
        )


def paeth(left: int, above: int, corner: int) -> int:
    return min((left, above, corner), key=lambda value: abs(left + above - corner - value))


def png_pixels(data: bytes, step: int, row_size: int) -> bytes:
    at, stream = 8, b""
    while at < len(data):
        size = int.from_bytes(data[at : at + 4], "big")
        if data[at + 4 : at + 8] == b"IDAT":
            stream += data[at + 8 : at + 8 + size]
        at += size + 12
    stream = zlib.decompress(stream)
    rows = [bytearray(step + row_size)]
    for start in range(0, len(stream), row_size + 1):
        kind, above, row = stream[start], rows[-1], bytearray(step) + stream[start + 1 : start + 1 + row_size]
        for x in range(step, len(row) if kind else 0):
            left = row[x - step]
            guess = (
                paeth(left, above[x], above[x - step])
                if kind == 4
                else (left, above[x], (left + above[x]) // 2)[kind - 1]
            )
            row[x] = (row[x] + guess) % 256
        rows.append(row)
    return b"".join(row[step:] for row in rows[1:])


def read_picture(path: Path) -> Picture:
    """A raw PGM or PPM file with no comments, or a grey or RGB PNG file that is not interlaced."""
    data = path.read_bytes()
    if data.startswith(b"\x89PNG"):
        width, height = (int.from_bytes(data[at : at + 4], "big") for at in (16, 20))
        maximum, step = 2 ** data[24] - 1, data[24] // 8 * (3 if data[25] == 2 else 1)
        body = png_pixels(data, step, step * width)
    else:
        _, size, limit, body = data.split(b"\n", 3)
        (width, height), maximum = map(int, size.split()), int(limit)
    values = body if maximum < 256 else [256 * high + low for high, low in zip(body[::2], body[1::2], strict=True)]
    return Picture(width, height, values, maximum)
