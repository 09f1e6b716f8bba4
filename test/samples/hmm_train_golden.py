"""Check hmm-train against HERest's results on spoken digits, and its readers against good and bad files."""

import re
from pathlib import Path

import htk
from golden import DATA, Run, Sample, expect, main

SPEECH = DATA / "speech"
RECORDINGS = [SPEECH / line for line in (SPEECH / "train.scp").read_text().split()]
MFCC_0, MFCC_0_D_A = 0x2006, 0x2306


def job(sample: Sample, model: str, recordings: list[Path], **others: str) -> list[object]:
    """`others` replace the models (H), the labels (I) or the list."""
    phones = "phones-sp" if model == "tied" else "phones"
    files = {"H": SPEECH / f"models/{model}.mmf", "I": SPEECH / f"{phones}.mlf", "list": SPEECH / f"{phones}.list"}
    files.update({key: Path(name) for key, name in others.items()})
    (sample.folder / "out").mkdir(exist_ok=True)
    script = sample.write("train.scp", "".join(f"{path}\n" for path in recordings))
    return ["-c", 1000, "-I", files["I"], "-S", script, "-H", files["H"], "-M", "out", files["list"]]


def averages(run: Run) -> list[float]:
    return list(map(float, re.findall(r"average log prob per frame = (\S+)", run.stdout)))


def expect_close(ours: list[float], theirs: list[float], tolerance: float, what: str) -> None:
    close = len(ours) == len(theirs) > 0 and all(abs(a - b) <= tolerance for a, b in zip(ours, theirs, strict=True))
    expect(close, f"{what}: {ours[:5]}, against {theirs[:5]}")


def expect_models(ours: Path, theirs: Path) -> None:
    found, wanted = htk.read_models(ours), htk.read_models(theirs)
    expect(found.keys() == wanted.keys(), f"{theirs.name}: other parts: {sorted(found.keys() ^ wanted.keys())[:3]}")
    worst, part = htk.worst_difference(found, wanted)
    expect(worst <= 1e-4, f"{theirs.name}: {part} is off by {worst}")


def statistics(path: Path) -> list[float]:
    rows = sorted(line.split()[1:] for line in path.read_text().splitlines())
    return [float(word) for row in rows for word in row[1:]]


def models_of_herest(sample: Sample) -> None:
    for model in ("flat", "floor", "mix4", "tied"):
        run = sample.run("-T", 1, "-s", "stats", *job(sample, model, RECORDINGS))
        expect_models(sample.folder / f"out/{model}.mmf", SPEECH / f"expected/{model}.iter1.mmf")
        run.expect_kernels("baum_welch.c", 7)
        if model != "floor":
            wanted = (SPEECH / f"expected/{model}.iter1.utterances.tsv").read_text().split()[1::2]
            found = re.findall(r"Utterance prob per frame = (\S+)", run.stdout)
            expect_close(list(map(float, found)), list(map(float, wanted)), 1e-4, f"{model}'s utterances")
            counts = statistics(SPEECH / f"expected/{model}.iter1.stats")
            expect_close(statistics(sample.folder / "stats"), counts, 1e-4 * max(counts), f"{model}'s statistics")


def five_passes(sample: Sample) -> None:
    rows = [line.split() for line in (SPEECH / "expected/logprob.tsv").read_text().splitlines()]
    for model in ("flat", "mix4", "tied") if sample.full else ("flat",):
        run = sample.run("--passes", 5, *job(sample, model, RECORDINGS))
        expect_close(averages(run), [float(row[2]) for row in rows if row[0] == model], 1e-4, model)


def two_devices(sample: Sample) -> None:
    run = sample.run("--batch-cells", 100000, *job(sample, "tied", RECORDINGS), GPUCC_DEVICES="0,0")
    expect_models(sample.folder / "out/tied.mmf", SPEECH / "expected/tied.iter1.mmf")
    run.expect_devices(2)


def batches_keep_the_models_on_the_device(sample: Sample) -> None:
    run = sample.run("--batch-cells", 100000, *job(sample, "mix4", RECORDINGS))
    expect_models(sample.folder / "out/mix4.mmf", SPEECH / "expected/mix4.iter1.mmf")
    run.expect_kernels("baum_welch.c", 7, 8)
    # The features go in once, beside the transcripts' graphs. The sums alone would be 142,000 bytes for each batch.
    run.expect_copies(to_device=1.7 * 15573 * 39 * 4, to_host=400000)


def feature_formats(sample: Sample) -> None:
    wanted = averages(sample.run(*job(sample, "mix4", RECORDINGS[:1])))
    frames = htk.read_frames(RECORDINGS[0])
    for kind in ("plain", "K", "C"):
        path = sample.write("george_00.mfc", (SPEECH / f"formats/george_00.{kind}.mfc").read_bytes())
        expect_close(averages(sample.run(*job(sample, "mix4", [Path(path)]))), wanted, 1e-3, kind)
    statics = job(sample, "mix4", [Path(sample.write(path, htk.feature_file([f[:13] for f in frames], MFCC_0)))])
    sample.expect_refusal("the features are MFCC_0 of size 13", *statics)
    config = sample.write("config", "# from the tutorial\r\nHPARM: TARGETKIND = MFCC_0_D_A\r\n")
    run = sample.run("-A", "-D", "-T", 1, "-C", config, "-t", 250.0, 150.0, 1000.0, *statics)
    expect_close(averages(run), wanted, 1e-3, "derived deltas")

    sample.write("george_01.mfc", htk.feature_file(frames[:5], MFCC_0_D_A))
    run = sample.run(*job(sample, "mix4", [RECORDINGS[0], Path("george_01.mfc")]))
    expect("george_01.mfc is skipped" in run.stderr, "a short utterance gives no warning")
    expect_close(averages(run), wanted, 1e-6, "beside a short utterance")


def files_as_people_save_them(sample: Sample) -> None:
    wanted = averages(sample.run(*job(sample, "flat", RECORDINGS[:2])))
    saved = {
        key: sample.write(Path(name).name, "\ufeff" + (SPEECH / name).read_text().replace("\n", " \r\n\r\n").rstrip())
        for key, name in {"H": "models/flat.mmf", "I": "phones.mlf", "list": "phones.list"}.items()
    }
    expect_close(averages(sample.run(*job(sample, "flat", RECORDINGS[:2], **saved))), wanted, 1e-6, "saved")

    # As the tutorial keeps them: the macros in one file and the models in another.
    text = re.sub(r"<\w+>", lambda keyword: keyword[0].title(), (SPEECH / "models/flat.mmf").read_text())
    macros, models = sample.write("macros", text[: text.index("~h")]), sample.write("hmmdefs", text[text.index("~h") :])
    run = sample.run("-H", macros, *job(sample, "flat", RECORDINGS[:2], H=models))
    expect_close(averages(run), wanted, 1e-6, "two files")
    sample.run("-H", "out/macros", *job(sample, "flat", RECORDINGS[:2], H="out/hmmdefs"))


def bad_inputs(sample: Sample) -> None:
    features, models = RECORDINGS[0].read_bytes(), (SPEECH / "models/flat.mmf").read_text()
    for says, contents in [("checksum", features[:999] + b"xx" + features[1001:]), ("truncated", features[:999])]:
        sample.expect_refusal(says, *job(sample, "flat", [Path(sample.write("george_00.mfc", contents))]))
    one = RECORDINGS[:1]
    labels = sample.write("bad.mlf", '#!MLF!#\n"*/george_00.lab"\nf\nzz\n.\n')
    sample.expect_refusal("bad.mlf:4:", *job(sample, "flat", one, I=labels))
    sample.write(labels, '#!MLF!#\n"*/george_00.lab"\nf\nsp\n.\n')
    sample.expect_refusal("tee", *job(sample, "tied", one, I=labels))
    for text in (models[:3000], models.replace("<DIAGC>", "<FULLC>"), models.replace("<NUMSTATES> 5", "<NUMSTATES> 6")):
        sample.expect_refusal("bad.mmf:", *job(sample, "flat", one, H=sample.write("bad.mmf", text)))
    sample.expect_refusal("the option -p is not supported", "-p", 1, *job(sample, "flat", one))


if __name__ == "__main__":
    main(
        models_of_herest,
        five_passes,
        two_devices,
        batches_keep_the_models_on_the_device,
        feature_formats,
        files_as_people_save_them,
        bad_inputs,
    )
