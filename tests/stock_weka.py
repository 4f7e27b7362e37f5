"""Everything in Weka's jar, run by us and by Weka's own cross-validation."""

import numpy as np
from jpype import JClass, JException

import oracle
import weka_bridge as wb

FOLDS = 8
_RERUNS = 200
AGREEING = ("same", "both refuse", "varies in Weka itself")
_KINDS = {
    "numbers": "x y z",
    "labels": "colour size",
    "gaps": "x y colour gaps",
    "weights": "x y colour weights",
    "dates": "x born seen colour gaps",
    "strings": "x text colour gaps",
    "everything": "x born text colour gaps weights",
}
_TYPES = {"colour": "{red,green,blue}", "size": "{s,m,l}", "text": "string"}
_TYPES |= {"born": "date yyyy-MM-dd", "seen": "date 'dd/MM/yyyy HH:mm'"}
_FILTER = "weka.filters.unsupervised.attribute."
# Options without which a scheme does nothing, or that take another path through Weka.
_MORE_FILTERS = [
    *(f"{_FILTER}TimeSeries{kind} -R 1 -I {n}" for kind in ("Delta", "Translate") for n in (-1, 1)),
    f"{_FILTER}StringToWordVector -C -I -stemmer weka.core.stemmers.LovinsStemmer",
    f"{_FILTER}StringToNominal -R first-last",
    f"{_FILTER}NominalToString -C first",
    f"{_FILTER}ChangeDateFormat -C 2 -F MM/yyyy",
    f"{_FILTER}DateToNumeric -R 2",
    f"{_FILTER}NumericToNominal -R 1",
    f"{_FILTER}AddID -C first",
    f"{_FILTER}AddNoise -C 2 -P 20",
    f"{_FILTER}ReplaceWithMissingValue -R 1 -P 0.3",
    "weka.filters.unsupervised.instance.RemoveWithValues -C 1 -S 0",
]
_MORE_CLASSIFIERS = [
    "weka.classifiers.trees.RandomForest -I 10 -num-slots 0",
    "weka.classifiers.meta.Bagging -num-slots 3 -W weka.classifiers.rules.JRip",
    "weka.classifiers.meta.Vote -B weka.classifiers.trees.J48 -B weka.classifiers.lazy.IBk",
    "weka.classifiers.meta.Stacking -B weka.classifiers.trees.J48 -M weka.classifiers.lazy.IBk",
    "weka.classifiers.lazy.IBk -K 5 -X",
    "weka.classifiers.misc.InputMappedClassifier -M -W weka.classifiers.trees.J48",
]


def every_spec():
    """Each classifier with its defaults, and each filter in front of a learner that takes all."""
    text_proof = f"{_FILTER}RemoveType -T string"
    learner = f'weka.classifiers.meta.FilteredClassifier -- -F "{text_proof}" -W '
    learner += "weka.classifiers.trees.RandomTree"
    filters = [*_concrete("weka.filters.", "weka.filters.Filter"), *_MORE_FILTERS]
    wrapped = [f'weka.classifiers.meta.FilteredClassifier -F "{f}" -W {learner}' for f in filters]
    plain = _concrete("weka.classifiers.", "weka.classifiers.Classifier")
    return [*plain, *_MORE_CLASSIFIERS, *wrapped]


def _concrete(package, parent):
    discovery, found = JClass("weka.core.ClassDiscovery"), []
    discovery.clearCache()
    for name in sorted(map(str, discovery.find(package))):
        try:
            if "$" not in name and name.startswith(package):
                found += [name] if isinstance(JClass(name)(), JClass(parent)) else []
        except JException, TypeError, RuntimeError:
            continue
    return found


def write_data(folder, kinds=_KINDS):
    paths = {kind: folder / f"{kind}.arff" for kind in kinds}
    for seed, (kind, path) in enumerate(paths.items()):
        path.write_text(_arff(_KINDS[kind].split(), np.random.default_rng(seed)))
    return paths


def _arff(traits, random):
    columns, lines = [name for name in traits if name not in ("gaps", "weights")], []
    for row in range(96):
        kind, day = row % 2, random.integers(1, 29)
        cells = {name: f"{abs(random.normal(2 + kind, 1)):.3f}" for name in "xyz"}
        cells["colour"] = ["red", "green", "blue"][min(random.integers(3) + kind, 2)]
        cells["size"] = "sml"[random.integers(2) + kind]
        cells["born"] = f"{2000 + random.integers(9) + 3 * kind}-03-{day:02}"
        cells["seen"] = f"'{day:02}/05/{2010 + random.integers(5)} 10:30'"
        words = random.choice(["cats", "running", "blue", "sky", "tall", "trees"][kind:][:5], 3)
        cells["text"] = f"'{' '.join(words)}'"
        line = ["?" if "gaps" in traits and random.random() < 0.08 else cells[n] for n in columns]
        weight = [f"{{{random.choice([0.5, 1, 3])}}}"] if "weights" in traits else []
        lines.append(",".join([*line, "ab"[kind], *weight]))
    header = [f"@attribute {name} {_TYPES.get(name, 'numeric')}" for name in columns]
    return "\n".join(["@relation r", *header, "@attribute class {a,b}", "@data", *lines, ""])


def outcomes(specs, path):
    """For each spec, one of AGREEING or how we differ."""
    usable = [spec for spec in specs if _accepted(spec)]
    ours = [_ours(usable, path, jobs) for jobs in (1, 8)]
    return {spec: _outcome(spec, path, [each.get(spec) for each in ours]) for spec in specs}


def _accepted(spec):
    try:
        return bool(wb.plan({"datasets": "iris", "classifiers": spec}).size)
    except wb.InputError:
        return False


def _ours(specs, path, jobs):
    found = wb.compare(
        path, {spec: spec for spec in specs}, folds=FOLDS, jobs=jobs, cache=False
    ).predictions()
    return {spec: own[["p_a", "p_b"]].to_numpy() for spec, own in found.groupby("classifier")}


def _theirs(spec, path):
    try:
        return oracle.distributions(oracle.cross_validate(spec, path, FOLDS, 1))
    except JException:
        return None


def _outcome(spec, path, ours):
    theirs = _theirs(spec, path)
    if theirs is None:
        return "both refuse" if all(each is None for each in ours) else "only Weka refuses"
    if any(each is None for each in ours):
        return "only we refuse"
    if all(np.array_equal(each, theirs, equal_nan=True) for each in ours):
        return "same"
    # With -num-slots and dates, Weka's own threads race in about one run of six.
    again = (_theirs(spec, path) for _ in range(_RERUNS))
    steady = all(np.array_equal(each, theirs, equal_nan=True) for each in again)
    return "different" if steady else "varies in Weka itself"
