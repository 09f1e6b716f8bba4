"""Check that ldpc recovers the words that were sent, and that its error rates are those of theory."""

import itertools
import math
import operator
import statistics

from golden import Sample, as_csv, expect, expect_close, main, noise, rows_of


def alist(checks_of: list[list[int]], checks: int, padded: bool = True) -> str:
    bits_of: list[list[int]] = [[] for _ in range(checks)]
    for bit, own in enumerate(checks_of):
        for check in own:
            bits_of[check].append(bit)
    halves = [checks_of, bits_of]
    most = [max(map(len, half)) for half in halves]
    lines = [[len(checks_of), checks], most, *([len(own) for own in half] for half in halves)]
    for half, width in zip(halves, most, strict=True):
        lines += [[i + 1 for i in own] + [0] * (width - len(own)) * padded for own in half]
    return as_csv(lines).replace(",", " ")


def accumulating_code(half: int) -> list[list[int]]:
    """Each message bit is in three checks, and each parity bit in two that follow one another."""
    orders = [sorted(range(half), key=noise(seed, half).__getitem__) for seed in (1, 2, 3)]
    parities = [[check, check + 1] for check in range(half - 1)] + [[half - 1]]
    return [sorted(set(three)) for three in zip(*orders, strict=True)] + parities


def encoded(code: list[list[int]], message: list[int]) -> list[int]:
    sums = [0] * len(message)
    for bit, checks in zip(message, code, strict=False):
        for check in checks:
            sums[check] ^= bit
    return message + list(itertools.accumulate(sums, operator.xor))


def sent_words(sample: Sample) -> None:
    sigma = 0.55
    for bits, count, padded in ((64800, 1, True), (1000, 35, False)):
        code = accumulating_code(bits // 2)
        words = [encoded(code, [int(u < 0.5) for u in noise(10 + i, bits // 2)]) for i in range(count)]
        jitter = map(statistics.NormalDist(0, sigma).inv_cdf, noise(5, bits * count))
        ratios = [[round(2 * (1 - 2 * bit + next(jitter)) / sigma**2, 2) for bit in word] for word in words]
        files = sample.write("code.alist", alist(code, bits // 2, padded)), sample.write("in.csv", as_csv(ratios))
        run = sample.run("decode", *files)
        expect(run.stdout.split() == ["".join(map(str, word)) for word in words], f"wrong words of {bits} bits")
        expect(f"0 of {count} words" in run.stderr, run.stderr)
        run.expect_kernels("decode.c", 2, launches=3)
        expect(f"{count} of {count} words" in sample.run("decode", *files, "--iterations", 0).stderr, "no errors")


def curves_in_closed_form(sample: Sample) -> None:
    """Sending each bit twice gains nothing. Without decoding, half of the energy is lost."""
    twice = sample.write("twice.alist", alist([[bit // 2] for bit in range(200)], 100))
    for iterations, energy in ((1, 1), (0, 0.5)):
        options = ["--from", 0, "--step", 2, "--points", 3, "--words", 600, "--batch", 256, "--iterations", iterations]
        for decibels, rate, _ in rows_of(sample.run("curve", twice, *options).stdout):
            wanted = math.erfc(math.sqrt(energy * 10 ** (decibels / 10))) / 2
            expect_close([rate], [wanted], 0.1 * wanted, f"the error rate at {decibels} dB")


def waterfall(sample: Sample) -> None:
    """No code of rate 1/2 works below 0.19 dB."""
    bits, words = (64800, 64) if sample.full else (2000, 16)
    run = sample.expect_picture("curve", "--bits", bits, "--words", words, "--from", -0.5, "--step", 3, "--points", 2)
    (_, _, below), (_, above, _) = rows_of(run.stdout)
    expect(below == 1 and above < 1e-4, run.stdout)
    run.expect_copies(to_device=110 * bits, to_host=10000)


def files(sample: Sample) -> None:
    good = alist([[0], [0, 1], [1]], 2)
    sample.expect_same_however_saved("a.alist", good, "curve", "a.alist", "--points", 1)
    for says, text in {
        "a.alist:1: the number of checks must be a whole number from 1 to 1": "2 3" + good[3:],
        "a.alist:9: the list of check 2 disagrees": good[:-4] + "1 3\n",
        "a.alist:9: 2 comes twice": good[:-4] + "2 2\n",
        "a.alist:8: the file ends before a bit's number": good[:-4],
    }.items():
        sample.expect_refusal(says, "curve", sample.write("a.alist", text))
    sample.expect_refusal(
        "the code has 3 bits", "decode", sample.write("a.alist", good), sample.write("a.csv", "1,2\n")
    )


if __name__ == "__main__":
    main(sent_words, curves_in_closed_form, waterfall, files)
