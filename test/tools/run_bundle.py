#!/usr/bin/env python3
"""Link the tests in this bundle, run them, and compare them with the sequential results."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import compress
from pathlib import Path

BUNDLE = Path(__file__).resolve().parent
TREE = BUNDLE / "tree"
sys.path[:0] = [str(BUNDLE / "tools"), str(TREE / "test/bench")]
sys.dont_write_bytecode = True

from case import Case
from checks import PROGRAM, check_run, compare
from process import SIGNAL_BASE, CheckError, Command, Outcome, call, succeed

SANITIZER_TOOLS = ("memcheck", "racecheck", "synccheck")
CLEAN_SUMMARY = re.compile(r"ERROR SUMMARY: 0 errors|RACECHECK SUMMARY: 0 hazards")
ON_DEVICE = {"GPUCC_DEVICE": "gpu"}
FAILURE_LINES = 8
TIMERS = ("samples", "pytorch", "opencv", "gigabyte", "hierarchy")

# Runs a job's program, which is in the folder given, under a wrapping command.
Run = Callable[[Path, Command], None]


def moved(words: list[str]) -> list[str]:
    """Points the archives of a link at the bundle's copies."""
    return [str(BUNDLE / "lib" / Path(word).name) if word.endswith(".a") else word for word in words]


class Job:
    def __init__(self, name: str, folder: Path, scratch: Path) -> None:
        self.name, self.folder, self.program = name, folder, scratch / folder.name
        self.description = json.loads((folder / "job.json").read_text())
        self.kind = self.description["kind"]
        self.expected = Outcome(**self.description["expected"]) if self.description.get("expected") else None

    def link(self) -> None:
        if self.kind == "unbuilt":
            raise CheckError(f"it could not be built: {self.description['reason']}")
        words = json.loads((self.folder / "link.json").read_text())
        succeed(["cc", "program.o", *moved(words), "-o", self.program], self.folder)

    def in_new_folder(self, run: Run, wrapper: Command = ()) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, PROGRAM).symlink_to(self.program)
            run(Path(folder), wrapper)

    def case(self) -> Case:
        return Case(self.folder / self.description["source"])

    def run(self, folder: Path, wrapper: Command) -> None:
        if self.kind == "case":
            check_run(self.case(), self.description["level"], self.expected, folder, {}, wrapper)
        elif self.expected:
            actual = call([*wrapper, PROGRAM], folder, ON_DEVICE)
            if actual.status != self.expected.status:
                raise CheckError(f"the program exited with {actual.status}\n{actual.stdout}{actual.stderr}")
            compare("standard output", self.expected.stdout, actual.stdout, tolerance=0)
        else:
            script = TREE / f"test/samples/{self.description['name'].replace('-', '_')}_golden.py"
            sizes = [] if self.description["backend"] == "emu" else ["--full"]
            succeed([sys.executable, script, *sizes, self.program], folder)

    def check(self) -> None:
        self.link()
        self.in_new_folder(self.run)

    def sanitized_runs(self) -> Iterator[tuple[str, Run]]:
        """None for a program that ends in a fault or launches nothing."""
        if self.kind == "sample":
            for name, run in small_runs(self.description["name"]):
                yield f"{self.name} {name}", run
            return
        launches = self.kind != "case" or self.case().value("kernels", "1") != "0"
        if launches and self.expected and self.expected.status < SIGNAL_BASE:
            yield self.name, self.run

    def sanitize(self, run: Run, tool: str) -> None:
        with tempfile.NamedTemporaryFile() as log:
            try:
                self.in_new_folder(run, ["compute-sanitizer", "--tool", tool, "--log-file", log.name])
            except CheckError as error:
                raise CheckError(f"{Path(log.name).read_text()}{error}") from None
            report = Path(log.name).read_text()
        if not CLEAN_SUMMARY.search(report):
            raise CheckError(report or "compute-sanitizer wrote no summary")


def run_small_job(
    prepare: Callable[[Path, bool], list[str]], arguments: list[str] | None, folder: Path, wrapper: Command
) -> None:
    own_arguments = prepare(folder, True)
    succeed([*wrapper, PROGRAM, *(arguments or own_arguments)], folder, ON_DEVICE)


def small_runs(sample: str) -> Iterator[tuple[str, Run]]:
    """The sanitizers are too slow for a golden test, so they get the benchmark's jobs at their small sizes."""
    import time_samples  # only a bundle with samples has it

    for job in map(time_samples.Job, time_samples.job_names()):
        if job.program == sample:
            for arguments in [None, *getattr(job.module, "other_small_runs", list)()]:
                yield " ".join(arguments or [job.name]), partial(run_small_job, job.prepare, arguments)


def benchmark_samples(jobs: list[Job], scratch: Path, timer: str, arguments: list[str]) -> int:
    """Lays the samples out as a build folder has them."""
    (scratch / "bin").mkdir()
    for job in jobs:
        name = job.description["name"]
        job.program.rename(scratch / "bin" / name)
        shutil.unpack_archive(job.folder / "sources.zip", scratch / "samples" / name)
        manifest = {
            "backend": job.description["backend"],
            "sources": [str(path) for path in sorted(scratch.glob(f"samples/{name}/*.i"))],
            "libraries": moved(job.description["libraries"]),
        }
        (scratch / f"samples/{name}.json").write_text(json.dumps(manifest))
    command = [sys.executable, str(TREE / f"test/bench/time_{timer}.py"), "--build", str(scratch), *arguments]
    return subprocess.run(command, check=False).returncode


def passes(name: str, check: Callable[[], None]) -> bool:
    try:
        check()
    except (CheckError, OSError, ValueError) as error:
        lines = [line[:200] for line in str(error).strip().splitlines()[:FAILURE_LINES]]
        sys.stdout.write(f"FAIL {name}: " + "\n    ".join(lines) + "\n")
        sys.stdout.flush()
        return False
    return True


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD", help="run only the tests whose names contain one of these")
    parser.add_argument("--sanitize", action="store_true", help=f"also require a clean {', '.join(SANITIZER_TOOLS)}")
    parser.add_argument("--bench", action="store_true", help="run the benchmark afterwards")
    for timer in TIMERS:
        about = f"run only time_{timer}.py, with the arguments after this"
        parser.add_argument(f"--time-{timer}", dest=timer, nargs=argparse.REMAINDER, help=about)
    parser.add_argument("-j", type=int, default=os.cpu_count(), metavar="N", help="default: one test a core")
    options = parser.parse_args()
    if options.sanitize and not shutil.which("compute-sanitizer"):
        parser.error("compute-sanitizer is not on the PATH")
    if options.bench and not (BUNDLE / "bench").is_dir():
        parser.error("this bundle was made without --bench")
    return options


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.j) as pool:
        jobs = [
            Job(name, BUNDLE / "jobs" / folder, Path(scratch))
            for name, folder in json.loads((BUNDLE / "jobs.json").read_text()).items()
            if not options.words or any(word in name for word in options.words)
        ]
        if timer := next((name for name in TIMERS if getattr(options, name) is not None), None):
            samples = [job for job in jobs if job.name.startswith("samples/")]
            linked = list(pool.map(lambda job: passes(job.name, job.link), samples))
            status = benchmark_samples(list(compress(samples, linked)), Path(scratch), timer, getattr(options, timer))
            return status or int(not all(linked))
        results = list(pool.map(lambda job: passes(job.name, job.check), jobs))
        sanitized = [
            pool.submit(passes, f"{name}, {tool}", partial(job.sanitize, run, tool))
            for job, passed in zip(jobs, results, strict=True)
            if passed and options.sanitize
            for name, run in job.sanitized_runs()
            for tool in SANITIZER_TOOLS
        ]
        results += [future.result() for future in sanitized]
    # Last, so that it has the GPU to itself.
    if options.bench:
        results.append(subprocess.run([sys.executable, BUNDLE / "bench/bench.py"], check=False).returncode == 0)
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
