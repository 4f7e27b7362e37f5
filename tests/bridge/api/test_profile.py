import numpy as np

import weka_bridge as wb
from weka_bridge.jvm.session import Session
from weka_bridge.resampling import stress
from weka_bridge.resampling.inputs import Input, build_trials


def test_damage_is_seeded_nested_and_where_it_belongs():
    [clean] = build_trials(Input("credit-g"), Session())
    for apply, in_class in (
        (stress.label_noise, True),
        (stress.attribute_noise, False),
        (stress.missing_values, False),
    ):
        low, high, again, other = (
            apply(clean, *each).data.relation().values != clean.data.relation().values
            for each in ((0.1, 1), (0.3, 1), (0.3, 1), (0.3, 2))
        )
        assert (high == again).all()
        assert (high != other).any()
        assert (low <= high).all()
        assert (high[:, -1].sum(), high[:, :-1].any()) == ((300, False) if in_class else (0, True))


def test_curves(cli, iris, tmp_path):
    profile = wb.profile("iris", ["IBk", "IBk"], levels=[40], sizes=[20])
    table = profile.table()
    first, second = (
        table[table["classifier"] == name].reset_index() for name in ("IBk", "IBk (2)")
    )
    assert first["accuracy"].equals(second["accuracy"])
    assert first["n_train"].tolist() == [135] * 6 + [27, 135]
    assert (first["accuracy"][[0, 2, 4, 7]] == iris.scores()["accuracy"][2]).all()
    assert (first["accuracy"][[1, 3, 5]] < 0.85).all()
    truth = profile.result.predictions().groupby("row")["actual"].nunique()
    assert np.all(truth == 1)
    outcome = cli("profile", "iris", "-W", "J48", "--levels", "20", "-o", tmp_path / "curves.pdf")
    assert (outcome.status, outcome.out.count("===") // 2) == (0, 6)
    assert (tmp_path / "curves.pdf").read_bytes().startswith(b"%PDF")
