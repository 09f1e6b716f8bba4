"""Check tissue against the closed form of a uniform stretch, and under a rotation, which must cost no force."""

import itertools

from golden import Sample, as_csv, expect, expect_close, main, noise, rows_of

CELLS, SIZES = 3, (0.03, 0.02, 0.04)
YOUNG, POISSON = 5000, 0.4
SHEAR, BULK = YOUNG / (2 * (1 + POISSON)), YOUNG / (3 * (1 - 2 * POISSON))
NODES = list(itertools.product(range(CELLS + 1), repeat=3))
JITTER = iter(noise(1, 3 * len(NODES)))
# The inner nodes are out of line, so that no two elements are alike.
POINTS = [
    [(i + (0 < i < CELLS) * 0.3 * (next(JITTER) - 0.5)) * size / CELLS for i, size in zip(node, SIZES, strict=True)]
    for node in NODES
]


def tetrahedra() -> list[list[int]]:
    return [
        [NODES.index(tuple(i + (axis in order[:k]) for axis, i in enumerate(node))) for k in range(4)]
        for node in NODES
        if max(node) < CELLS
        for order in itertools.permutations(range(3))
    ]


def vtk(version: int = 2) -> str:
    cells = [[0, 1, 4], *tetrahedra()]
    size = sum(map(len, cells))
    if version == 2:
        lists = f"CELLS {len(cells)} {size + len(cells)}\n" + as_csv([len(cell), *cell] for cell in cells)
    else:
        offsets = as_csv([[0, *itertools.accumulate(map(len, cells))]])
        lists = (
            f"CELLS {len(cells) + 1} {size}\nOFFSETS vtktypeint64\n{offsets}CONNECTIVITY vtktypeint64\n{as_csv(cells)}"
        )
    head = f"# vtk DataFile Version {version}.1\nThe POINTS of a bar\nASCII\nDATASET UNSTRUCTURED_GRID\n"
    types = f"CELL_TYPES {len(cells)}\n5\n" + "10\n" * (len(cells) - 1)
    return f"{head}POINTS {len(POINTS)} double\n{as_csv(POINTS)}{lists}{types}".replace(",", " ")


def stress(along: float, stretch: float, across: float) -> float:
    """The nominal stress in a direction that is stretched by `along`."""
    volume, invariant = stretch * across**2, stretch**2 + 2 * across**2
    return SHEAR / float(volume ** (2 / 3)) * (along - invariant / 3 / along) + BULK * (volume - 1) * volume / along


def displacements(sample: Sample) -> list[list[float]]:
    return rows_of((sample.folder / "out.vtk").read_text().split("VECTORS")[1])


def uniform_stretch(sample: Sample) -> None:
    for stretch, version in ((1.3, 2), (0.85, 5)):
        low, across = 0.5, 1.5
        while across - low > 1e-9:
            middle = (low + across) / 2
            low, across = (middle, across) if stress(middle, stretch, middle) < 0 else (low, middle)
        options = ["--stretch", stretch, "--slippery", "--young", YOUNG, "--poisson", POISSON, "-o", "out.vtk"]
        run = sample.run(sample.write("bar.vtk", vtk(version)), *options)
        force = stress(stretch, stretch, across) * SIZES[0] * SIZES[1]
        expect_close(run.numbers("force of the top plate"), [0, 0, force], 1e-3 * abs(force), "the force")
        moved = displacements(sample)
        expect_close([u[2] for u in moved], [(stretch - 1) * point[2] for point in POINTS], 1e-5, "the rise")
        expect_close([moved[-1][0] - moved[0][0]], [(across - 1) * SIZES[0]], 1e-5, "the narrowing")
        run.expect_kernels("tled.c", 2, launches=100)
        run.expect_copies(to_device=30000, to_host=5000)


def no_force_under_rotation(sample: Sample) -> None:
    run = sample.run(sample.write("bar.vtk", vtk()), "--stretch", 1, "--turn", 90, "--steps", 1500, "-o", "out.vtk")
    expect_close(run.numbers("force of the top plate"), [0, 0, 0], 1e-4, "the force")
    middle = SIZES[0] / 2
    for (x, _, z), moved in zip(POINTS, displacements(sample), strict=True):
        expect_close(moved, [middle + z - x, 0, middle - x - z], 1e-6, "a node's displacement")


def files(sample: Sample) -> None:
    sample.expect_same_however_saved("a.vtk", vtk(), "a.vtk", "--steps", 30, "--stretch", 1.01)
    for says, text in {
        "a.vtk:1: this is not a legacy VTK file": "<?xml",
        "a.vtk:71: a point's number must be a whole number from 0 to 63": vtk().replace("3 0 1 4", "3 0 1 64"),
        "cell 162 is of type 12": vtk()[:-3] + "12\n",
        "the file ends before a cell's type": vtk()[:-3],
        "tetrahedron 0, counting from 0, is flat": vtk().replace("4 0 16 20 21", "4 0 16 20 20"),
    }.items():
        sample.expect_refusal(says, sample.write("a.vtk", text), "-o", "out.vtk")
    sample.expect_refusal("turned inside out", "--cells", 3, "--twist", 180, "--steps", 3, "-o", "out.vtk")


def built_in_input(sample: Sample) -> None:
    run = sample.expect_picture("--cells", 24 if sample.full else 4, "--twist", 30)
    expect(run.numbers("unbalanced forces")[0] < 0.01 * run.numbers("force of the top plate")[2], run.stdout)


if __name__ == "__main__":
    main(uniform_stretch, no_force_under_rotation, files, built_in_input)
