#!/usr/bin/env python3
"""Compare gpu-cc with plain cc on random annotated programs.

The seed chooses the program, tuned or plain kernels, and the emulator's thread order. A program passes if both builds
print the same and each of its annotated loops was launched as a kernel. It must also print the same in pieces: on
several devices, and with less memory than it took.
"""

import argparse
import json
import re
import shlex
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tools"))

from generator.steps import Generated, generate

from process import CheckError, Command, call, succeed

SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
# If the output were not exact, these would change it.
REORDERING = ["-O3", "-march=native", "-ffp-contract=fast", "-fassociative-math", "-fno-signed-zeros"]
REORDERING += ["-fno-trapping-math"]


def seed_list(text: str) -> list[int]:
    seeds: list[int] = []
    for part in text.split(","):
        first, _, last = part.partition("-")
        seeds += range(int(first), int(last or first) + 1)
    if not seeds:
        raise ValueError(text)
    return seeds


def build(compiler: Command, source: Path, name: str) -> str:
    """Returns the compiler's messages."""
    return succeed([*compiler, source.name, "-o", name, "-lm"], source.parent).stderr


def build_unless_refused(gpu_cc: Command, source: Path, program: Generated) -> str:
    """If a nest that may have a dependence is refused for one, the rest of the program is built without it."""
    try:
        return build(gpu_cc, source, "translated")
    except CheckError as error:
        if not any(words in str(error) for words in ("depend on each other", "writes the same element")):
            raise
    source.write_text(on_all_devices(program.without_doubtful_directives()))
    return build(gpu_cc, source, "translated")


def sequential_output(source: Path, *flags: str) -> str:
    build(["cc", "-w", *flags], source, "sequential")
    return succeed(["./sequential"], source.parent).stdout


def compare(expected: str, actual: str) -> None:
    for number, (want, got) in enumerate(zip_longest(expected.splitlines(), actual.splitlines()), 1):
        if want != got:
            raise CheckError(f"line {number} of the output is {got!r}, and cc's is {want!r}")


def check_generator(source: Path) -> None:
    expected = sequential_output(source)
    compare(expected, sequential_output(source, *SANITIZERS))
    compare(expected, sequential_output(source, *REORDERING))


def on_all_devices(text: str) -> str:
    return re.sub(r"^(\s*#pragma gpu (?:parallel|window))\b", r"\1 devices(all)", text, flags=re.MULTILINE)


def check_pieces(folder: Path, expected: str, environment: dict[str, str], peak: int, seed: int) -> None:
    """A loop that cannot be split may fail under the limit, but what is printed before that must be right."""
    devices = {"GPUCC_DEVICES": "0,0,0" if seed % 4 == 1 else "0,0"}
    limit = {"GPUCC_MEMORY_LIMIT": str(max(peak * (4 + seed % 5) // 10, 1))}
    for settings in devices, limit, devices | limit:
        outcome = call(["./translated"], folder, environment | settings)
        is_full = outcome.status == 1 and settings != devices and re.search("out of device|not fit in", outcome.stderr)
        try:
            if outcome.status and not is_full:
                raise CheckError(f"it exited with {outcome.status}\n{outcome.stderr}")
            compare(expected[: len(outcome.stdout)] if is_full else expected, outcome.stdout)
        except CheckError as error:
            raise CheckError(f"with {settings}: {error}") from None


def check_translation(source: Path, program: Generated, seed: int, options: argparse.Namespace) -> bool:
    """Returns whether gpu-cc warned of anything."""
    level, order = ["-O0"] if seed % 3 == 0 else [], "reverse" if seed % 2 else "forward"
    profile = source.with_name("profile.json")
    environment = {"GPUCC_DEVICE": "gpu", "GPUCC_EMU_ORDER": order, "GPUCC_PROFILE": str(profile)}
    gpu_cc = [*options.gpu_cc, "-Wno-overflow", f"--backend={options.backend}", *level]
    try:
        messages = build_unless_refused(gpu_cc, source, program)
        if options.strict and messages:
            raise CheckError(messages)
        outcome = succeed(["./translated"], source.parent, environment)
        expected = sequential_output(source)
        compare(expected, outcome.stdout)
        measured = json.loads(profile.read_text() if profile.exists() else '{"kernels": [], "peak_device_bytes": 0}')
        kernels = measured["kernels"]
        if missing := program.kernel_lines - {kernel["line"] for kernel in kernels if kernel["launches"]}:
            raise CheckError(f"no kernel was launched for lines {sorted(missing)}\n{outcome.stderr}")
        del environment["GPUCC_PROFILE"]
        check_pieces(source.parent, expected, environment, measured["peak_device_bytes"], seed)
    except CheckError as error:
        raise CheckError(f"{'-O0' if level else 'tuned'}, GPUCC_EMU_ORDER={order}: {error}") from None
    return bool(messages)


def command_for(seed: int, options: argparse.Namespace) -> str:
    words = [
        "python3",
        sys.argv[0],
        *(["--gpu-cc", shlex.join(options.gpu_cc)] if options.gpu_cc else ["--self-check"]),
    ]
    words += [f"--backend={options.backend}"] if options.backend != "emu" else []
    words += [f"--without={','.join(sorted(options.without))}"] if options.without else []
    words += ["--strict"] if options.strict else []
    return shlex.join([*words, "--seeds", str(seed)])


def write(program: Generated, seed: int, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    source = folder / f"random_{seed}.c"
    source.write_text(on_all_devices(program.text))
    return source


def verdict(seed: int, options: argparse.Namespace) -> str:
    program = generate(seed, options.without)
    with tempfile.TemporaryDirectory() as scratch:
        source = write(program, seed, Path(scratch))
        try:
            if options.self_check:
                check_generator(source)
            elif check_translation(source, program, seed, options):
                return "warned"
        except (CheckError, OSError, ValueError) as error:
            reason = "\n    ".join(line[:200] for line in str(error).splitlines()[:12])
            kept = write(program, seed, options.keep)
            print(f"FAIL {kept}: {reason}\n    to repeat: {command_for(seed, options)}", flush=True)
            return "failed"
    return "passed"


def compiler_command(text: str) -> list[str]:
    """It is run in another folder."""
    program, *flags = [text] if Path(text).is_file() else shlex.split(text)
    return [str(Path(program).absolute()) if "/" in program else program, *flags]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument(
        "--gpu-cc", type=compiler_command, metavar="PATH", help="the compiler, with any options of its own"
    )
    task.add_argument("--emit", type=Path, metavar="DIR", help="only write the programs there, as run cases")
    task.add_argument("--self-check", action="store_true", help="check the programs themselves, with cc's sanitizers")
    task.add_argument("--list-forms", action="store_true", help="print the names that --without takes")
    parser.add_argument("--seeds", type=seed_list, default="1-100", help="such as 7 or 1-50,90 (default: 1-100)")
    parser.add_argument("-j", type=int, default=2, help="programs at a time")
    parser.add_argument("--backend", default="emu")
    parser.add_argument("--strict", action="store_true", help="fail on a warning, such as of a window left untiled")
    parser.add_argument(
        "--without", type=lambda text: frozenset(text.split(",")), default=frozenset(), metavar="FORM,..."
    )
    failures = Path(tempfile.gettempdir(), "gpu-cc-random")
    parser.add_argument(
        "--keep", type=Path, default=failures, metavar="DIR", help=f"for failures (default: {failures})"
    )
    options = parser.parse_args()
    if options.without and (unknown := options.without - all_forms()):
        parser.error(f"there is no form named {', '.join(sorted(unknown))}; see --list-forms")
    return options


def all_forms() -> set[str]:
    return {form for seed in range(200) for form in generate(seed).forms}


def main() -> int:
    options = parse_options()
    if options.list_forms:
        print("\n".join(sorted(all_forms())))
        return 0
    if options.emit:
        for seed in options.seeds:
            write(generate(seed, options.without), seed, options.emit)
        return 0
    with ThreadPoolExecutor(options.j) as pool:
        verdicts = list(pool.map(lambda seed: verdict(seed, options), options.seeds))
    failed, warned = verdicts.count("failed"), verdicts.count("warned")
    print(f"{len(verdicts) - failed} passed{f' ({warned} with warnings)' if warned else ''}, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
