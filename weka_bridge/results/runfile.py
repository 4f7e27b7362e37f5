"""A saved run: one zip of `run.json` and `.npy` arrays. docs/reference.md gives the format."""

import io
import json
import os
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from weka_bridge import limits
from weka_bridge.data.reading.text import ARCHIVE_ERRORS, COMPRESSIONS
from weka_bridge.results import version_1
from weka_bridge.results.runcheck import check_manifest, check_run, checked
from weka_bridge.storage import outputs
from weka_bridge.storage.cache import Json
from weka_bridge.storage.spool import Spool
from weka_metrics.declaring import pick
from weka_metrics.design import Design
from weka_metrics.errors import InputError
from weka_metrics.options import AnalysisOptions
from weka_metrics.predictions import Predictions
from weka_metrics.run import Evaluation, Failure, Model, Problem, Provenance, Recipe, Reported, Run
from weka_plugins.formats import facts
from weka_plugins.formats.data_formats import as_json

FILE_NAME = "run.zip"
FORMAT, VERSION = "weka-bridge run", 2
_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, SyntaxError, MemoryError)
_ARRAYS = (
    *("actual", "predicted", "row", "fold", "weight"),
    *("probabilities", "train_totals", "train_means", "train_sizes", "cost"),
)
_NPY_LEAD = 10
"""The bytes before the line that describes an array."""
_PAGE_MARKS = (b'<section id="verdicts">', b"<h2>To repeat this run</h2>")


def is_run(path: Path) -> bool:
    """Whether a path is a saved run's folder or file."""
    if path.is_dir():
        return (path / FILE_NAME).is_file()
    if not zipfile.is_zipfile(path):
        return False
    with suppress(*ARCHIVE_ERRORS, *_MALFORMED), zipfile.ZipFile(path) as archive:
        return "run.json" in archive.namelist()
    return False


def apart_from_runs(path: Path) -> Path:
    """The path of another output, which may not replace a saved run or pose as a workbook."""
    if path.is_file() and is_run(path):
        raise InputError(f"{path} is a saved run. Write to another file.")
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".parquet", *COMPRESSIONS):
        raise InputError(f"Cannot write {path}: this output is not written as {path.suffix}.")
    return path


def files_in(folder: Path) -> tuple[Path, Path]:
    """Where a run's archive and page go. Files of those names must be an earlier run's."""
    archive, page = folder / FILE_NAME, folder / "report.html"
    foreign = [archive] if archive.is_file() and not is_run(archive) else []
    if page.is_file() and not _is_report(page.read_bytes()):
        foreign.append(page)
    if foreign:
        raise InputError(f"{foreign[0]} is not a saved run's. Move it, or save to another folder.")
    return archive, page


def _is_report(page: bytes) -> bool:
    return all(mark in page for mark in _PAGE_MARKS)


def write_run(path: Path, run: Run, options: AnalysisOptions, inputs: Sequence[str]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def stored(folder: str, repeats: Sequence[Predictions]) -> list[Json]:
            return [_write_arrays(archive, f"{folder}-{n}", p) for n, p in enumerate(repeats, 1)]

        def cell(folder: str, evaluation: Evaluation) -> Json:
            return {
                "classifier": evaluation.classifier,
                "model": asdict(evaluation.model),
                "repeats": stored(f"{folder}/repeat", evaluation.repeats),
                "resubstitution": stored(f"{folder}/resubstitution", evaluation.resubstitution),
                **({"reported": _with_nulls(evaluation.reported)} if evaluation.reported else {}),
            }

        problems = [
            _described(problem)
            | {
                "cells": [
                    cell(f"{i}/{j}", e) for j, e in enumerate(problem.evaluations.values(), 1)
                ]
            }
            for i, problem in enumerate(run.problems, 1)
        ]
        positives = {each.name: each.positive for each in run.problems if each.positive}
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "settings": asdict(options) | {"positives": positives},
            "classifiers": run.classifiers,
            "notes": run.notes,
            "failures": [asdict(failure) for failure in run.failures],
            "provenance": facts.of_provenance(run.provenance),
            "inputs": inputs,
            "problems": problems,
        }
        archive.writestr("run.json", json.dumps(manifest, indent=1))


def _with_nulls(reported: Reported) -> Json:
    return dict(json.loads(as_json(vars(reported))))


def _read_reported(stored: Json) -> Reported:
    scores = {name: np.array(each, np.float64).tolist() for name, each in stored["scores"].items()}
    if not scores or any(len(each) != len(stored["splits"]) for each in scores.values()):
        raise ValueError("its scores do not fit its splits")
    return Reported(stored["splits"], scores, stored["test_to_train"])


def _described(problem: Problem) -> Json:
    return {
        "name": problem.name,
        "labels": problem.labels,
        "kind": problem.design.kind,
        "tested": problem.design.tested,
        "protocol": problem.design.description,
        "group": problem.dataset_group,
        "reading": problem.reading,
        "origin": problem.origin,
        "facts": facts.of_problem(problem),
    }


def _write_arrays(archive: zipfile.ZipFile, folder: str, predictions: Predictions) -> Json:
    present = [name for name in _ARRAYS if getattr(predictions, name) is not None]
    for name in present:
        content = io.BytesIO()
        np.save(content, getattr(predictions, name), allow_pickle=False)
        archive.writestr(f"{folder}/{name}.npy", content.getbuffer())
    return {"folder": folder, "arrays": present, "tallied": predictions.tallied}


def seen_from(folder: Path, files: Iterable[Path]) -> list[str]:
    """Relative paths, which outlast a move of the project and say little of the user's machine."""
    base, real = folder.resolve(), [file.resolve() for file in files]
    return sorted(os.path.relpath(file, base) for file in real if file.drive == base.drive)


def read_run(path: Path) -> tuple[Run, AnalysisOptions, list[Path]]:
    """Read a run whole, so that it does not depend on the file afterwards. Also name its inputs."""
    outputs.reading(file := path / FILE_NAME if path.is_dir() else path)
    if not path.exists():
        raise InputError(f"There is no saved run {path}.")
    try:
        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                limits.check(str(path), member.file_size, limits.FILE_BYTES, "bytes in one array")
            manifest, spool = json.loads(archive.read("run.json")), Spool()
            if manifest["format"] != FORMAT or manifest["version"] not in (1, VERSION):
                raise InputError(
                    f"{path} has format version {manifest['version']}, and this weka-bridge reads "
                    f"up to version {VERSION}. Upgrade weka-bridge."
                )
            if manifest["version"] == 1:
                manifest = version_1.upgraded(manifest)
            check_manifest(manifest)
            positives = manifest["settings"].get("positives", {})
            run = Run(
                [_read_problem(archive, spool, each, positives) for each in manifest["problems"]],
                manifest["classifiers"],
                manifest["notes"],
                [Failure(**failure) for failure in manifest["failures"]],
                _read_provenance(manifest["provenance"]),
            )
            check_run(run)
            inputs = [file.resolve().parent / each for each in manifest.get("inputs", [])]
            return run, pick(AnalysisOptions, manifest["settings"]), inputs
    except InputError:
        raise
    except (*ARCHIVE_ERRORS, *_MALFORMED) as error:
        raise InputError(f"{path} is not a saved run, or is damaged: {error}.") from None


def _read_problem(
    archive: zipfile.ZipFile, spool: Spool, stored: Json, positives: dict[str, str]
) -> Problem:
    labels = tuple(stored["labels"])

    def predictions(part: Json) -> Predictions:
        arrays: dict[str, Any] = {
            name: _array(archive.read(f"{part['folder']}/{name}.npy")) for name in part["arrays"]
        }
        return checked(Predictions(labels, **arrays, tallied=part["tallied"])).read_only()

    evaluations = {
        evaluation["classifier"]: Evaluation(
            evaluation["classifier"],
            spool.keep(map(predictions, evaluation["repeats"])),
            Model(**evaluation["model"]),
            spool.keep(map(predictions, evaluation["resubstitution"])),
            _read_reported(evaluation["reported"]) if "reported" in evaluation else None,
        )
        for evaluation in stored["cells"]
    }
    own = stored["facts"]
    kind = stored.get("kind") or version_1.kind_of(own)
    return Problem(
        stored["name"],
        labels,
        Design(kind, stored["tested"], stored["protocol"], seeds=tuple(own.get("seeds", ()))),
        evaluations,
        tuple(stored["origin"]),
        stored["group"],
        stored["reading"],
        _read_recipe(own) if own else None,
        positives.get(stored["name"]),
    ).counted()


def _array(content: bytes) -> Any:
    """As `np.load`, which would spend most of its time on parsing the same few headers."""
    start = content.index(b"\n", _NPY_LEAD) + 1
    shape, by_column, kind = _npy_header(content[:start])
    values = np.frombuffer(content, kind, offset=start)
    return values.reshape(shape, order="F" if by_column else "C").copy()


@lru_cache
def _npy_header(header: bytes) -> Any:
    np.lib.format.read_magic(file := io.BytesIO(header))
    return np.lib.format.read_array_header_1_0(file)


def _read_recipe(stored: Json) -> Recipe:
    keys = ("source", "sha256", "rows", "attributes", "about", "preparation", "protocol")
    origin = tuple(stored.get("test_origin", ()))
    return Recipe(**{key: stored[key] for key in keys}, target=stored["class"], test_origin=origin)


def _read_provenance(stored: Json) -> Provenance:
    return replace(Provenance(**stored), joined=[*map(_read_provenance, stored.get("joined", []))])
