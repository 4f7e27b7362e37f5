"""The figures of calibration.py as tables, in percent."""

import pandas as pd

_WORST_ALLOWED = 0.08


def print_tables(figures: pd.DataFrame) -> None:
    def show(title: str, query: str, index: str | list[str], how: str = "mean") -> None:
        if len(own := figures.query(query)):
            table = own.pivot_table("share", index, "protocol", how, sort=False)
            print(f"\n{title}\n{(100 * table).round(1).to_string(na_rep='')}")

    unseen, accuracy = "group == 'unseen' and question", "metric == 'accuracy' and question"
    alarms, power = ".str.startswith('false alarm')", ".str.startswith('power')"
    show("False alarms, mean of the unseen cases", f"{unseen} == 'false alarm'", "metric")
    show("False alarms, worst of the unseen cases", f"{unseen} == 'false alarm'", "metric", "max")
    show("Nulls that got a verdict at all", f"{unseen} == 'verdict given'", "metric")
    show("Power, mean of the unseen cases", f"{unseen} == 'power'", "metric")
    show("Coverage of a difference, unseen cases", f"{unseen} == 'difference'", "metric")
    show("Coverage of a score, unseen cases", f"{unseen} == 'score'", "metric")
    by_case = ["case", "question"]
    many = "group == 'classes' and metric in ('accuracy', 'kappa', 'ema', 'nit')"
    show(
        "Coverage with many classes",
        f"{many} and question in ('score', 'difference')",
        [*by_case, "metric"],
    )
    show("Accuracy, beside other tests", f"group == 'unseen' and {accuracy}{alarms}", "question")
    show("Its power, beside other tests", f"group == 'unseen' and {accuracy}{power}", "question")
    show("Its power for two learners", f"group == 'power' and {accuracy}{power}", by_case)
    metrics = ("accuracy", "macro_f1", "balanced_accuracy")
    hard = f"group == 'hard' and metric in {metrics} and question{alarms}"
    show("The hard cases", hard, ["case", "metric", "question"])
    above = f"question == 'false alarm' and share > {_WORST_ALLOWED}"
    show(f"Every case above {_WORST_ALLOWED:.0%} false alarms", above, ["case", "metric"])
