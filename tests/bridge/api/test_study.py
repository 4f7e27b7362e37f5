import pytest

import samples
import weka_bridge as wb

STUDY = """
[protocol]
folds = 3
repeats = 2

[analysis]
baseline = "kNN -K 1"

[[datasets]]
source = "data/tiles.csv"
group = "made up"
ignore = ["stuff"]

[[datasets]]
source = "iris"
name = "flowers"
protocol = { folds = 5 }

[[classifiers]]
name = "kNN"
spec = "IBk"
grid = { "-K" = [1, 3], "-I" = [false, true] }

[[classifiers]]
name = "Boosted"
spec = "AdaBoostM1 -W weka.classifiers.trees.J48 -- -M {leaf}"
grid = { leaf = [5], "-I" = [2] }
"""


def test_study_file(tmp_path, cli):
    (tmp_path / "data").mkdir()
    samples.frame(7).to_csv(tmp_path / "data" / "tiles.csv", index=False)
    (study := tmp_path / "study.toml").write_text(STUDY, "utf-8-sig")
    assert "80 tasks: 0 cached" in cli("run", study, "--dry-run").out
    result = wb.run(study)
    assert "80 tasks: 80 cached" in cli("run", study, "--dry-run").out
    assert result.run.classifiers == [
        "kNN -K 1",
        "kNN -K 1 -I",
        "kNN -K 3",
        "kNN -K 3 -I",
        "Boosted -I 2 leaf=5",
    ]
    options = result.table("models")["options"][4]
    assert "-I 2 -W weka.classifiers.trees.J48 -- -C 0.25 -M 5" in options
    tiles = result.run.problems[0]
    assert (tiles.recipe.attributes, tiles.design.seeds, len(tiles.recipe.sha256)) == (
        2,
        (1, 2),
        64,
    )
    assert result.run.provenance.versions["weka"].startswith("3.9")
    assert (
        cli("run", study, "--only", "made up", "--format", "json").json["datasets"][0]["dataset"]
        == "tiles"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dataset = ['iris']", "'dataset' in the study. Did you mean datasets"),
        (
            "datasets = ['iris']\n[protocol]\nfold = 3",
            r"'fold' in \[protocol\]. Did you mean folds",
        ),
        ("[[datasets]]\nsource = 'iris'\nignroe = 1", "Did you mean ignore"),
        ("[[datasets]]\nname = 'iris'", "lacks its 'source'"),
        ("[datasets]\nsource = 'iris'", "double brackets"),
        ("datasets = ['iris']\n[protocol]\nfolds = 2.5", "must be a whole number"),
        ("datasets = [", "not valid TOML"),
        ("", "at least one data set"),
    ],
)
def test_mistakes_are_named(tmp_path, text, message):
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(wb.InputError, match=message):
        wb.run(tmp_path / "study.toml")


def test_remedies_are_spelled_as_a_study_has_them(tmp_path):
    samples.frame().assign(**{"the name": [f"n{n}" for n in range(60)]}).to_csv(tmp_path / "a.csv")
    (study := tmp_path / "s.toml").write_text(text := '[[datasets]]\nsource = "a.csv"\n')
    with pytest.raises(wb.InputError, match=r'Use target = "grade" if .* target = "the name"$'):
        wb.plan(study)
    study.write_text(text + 'target = "grade"\ngroup = "stuff"')
    notes = " ".join(wb.run(study, folds=2).notes)
    assert 'use keep = "column 1"' in notes and "only names a group of data sets" in notes


def test_a_studys_groups_are_never_dropped():
    datasets = [{"source": "iris", "protocol": {"holdout": 70}}, "credit-g"]
    study = {"datasets": datasets, "classifiers": "ZeroR", "protocol": {"group": "purpose"}}
    with pytest.raises(wb.InputError, match="'group' cannot be combined with 'holdout'"):
        wb.plan(study)
    assert wb.plan(study, only="credit-g")["tasks"].tolist() == [10]


def test_overrides_win_over_a_data_sets_own_protocol_or_are_refused():
    own = [{"source": "iris", "protocol": {"folds": 3}}, {"source": "credit-g"}]
    study = {"datasets": own, "classifiers": "ZeroR", "protocol": {"folds": 4, "repeats": 2}}
    assert wb.plan(study)["tasks"].tolist() == [6, 8]
    assert wb.plan(study, folds=5)["tasks"].tolist() == [10, 10]
    own[0]["protocol"] = {"test": "iris"}
    assert wb.plan(study)["tasks"].tolist() == [1, 8]
    with pytest.raises(wb.InputError, match="iris: `folds=` cannot be combined with 'test'"):
        wb.plan(study, folds=5)


def test_a_message_spells_an_option_as_it_was_given(tmp_path, cli):
    (study := tmp_path / "study.toml").write_text('datasets = "iris"\n[protocol]\nfolds = 1')
    assert "'folds' must be at least 2" in cli("run", study).err
    assert "Lower --folds." in cli("run", study, "--folds", 500).err
    with pytest.raises(wb.InputError, match="Lower `folds=`"):
        wb.run(study, folds=500)


def test_the_options_of_a_result_cannot_be_changed_in_place():
    with pytest.raises(AttributeError, match="'alpha' cannot be changed"):
        wb.compare("iris", "J48").options.alpha = 0.01


@pytest.mark.parametrize("option", ["metric", "baseline", "positive"])
def test_a_plan_refuses_what_its_run_would(option):
    with pytest.raises(wb.InputError, match=r"There is no .* 'pine'"):
        wb.plan({"datasets": "iris", "analysis": {option: "pine"}})


def test_a_key_in_the_wrong_table_is_sent_to_the_right_one():
    with pytest.raises(wb.InputError, match=r"'metric' belongs in \[analysis\]"):
        wb.plan({"datasets": "iris", "protocol": {"metric": "kappa"}})
    with pytest.raises(wb.InputError, match="'folds' belongs in protocol = "):
        wb.plan({"datasets": [{"source": "iris", "folds": 3}]})
