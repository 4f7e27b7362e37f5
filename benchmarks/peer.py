"""What a competent user of python-weka-wrapper3 writes.

peer.py script|experimenter REPEATS NAMES FILE...
The script prints the accuracy and the RMSE of each data set and classifier.
"""

import logging
import sys
import tempfile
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


def experimenter(files: list[str], names: list[str], repeats: int) -> None:
    from weka.experiments import SimpleCrossValidationExperiment

    with tempfile.TemporaryDirectory() as folder:
        classifiers, result = [Classifier(name) for name in names], str(Path(folder, "out.arff"))
        study = SimpleCrossValidationExperiment(files, classifiers, runs=repeats, result=result)
        study.setup()
        study.run()


if __name__ == "__main__":
    jvm.start(logging_level=logging.ERROR)
    mode, repeats, names, *files = sys.argv[1:]
    {"script": script, "experimenter": experimenter}[mode](files, names.split(","), int(repeats))
    jvm.stop()
