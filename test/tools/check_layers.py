"""Checks that data flows one way: a folder of the translator includes only those before it.

usage: check_layers.py ROOT
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = (
    "support",
    "pragmas",
    "ir",
    "front",
    "prepare",
    "analysis",
    "rewrite",
    "plan",
    "lower",
    "opencl",
    "emit",
    "report",
    "driver",
)
INCLUDE = re.compile(r'\s*#\s*include\s*[<"](?:\.\./|translator/)*([\w-]+)/')


def objection(layer: str, included: str) -> str | None:
    if included == "clang-c" and layer != "front":
        return "only front may include libclang"
    if included in LAYERS[LAYERS.index(layer) + 1 :]:
        return f"{layer} may not include {included}, which comes after it"
    return None


def findings(root: Path) -> Iterator[str]:
    for path in sorted([*root.glob("translator/**/*.[ch]"), *root.glob("pragmas/**/*.[chly]")]):
        name = path.relative_to(root)
        layer = name.parts[name.parts[0] == "translator"]
        if layer not in LAYERS:
            yield f"{name}: error: it lies in none of {', '.join(LAYERS)}"
            continue
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if (found := INCLUDE.match(line)) and (reason := objection(layer, found[1])):
                yield f"{name}:{number}: error: {reason}"


if __name__ == "__main__":
    sys.exit("\n".join(findings(Path(sys.argv[1]))) or 0)
