"""What a competent user of python-weka-wrapper3 writes.

It prints the accuracy and the RMSE of each data set and classifier.
"""

import argparse
import logging
from pathlib import Path

import numpy as np
from weka.classifiers import Classifier, Evaluation
from weka.core import jvm
from weka.core.classes import Random
from weka.core.converters import load_any_file


def script(files: list[str], names: list[str], repeats: int) -> None:
    for file in files:
        data = load_any_file(file, class_index="last")
        for name in names:
            scores = []
            for seed in range(1, repeats + 1):
                evaluation = Evaluation(data)
                evaluation.crossvalidate_model(Classifier(name), data, 10, Random(seed))
                rows = [(p.actual, p.predicted, p.distribution) for p in evaluation.predictions]
                actual, predicted, given = map(np.array, zip(*rows, strict=True))
                errors = given - np.eye(given.shape[1])[actual.astype(int)]
                scores.append([np.mean(actual == predicted), np.sqrt(np.mean(errors**2))])
            print(*np.mean(scores, axis=0))


def set_up(files: list[str], names: list[str], repeats: int, folder: Path) -> None:
    """Save the same work for the Experimenter."""
    from weka.experiments import SimpleCrossValidationExperiment

    classifiers, result = [Classifier(name) for name in names], str(folder / "results.arff")
    study = SimpleCrossValidationExperiment(files, classifiers, runs=repeats, result=result)
    study.setup()
    study.save(str(folder / "setup.exp"), study.experiment())


def read(files: list[str], names: list[str], repeats: int, folder: Path) -> None:
    """The Experimenter's scores, pooled over the folds of each repeat."""
    results = load_any_file(str(folder / "results.arff"))
    size, right, rmse = (
        results.values(results.attribute_by_name(name).index).reshape(
            len(names), len(files), repeats, 10
        )
        for name in ("Number_of_testing_instances", "Number_correct", "Root_mean_squared_error")
    )
    pooled = np.stack([right.sum(3), (rmse**2 * size).sum(3)]) / size.sum(3)
    for accuracy, error in zip(
        pooled[0].mean(2).T.flat, np.sqrt(pooled[1]).mean(2).T.flat, strict=True
    ):
        print(accuracy, error)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repeats", type=int)
    parser.add_argument("names")
    parser.add_argument("files", nargs="+")
    parser.add_argument("--set-up", type=Path, metavar="FOLDER")
    parser.add_argument("--read", type=Path, metavar="FOLDER")
    given = parser.parse_args()
    work = given.files, given.names.split(","), given.repeats
    jvm.start(logging_level=logging.ERROR)
    if given.set_up:
        set_up(*work, given.set_up)
    elif given.read:
        read(*work, given.read)
    else:
        script(*work)
    jvm.stop()
