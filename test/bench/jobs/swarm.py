"""4,096 particles take 1,000 steps to tune a mesh of 129 nodes"""

from pathlib import Path


def tuning(nodes: int, particles: int, steps: int) -> list[str]:
    return f"mesh --nodes {nodes} --particles {particles} --steps {steps}".split()


def prepare(folder: Path, small: bool) -> list[str]:
    return tuning(20, 30, 8) if small else tuning(129, 4096, 1000)


def prepare_baseline(folder: Path) -> tuple[list[str], float]:
    """32 particles for 1,000 steps"""
    return tuning(129, 32, 1000), 128


def check(folder: Path, stdout: str) -> None:
    _, last, _, first = stdout.replace(",", " ").split()[:4]
    assert float(last) < float(first), "the swarm found nothing better"
