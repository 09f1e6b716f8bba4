"""Counts of 10,000 words in 512 MB of text"""

from pathlib import Path

from _inputs import DATA


def searching(folder: Path, patterns: int, size: int) -> list[str]:
    text = (DATA / "text/moby-dick.txt").read_bytes()
    words = list(dict.fromkeys(word for word in text.split() if len(word) > 5))[:patterns]
    (folder / "patterns").write_bytes(b"\n".join(words))
    with (folder / "text").open("wb") as file:
        file.writelines(text[: size - start] for start in range(0, size, len(text)))
    wholes, rest = divmod(size, len(text))
    (folder / "first count").write_text(str(wholes * text.count(words[0]) + text[:rest].count(words[0])))
    return ["patterns", "text"]


def prepare(folder: Path, small: bool) -> list[str]:
    return searching(folder, 100, 20000) if small else searching(folder, 10000, 512000000)


def other_small_runs() -> list[list[str]]:
    return [["patterns", "text", "--offsets"]]


def check(folder: Path, stdout: str) -> None:
    assert stdout.split()[0] == (folder / "first count").read_text(), "the first word's count is wrong"
