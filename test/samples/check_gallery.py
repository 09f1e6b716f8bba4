"""Compare the table in the samples' README with their sources."""

import re
import sys
from pathlib import Path

samples = Path(sys.argv[1])
readme = (samples / "README.md").read_text()
listed = {
    name: int(count) for name, count in re.findall(r"\]\(([\w-]+)/README.md\).*\| (\d+) \|$", readme, re.MULTILINE)
}
counted = {
    main.parent.name: sum(source.read_text().count("\n#pragma gpu ") for source in main.parent.glob("*.[ch]"))
    for main in samples.glob("*/main.c")
}
problems = [
    f"{name} has {counted.get(name)} pragmas, and the README says {listed.get(name)}"
    for name in sorted(listed.keys() | counted.keys())
    if listed.get(name) != counted.get(name)
]
problems += [f"{path} is missing" for path in re.findall(r"pictures/[\w.]+", readme) if not (samples / path).exists()]
sys.exit("\n".join(problems) or None)
