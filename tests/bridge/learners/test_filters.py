"""Filters are fitted inside each training fold, as in Weka's FilteredClassifier."""

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier

import samples
import weka_bridge as wb

ATTRIBUTE = "weka.filters.unsupervised.attribute"


@pytest.mark.parametrize(
    ("filters", "in_full"),
    [
        ("Discretize", "weka.filters.supervised.attribute.Discretize"),
        ("Discretize -B 3", f"{ATTRIBUTE}.Discretize -B 3"),
        ("AttributeSelection", "weka.filters.supervised.attribute.AttributeSelection"),
        ("Resample -B 1", "weka.filters.supervised.instance.Resample -B 1"),
        (
            ["ReplaceMissingValues", "Normalize"],
            f"weka.filters.MultiFilter -F {ATTRIBUTE}.ReplaceMissingValues -F "
            f"{ATTRIBUTE}.Normalize",
        ),
    ],
)
def test_as_in_a_filtered_classifier(weka, tmp_path, filters, in_full):
    (file := tmp_path / "labelled.arff").write_text(samples.messy_arff(1).replace(",?\n", ",low\n"))
    ours = wb.compare(file, "NaiveBayes", filters=filters, folds=5).predictions()
    spec = f'meta.FilteredClassifier -F "{in_full}" -W weka.classifiers.bayes.NaiveBayes'
    theirs = weka.distributions(weka.cross_validate(f"weka.classifiers.{spec}", file, 5, 1))
    assert np.array_equal(ours.filter(regex="^p_"), theirs)


def test_selecting_attributes_on_noise_leaks_nothing():
    random = np.random.default_rng(0)
    noise = random.normal(size=(60, 600)), np.arange(60) % 2
    select = 'AttributeSelection -E CorrelationAttributeEval -S "Ranker -N 10"'
    result = wb.compare(noise, ["IBk", KNeighborsClassifier(1)], filters=select, repeats=2)
    assert result.failures == []
    assert (result.scores().accuracy < 0.68).all()  # Chosen on all rows, they score about 0.8.


def test_an_estimator_gets_the_rows_that_weka_gets():
    random = np.random.default_rng(1)
    y = np.arange(80) % 2
    words = np.array(["red", "green", "blue", "tall", "short", "wide"])
    texts = [" ".join(random.choice(words[kind:][:5], 4)) for kind in y]
    both = {"Weka": "NaiveBayesMultinomial", "Python": MultinomialNB()}
    frame = pd.DataFrame({"text": texts, "kind": y})
    result = wb.compare(frame, both, string="text", filters="StringToWordVector -C", folds=4)
    python, in_weka = (rows.p_1 for _, rows in result.predictions().groupby("classifier"))
    assert python.to_numpy() == pytest.approx(in_weka.to_numpy())


def test_the_seeds_of_a_filter_and_of_a_classifier_take_effect():
    def answers(classifier, filters):
        return wb.compare("iris", classifier, filters=filters).predictions()["p_Iris-virginica"]

    assert not answers("RandomTree -S 5", "Center").equals(answers("RandomTree -S 6", "Center"))
    assert not answers("NaiveBayes", "Resample -S 2").equals(answers("NaiveBayes", "Resample -S 3"))


def test_a_study_and_its_mistakes():
    result = wb.run({"datasets": "iris", "classifiers": "J48", "filters": ["Discretize"]})
    assert any("is taken for supervised.attribute.Discretize" in note for note in result.notes)
    with pytest.raises(wb.InputError, match="Did you mean Discretize"):
        wb.compare("iris", filters="Discretise")
    with pytest.raises(wb.InputError, match="packages install"):
        wb.compare("iris", filters="Xyzzy")


def test_a_classifiers_seed_may_not_change_the_rows_that_a_filter_draws():
    with pytest.raises(wb.InputError, match="would train on different rows"):
        wb.compare("iris", "RandomTree -S 5", filters="Resample")


def test_a_filtered_estimator_is_not_merged_with_its_unfiltered_namesake():
    knn = {"kNN": KNeighborsClassifier()}
    with pytest.raises(wb.InputError, match=r"after unsupervised\.attribute\.Center"):
        wb.merge(wb.compare("iris", knn, filters="Center"), wb.compare("credit-g", knn))
