"""`score`: the same analysis for predictions made elsewhere, with no JVM."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from weka_bridge import runfile
from weka_bridge.data import sources
from weka_bridge.data.readers import is_binary, read_delimited, read_file, unguarded
from weka_bridge.data.table import spelled
from weka_bridge.data.text import decode, read_bytes, uncompressed_name
from weka_bridge.options import SCORE_READING, Judging, Preparation, check_names, names_of, pick
from weka_bridge.result import Result, load, settings_from
from weka_bridge.scoring import matrices, tables, weka_output
from weka_bridge.scoring.entries import Entry
from weka_bridge.scoring.pairing import combine
from weka_bridge.session import Session
from weka_metrics.errors import InputError


def score(predictions: Any, **options: Any) -> Result:
    """Every metric and test that these predictions allow.

    Args:
        predictions: One source, a list, or a dict that names them. A source is a file or
            DataFrame of predictions (ours, or a true column and a column per classifier), Weka's
            "Output predictions" text or CSV, a confusion matrix (true classes in rows), or a
            result or saved run that the others join.
        **options: `target` names the true column, `ignore` the columns that are not classifiers.
            The analysis options are those of `compare`.
    """
    check_names(options, [*SCORE_READING, *names_of(Judging)])
    preparation = pick(Preparation, options | {"header": True})
    if isinstance(predictions, Mapping):
        named = [(str(name), source) for name, source in predictions.items()]
    else:
        many = isinstance(predictions, list | tuple) and not matrices.is_matrix(predictions)
        named = [("", source) for source in (predictions if many else [predictions])]
    entries = []
    for name, source in named:
        found = list(_read(source, preparation))
        if name and len({entry.classifier for entry in found}) == 1:
            for entry in found:
                entry.classifier = name
        entries += found
    if not entries:
        raise InputError("There are no predictions to score.")
    return Result(combine(entries), settings_from(options))


def _read(source: Any, preparation: Preparation) -> Iterator[Entry]:
    if isinstance(source, Result):
        for problem, cell in source.run.cells():
            yield Entry(
                cell.classifier,
                list(cell.repeats),
                problem.name,
                problem=problem,
                model=cell.model,
                tested=problem.tested,
            )
    elif sources.is_path(source):
        yield from _read_file(Path(source).expanduser(), preparation)
    elif matrices.is_matrix(source):
        yield matrices.from_object(source)
    elif not hasattr(source, "columns"):
        raise InputError(
            "Give columns of predictions together, as a DataFrame with the true class."
        )
    else:
        from weka_bridge.data.objects import read_object

        if source.index.is_unique and source.index.nlevels == 1:
            # The index tells which rows these are, as it does once pandas has saved it.
            source = source.rename_axis("").reset_index()
        yield from tables.read(read_object(source), preparation)


def _read_file(path: Path, preparation: Preparation) -> Iterator[Entry]:
    if path.is_dir() or runfile.is_run(path):
        return _read(load(path), preparation)
    if is_binary(path) or uncompressed_name(path).suffix.lower() == ".arff":
        table = read_file(path, preparation, Session())
        columns = (
            map(spelled, column.cells[: len(table.columns) + 1].tolist())
            for column in table.columns
        )
        rows = [table.names, *zip(*columns, strict=True)]
        matrix = (
            matrices.from_rows(rows, table.name, table.where) if table.declared is None else None
        )
        return iter([matrix]) if matrix else tables.read(table, preparation)
    name, where = uncompressed_name(path).stem, str(path)
    text = decode(read_bytes(path), where, preparation.encoding)
    if entry := weka_output.read(text, name, where) or matrices.from_text(text, name, where):
        return iter([entry])
    table = unguarded(read_delimited(text, where, preparation))
    table.name = name
    return tables.read(table, preparation)
