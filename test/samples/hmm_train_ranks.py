"""Check hmm-train under mpirun against HERest's results, and that a rank's failure leaves the old models."""

import re
from pathlib import Path

import htk
import ranks
from golden import Sample, expect, main
from hmm_train_golden import MFCC_0_D_A, RECORDINGS, SPEECH, averages, expect_close, expect_models, job, statistics


def models_of_herest(sample: Sample) -> None:
    for count, model in ((2, "mix4"), (3, "tied")):
        runs = ranks.run(sample, count, "-T", 1, "-s", "stats", *job(sample, model, RECORDINGS))
        expect_models(sample.folder / f"out/{model}.mmf", SPEECH / f"expected/{model}.iter1.mmf")
        wanted = (SPEECH / f"expected/{model}.iter1.utterances.tsv").read_text().split()[1::2]
        found = re.findall(r"Utterance prob per frame = (\S+)", runs[0].stdout)
        expect_close(list(map(float, found)), list(map(float, wanted)), 1e-4, f"{model}'s utterances")
        counts = statistics(SPEECH / f"expected/{model}.iter1.stats")
        expect_close(statistics(sample.folder / "stats"), counts, 1e-4 * max(counts), f"{model}'s statistics")
        for run in runs:
            run.expect_kernels("baum_welch.c", 7)
        memory = [run.profile["peak_device_bytes"] for run in runs if run.profile]
        expect(not memory or max(memory) < 1.5 * min(memory), f"the shares are uneven: {memory} bytes")


def later_passes_start_from_the_summed_models(sample: Sample) -> None:
    rows = [line.split() for line in (SPEECH / "expected/logprob.tsv").read_text().splitlines()]
    passes = 5 if sample.full else 2
    run = ranks.run(sample, 3, "--passes", passes, *job(sample, "flat", RECORDINGS))[0]
    expect_close(averages(run), [float(row[2]) for row in rows if row[0] == "flat"][:passes], 1e-4, "flat")


def ranks_with_nothing_to_add(sample: Sample) -> None:
    sample.write("george_01.mfc", htk.feature_file(htk.read_frames(RECORDINGS[0])[:5], MFCC_0_D_A))
    arguments = ["-T", 1, *job(sample, "flat", [RECORDINGS[0], Path("george_01.mfc")])]
    alone, shared = sample.run(*arguments), ranks.run(sample, 3, *arguments)[0]
    expect(shared.stdout == alone.stdout, f"three ranks print {shared.stdout}")
    expect(sorted(shared.stderr.splitlines()) == sorted(alone.stderr.splitlines()), f"they warn: {shared.stderr}")


def a_failing_rank_leaves_the_old_models(sample: Sample) -> None:
    old = (SPEECH / "models/flat.mmf").read_bytes()
    cut = Path(sample.write("george_01.mfc", RECORDINGS[1].read_bytes()[:999]))
    arguments = job(sample, "flat", [RECORDINGS[0], cut], H="out/flat.mmf")
    sample.write("out/flat.mmf", old)
    sample.write("other.mmf", old.replace(b"<MEAN> 39\n ", b"<MEAN> 39\n 1", 1).replace(b" 1-", b" -1", 1))
    other = [sample.program, *job(sample, "flat", [RECORDINGS[0], cut], H="other.mmf")]
    for says, count, more in (("george_01.mfc: ", 2, []), ("different models", 1, [":", "-n", 1, *other])):
        status, run = ranks.call(sample, count, [*arguments, *more])
        expect(status == 1 and says in run.stderr, f"expected '{says}', but got status {status} and: {run.stderr}")
        files = {path.name: path.read_bytes() for path in (sample.folder / "out").iterdir()}
        expect(files == {"flat.mmf": old}, f"'{says}' has changed the folder of models")


if __name__ == "__main__":
    main(
        models_of_herest,
        later_passes_start_from_the_summed_models,
        ranks_with_nothing_to_add,
        a_failing_rank_leaves_the_old_models,
    )
