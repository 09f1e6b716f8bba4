#!/usr/bin/env python3
"""Build a sample with --check for the emulator, and run its jobs at their small sizes. It must find nothing."""

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path

from time_samples import Job, job_names

from process import CheckError, succeed  # isort: skip

FINDING = re.compile(r"\.[ch]:\d+")


def check(build: Path, name: str, folder: Path) -> None:
    sample = json.loads((build / f"samples/{name}.json").read_text())
    flags = ["--check", "--backend=emu", "-O1", "-D_GNU_SOURCE"]
    program = folder / name
    built = succeed([build / "bin/gpu-cc", *flags, *sample["sources"], *sample["libraries"], "-o", program], folder)
    if built.stderr:
        raise CheckError(built.stderr)
    jobs = [job for job in map(Job, job_names()) if job.program == name]
    if not jobs:
        raise CheckError(f"{name} has no job")
    for job in jobs:
        own = job.prepare(folder, True)
        for arguments in [own, *getattr(job.module, "other_small_runs", list)()]:
            outcome = job.run(program, arguments, folder)
            if FINDING.search(outcome.stderr):
                raise CheckError(outcome.stderr)
            if arguments is own:
                job.check(folder, outcome)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="has bin/gpu-cc and samples/NAME.json")
    parser.add_argument("name")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        check(options.build.resolve(), options.name, Path(folder))


if __name__ == "__main__":
    try:
        main()
    except (CheckError, OSError) as problem:
        sys.exit(f"check_sample.py: {problem}")
