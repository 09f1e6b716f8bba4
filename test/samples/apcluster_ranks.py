"""Check that apcluster's ranks share out the blocks, and find what one process does."""

import ranks
from golden import Sample, expect, main

ROWS = "\n".join(f"{100 * (i % 5) + i * 7 % 11},{60 * (i % 5 % 2) + i * 5 % 13}" for i in range(120))
SETTINGS = ("-v", "--preference", -3000, "--damping", 0.7)


def blocks_are_shared_out(sample: Sample) -> None:
    arguments = [*SETTINGS, "--blocks", 4, sample.write("planted.csv", ROWS)]
    alone, runs = sample.run(*arguments), ranks.run(sample, 3, *arguments)
    expect(runs[0].stdout == alone.stdout, f"the labels differ: {runs[0].stdout.split()}")
    expect(sorted(runs[0].stderr.splitlines()) == sorted(alone.stderr.splitlines()), f"they say: {runs[0].stderr}")
    for run in runs:
        run.expect_kernels("propagate.c", 4, 15)


def ranks_leave_one_another_room(sample: Sample) -> None:
    if not sample.sequential:
        run = ranks.run(sample, 2, *SETTINGS, sample.write("planted.csv", ROWS), GPUCC_MEMORY_LIMIT="64K")[0]
        labels = list(map(int, run.stdout.split()))
        expect(run.stderr.count("hierarchically, in 3 blocks") == 1, f"they say: {run.stderr}")
        expect([k % 5 for k in labels] == [i % 5 for i in range(120)], f"the groups are mixed: {labels}")


def bad_input_ends_the_job(sample: Sample) -> None:
    status, run = ranks.call(sample, 2, ["-o", "labels", sample.write("bad.csv", "1,2\n3,4\n5,x\n")])
    expect(status == 1 and run.stderr.count("bad.csv:3") == 1, f"got status {status} and: {run.stderr}")
    expect(not (sample.folder / "labels").exists(), "there is output")


if __name__ == "__main__":
    main(blocks_are_shared_out, ranks_leave_one_another_room, bad_input_ends_the_job)
