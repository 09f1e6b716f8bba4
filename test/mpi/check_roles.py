"""Compare the roles in runtime/mpi/calls.c with a preprocessed mpi.h."""

import re
import sys
from pathlib import Path

PARAMETERS = {
    "rR": r"const void \*",
    "wWb": r"void \* ?\w",
    "?": r"(const )?void \*",
    "nN": r"int \w*count$",
    "s": r"int \w*size$",
    "vV": r"const int \w*counts\[",
    "d": r"const int \w*displs\[",
    "t": r"MPI_Datatype \w",
    "@": r"int root$",
    "c": r"MPI_Comm \w",
    "qph": r"MPI_Request \*",
    "H": r"MPI_Request \w+\[",
    "g": r"MPI_Request \w+$",
    "ox": r"MPI_Win \*",
    "-": r"(?!(const )?void \*(?!baseptr)|MPI_Request )",
}


def main(table: str, header: str) -> list[str]:
    roles = dict(re.findall(r'^CALL\((\w+), \d+, "(.*)"\)', table, re.MULTILINE))
    for name, nonblocking, letters in re.findall(r'^COLLECTIVE\((\w+), (\w+), .*"(.*)"\)', table, re.MULTILINE):
        roles |= {name: letters, nonblocking: letters + "q"}
    prototypes = dict(re.findall(r"\bint MPI_(\w+) ?\(([^()]*)\)", " ".join(header.split())))
    problems = [
        f"MPI_{name} is missing"
        for name, text in prototypes.items()
        if name not in roles and "void *" in text and re.search(r"MPI_Datatype \w+", text) and "_attr" not in name
    ]
    for name, letters in roles.items():
        for letter, parameter in zip(letters.replace("\\", ""), prototypes[name].split(","), strict=True):
            if not any(letter in key and re.match(form, parameter.strip()) for key, form in PARAMETERS.items()):
                problems.append(f"MPI_{name}: '{letter}' does not suit {parameter}")
    return problems


if __name__ == "__main__":
    sys.exit("\n".join(main(*(Path(name).read_text() for name in sys.argv[1:]))) or 0)
