"""`score`: the same analysis for predictions made elsewhere, with no JVM."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

lazy import pandas as pd

from weka_bridge.api.loading import load
from weka_bridge.data.raw import LAYOUT_OPTIONS, RawData, spelled
from weka_bridge.data.reading.delimited import read_delimited, unguarded
from weka_bridge.data.reading.formats import format_of
from weka_bridge.data.reading.readers import read_file
from weka_bridge.data.reading.text import decode, read_bytes, uncompressed_name
from weka_bridge.data.sources import locating
from weka_bridge.jvm.session import Session
from weka_bridge.keywords import keywords_of
from weka_bridge.options import Preparation, Reading
from weka_bridge.results import runfile
from weka_bridge.results.elsewhere import (
    buffers,
    experimenter_results,
    matrices,
    openml,
    score_tables,
    tables,
)
from weka_bridge.results.elsewhere.pairing import combine
from weka_bridge.results.elsewhere.submissions import Submission, submissions_of
from weka_bridge.results.result import Result
from weka_bridge.storage.outputs import recording_inputs
from weka_metrics.declaring import chosen, names_of, pick
from weka_metrics.errors import InputError
from weka_metrics.options import AnalysisOptions
from weka_metrics.run import Run
from weka_metrics.spelling import as_typed
lazy from weka_bridge.data.reading.objects import read_frame


@dataclass
class _Arguments(Reading, AnalysisOptions):
    predictions: Any


@keywords_of(_Arguments)
def score(predictions: Any, **options: Any) -> Result:
    """Give predictions that were made elsewhere every metric and test that they allow.

    Example:
        >>> import pandas as pd
        >>> answers = {"actual": list("aabb"), "tree": list("aabb"), "rules": list("abbb")}
        >>> wb.score(pd.DataFrame(answers)).scores()["accuracy"].tolist()
        [1.0, 0.75]

    Args:
        predictions: One source, a list, or a dict that names them. A source is a file or
            DataFrame of predictions (ours, or a true column and a column per classifier), Weka's
            "Output predictions" text or CSV, a confusion matrix (true classes in rows), or a
            result or saved run that the others join. In a table, `target` names the true column
            and `ignore` the columns that are not classifiers. A saved buffer of the Explorer's
            and OpenML's file of predictions are read too. The Experimenter's results, or a table
            of scores with a row for each data set, give the ranks and their tests.
    """
    preparation = pick(Preparation, options | {"header": True})
    if isinstance(predictions, Mapping):
        named = [(str(name), source) for name, source in predictions.items()]
    else:
        many = isinstance(predictions, list | tuple) and not matrices.is_matrix(predictions)
        named = [("", source) for source in (predictions if many else [predictions])]
    submissions, reader = [], _Reader(preparation)
    with recording_inputs() as files:
        for name, source in named:
            found = list(reader.read(source))
            if name and len({submission.classifier for submission in found}) == 1:
                found = [replace(submission, classifier=name) for submission in found]
            submissions += found
    if not submissions:
        raise InputError("There are no predictions to score.")
    if idle := {*chosen(preparation)} - {"header"} - reader.useful:
        raise InputError(f"{as_typed(min(idle))} has no use for these predictions. Leave it out.")
    if not isinstance(predictions, Mapping):
        submissions = buffers.by_relation(submissions)
    run, analysis = combine(submissions, reader.runs), pick(AnalysisOptions, options)
    if run.reported and analysis.metric:
        analysis = replace(analysis, metric=experimenter_results.our_name(analysis.metric))
    return Result(run, analysis, frozenset(files))


@dataclass
class _Reader:
    preparation: Preparation
    runs: list[Run] = field(default_factory=list)
    useful: set[str] = field(default_factory=set)
    """The reading options that some source has had a use for."""

    def read(self, source: Any) -> Iterable[Submission]:
        if isinstance(source, Result):
            return self._from_run(source.run)
        if locating.is_path(source):
            return self._from_file(Path(source).expanduser())
        if matrices.is_matrix(source):
            return [matrices.from_object(source)]
        if not isinstance(source, pd.DataFrame):
            raise InputError(
                "Give columns of predictions together, as a DataFrame with the true class."
            )
        if source.index.is_unique and source.index.nlevels == 1:
            # The index tells which rows these are, as it does once pandas has saved it.
            source = source.rename_axis("").reset_index()
        return self._from_table(read_frame(source, "the DataFrame"))

    def _from_run(self, run: Run) -> list[Submission]:
        self.runs.append(run)
        return submissions_of(run)

    def _from_file(self, path: Path) -> Iterable[Submission]:
        if path.is_dir() or runfile.is_run(path):
            return self._from_run(load(path).run)
        content, name, where = read_bytes(path), uncompressed_name(path).stem, str(path)
        if format_of(path, content) == "text":
            self.useful.add("encoding")
            text = decode(content, where, self.preparation.encoding)
            if printed := buffers.read(text, name, where):
                return printed
            if matrix := matrices.from_text(text, name, where, self.preparation.separator):
                return [matrix]
            raw = unguarded(read_delimited(text, where, self.preparation))
            return self._from_table(replace(raw, name=name))
        raw = read_file(path, self.preparation, Session())
        self.useful.update(raw.layout_options)
        corner = (map(spelled, c.cells[: len(raw.columns) + 1].tolist()) for c in raw.columns)
        rows = [raw.names, *zip(*corner, strict=True)]
        matrix = None if raw.declared else matrices.from_rows(rows, name, where)
        return [matrix] if matrix else self._from_table(raw)

    def _from_table(self, raw: RawData) -> Iterator[Submission]:
        if not len(raw):
            raise InputError(f"{raw.where} has no rows.")
        self.useful.update(("ignore", "missing", "decimal"), raw.layout_options)
        if experimenter_results.holds_results(raw):
            return experimenter_results.read(raw, self.preparation)
        if openml.holds_predictions(raw, self.preparation):
            raw = openml.in_our_terms(raw)
        elif score_tables.holds_scores(raw, self.preparation):
            return score_tables.read(raw, self.preparation)
        self.useful.update({*names_of(Reading)} - {*LAYOUT_OPTIONS})
        return tables.read(raw, self.preparation)
