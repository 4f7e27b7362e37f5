"""Sparse data and text, against stock Weka."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.datasets import dump_svmlight_file
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.tree import DecisionTreeClassifier

import weka_bridge as wb
from weka_bridge.data import matrices
from weka_bridge.data.dataset import Attribute, Relation
from weka_bridge.data.preparing.bulk import in_bulk
from weka_bridge.data.preparing.matching import match
from weka_bridge.data.preparing.prepare import prepare
from weka_bridge.data.raw import RawData, SparseColumns
from weka_bridge.options import Preparation


def counts(rows, width, seed=0):
    random, y = np.random.default_rng(seed), np.arange(rows) % 2
    places = np.c_[random.integers(width, size=(rows, 6)), 2 * random.integers(3, size=rows) + y]
    places[0, 0] = width - 1
    x = sparse.csr_array((np.ones(places.size), (np.repeat(np.arange(rows), 7), places.ravel())))
    return sparse.csr_array((x.data, x.indices.astype(np.int32), x.indptr.astype(np.int32))), y


def write_arff(path, x, y):
    head = "".join(f"@attribute x{n + 1} numeric\n" for n in range(x.shape[1]))
    whole = sparse.hstack([x, y[:, None]], "csr")
    rows = (
        ",".join(f"{n} {v:g}" for n, v in zip(*row, strict=True))
        for row in matrices.stored_by_row(whole)
    )
    path.write_text(
        f"@relation data\n{head}@attribute class {{0,1}}\n@data\n"
        + "".join(f"{{{row}}}\n" for row in rows)
    )
    return path


@pytest.mark.parametrize("spec", ["NaiveBayesMultinomial", "functions.SMO", "IBk", "J48"])
def test_arff_libsvm_and_scipy_all_equal_stock_weka(weka, tmp_path, spec):
    x, y = counts(60, 50)
    arff = write_arff(tmp_path / "words.arff", x, y)
    dump_svmlight_file(x, y, str(tmp_path / "words.libsvm"), zero_based=False)
    theirs = weka.distributions(weka.cross_validate(spec, arff, 10, 1))
    for source in (arff, arff, tmp_path / "words.libsvm", (x, y)):  # The second is from the cache.
        assert np.array_equal(wb.compare(source, spec).predictions().filter(regex="^p_"), theirs)


def test_memory_follows_the_stored_values(tmp_path):
    x, y = counts(20_000, 30_000)
    arff, options = write_arff(tmp_path / "words.arff", x, y), {"distinct": True}
    dump_svmlight_file(x, y, str(libsvm := tmp_path / "words.libsvm"))
    tracemalloc.start()
    for source in (arff, libsvm, (x, y)):
        result = wb.compare(
            source, ["NaiveBayesMultinomial", MultinomialNB()], test=source, **options
        )
        assert (result.scores()["accuracy"] > 0.99).all()
    assert wb.WekaClassifier("NaiveBayesMultinomial").fit(x, y).score(x, y) > 0.99
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6  # Filled in, one copy would take 4,800 MB.
    [failure] = wb.compare((x, y), LinearDiscriminantAnalysis(), folds=2).failures
    assert "takes no sparse data" in failure.cause


OPTIONS = [
    *({}, {"ignore": ("2-3",)}, {"first_rows": 17}, {"distinct": True}, {"nominal": ("x4",)}),
    *({"missing": ("2",)}, {"missing": ("0",)}, {"missing": ("b",)}, {"fold_case": True}),
]


@settings(max_examples=120)
@given(st.integers(0, 10**6), st.sampled_from(OPTIONS), st.integers(0, 8))
def test_sparse_data_is_prepared_and_matched_as_dense_data_is(seed, options, place):
    random = np.random.default_rng(seed)
    attributes = [Attribute(f"x{n}", "numeric") for n in range(6)]
    attributes += [Attribute(f"n{n}", "nominal", ("A", "b", "c")) for n in range(2)]
    attributes.insert(place, Attribute("class", "nominal", ("p", "q")))
    values = random.choice([0, 1, 2, np.nan], (30, 9), p=[0.75, 0.1, 0.1, 0.05])
    values[:, place], order = np.arange(30) % 2, random.permutation(9)
    asked = Preparation(target="class", **options)

    def outcome(form):
        train = prepare(
            RawData.of("a", Relation(tuple(attributes), form(values), np.ones(30))), asked
        )
        shuffled = Relation(
            tuple(attributes[n] for n in order), form(values[:, order]), np.ones(30)
        )
        both = train.data.joined(match(train.schema, RawData.of("b", shuffled)).data)
        return both.attributes, matrices.dense(both.relation().values, ""), both.sparse

    dense, thin = outcome(np.asarray), outcome(matrices.sparse)
    assert (thin[0], dense[2], thin[2]) == (dense[0], False, True)
    assert np.array_equal(thin[1], dense[1], equal_nan=True)


def test_estimators_get_the_sparse_matrix_of_a_file(tmp_path):
    arff = write_arff(tmp_path / "words.arff", *counts(60, 50))
    (x, y), result = wb.load_data(arff), wb.compare(arff, MultinomialNB())
    theirs = cross_val_predict(MultinomialNB(), x, y, cv=result.cv(), method="predict_proba")
    assert sparse.issparse(x)
    assert np.array_equal(result.predictions().sort_values("row").filter(regex="^p_"), theirs)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 2:1 2:3", "line 3 has the same index twice"),
        ("1 2:x", "line 3: this is not a number followed by"),
        ("1 99999999999:1", "limit of 2,000,000 columns"),
        ("1 2:1e999", "infinite"),
    ],
)
def test_bad_libsvm_names_its_cause(tmp_path, line, cause):
    (file := tmp_path / "a.libsvm").write_text(f"0 1:1\n1 3:1\n{line}\n" + "0 1:2\n" * 9)
    with pytest.raises(wb.InputError, match=cause):
        wb.compare(file, "ZeroR")


@pytest.mark.parametrize("spec", ["bayes.NaiveBayesMultinomial", "functions.SMO"])
def test_a_text_column_gives_wekas_own_figures(weka, tmp_path, spec):
    random = np.random.default_rng(0)
    words = ["good", "fine", "it's", "day,", "naïve", "poor", "bad", "NA"]
    kinds = np.arange(50) % 2
    texts = [" ".join(random.choice(words[3 * k : 5 + 3 * k], 4)) for k in kinds]
    frame = pd.DataFrame({"text": texts, "mood": np.array(["glad", "sad"])[kinds]})
    frame.to_csv(tmp_path / "posts.csv", index=False)
    rows = "".join(f'"{text}",{mood}\n' for text, mood in frame.to_numpy())
    (arff := tmp_path / "posts.arff").write_text(
        f"@relation r\n@attribute text string\n@attribute mood {{glad,sad}}\n@data\n{rows}", "utf-8"
    )
    to_words = "weka.filters.unsupervised.attribute.StringToWordVector -C"
    theirs = weka.cross_validate(
        f'meta.FilteredClassifier -F "{to_words}" -W weka.classifiers.{spec}', arff, 10, 1
    )
    ours = wb.compare(tmp_path / "posts.csv", spec, string="text", filters="StringToWordVector -C")
    assert np.array_equal(ours.predictions().filter(regex="^p_"), weka.distributions(theirs))


def test_text_that_is_not_named_as_such_is_not_passed_over():
    frame = pd.DataFrame({"n": np.arange(40) % 3, "class": ["a", "b"] * 20})
    frame.insert(0, "text", [f"this is post {n}" for n in range(40)])
    assert "use string='text', filters='StringToWordVector'" in wb.compare(frame, "J48").notes[0]
    with pytest.raises(wb.InputError, match="finds no text"):
        wb.compare(frame, "J48", filters="StringToWordVector")


def test_a_tree_takes_sparse_data_with_gaps():
    x, y = counts(40, 10)
    x.data[3] = np.nan
    one, other = (wb.compare((each, y), DecisionTreeClassifier()) for each in (x, x.toarray()))
    assert one.predictions()["predicted"].equals(other.predictions()["predicted"])


def test_a_marker_that_no_label_has_fills_in_no_column():
    flags = [Attribute(f"x{n}", "nominal", ("0", "1")) for n in range(300)]
    raw = RawData("words", SparseColumns(flags, counts(60, 300)[0].tocsc()), "words")
    sizes = [len(in_bulk(raw, Preparation(missing=(m,)), ())) for m in ("NA", "1")]
    assert sizes == [200, 0]


def test_rows_of_every_kind_in_the_wrappers_instances(weka, tmp_path):
    from jpype import JClass, JDouble

    from weka_bridge.jvm.child.instances import to_relation

    (file := tmp_path / "a.arff").write_text(
        "@relation r\n@attribute a numeric\n@attribute c {x,y}\n@data\n{0 3}\n2,y\n"
    )
    rows = weka.instances(file)
    rows.add(JClass("weka.core.BinarySparseInstance")(0.5, JDouble[:]([0, 1])))
    relation = to_relation(rows)
    assert relation.values.toarray().tolist() == [[3, 0], [2, 1], [0, 1]]
    assert relation.weights.tolist() == [1, 1, 0.5]
