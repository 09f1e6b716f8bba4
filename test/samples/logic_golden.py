"""Check that logic's assignments satisfy their formulas, and that its circuits compute what they should."""

from golden import Sample, expect, expect_close, main, noise


def dimacs(variables: int, clauses: list[list[int]]) -> str:
    lines = "".join(" ".join(map(str, clause)) + " 0\n" for clause in clauses)
    return f"c A comment\np cnf {variables} {len(clauses)}\n{lines}"


def expect_satisfied(clauses: list[list[int]], answer: str) -> None:
    expect("s SATISFIABLE" in answer, f"no solution: {answer}")
    literals = {int(word) for line in answer.splitlines() if line[0] == "v" for word in line.split()[1:]} - {0}
    expect(not any(-literal in literals for literal in literals), "a variable has both values")
    expect(all(literals.intersection(clause) for clause in clauses), "a clause is false")


def hard_random_formula(sample: Sample) -> None:
    n, m, flips = 2000, 8300, 200000
    draws = [(int(n * u) + 1) * (1 if v < 0.5 else -1) for u, v in zip(noise(5, 3 * m), noise(6, 3 * m), strict=True)]
    clauses = [draws[i : i + 3] for i in range(0, 3 * m, 3)]
    path = sample.write("hard.cnf", dimacs(n, clauses))
    run = sample.run("solve", path, "--flips", flips, "--share", 0.02)
    expect_satisfied(clauses, run.stdout)
    run.expect_kernels("surveys.c", 4, launches=10)
    run.expect_copies(to_device=1e6, to_host=5e5)
    alone = sample.run("solve", path, "--flips", flips, "--share", 0).stdout
    expect("s UNKNOWN" in alone, "WalkSAT needs no surveys for this formula")


def chain_of_implications(sample: Sample) -> None:
    clauses = [[1], [2, 2, -1], [3, -3], *([v + 1, -v] for v in range(2, 40))]
    arguments = ["solve", "chain.cnf", "--flips", 0]
    sample.expect_same_however_saved("chain.cnf", dimacs(40, clauses) + "%\n0\n", *arguments)
    expect_satisfied(clauses, sample.expect_picture(*arguments).stdout)


def adder(bits: int) -> str:
    """The gates come in the wrong order, and are of every kind."""
    lines = ["c0 = xor(a0, a0)  # zero", f"s{bits} = BUFF(c{bits})"]
    for i in range(bits):
        lines += [f"n{i} = XNOR(a{i}, b{i}, c{i})", f"s{i} = NOT(n{i})", f"g{i} = NAND(a{i}, b{i})"]
        lines += [f"k{i} = NOR(a{i}, b{i})", f"p{i} = NOT(k{i})", f"t{i} = AND(p{i}, c{i}, c{i})"]
        lines += [f"h{i}=NOT(g{i})", f"c{i + 1} = OR(h{i}, t{i})"]
    ports = [f"INPUT({name}{i})" for name in "ab" for i in range(bits)] + [f"OUTPUT(s{i})" for i in range(bits + 1)]
    return "\n".join(["# An adder", *ports, *reversed(lines)]) + "\n"


def arithmetic(sample: Sample) -> None:
    pairs = [(int(4096 * a), int(4096 * b)) for a, b in zip(noise(1, 150), noise(2, 150), strict=True)]
    vectors = "".join(f"{b:012b} {a:012b}"[::-1] + "\n" for a, b in pairs)
    for circuit, wanted in (
        ([sample.write("adder.bench", adder(12))], [a + b for a, b in pairs]),
        (["--bits", "12"], [a * b for a, b in pairs]),
    ):
        run = sample.run("simulate", *circuit, "--vectors", sample.write("in.txt", vectors))
        expect_close([int(line[::-1], 2) for line in run.stdout.split()], wanted, 0, circuit[0])
        run.expect_kernels("simulate.c", 1, launches=12)
    sample.expect_same_however_saved("in.txt", vectors, "simulate", "adder.bench", "--vectors", "in.txt")
    sample.expect_same_however_saved("adder.bench", adder(2), "simulate", "adder.bench", "--patterns", 64)


def flip_flops_are_cut(sample: Sample) -> None:
    circuit = sample.write("toggle.bench", "q = DFF(d)\nINPUT(t)\nOUTPUT(q)\nd = XOR(t, q)\n")
    found = sample.run("simulate", circuit, "--vectors", sample.write("in.txt", "00\n01\n10\n11\n")).stdout
    expect(found.split() == ["00", "11", "01", "10"], f"the toggle gives {found}")


def signal_probabilities(sample: Sample) -> None:
    run = sample.expect_picture("simulate", "--bits", 3, "--patterns", 40000, "--batch", 16384)
    wanted = [sum(a * b >> bit & 1 for a in range(8) for b in range(8)) / 64 for bit in range(6)]
    expect_close([run.numbers(f"p{bit}")[0] for bit in range(6)], wanted, 0.01, "the shares of ones")
    run.expect_kernels("simulate.c", 3, launches=3)


def bad_files(sample: Sample) -> None:
    for says, text in {
        "a.cnf:1: expected 'p cnf": "1 2 0\n",
        "a.cnf:2: a literal must be a whole number from -2 to 2, not '3'": "p cnf 2 1\n1 3 0\n",
        "a.cnf:2: the file ends before a literal": "p cnf 2 2\n1 2 0\n",
        "a.cnf:3: there are more than the 1 clauses": "p cnf 2 1\n1 0\n2 0\n",
        "a.cnf:2: clause 1 is empty": "p cnf 2 1\n0\n",
    }.items():
        sample.expect_refusal(says, "solve", sample.write("a.cnf", text))
    for says, text in {
        "a.bench:3: nothing defines 'c'": "b = AND(a, c)",
        "a.bench:3: 'MUX' is none of": "b = MUX(a, a)",
        "a.bench:4: line 3 already defines 'b'": "b = NOT(a)\nb = NOT(a)",
        "a.bench:4: this gate depends on its own output": "b = AND(a, c)\nc = NOT(b)",
        "a.bench:3: 'a' is more than should be here": "b = NOT(a, a)",
    }.items():
        sample.expect_refusal(says, "simulate", sample.write("a.bench", f"INPUT(a)\nOUTPUT(b)\n{text}\n"))
    sample.expect_refusal("in.txt:1: there are 2 digits", "simulate", "--vectors", sample.write("in.txt", "01\n"))


if __name__ == "__main__":
    main(hard_random_formula, chain_of_implications, arithmetic, flip_flops_are_cut, signal_probabilities, bad_files)
