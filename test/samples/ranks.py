"""Runs a sample under mpirun, on this machine."""

import json
from collections.abc import Sequence
from pathlib import Path

from golden import Run, Sample, expect

MPIRUN = str(Path(__file__).resolve().parents[1] / "tools/local_mpirun")


def call(sample: Sample, ranks: int, arguments: Sequence[object], **variables: str) -> tuple[int, Run]:
    return sample.call(arguments, [MPIRUN, "-n", str(ranks)], **variables)


def run(sample: Sample, ranks: int, *arguments: object, **variables: str) -> list[Run]:
    """Each rank's profile, with the whole job's output."""
    status, job = call(sample, ranks, arguments, **variables)
    expect(status == 0, f"{ranks} ranks exited with {status}: {job.stderr}")
    paths = [sample.folder / f"profile.rank{rank}.json" for rank in range(ranks)]
    runs = [Run(job.stdout, job.stderr, None if sample.sequential else json.loads(path.read_text())) for path in paths]
    for path in paths:
        path.unlink(missing_ok=True)
    return runs
