"""Check gbdt against scikit-learn's histogram boosting on the digits."""

from golden import DATA, Sample, as_csv, expect, expect_close, main, rows_of, stored

DIGITS = DATA / "digits/digits.csv"


def accuracy_of_scikit_learn(sample: Sample) -> None:
    rounds = 60 if sample.full else 8
    run = sample.run("train", DIGITS, "--rounds", rounds, "--depth", 4, "-o", "model")
    wanted = stored("gbdt")["accuracy after so many rounds"][str(rounds)]
    expect_close(run.numbers("held-out accuracy"), [wanted], 0.02, "the accuracy")
    run.expect_kernels("boost.c", 6, launches=10 * rounds)
    run.expect_copies(to_device=2.5e6, to_host=1e6)
    found = rows_of(sample.run("apply", "model", DIGITS, "--columns", "1-64").stdout)
    hits = [ours == row[-1:] for ours, row in zip(found, rows_of(DIGITS.read_text()), strict=True)][-449:]
    expect_close([sum(hits) / len(hits)], run.numbers("held-out accuracy"), 1e-5, "the stored model's accuracy")


def regression_of_scikit_learn(sample: Sample) -> None:
    sample.run("train", DIGITS, "--regression", "--rounds", 5, "--depth", 2, "--holdout", 0, "-o", "model")
    found = sample.run("apply", "model", DIGITS, "--columns", "1-64").stdout.split()
    expect_close([float(word) for word in found[:50]], stored("gbdt")["regression"], 1e-4, "the predictions")


def two_classes_in_the_first_column(sample: Sample) -> None:
    rows = [(7 if x > 3 and y > 1 else -2, x, y) for x in range(8) for y in range(5)]
    sample.run("train", sample.write("a.csv", as_csv(rows)), "--label", 1, "--holdout", 0, "--rounds", 3, "-o", "model")
    found = rows_of(sample.run("apply", "model", "a.csv", "--columns", "2-3").stdout)
    expect_close([row[0] for row in found], [row[0] for row in rows], 0, "the classes")
    model = (sample.folder / "model").read_text()
    sample.expect_same_however_saved("model", model, "apply", "model", "a.csv", "--columns", "2-3")
    sample.expect_refusal("there are 3 columns, and the model takes 2", "apply", "model", "a.csv")
    sample.expect_refusal("the file ends before", "apply", sample.write("cut", model[: len(model) // 2]), "a.csv")
    sample.expect_refusal("a.csv:1: this is not a model", "apply", "a.csv", "a.csv")


def bad_labels(sample: Sample) -> None:
    sample.expect_refusal("use --regression", "train", sample.write("a.csv", "1,0.5\n2,1\n"))
    sample.expect_refusal("the same label", "train", sample.write("a.csv", "1,1\n2,1\n"))
    sample.expect_refusal("the --label column, 3,", "train", "a.csv", "--label", 3)


def built_in_input(sample: Sample) -> None:
    run = sample.expect_picture("--rows", 3000, "--rounds", 15)
    expect(run.numbers("held-out accuracy")[0] > 0.85, run.stdout)


if __name__ == "__main__":
    main(
        accuracy_of_scikit_learn,
        regression_of_scikit_learn,
        two_classes_in_the_first_column,
        bad_labels,
        built_in_input,
    )
