"""Check swarm on functions with known minima, and on a mesh that is small enough to search in full."""

import cmath
import itertools
import math

from golden import Sample, as_csv, expect, expect_close, main, rows_of

# Both nodes send to the gateway, where each disturbs the other.
PLACES = [0, 120 + 10j, -30 + 210j]


def gain(width: float, angle: float) -> float:
    return 360 / width * math.exp(-2.77 * (angle / width) ** 2) + 0.05


def rate(metres: float, power: float, width: float, interference: float) -> float:
    radio = power * gain(width, 5) * (100 / metres) ** 3 / (1 + interference)
    light = 3000 * power * math.exp(-metres / 1000) / (width / 10 * metres) ** 2
    return 100 * (math.log2(1 + radio) + (1 - math.exp(-((width / 10) ** 2) / 2)) * math.log2(1 + light**2))


def cost(*settings: tuple[float, float]) -> float:
    lengths = [cmath.polar(place)[0] for place in PLACES[1:]]
    heard = [power * gain(width, 0) * (100 / d) ** 3 for (power, width), d in zip(settings, lengths, strict=True)]
    return sum(0.005 * settings[i][0] - math.log(rate(lengths[i], *settings[i], heard[1 - i])) for i in (0, 1))


def known_minima(sample: Sample) -> None:
    run = sample.run("sphere", "--dimensions", 10, "--particles", 64)
    expect_close(run.numbers("at"), [0] * 10, 1e-3, "the sphere's minimum")
    run.expect_kernels("swarm.c", 3, launches=200)
    run.expect_copies(to_device=30000, to_host=30000)
    run = sample.expect_picture("rosenbrock", "--dimensions", 2, "--particles", 64)
    expect_close(run.numbers("at"), [1, 1], 1e-2, "Rosenbrock's minimum")


def mesh_searched_in_full(sample: Sample) -> None:
    nodes = sample.write("nodes.csv", "x,y\n" + as_csv((place.real, place.imag) for place in PLACES))
    run = sample.expect_picture("mesh", nodes, "--steps", 60)
    links, found = rows_of(run.stdout), run.numbers("cost")[0]
    expect([link[:2] for link in links] == [[2, 1], [3, 1]], f"the tree is {links}")
    expect_close([found], [cost(*((link[2], link[3]) for link in links))], 1e-5, "the cost of the settings")
    grid = list(itertools.product([1, *range(10, 101, 6)], range(5, 61, 5)))
    least = min(cost(a, b) for a in grid for b in grid)
    expect(least - 0.05 < found <= least, f"the swarm reaches {found}, and the grid {least}")


def bad_meshes(sample: Sample) -> None:
    for says, text in {
        "nodes 2 and 3 are 0 m apart": "0,0\n50,0\n50,0\n",
        "choose x and y with --columns": "1,0,0\n2,50,0\n",
        "from 2 to 4096 nodes": "0,0\n",
    }.items():
        sample.expect_refusal(says, "mesh", sample.write("nodes.csv", text))


if __name__ == "__main__":
    main(known_minima, mesh_searched_in_full, bad_meshes)
