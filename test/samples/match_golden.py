"""Check match against a naive search."""

from golden import DATA, Sample, expect, main, noise


def expect_naive_results(sample: Sample, patterns: list[str], text: bytes, ignores_case: bool = False) -> None:
    searched = text.lower() if ignores_case else text
    found = []
    for number, pattern in enumerate(patterns):
        sought = pattern.encode().lower() if ignores_case else pattern.encode()
        at = -1
        while (at := searched.find(sought, at + 1)) >= 0:
            found.append((at + len(sought), at, number))
    arguments = [sample.write("patterns", "\n".join(patterns) + "\n"), sample.write("text", text)]
    arguments += ["--ignore-case"] * ignores_case
    counting, listing = sample.run(*arguments), sample.run(*arguments, "--offsets")
    numbers = [number for _, _, number in found]
    counts = [f"{numbers.count(number)}\t{pattern}" for number, pattern in enumerate(patterns)]
    expect(counting.stdout.splitlines() == counts, f"other counts for {patterns[:3]}")
    offsets = [f"{at}:{patterns[number]}" for _, at, number in sorted(found)]
    expect(listing.stdout.splitlines() == offsets, f"other offsets for {patterns[:3]}")
    if len(text) > 1000:
        counting.expect_kernels("search.c", 1)
        listing.expect_kernels("search.c", 2)


def words_of_a_novel(sample: Sample) -> None:
    text = (DATA / "text/moby-dick.txt").read_bytes()[: None if sample.full else 60000]
    words = sorted({word.decode() for word in text[:3000].split() if len(word) > 3})
    expect_naive_results(sample, ["he", "she", "his", "hers", " the ", "no such words", *words], text)
    expect_naive_results(sample, ["Whale", "WHALEman", "whale", "Ishmael"], text.title(), ignores_case=True)


def overlaps_across_chunks(sample: Sample) -> None:
    text = bytes(b"aaaaaaab"[int(8 * u)] for u in noise(1, 5000))
    expect_naive_results(sample, ["a", "aa", "aba", "aa", "a" * 20, text[1000:1700].decode()], text)
    expect_naive_results(sample, ["a" * 9], b"a" * 3000)


def any_bytes(sample: Sample) -> None:
    expect_naive_results(sample, ["é", "#1"], b"\0\xff\xc3\xa9#1\r\n" * 300)
    expect_naive_results(sample, ["longer than the text"], b"long")
    expect_naive_results(sample, ["a"], b"")


def files(sample: Sample) -> None:
    sample.expect_same_however_saved("patterns", "he\nshe\n", "patterns", sample.write("text", "ushers"))
    sample.expect_refusal("patterns: there is no pattern", sample.write("patterns", "\n"), "text")
    sample.expect_refusal(
        "patterns: a zero byte, as in UTF-16", sample.write("patterns", "he".encode("utf-16")), "text"
    )
    sample.expect_refusal("cannot read absent", sample.write("patterns", "he"), "absent")
    sample.expect_picture()


if __name__ == "__main__":
    main(words_of_a_novel, overlaps_across_chunks, any_bytes, files)
