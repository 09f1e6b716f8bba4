#!/usr/bin/env python3
"""Time apcluster on 500,000 points of 64 numbers, and check that it finds the 499 clusters that were planted."""

import argparse
import time
from pathlib import Path

from time_samples import Job, reported
from timing import is_small, new_parser, run_script, say

JOB = Job("apcluster")


def measure(options: argparse.Namespace, scratch: Path) -> None:
    # A prime number of clusters, so that dealing the points out gives each block some of each.
    points, clusters, blocks = (280, 7, ["--blocks", "4"]) if is_small(JOB, options) else (500_000, 499, [])
    JOB.module.write_clusters(scratch / "points.csv", points, 64, clusters, 12)
    before = time.perf_counter()
    outcome = JOB.run(
        options.build.resolve() / "bin/apcluster", ["-v", "--damping", "0.7", *blocks, "points.csv"], scratch
    )
    seconds = time.perf_counter() - before
    start = reported(outcome, "of which starting the GPU", 0)
    labels = list(map(int, outcome.stdout.split()))
    strays = sum(label % clusters != row % clusters for row, label in enumerate(labels))
    say(outcome.stderr, end="")
    say(f"{len(labels):,} points in {len(set(labels))} clusters; {strays} have an exemplar from another cluster.")
    say(f"{seconds:.1f} s in all: {reported(outcome, 'compute seconds') - start:.1f} s of clustering.")
    assert (len(labels), len(set(labels)), strays) == (points, clusters, 0), "those are not the planted clusters"


if __name__ == "__main__":
    run_script(measure, new_parser(__doc__).parse_args())
