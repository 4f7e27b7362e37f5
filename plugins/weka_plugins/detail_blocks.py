"""The tables that are shown on request, for one data set at a time."""

from weka_metrics import analysis as records
from weka_metrics import pairs
from weka_metrics.analysis import MODEL_SIZES, Analysis
from weka_metrics.arrays import ratio
from weka_metrics.registry import CLASS_VALUES, METRICS
from weka_metrics.run import Problem
from weka_metrics.scores import Scores
from weka_plugins.blocks import Block, Table, count, fixed, metric_value, p_value, percent
from weka_plugins.comparison_blocks import left_out, pooling, shown


def measures(analysis: Analysis, problem: Problem) -> list[Block]:
    """Every metric, one to a row."""
    settings, cells = analysis.settings, problem.cells.values()
    for cell in cells:
        analysis.pooled(cell, METRICS)
    rows = [[m.title(), *(shown(analysis, c, name) for c in cells)] for name, m in METRICS.items()]
    scope = f"for class '{settings.positive}'" if settings.positive else "averaged by class size"
    caption = (
        f"{pooling(problem)} Sensitivity and below are {scope}; β = {settings.beta:g}, and "
        f"top-k takes {settings.top_k} guesses.{left_out(analysis, problem)}"
    )
    return [Table(["Metric", *problem.cells], rows, caption)]


def classes(analysis: Analysis, problem: Problem) -> list[Block]:
    rows = [
        [r["classifier"], f"({r['average']} average)" if r["average"] else r["label"]]
        + [fixed(r[name], 3) for name in CLASS_VALUES]
        for r in records.per_class(analysis, problem)
    ]
    header = [
        "Classifier",
        "Class",
        *(METRICS[name].title(weighted=False) for name in CLASS_VALUES),
    ]
    caption = f"{pooling(problem)} β = {analysis.settings.beta:g}.{left_out(analysis, problem)}"
    return [Table(header, rows, caption, slice(2, None))]


def confusion(analysis: Analysis, problem: Problem) -> list[Block]:
    """Each confusion matrix with its totals and recognition rates."""
    tables: list[Block] = []
    for name, cell in problem.cells.items():
        c = Scores(cell.repeats[0]).confusion
        sides = zip(problem.labels, c.matrix.tolist(), c.actual_totals, c.recall, strict=True)
        rows = [[label, *map(count, [*row, n]), percent(rate)] for label, row, n, rate in sides]
        overall = percent(float(ratio(c.correct, c.classified)))
        rows.append(["Total", *map(count, [*c.predicted_totals, float(c.classified)]), overall])
        caption = "Rows are true classes, columns predicted." + " First repeat." * (
            len(cell.repeats) > 1
        )
        caption += f" Not in it: {c.unclassified:g} unclassified." * bool(c.unclassified)
        header = [name, *problem.labels, "Total", "Recognition"]
        tables.append(Table(header, rows, caption + left_out(analysis, problem)))
    return tables


def intervals(analysis: Analysis, problem: Problem) -> list[Block]:
    found: dict[str, dict[str, str]] = {}
    for r in records.intervals(analysis, problem):
        metric = METRICS[r["metric"]]
        value, low, high = (metric_value(r["metric"], r[key]) for key in ("value", "low", "high"))
        mark = "†" * analysis.flattered(problem.cells[r["classifier"]], r["metric"])
        found.setdefault(r["classifier"], {})[metric.title()] = f"{value}{mark} [{low}, {high}]"
    caption = (
        f"{100 * (1 - analysis.settings.alpha):g}% bootstrap intervals over the rows of the first "
        f"repeat. They leave out the variation from training.{left_out(analysis, problem)}"
    )
    rows = [[name, *each.values()] for name, each in found.items()]
    return [Table(["Classifier", *next(iter(found.values()), ())], rows, caption)]


def models(analysis: Analysis, problem: Problem) -> list[Block]:
    rows = [
        [r["classifier"], fixed(r["train_seconds"]), fixed(r["test_seconds"])]
        + [count(r[size]).replace("?", "") for size in MODEL_SIZES]
        + ["cached" if r["cached"] else "", r["options"]]
        for r in records.models(analysis, problem)
    ]
    header = [
        "Classifier",
        "Train s",
        "Predict s",
        "Leaves",
        "Tree size",
        "Rules",
        "Timing",
        "Options",
    ]
    caption = "CPU seconds and model size, mean per split. Cached timings are from an earlier run."
    return [Table(header, rows, caption + left_out(analysis, problem), slice(1, 6))]


def folds(analysis: Analysis, problem: Problem) -> list[Block]:
    metric = analysis.settings.metric
    rows = [
        [
            r["classifier"],
            *(str(r[key]) for key in ("repeat", "fold", "n")),
            metric_value(metric, r[metric]),
        ]
        for r in records.fold_scores(analysis, problem)
    ]
    header = ["Classifier", "Repeat", "Fold", "n", METRICS[metric].title()]
    return [Table(header, rows, "Each split by itself." + left_out(analysis, problem))]


def disagreements(analysis: Analysis, problem: Problem) -> list[Block]:
    """McNemar's 2×2 counts and confidence levels."""
    rows = [
        [r["a"], r["b"], *(str(r[n]) for n in ("n_ss", "n_sf", "n_fs", "n_ff")), fixed(r["z"], 2)]
        + [percent(r[f"confidence_{tails}_tailed"]) for tails in ("one", "two")]
        + [p_value(r["p_exact"]), p_value(r["p_holm"])]
        for r in pairs.mcnemar(analysis, problem)
    ]
    header = [
        "A",
        "B",
        "Both",
        "Only A",
        "Only B",
        "Neither",
        "z",
        "One-tailed",
        "Two-tailed",
        "p",
        "p (Holm)",
    ]
    return [Table(header, rows, "Rows right, in the first repeat.", slice(2, None))] if rows else []
